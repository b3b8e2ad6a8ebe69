package rule

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/plain"
)

var warrantUnsupported = Rule{
	Name: "WARRANT_STRONG_UNSUPPORTED", Station: Plan,
	Why: "A plan with a strong warrant gets the cheapest executor, so it must rest on a fact.",
	check: func(p *pass) {
		if _, cited := parseCitation(p.plan.WarrantEvidence); p.plan.WarrantStrength != doc.Strong || cited {
			return
		}
		message := "a strong warrant cites nothing"
		if !blank(p.plan.WarrantEvidence) {
			message = "a strong warrant cites " + doc.Quote(p.plan.WarrantEvidence) + ", which is not one path:line"
		}
		p.report("/warrant_evidence", message, `cite one path:line or path:first-last, or remove it and declare the warrant "weak"`)
	},
}

var citationNotFound = Rule{
	Name: "CITATION_NOT_FOUND", Station: Plan,
	Why: "A reviewer can check a fact only at a line that exists.",
	check: func(p *pass) {
		for i, g := range p.plan.Grounds {
			if blank(g.Source) && !g.Inferred {
				p.report(at("grounds", i, "source"), doc.Quote(g.Fact)+" has no source", `cite a path:line, or mark it "inferred": true`)
			}
		}
		lengths := map[string]int{}
		for pointer, source := range sources(p.plan) {
			c, ok := parseCitation(source)
			switch {
			case ok:
				p.checkLines(pointer, c, lengths)
			case pointer != "/warrant_evidence" || p.plan.WarrantStrength != doc.Strong:
				p.report(pointer, doc.Quote(source)+" is not a citation", "write one path:line or path:first-last, as in src/app.go:12-20")
			}
		}
	},
}

func (p *pass) checkLines(pointer string, c citation, lengths map[string]int) {
	if p.inspect(c.file).fault != nil {
		return
	}
	n, known := lengths[c.file]
	if !known {
		text, err := p.text(c.file)
		if err != nil {
			p.report(pointer, err.Error(), "cite a file that exists before the change, by its path from the repository's root")
			return
		}
		for range bytes.Lines(text) {
			n++
		}
		lengths[c.file] = n
	}
	switch {
	case n == 0:
		p.report(pointer, doc.Quote(c.file)+" is empty", "cite another file")
	case c.first < 1 || c.last < c.first || c.last > n:
		p.report(pointer, fmt.Sprintf("%s is not within lines 1-%d of that file", doc.Quote(c.text), n),
			fmt.Sprintf("read the file again, and cite lines from 1 to %d, lowest first", n))
	}
}

// text reads a file of the tree. The error is worded for a finding.
func (p *pass) text(file string) ([]byte, error) {
	if p.inspect(file).node == Dir {
		return nil, fmt.Errorf("%s is a folder, not a file", doc.Quote(file))
	}
	data, err := p.tree.Read(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no file %s", doc.Quote(file))
	case err != nil:
		return nil, fmt.Errorf("%s cannot be read: %w", doc.Quote(file), err)
	}
	return plain.Decode(data), nil
}

type citation struct {
	text, file  string
	first, last int
}

func parseCitation(text string) (citation, bool) {
	text = strings.TrimSpace(text)
	colon := strings.LastIndexByte(text, ':')
	if colon < 1 {
		return citation{}, false
	}
	from, to, isRange := strings.Cut(text[colon+1:], "-")
	if !isRange {
		to = from
	}
	first, errFirst := strconv.Atoi(from)
	last, errLast := strconv.Atoi(to)
	return citation{text, strings.TrimPrefix(text[:colon], "./"), first, last}, errFirst == nil && errLast == nil
}

// sources yields what a plan cites, each with its pointer.
func sources(plan doc.Plan) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for i, g := range plan.Grounds {
			if !blank(g.Source) && !yield(at("grounds", i, "source"), g.Source) {
				return
			}
		}
		if !blank(plan.WarrantEvidence) {
			yield("/warrant_evidence", plan.WarrantEvidence)
		}
	}
}

// CitesAFile reports whether free text names a file of the tree, or a line that such a file has. A path may start
// at root, the tree's own folder, and may be only the end of one of the known paths.
func CitesAFile(tree Tree, root, text string, known []string) bool {
	text = strings.ReplaceAll(strings.ReplaceAll(text, root+string(filepath.Separator), ""), `\`, "/")
	names := lists.Filter(known, func(file string) bool { return strings.Contains(file, " ") && strings.Contains(text, file) })
	names = append(names, strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("`'\",;*<>", r) })...)
	return slices.ContainsFunc(names, func(word string) bool {
		word = strings.TrimRight(strings.TrimLeft(word, "(["), ")].:")
		name, lines, _ := strings.Cut(strings.Replace(word, "#L", ":", 1), ":")
		line := 1
		_, _ = fmt.Sscanf(lines, "%d", &line) // with no number, the file need only have a first line
		files := lists.Filter(known, func(file string) bool { return strings.HasSuffix(file, "/"+name) })
		return slices.ContainsFunc(append(files, strings.TrimPrefix(name, "./")), func(file string) bool {
			if !fs.ValidPath(file) {
				return false
			}
			data, err := tree.Read(file)
			return err == nil && line >= 1 && line <= len(slices.Collect(bytes.Lines(data)))
		})
	})
}

// A Span is some lines of a file.
type Span struct {
	File        string
	First, Last int
}

// Spans lists the lines that a plan cites.
func Spans(plan doc.Plan) []Span {
	var spans []Span
	for _, source := range sources(plan) {
		if c, ok := parseCitation(source); ok {
			spans = append(spans, Span{c.file, c.first, c.last})
		}
	}
	return spans
}

// CitedBy lists the files that a plan changes or cites.
func CitedBy(plan doc.Plan) []string {
	files := plan.Paths()
	for _, source := range sources(plan) {
		if c, ok := parseCitation(source); ok {
			files = append(files, c.file)
		}
	}
	return files
}
