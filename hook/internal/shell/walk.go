package shell

import (
	"slices"
	"strconv"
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
	if stmt.Background || stmt.Disown {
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
		defer s.doubtMove(s.dir)
		s.list(c.Cond, stdin)
		s.list(c.Do, stdin)
	case *syntax.FuncDecl:
		s.function(c)
	default:
		defer s.branch()()
		defer s.doubtMove(s.dir)
		s.within(c)
	}
	return unknown
}

func (s *scanner) function(c *syntax.FuncDecl) {
	args, from := s.fields(c.Args...), s.dir // zsh calls one that has no name at once
	defer s.subshell()()
	s.vars, s.certainty = nil, unsure // they may change before it is called
	for i, arg := range args {
		s.set(strconv.Itoa(i+1), arg)
	}
	s.statement(c.Body, unknown)
	s.lost = s.lost || s.dir != from
}

// within follows the statements anywhere inside a node.
func (s *scanner) within(node syntax.Node) {
	from := s.dir
	syntax.Walk(node, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.IfClause, *syntax.CaseItem: // it runs in place of the branch before it
			s.doubtMove(from)
			return s.spend(1)
		case *syntax.ParamExp:
			s.zshChanges(n)
			return s.spend(1)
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
		stmts, _ := links(c)
		for _, stmt := range stmts {
			restore := s.subshell()
			stdin = s.statement(stmt, stdin)
			restore()
		}
		return stdin
	}
	defer s.branch()()
	return s.andOr(c, stdin)
}

func isPipe(c *syntax.BinaryCmd) bool { return c.Op == syntax.Pipe || c.Op == syntax.PipeAll }

// links gives the statements of a chain, and the operators between them.
func links(c *syntax.BinaryCmd) ([]*syntax.Stmt, []syntax.BinCmdOperator) {
	if left, ok := c.X.Cmd.(*syntax.BinaryCmd); ok && isPipe(left) == isPipe(c) && len(c.X.Redirs) == 0 {
		stmts, ops := links(left)
		return append(stmts, c.Y), append(ops, c.Op)
	}
	return []*syntax.Stmt{c.X, c.Y}, []syntax.BinCmdOperator{c.Op}
}

func (s *scanner) loop(c *syntax.ForClause, stdin string) {
	defer s.branch()()
	defer s.doubtMove(s.dir)
	iter, ok := c.Loop.(*syntax.WordIter)
	if !ok {
		s.within(c)
		return
	}
	items := s.fields(iter.Items...)
	if len(items) == 0 {
		items = []string{unknown}
	}
	names := iter.Names // zsh may take several items at a time
	if iter.Name != nil {
		names = []*syntax.Lit{iter.Name}
	}
	for turn := range slices.Chunk(items, max(len(names), 1)) {
		for i, name := range names {
			s.set(name.Value, first(after(turn, i)))
		}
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
