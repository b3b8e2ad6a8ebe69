package specs

import (
	"io"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/gated-downshift/gd/gate/plain"
)

// mostBytes leaves room for the text, escaped, within a document.
const mostBytes = 512 << 10

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Text reads a file as people save it, without a terminal's colours, and ends its lines with \n.
func Text(name string, from io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(from, mostBytes+1))
	if err != nil {
		return "", err
	}
	if len(data) > mostBytes {
		return "", bad(name, 0, "it is larger than 512 KiB", "split it, or take out what is no part of the request")
	}
	text := lineEnds.Replace(string(plain.Decode(data)))
	for i, line := range strings.Split(text, "\n") {
		if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return "", bad(name, i+1, "this is not UTF-8 text", "save it as Markdown, in UTF-8")
		}
	}
	return ansi.Strip(text), nil
}

// lineAt is the number of the line that holds a byte.
func lineAt(text string, offset int) int { return strings.Count(text[:offset], "\n") + 1 }

var frontMatter = lazy(`(?s)\A\s*---[ \t]*\n((?:#[^\n]*\n|\n)*[\w-]+:.*?\n)---[ \t]*(?:\n|\z)`)

// cutFrontMatter parts a file's YAML from its body. Each keeps its line numbers.
func cutFrontMatter(text string) (front, body string) {
	at := frontMatter().FindStringSubmatchIndex(text)
	if at == nil {
		return "", text
	}
	from := func(start, end int) string { return strings.Repeat("\n", lineAt(text, start)-1) + text[start:end] }
	return from(at[2], at[3]), from(at[1], len(text))
}

// Title is the first heading of a Markdown text, if the text starts with one.
func Title(text string) string {
	_, body := cutFrontMatter(oddSpaces.Replace(text))
	if root, _ := parse("", body); len(root.children) > 0 && root.children[0].kind == heading {
		return root.children[0].text
	}
	return ""
}

// lazy compiles a pattern when it is first used, so that gd's other commands start no slower.
func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
