package shell

import (
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// Plain gives the words of each command in a line that is nothing but commands, joined by && || ; or a pipe. Their
// words must be fixed, though they may hold * and ?, and their output may only be merged or dropped. For any other
// line it is nil.
func Plain(line string) [][]string {
	if strings.ContainsFunc(line, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	var commands [][]string
	var take func(*syntax.Stmt) bool
	take = func(stmt *syntax.Stmt) bool {
		if stmt.Background || stmt.Coprocess || slices.ContainsFunc(stmt.Redirs, reachesAFile) {
			return false
		}
		switch c := stmt.Cmd.(type) {
		case *syntax.BinaryCmd:
			return take(c.X) && take(c.Y)
		case *syntax.CallExpr:
			if len(c.Assigns) > 0 || slices.ContainsFunc(c.Args, expands) {
				return false
			}
			s, words := scanner{left: budget}, []string(nil)
			for _, arg := range c.Args {
				words = append(words, shown(s.text(arg)))
			}
			commands = append(commands, words)
			return true
		}
		return false
	}
	if slices.ContainsFunc(file.Stmts, func(stmt *syntax.Stmt) bool { return !take(stmt) }) {
		return nil
	}
	return commands
}

func reachesAFile(r *syntax.Redirect) bool {
	return otherThanMerge(r) && (r.Op != syntax.RdrOut || r.Word.Lit() != "/dev/null")
}

// expands is varies, but for the two characters of a simple glob.
func expands(w *syntax.Word) bool {
	bare := syntax.Word{Parts: slices.Clone(w.Parts)}
	for i, part := range bare.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			bare.Parts[i] = &syntax.Lit{Value: strings.NewReplacer("*", "x", "?", "x").Replace(lit.Value)}
		}
	}
	return varies(&bare)
}
