package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// fields expands words into a command's arguments.
func (s *scanner) fields(words ...*syntax.Word) []string {
	var fields []string
	for _, w := range words {
		if w == nil {
			continue
		}
		braced := &syntax.Word{Parts: s.withoutGroups(w.Parts)} // a copy, since a loop expands w again
		syntax.SplitBraces(braced)
		for _, parts := range s.unbrace(braced.Parts) {
			fields = s.split(fields, parts)
		}
	}
	return fields
}

// unbrace spells out a{b,c}. A sequence such as {1..9} becomes unknown text.
func (s *scanner) unbrace(parts []syntax.WordPart) [][]syntax.WordPart {
	s.depth++
	defer func() { s.depth-- }()
	for i, part := range parts {
		brace, ok := part.(*syntax.BraceExp)
		if !ok {
			continue
		}
		choices := brace.Elems
		if brace.Sequence {
			choices = []*syntax.Word{{Parts: []syntax.WordPart{&syntax.Lit{Value: unknown}}}}
		}
		var words [][]syntax.WordPart
		for _, choice := range choices {
			if s.spend(fieldCost * len(parts)) {
				words = append(words, s.unbrace(slices.Concat(parts[:i], choice.Parts, parts[i+1:]))...)
			}
		}
		return words
	}
	return [][]syntax.WordPart{parts}
}

// split appends the fields of one word: an unquoted expansion may hold several.
func (s *scanner) split(fields []string, parts []syntax.WordPart) []string {
	var field strings.Builder
	started := false
	end := func() {
		if started && s.spend(fieldCost+field.Len()) {
			fields = append(fields, field.String())
		}
		field.Reset()
		started = false
	}
	for i, part := range parts {
		if !splits(part) {
			field.WriteString(s.part(part, i == 0))
			started = true
			continue
		}
		for _, c := range []byte(globbed(s.part(part, false))) {
			if c == ' ' || c == '\t' || c == '\n' {
				end()
			} else {
				field.WriteByte(c)
				started = true
			}
		}
	}
	end()
	return fields
}

func splits(part syntax.WordPart) bool {
	switch p := part.(type) {
	case *syntax.ParamExp, *syntax.CmdSubst:
		return true
	case *syntax.DblQuoted: // "${array[@]}"
		if len(p.Parts) == 1 {
			param, ok := p.Parts[0].(*syntax.ParamExp)
			return ok && wholeArray(param)
		}
	}
	return false
}

// text expands a word that is not split, such as a variable's value.
func (s *scanner) text(w *syntax.Word) string {
	if w == nil {
		return ""
	}
	var b strings.Builder
	for i, part := range w.Parts {
		b.WriteString(s.part(part, i == 0))
	}
	return b.String()
}

func (s *scanner) part(part syntax.WordPart, first bool) string {
	switch p := part.(type) {
	case *syntax.Lit:
		if first && strings.HasPrefix(p.Value, "~") { // someone's home
			return unknown + unescape(p.Value[strings.Index(p.Value+"/", "/"):], false)
		}
		return unescape(p.Value, false)
	case *syntax.SglQuoted:
		if p.Dollar {
			return unescapeC(p.Value)
		}
		return p.Value
	case *syntax.DblQuoted:
		return s.quoted(p.Parts)
	}
	return s.expansion(part)
}

func (s *scanner) quoted(parts []syntax.WordPart) string {
	var b strings.Builder
	for _, part := range parts {
		if lit, ok := part.(*syntax.Lit); ok {
			b.WriteString(unescape(lit.Value, true))
		} else {
			b.WriteString(s.expansion(part))
		}
	}
	return b.String()
}

func (s *scanner) expansion(part syntax.WordPart) string {
	value := unknown
	switch p := part.(type) {
	case *syntax.CmdSubst:
		defer s.subshell()()
		value = strings.TrimRight(s.list(p.Stmts, unknown), "\n")
	case *syntax.ProcSubst:
		defer s.subshell()()
		value = piped + s.list(p.Stmts, unknown)
	case *syntax.ParamExp:
		value = s.parameter(p)
	case *syntax.ExtGlob:
		if p.Op == syntax.GlobZeroOrMore { // which zsh reads as a * with qualifiers
			s.group(p.Pattern.Value, true)
		}
		value = anyText
	default:
		s.within(part)
	}
	if !s.spend(len(value)) {
		return unknown
	}
	return value
}

func (s *scanner) parameter(p *syntax.ParamExp) string {
	if s.zshChanges(p) || p.Param == nil || p.Excl || p.Length || p.Slice != nil || p.Repl != nil || p.Index != nil && !wholeArray(p) {
		s.within(p)
		return unknown
	}
	value := s.get(p.Param.Value)
	if p.Exp == nil {
		return value
	}
	switch operand := s.text(p.Exp.Word); p.Exp.Op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if value == unknown || value == "" { // ${GD:-gd} most likely runs gd
			return operand
		}
		return value
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		return value
	}
	return unknown
}

func wholeArray(p *syntax.ParamExp) bool {
	index, ok := p.Index.(*syntax.Word)
	return ok && (index.Lit() == "@" || index.Lit() == "*")
}
