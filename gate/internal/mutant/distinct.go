package mutant

import "slices"

// Distinct keeps the survivors that each tell of another gap in the tests: one for a line, and none within another.
// If the tests do not miss a whole statement or function, it is no news that they miss a fault inside it.
func Distinct(survivors []Mutant) []Mutant {
	var kept []Mutant
	for _, m := range survivors {
		sameLine := func(other Mutant) bool { return other.Path == m.Path && other.Line == m.Line }
		if !slices.ContainsFunc(survivors, m.within) && !slices.ContainsFunc(kept, sameLine) {
			kept = append(kept, m)
		}
	}
	return kept
}

func (m Mutant) within(other Mutant) bool {
	return m.Path == other.Path && other.start <= m.start && m.end <= other.end && m.end-m.start < other.end-other.start
}
