package shell

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// Rewrite makes a line run the given binary wherever it says gd, a name that an
// alias or another program may hold. It does so only for a line that can do
// nothing else: gd calls with fixed arguments and at most 2>&1, joined by && or
// ; and led by any "cd DIR &&". Which commands they are is for Scan to tell.
func Rewrite(line, binary string) (string, bool) {
	return rewrite(line, binary, "'"+strings.ReplaceAll(filepath.ToSlash(binary), "'", `'\''`)+"'")
}

// RewriteUnquoted is Rewrite, with quotes only around a path that needs them. The sandbox's list of excluded commands
// matches no name that is in quotes.
func RewriteUnquoted(line, binary string) (string, bool) {
	path := filepath.ToSlash(binary)
	if quoted, err := syntax.Quote(path, syntax.LangBash); err != nil || quoted != path {
		return Rewrite(line, binary)
	}
	return rewrite(line, binary, path)
}

// rewrite puts word, which names the binary, in the place of each gd.
func rewrite(line, binary, word string) (string, bool) {
	// The parser passes over some control characters that a shell does not.
	if strings.ContainsFunc(line, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
		return "", false
	}
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(line), "")
	if err != nil || len(file.Last) > 0 {
		return "", false
	}
	r := rewriter{binary: filepath.ToSlash(binary)}
	for _, stmt := range file.Stmts {
		if !r.plain(stmt, false) {
			return "", false
		}
	}
	if len(r.names) == 0 {
		return "", false
	}
	var b strings.Builder
	var done uint
	for _, name := range r.names {
		b.WriteString(line[done:name.Pos().Offset()])
		b.WriteString(word)
		done = name.End().Offset()
	}
	return b.String() + line[done:], true
}

type rewriter struct {
	binary string
	names  []*syntax.Word // each call's first word, in order
}

// plain reports whether the statement qualifies. leads says that && follows it.
func (r *rewriter) plain(stmt *syntax.Stmt, leads bool) bool {
	if stmt.Negated || stmt.Background || len(stmt.Comments) > 0 || slices.ContainsFunc(stmt.Redirs, otherThanMerge) {
		return false
	}
	switch c := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		return c.Op == syntax.AndStmt && r.plain(c.X, true) && r.plain(c.Y, leads)
	case *syntax.CallExpr:
		if len(c.Assigns) > 0 || slices.ContainsFunc(c.Args, varies) {
			return false
		}
		s := scanner{left: budget}
		switch s.text(c.Args[0]) {
		case "cd":
			return leads && len(c.Args) == 2
		case "gd", "gd.exe", "gated-downshift", "gated-downshift.exe", r.binary:
			r.names = append(r.names, c.Args[0])
			return true
		}
	}
	return false
}

func otherThanMerge(r *syntax.Redirect) bool {
	return r.Op != syntax.DplOut || r.N == nil || r.N.Value != "2" || r.Word.Lit() != "1"
}

// varies reports whether Bash or zsh might expand the word.
func varies(w *syntax.Word) bool {
	return slices.ContainsFunc(w.Parts, func(part syntax.WordPart) bool {
		switch p := part.(type) {
		case *syntax.Lit:
			return strings.ContainsAny(p.Value, "*?[{}~^!#$`") || strings.HasPrefix(p.Value, "=")
		case *syntax.SglQuoted:
			return p.Dollar
		case *syntax.DblQuoted:
			return p.Dollar || slices.ContainsFunc(p.Parts, func(inner syntax.WordPart) bool {
				lit, ok := inner.(*syntax.Lit)
				return !ok || strings.Contains(lit.Value, "$")
			})
		}
		return true
	})
}
