package mutant

// Knows reports whether a file is in one of the languages that can be mutated.
func Knows(path string) bool { return languageOf(path) != nil }
