package shell

import (
	"slices"
	"strings"
)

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
		} else if o.has("-n -p") && o.has("-e -E") { // a filter, like awk
			s.read(itself, o.operands...)
			args = args[:len(args)-len(o.operands)]
		}
		s.code(append([]string{stdin}, args...))
	case "python", "pypy", "py":
		if !s.jsonTool(args) {
			s.code(append([]string{stdin}, args...))
		}
	case "node", "nodejs", "deno", "bun", "php", "lua", "rscript", "sqlite", "osascript", "pwsh", "powershell":
		s.code(append([]string{stdin}, args...))
	default:
		return false
	}
	return true
}

// jsonTool follows python -m json.tool, which reads its first operand and writes its second.
func (s *scanner) jsonTool(args []string) bool {
	o := leading(args, "-m -c -W -X --indent")
	if o.has("-c") || !inList(first(o.values("-m")), "json.tool json") {
		return false
	}
	files := anywhere(o.operands, "--indent").operands
	s.read(itself, first(files))
	s.write(itself, after(files, 1)...)
	return true
}

// code takes for a path each run of text with a slash or a dot that lies between
// quotes, spaces or the punctuation of calls. A whole argument may be one too.
func (s *scanner) code(texts []string) {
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
		for next := 0; next < len(text); {
			start, end := next, len(text)
			if i := strings.IndexAny(text[start:], " \t\r\n'\"`(){}[],;=<>|&+"); i >= 0 {
				end = start + i
			}
			token := text[start:end]
			next = end + 1
			if onlyRead(text[:start], text[end:]) {
				s.read(itself, token)
				continue
			}
			note(token)
			if strings.HasPrefix(token, "/") { // it may follow a variable, as in root + "/.git"
				note(unknown + token)
			}
		}
	}
}

// onlyRead reports whether the code around a path is one of the usual calls that can do nothing but read it.
func onlyRead(before, after string) bool {
	if before == "" || after == "" || after[0] != before[len(before)-1] || after[0] != '"' && after[0] != '\'' {
		return false
	}
	call, ok := strings.CutSuffix(before[:len(before)-1], "(")
	if !ok {
		return false
	}
	// The rest of the call, with one kind of quote and no spaces.
	rest := strings.ReplaceAll(translate(after[1:min(len(after), 32)], `"`, "'"), " ", "")
	follows := func(endings string) bool {
		return slices.ContainsFunc(strings.Fields(endings), func(ending string) bool { return strings.HasPrefix(rest, ending) })
	}
	switch call[strings.LastIndexAny(call, " \t\n.(=,;:[{")+1:] {
	case "require", "readFileSync", "readFile", "readTextFileSync", "read", "load_file", "file_get_contents":
		return true
	case "open":
		return follows(") ,'r') ,'rb') ,'r', ,encoding='utf-8') ,encoding='utf8')")
	case "Path":
		return follows(").read_text( ).read_bytes(")
	}
	return false
}
