package shell

import "strings"

// interpreter notes the paths given to a program whose code is not Bash. gd cannot tell whether such code reads or
// writes them, so they get a list of their own.
func (s *scanner) interpreter(name string, args []string, stdin string) bool {
	switch strings.TrimRight(name, "0123456789.") {
	case "awk", "gawk", "mawk":
		o := leading(args, "-F -v -f -i")
		s.filter(o.has("-i"), inputs(o, "-f"))
		s.code(append(o.values("-v"), o.operands[:len(o.operands)-len(inputs(o, "-f"))]...))
	case "perl", "ruby":
		o := leading(args, "-e -E -I -M -r")
		if o.has("-i") {
			s.edit(o.operands)
		}
		s.code(append([]string{stdin}, args...))
	case "python", "pypy", "node", "nodejs", "deno", "bun", "php", "lua", "rscript", "sqlite", "osascript", "pwsh", "powershell":
		s.code(append([]string{stdin}, args...))
	default:
		return false
	}
	return true
}

// code takes for a path each run of text with a slash or a dot that lies between
// quotes, spaces or the punctuation of calls. A whole argument may be one too.
func (s *scanner) code(texts []string) {
	separates := func(r rune) bool { return strings.ContainsRune(" \t\r\n'\"`(){}[],;=<>|&+", r) }
	seen := map[string]bool{}
	note := func(token string) {
		if strings.ContainsAny(token, "/.") && !seen[token] {
			seen[token] = true
			s.Interpreted = append(s.Interpreted, s.paths(itself, token)...)
		}
	}
	for _, text := range texts {
		if !s.spend(len(text)) {
			return
		}
		if !strings.Contains(text, "\n") {
			note(text)
		}
		for token := range strings.FieldsFuncSeq(text, separates) {
			note(token)
			if strings.HasPrefix(token, "/") { // it may follow a variable, as in root + "/.git"
				note(unknown + token)
			}
		}
	}
}
