package shell

import (
	"maps"
	"os"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// scope is the state that a subshell cannot change for its parent.
type scope struct {
	dir, lastDir string
	certainty    certainty
	exitsOnError bool // set -e
	vars         map[string]string
}

// subshell saves the scope. The caller defers the result, which restores it.
func (s *scanner) subshell() func() {
	saved := s.scope
	s.vars = s.copyVars()
	return func() { s.scope = saved }
}

// branch is for code that may not run. The caller defers the result, which
// forgets each variable that may now hold either of two values.
func (s *scanner) branch() func() {
	before := s.copyVars()
	return func() {
		for name, value := range before {
			if s.vars[name] != value {
				s.set(name, unknown)
			}
		}
	}
}

func (s *scanner) copyVars() map[string]string {
	s.spend(fieldCost * len(s.vars))
	return maps.Clone(s.vars)
}

func (s *scanner) set(name, value string) {
	if s.vars == nil {
		s.vars = map[string]string{}
	}
	s.vars[name] = value
}

func (s *scanner) get(name string) string {
	if value, ok := s.vars[name]; ok {
		return value
	}
	switch name {
	case "PWD":
		return s.dir
	case "TMPDIR":
		return rooted(os.TempDir())
	}
	return unknown
}

func (s *scanner) assign(a *syntax.Assign) {
	value := unknown
	switch {
	case a.Name == nil || a.Naked || a.Index != nil:
		s.within(a)
		if a.Name == nil || a.Naked {
			return
		}
	case a.Array != nil:
		var elements []string
		for _, e := range a.Array.Elems {
			elements = append(elements, s.fields(e.Value)...)
		}
		value = strings.Join(elements, " ")
	default:
		value = s.text(a.Value)
	}
	if a.Append {
		value = s.get(a.Name.Value) + value
		s.spend(len(value))
	}
	s.set(a.Name.Value, value)
}
