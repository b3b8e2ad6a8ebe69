package runner

import (
	"bytes"
	"strings"
)

const longestPrefix = 200

// visible gives what a terminal would show of a line: no colours, and only the text after the last carriage return.
func visible(line string) string {
	line = strings.TrimRight(strings.TrimPrefix(line, "\uFEFF"), "\r\n")
	if strings.IndexByte(line, '\r') >= 0 {
		line = line[strings.LastIndexByte(line, '\r')+1:]
	}
	if strings.IndexByte(line, '\x1b') >= 0 {
		line = withoutEscapes(line)
	}
	return strings.TrimRight(line, " ")
}

func withoutEscapes(line string) string {
	var text strings.Builder
	text.Grow(len(line))
	for {
		plain, rest, _ := strings.Cut(line, "\x1b")
		text.WriteString(plain)
		if rest == "" {
			return text.String()
		}
		end := 0
		switch rest[0] {
		case '[': // a colour or a move of the cursor
			end = 1 + strings.IndexFunc(rest[1:], func(c rune) bool { return c >= '@' })
		case ']': // a link or a title
			if end = max(strings.IndexAny(rest, "\a\x1b"), 0); rest[end] == '\x1b' {
				end--
			}
		}
		line = rest[end+1:]
	}
}

// cutWorkspace takes off the prefix that a workspace tool puts on each line, which names the line's stream.
func (r *Reader) cutWorkspace(line string) (workspace, rest string) {
	word, rest, _ := strings.Cut(line, " ")
	if word == "" || len(word) > longestPrefix {
		return "", line
	}
	_, known := r.streams[word]
	labelled := strings.HasSuffix(word, ":")
	switch {
	case known:
		return word, rest
	case word[0] == '[' && isBracketedName(word):
		return word, rest // yarn and concurrently
	case labelled && (word[0] == '@' || strings.Index(word, ":test") > 0 && !strings.Contains(word, "::")):
		return word, rest // lerna and turbo; Gradle's own ":test" starts with its colon
	case labelled && word == strings.ToLower(word) && (strings.HasPrefix(rest, "> ") && strings.Contains(rest, "@") || strings.HasPrefix(rest, "$ ")):
		return word, rest // the same, as they announce a script of any name
	}
	return r.cutPnpm(line, word, rest)
}

// isBracketedName is true of "[web]", "[web]:" and "[0]", but not of Maven's "[INFO]", xdist's "[gw0]" or a time.
func isBracketedName(word string) bool {
	name, ok := strings.CutSuffix(strings.TrimSuffix(word[1:], ":"), "]")
	return ok && name != "" && (len(name) <= 2 || !isDigit(name[0])) && !strings.HasPrefix(name, "gw") && name == strings.ToLower(name)
}

// cutPnpm knows "packages/a test: text", and any script that was announced as "packages/a check$ command".
func (r *Reader) cutPnpm(line, folder, rest string) (workspace, text string) {
	script, text, _ := strings.Cut(rest, " ")
	if len(script) < 2 || folder[0] >= 0x80 || folder == "#" || folder == "-" {
		return "", line
	}
	workspace = line[:len(folder)+len(script)]
	switch script[len(script)-1] {
	case '$':
		return workspace, ""
	case ':':
		if _, known := r.streams[workspace]; known || strings.HasPrefix(script, "test:") {
			return workspace, text
		}
	}
	return "", line
}

var (
	saysNone = lazy(`no tests (ran|to run|found|were)|no test files|\b(ran|running) 0 tests|^0 (passing|examples)|tests run: 0\b`)
	saysSome = lazy(`\b(running|ran|tests run:) [1-9]|\b[1-9]\d* (passed|passing)`)
)

// readOther looks in a line of no known runner for the common ways to say that no tests ran, or that some did.
func (r *Reader) readOther(text string) {
	if r.saidSome || r.total.Passed > 0 {
		return // nothing that follows can make this a run without tests
	}
	r.scratch = append(r.scratch[:0], text[:min(len(text), 4<<10)]...)
	lower, likely := r.scratch, false
	for i, c := range lower {
		switch {
		case 'A' <= c && c <= 'Z':
			lower[i] += 'a' - 'A'
		case c == ' ' && !likely:
			likely = mayTellOfTests(lower[:i], text[i+1:])
		}
	}
	if likely {
		r.saidNone = r.saidNone || saysNone().Match(lower)
		r.saidSome = saysSome().Match(lower)
	}
}

// mayTellOfTests is the cheap test for saysNone and saysSome, on the two sides of a space.
func mayTellOfTests(left []byte, right string) bool {
	ends := func(word string) bool { return bytes.HasSuffix(left, []byte(word)) }
	starts := func(word string) bool { return len(right) >= len(word) && strings.EqualFold(right[:len(word)], word) }
	switch {
	case len(left) == 0 || right == "":
		return false
	case isDigit(right[0]):
		return ends("ran") || ends("running") || ends("run:")
	case isDigit(left[len(left)-1]):
		return starts("pass") || starts("examples")
	}
	return ends("no") && starts("test")
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
