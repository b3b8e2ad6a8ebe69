package mutant

import "slices"

// outlineByIndent outlines Python, and Ruby too, whose blocks are indented by custom.
func (s *source) outlineByIndent() {
	for first := 0; first < len(s.tokens); {
		last := s.endOf(first, len(s.tokens)-1)
		if s.has(first, "def async") || s.is("python") && s.has(first, controls) {
			last = s.endOfHeader(first, last)
		}
		s.statements = append(s.statements, statement{first: first, last: last, head: last})
		first = last + 1
	}
	for n := range s.statements {
		st := &s.statements[n]
		for _, next := range s.statements[n+1:] {
			if s.startsLine(next.first) && len(s.margin(next.first)) <= len(s.margin(st.first)) ||
				!s.startsLine(next.first) && (s.has(next.first, "end") || !s.has(st.first, "def async "+controls)) {
				break
			}
			st.last = next.last
		}
		_, st.runs = s.around(st.first)
		if keyword := s.find(st.first, st.head, "def"); keyword >= 0 && st.last > st.head {
			name := keyword + 1
			if s.has(name, "self") {
				name += 2
			}
			s.functions = append(s.functions, function{first: st.first, name: name, body: st.head + 1, last: st.last, expression: s.has(st.head, "=")})
		}
	}
}

// endOfHeader parts a header from a body on the same line.
func (s *source) endOfHeader(first, last int) int {
	if at := s.find(first, last, ":"); at >= 0 && s.is("python") {
		return at
	}
	if at := s.find(first, last, "="); at >= 0 && s.spaceBefore(at) && (s.has(at-1, ")") || at == first+2) {
		return at
	}
	return last
}

// isDocstring reports whether a statement is a string that does nothing.
func (s *source) isDocstring(st statement) bool {
	return s.is("python") && !slices.ContainsFunc(s.tokens[st.first:st.last+1], func(t token) bool { return t.shape != quoted })
}
