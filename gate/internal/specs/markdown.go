package specs

import (
	"strconv"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	table "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
)

var (
	// A line of a paragraph stands alone if it starts with a label or an id.
	standsAlone = lazy(`^(\*\*[^*]+(\*\*\s*[:：]|[:：]\*\*)|[A-Z]+-\d+\w?:|\d+(\.\d+\.?|[a-z]\.) |\*\*[A-Z]+[ -][\d.]+\*\*|\[[ xX]\] )`)
	// A label with nothing after it heads the list below it.
	onlyLabel  = lazy(`^((\*\*|__)[^*]+(\*\*|__)\s*[:：]?|[\pL -]{1,30}[:：])$`)
	itemNumber = lazy(`^[\s>]*(\d+)[.)]`)
)

// A parser turns goldmark's tree into nodes.
type parser struct {
	file, text string
	source     []byte
	hidden     Note
}

// parse gives the outline of a Markdown text, without its comments. The note is for a fence or a comment that is
// never closed, and so hides the rest.
func parse(file, markdown string) (*node, Note) {
	p := &parser{file: file, text: markdown, source: []byte(markdown)}
	root := &node{kind: heading, file: file}
	p.blocks(goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(p.source)), root)
	return root, p.hidden
}

func (p *parser) blocks(from ast.Node, into *node) {
	for b := from.FirstChild(); b != nil; b = b.NextSibling() {
		switch b := b.(type) {
		case *ast.Heading:
			for into.kind == heading && into.level >= b.Level {
				into = into.parent
			}
			into = into.add(&node{kind: heading, level: b.Level, text: strings.Join(p.lines(b), " "), line: p.line(b)})
		case *ast.Paragraph, *ast.TextBlock:
			p.paragraph(b, into)
		case *ast.List:
			p.list(b, into.forList())
		case *table.Table:
			p.rows(b, into.forList())
		case *ast.FencedCodeBlock:
			p.fenced(b, into)
		case *ast.CodeBlock:
			into.add(&node{kind: raw, text: strings.Join(p.lines(b), "\n"), line: p.line(b)})
		case *ast.HTMLBlock:
			p.html(b, into)
		default:
			p.blocks(b, into)
		}
	}
}

func (p *parser) line(b ast.Node) int {
	if b.Lines().Len() > 0 {
		return lineAt(p.text, b.Lines().At(0).Start)
	}
	return lineAt(p.text, max(b.Pos(), 0))
}

// lines gives a block's lines as they are written, markup included, but for comments and runs of spaces.
func (p *parser) lines(b ast.Node) []string {
	var lines []string
	for _, s := range b.Lines().Sliced(0, b.Lines().Len()) {
		lines = append(lines, strings.TrimRight(p.text[s.Start:s.Stop], "\n"))
	}
	all := strings.Join(lines, "\n")
	for c := b.FirstChild(); c != nil; c = c.NextSibling() {
		if html, ok := c.(*ast.RawHTML); ok && strings.HasPrefix(string(html.Segments.Value(p.source)), "<!--") {
			comment := string(html.Segments.Value(p.source))
			all = strings.Replace(all, comment, strings.Repeat("\n", strings.Count(comment, "\n")), 1)
		}
	}
	lines = strings.Split(all, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return lines
}

func (p *parser) paragraph(b ast.Node, into *node) {
	var last *node
	if into.kind == item && b.PreviousSibling() == nil && into.text == "" {
		last = into
	}
	for i, line := range p.lines(b) {
		if line != "" && (last == nil || last.text != "" && standsAlone().MatchString(line)) {
			last = into.add(&node{kind: paragraph, line: p.line(b) + i})
		}
		if line != "" {
			last.text = strings.TrimSpace(last.text + " " + line)
		}
	}
}

// list numbers each item as it is written, since other files refer to that. One that does not count up follows the last.
func (p *parser) list(list *ast.List, into *node) {
	number := 0
	for b := list.FirstChild(); b != nil; b = b.NextSibling() {
		start := max(b.Pos(), 0)
		written := 0
		if m := itemNumber().FindStringSubmatch(p.text[strings.LastIndexByte(p.text[:start], '\n')+1:]); m != nil {
			written, _ = strconv.Atoi(m[1])
		}
		if list.IsOrdered() {
			number = max(written, number+1)
		}
		p.blocks(b, into.add(&node{kind: item, number: number, line: lineAt(p.text, start)}))
	}
}

func (p *parser) rows(t *table.Table, into *node) {
	for r := t.FirstChild(); r != nil; r = r.NextSibling() {
		var cells []string
		for c := r.FirstChild(); c != nil; c = c.NextSibling() {
			cells = append(cells, p.lines(c)...)
		}
		kind := row
		if r == t.FirstChild() {
			kind = header
		}
		into.add(&node{kind: kind, text: strings.Join(cells, " | "), line: p.line(r.FirstChild())})
	}
}

func (p *parser) fenced(b *ast.FencedCodeBlock, into *node) {
	n := b.Lines().Len()
	if n == 0 {
		return
	}
	body := string(b.Lines().Value(p.source))
	if b.Lines().At(n-1).Stop >= len(p.text) && strings.TrimSpace(body) != "" {
		p.hidden = Note{p.file, p.line(b) - 1, "this code fence is never closed, so it hides the rest of the file"}
	}
	fence := "```"
	for strings.Contains(body, fence) {
		fence += "`"
	}
	into.add(&node{kind: code, text: fence + "\n" + body + fence, line: p.line(b) - 1})
}

func (p *parser) html(b *ast.HTMLBlock, into *node) {
	written := strings.Join(p.lines(b), "\n")
	if b.HasClosure() {
		written += "\n" + string(b.ClosureLine.Value(p.source))
	}
	if b.HTMLBlockType == ast.HTMLBlockType2 {
		_, after, closed := strings.Cut(written, "-->")
		if !closed {
			p.hidden = Note{p.file, p.line(b), "this comment is never closed with -->, so it hides the rest of the file"}
		}
		written = after
	}
	if written = strings.TrimSpace(written); written != "" {
		into.add(&node{kind: raw, text: written, line: p.line(b)})
	}
}
