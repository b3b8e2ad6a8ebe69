package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// The methods here take a command's standard input and return its output, as far
// as they are known, so that text can be followed into a shell or xargs.

func (s *scanner) list(stmts []*syntax.Stmt, stdin string) string {
	var out strings.Builder
	for _, stmt := range stmts {
		out.WriteString(s.statement(stmt, stdin))
	}
	return out.String()
}

func (s *scanner) statement(stmt *syntax.Stmt, stdin string) string {
	s.depth++
	defer func() { s.depth-- }()
	if !s.spend(commandCost) {
		return unknown
	}
	if stmt.Background {
		defer s.subshell()()
	}
	for _, r := range stmt.Redirs {
		stdin = s.redirect(r, stdin)
	}
	out := s.command(stmt.Cmd, stdin)
	s.spend(len(out))
	return out
}

func (s *scanner) command(cmd syntax.Command, stdin string) string {
	switch c := cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		return s.call(c, stdin)
	case *syntax.BinaryCmd:
		return s.chain(c, stdin)
	case *syntax.Block:
		return s.list(c.Stmts, stdin)
	case *syntax.Subshell:
		defer s.subshell()()
		return s.list(c.Stmts, stdin)
	case *syntax.DeclClause:
		for _, a := range c.Args {
			s.assign(a)
		}
	case *syntax.ForClause:
		s.loop(c, stdin)
	case *syntax.WhileClause:
		defer s.branch()()
		s.list(c.Cond, stdin)
		s.list(c.Do, stdin)
	case *syntax.FuncDecl:
		defer s.subshell()()
		s.vars = nil // they may change before it is called
		s.within(c)
	default:
		defer s.branch()()
		s.within(c)
	}
	return unknown
}

// within follows the statements anywhere inside a node.
func (s *scanner) within(node syntax.Node) {
	syntax.Walk(node, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst:
			s.expansion(n.(syntax.WordPart))
		case *syntax.Stmt:
			s.statement(n, unknown)
		default:
			return s.spend(1)
		}
		return false
	})
}

// chain follows a run of &&, || and |. The parser nests it to the left, which is
// undone here so that a long run does not count as deep.
func (s *scanner) chain(c *syntax.BinaryCmd, stdin string) string {
	if isPipe(c) {
		for _, stmt := range links(c) {
			restore := s.subshell()
			stdin = s.statement(stmt, stdin)
			restore()
		}
		return stdin
	}
	defer s.branch()()
	return s.list(links(c), stdin)
}

func isPipe(c *syntax.BinaryCmd) bool { return c.Op == syntax.Pipe || c.Op == syntax.PipeAll }

func links(c *syntax.BinaryCmd) []*syntax.Stmt {
	if left, ok := c.X.Cmd.(*syntax.BinaryCmd); ok && isPipe(left) == isPipe(c) && len(c.X.Redirs) == 0 {
		return append(links(left), c.Y)
	}
	return []*syntax.Stmt{c.X, c.Y}
}

func (s *scanner) loop(c *syntax.ForClause, stdin string) {
	defer s.branch()()
	iter, ok := c.Loop.(*syntax.WordIter)
	if !ok {
		s.within(c)
		return
	}
	items := s.fields(iter.Items...)
	if len(items) == 0 {
		items = []string{unknown}
	}
	for _, item := range items {
		s.set(iter.Name.Value, item)
		s.list(c.Do, stdin)
	}
}

func (s *scanner) call(c *syntax.CallExpr, stdin string) string {
	args := s.fields(c.Args...)
	if len(args) > 0 && len(c.Assigns) > 0 { // they last for this command only
		outer := s.vars
		s.vars = s.copyVars()
		defer func() { s.vars = outer }()
	}
	for _, a := range c.Assigns {
		s.assign(a)
	}
	return s.run(args, stdin)
}

// redirect returns the statement's standard input.
func (s *scanner) redirect(r *syntax.Redirect, stdin string) string {
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		if r.Hdoc == nil {
			return ""
		}
		if delimiter := r.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
			return r.Hdoc.Lit() // quoted, so nothing in it expands
		}
		return s.quoted(r.Hdoc.Parts)
	case syntax.WordHdoc:
		return s.text(r.Word) + "\n"
	}
	for _, name := range s.fields(r.Word) {
		switch r.Op {
		case syntax.DplIn:
		case syntax.RdrIn:
			s.read(itself, name)
			stdin = contents(name)
		case syntax.RdrInOut:
			s.read(itself, name)
			s.write(itself, name)
		default:
			if r.Op != syntax.DplOut || strings.Trim(name, "0123456789-") != "" {
				s.write(itself, name)
			}
		}
	}
	return stdin
}
