// Package shell reports what a command line would do, by parsing it as Bash, or else
// as zsh, and following it as far as its text allows. It runs nothing and opens no file,
// so it cannot see into a script file, a make target, an alias or a symbolic link.
package shell

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Script is what a line may do. Every branch is taken to run.
type Script struct {
	// Err says that the line, or a script inside it, is neither Bash nor zsh, or cannot be followed. The other fields
	// hold what was found in spite of that.
	Err error
	// Opaque says that it runs a program or a script known only at run time.
	Opaque bool

	GD            []GDCall
	Hook          bool // it runs gd-hook
	RemovesPlugin bool // it has claude disable or remove a plugin
	Git           []GitCall
	Keys          []string // text that it types into another terminal, which may be a session's

	Writes      Paths // created, changed, linked to or removed
	Reads       Paths // named to a program that may read them
	Interpreted Paths // named to an interpreter or in its code, to read or to write
}

// ErrTooComplex is a Script's Err when following it would take too much work.
var ErrTooComplex = errors.New("the command nests or repeats too much to follow")

// The work allowed for one line, in bytes expanded and their equivalents.
const (
	budget      = 8 << 20
	commandCost = 256
	fieldCost   = 32
	maxDepth    = 64
)

// Scan follows a line that starts in the absolute folder cwd.
func Scan(line, cwd string) Script {
	s := scanner{left: budget}
	s.dir = rooted(cwd)
	s.start = s.dir
	s.source(line, unknown)
	return s.Script
}

type scanner struct {
	Script
	scope
	left  int
	depth int

	start string   // the folder in which the line begins
	made  []string // the folders that it has created
	// lost says that no folder is sure any more: a function may move the shell, or a new link or copy may lead back
	// into the project.
	lost bool
}

// spend takes cost from the scan's budget, and reports whether the scan may go on.
func (s *scanner) spend(cost int) bool {
	s.left -= cost
	if s.left < 0 || s.depth > maxDepth {
		s.left, s.Err = -1, ErrTooComplex
	}
	return s.left >= 0
}

// source follows code in the current shell, and returns what it prints. A shell
// runs the statements before a syntax error, so those count.
func (s *scanner) source(code, stdin string) string {
	if strings.TrimSpace(code) == unknown {
		s.Opaque = true
		return unknown
	}
	if !s.spend(commandCost + len(code)) {
		return unknown
	}
	stmts, err := parse(code, syntax.LangBash)
	if err != nil && s.spend(len(code)) {
		// The host runs the user's own shell, which on macOS is zsh.
		inZsh, errZsh := parse(code, syntax.LangZsh)
		if errZsh != nil {
			s.fail(fmt.Errorf("the command is not valid Bash: %w", err))
		}
		if errZsh == nil || len(inZsh) > len(stmts) {
			stmts = inZsh
		}
	}
	return s.list(stmts, stdin)
}

// parse gives the statements before the first error.
func parse(code string, language syntax.LangVariant) (stmts []*syntax.Stmt, _ error) {
	for stmt, err := range syntax.NewParser(syntax.Variant(language)).StmtsSeq(strings.NewReader(code)) {
		if err != nil {
			return stmts, err
		}
		stmts = append(stmts, stmt)
	}
	return stmts, nil
}

// fail keeps the first reason why the line cannot be followed.
func (s *scanner) fail(err error) { s.Err = cmp.Or(s.Err, err) }
