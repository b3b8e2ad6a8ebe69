package mutant

// maskMarkup turns JSX's tags and the words between them into strings. What stands in braces stays code.
func (s *source) maskMarkup() {
	for i := range s.tokens {
		if !s.has(i, "<") || s.spaceBefore(i+1) || !s.has(i-1, "( [ { , = => ? : && || ?? return") {
			continue
		}
		for _, at := range s.element(i) {
			s.tokens[at].shape = quoted
		}
	}
}

// element lists the tokens, outside braces, of the element that starts at a token. It is nil if the element never closes.
func (s *source) element(first int) []int {
	var markup []int
	open, braces := 0, 0
	for i := first; i < len(s.tokens); i++ {
		switch {
		case s.has(i, "{"):
			braces++
		case s.has(i, "}"):
			braces--
		case braces < 0:
			return nil
		case braces == 0:
			markup = append(markup, i)
			if s.has(i, "<") && !s.has(i+1, "/") {
				open++
			} else if s.has(i, "/") && (s.has(i-1, "<") || s.has(i+1, "> >>")) {
				open--
			}
			if open == 0 && s.has(i, ">") {
				return markup
			}
		}
	}
	return nil
}
