package mutant

// Knows reports whether a file is in one of the languages that can be mutated.
func Knows(path string) bool { return languageOf(path) != nil }

// Language names a file's language for the tokenizer, or is empty.
func Language(path string) string {
	if l := languageOf(path); l != nil {
		return l.name
	}
	return ""
}
