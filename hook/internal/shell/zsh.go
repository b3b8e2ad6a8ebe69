package shell

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var errZshCode = errors.New("a zsh flag or glob qualifier in it runs code or reaches hidden files")

// group expands the parentheses of a zsh glob, which the parser leaves as text. At the end of a word and without a |,
// they hold qualifiers, which only narrow what the glob matches.
func (s *scanner) group(text string, last bool) string {
	inner := strings.Trim(text, "()")
	if strings.Contains(inner, "$(") || strings.Contains(inner, "`") {
		s.fail(errZshCode)
	}
	inner, explicit := strings.CutPrefix(inner, "#q")
	switch {
	case explicit, last && (!strings.Contains(inner, "|") || strings.ContainsAny(inner, `'"`)):
		if qualifiers, _, _ := strings.Cut(inner, ":"); strings.ContainsAny(qualifiers, "eDP") || callsFunction(qualifiers) {
			s.fail(errZshCode)
		}
		return ""
	case strings.HasPrefix(inner, "#"): // a flag, such as (#i) to ignore case
		return ""
	}
	return anyText
}

// callsFunction tells the qualifier +NAME from the sign of a size or an age.
func callsFunction(qualifiers string) bool {
	for _, rest := range strings.Split(qualifiers, "+")[1:] {
		if rest == "" || !isCount(rest[:1]) {
			return true
		}
	}
	return false
}

// withoutGroups replaces the parentheses in a word's globs: a|b by {a,b}, and the rest as group says.
func (s *scanner) withoutGroups(parts []syntax.WordPart) []syntax.WordPart {
	plain := make([]syntax.WordPart, len(parts))
	for i, part := range parts {
		plain[i] = part
		if lit, ok := part.(*syntax.Lit); ok && strings.HasPrefix(lit.Value, "(") {
			text := s.group(lit.Value, i == len(parts)-1)
			if inner := strings.Trim(lit.Value, "()"); text == anyText && !strings.ContainsAny(inner, "(){},$") {
				if text = inner; strings.Contains(inner, "|") {
					text = "{" + strings.ReplaceAll(inner, "|", ",") + "}"
				}
			}
			plain[i] = &syntax.Lit{Value: text}
		}
	}
	return plain
}

// zshChanges reports whether an expansion has a form that only zsh has, and that changes its value.
func (s *scanner) zshChanges(p *syntax.ParamExp) bool {
	if p.Flags != nil {
		// What follows the first delimiter is a flag's argument, as in ${(j:, :)a}.
		if flags, _, _ := strings.Cut(p.Flags.Value, ":"); strings.Contains(flags, "e") {
			s.fail(errZshCode)
		}
	}
	return p.Flags != nil || p.IsSet || len(p.Modifiers) > 0
}
