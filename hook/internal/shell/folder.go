package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A certainty says whether the shell really is in the folder that the scanner has followed it to. The scanner takes
// every cd to run and to work, which is too bold for a caller that allows something because of the folder.
type certainty int

const (
	sure certainty = iota
	sureIfCdWorked
	unsure
)

// chdir is for a move whose failure stops what follows, as with git -C.
func (s *scanner) chdir(dir string) {
	if dir == "-" {
		s.dir, s.lastDir, s.certainty = s.lastDir, s.dir, unsure
		if s.dir == "" {
			s.dir = unknown
		}
		return
	}
	if path.IsAbs(join(".", dir)) {
		s.certainty = sure
	} else if s.certainty != sure {
		s.certainty = unsure
	}
	s.dir, s.lastDir = s.resolve(dir), s.dir
}

func (s *scanner) cd(dir string) {
	if s.chdir(dir); s.certainty == sure && !s.exitsOnError && !slices.Contains(s.made, s.dir) {
		s.certainty = sureIfCdWorked
	}
}

// makes notes folders that the line creates, so that a cd to one of them works.
func (s *scanner) makes(dirs ...string) {
	const most = 64
	for _, dir := range dirs[:min(len(dirs), most-len(s.made))] {
		s.made = append(s.made, s.resolve(dir))
	}
}

// mktemp gives the template itself for the new name, since nothing that exists lies under either.
func (s *scanner) mktemp(args []string) string {
	o := anywhere(args, "-p --suffix")
	name := first(o.operands)
	if name == "" || o.has("-t -p --tmpdir") {
		dir := first(o.values("-p --tmpdir"))
		if dir == "" {
			dir = s.get("TMPDIR")
		}
		name = dir + "/" + name + "tmp.XXXXXXXXXX"
	}
	s.makes(name)
	return name + "\n"
}

// doubtMove is for the end of code that may not have run, and that began in the folder from.
func (s *scanner) doubtMove(from string) {
	if s.dir != from {
		s.certainty = unsure
	}
}

// andOr follows commands joined by && and ||. One after && runs only if the cd before it worked, but what comes after
// them all may run wherever one of them failed.
func (s *scanner) andOr(c *syntax.BinaryCmd, stdin string) string {
	var out strings.Builder
	stmts, ops := links(c)
	start, after, mayStop := s.dir, s.scope, false
	orExits := ops[len(ops)-1] == syntax.OrStmt && programOf(stmts[len(ops)]) == "exit"
	for i, stmt := range stmts {
		before := s.dir
		out.WriteString(s.statement(stmt, stdin))
		if !mayStop {
			after, mayStop = s.scope, !s.hardlyFails(stmt)
		}
		switch {
		case i == len(ops):
		case ops[i] == syntax.OrStmt && (!orExits || i < len(ops)-1):
			s.doubtMove(start)
			start, mayStop = unknown, true // so that a later cd, which may be skipped, is doubted too
		case start == unknown:
			s.doubtMove(before)
		case s.certainty == sureIfCdWorked && s.dir != before && inList(programOf(stmt), "cd pushd"):
			s.certainty = sure
		}
	}
	if !orExits {
		s.certainty = max(s.certainty, after.certainty)
		s.doubtMove(after.dir)
	}
	return out.String()
}

// hardlyFails holds for the steps that lead into a new folder.
func (s *scanner) hardlyFails(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && !stmt.Negated && (len(call.Args) == 0 || inList(programOf(stmt), "mkdir rm cd pushd") && s.certainty == sure)
}

// programOf is empty unless the statement is a plain call.
func programOf(stmt *syntax.Stmt) string {
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && !stmt.Negated && len(call.Args) > 0 {
		return call.Args[0].Lit()
	}
	return ""
}
