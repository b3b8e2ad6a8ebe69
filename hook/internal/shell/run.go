package shell

import (
	"cmp"
	"slices"
	"strings"
)

// run follows one program with its expanded arguments, and returns its output.
func (s *scanner) run(argv []string, stdin string) string {
	if len(argv) == 0 {
		return ""
	}
	s.depth++
	defer func() { s.depth-- }()
	if !s.spend(fieldCost * len(argv)) {
		return unknown
	}
	name, args := programName(argv[0]), argv[1:]
	if out, ok := s.builtin(name, args, stdin); ok {
		return out
	}
	defer s.subshell()()
	if out, ok := s.wrapper(name, args, stdin); ok {
		return out
	}
	switch {
	case s.gd(name, args):
	case name == "git":
		return s.git(args, stdin)
	case name == "go":
		s.goTool(args)
	case name == "find":
		return s.find(args)
	case name == "tmux":
		s.tmux(args)
	case s.writer(name, args), s.interpreter(name, args, stdin):
	default:
		s.Opaque = s.Opaque || !isLiteral(name) && name != anyOf
		return s.reader(name, args, stdin)
	}
	return unknown
}

// programName ignores case, as macOS and Windows do. In zsh, =NAME is the path of the program NAME.
func programName(word string) string {
	word = strings.TrimPrefix(word, "=")
	return strings.TrimSuffix(strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:]), ".exe")
}

// builtin follows the commands that act on the current shell or print known text.
func (s *scanner) builtin(name string, args []string, stdin string) (out string, ok bool) {
	switch name {
	case "cd", "pushd":
		s.cd(cmp.Or(first(leading(args, "").operands), unknown))
	case "popd":
		s.chdir("-")
	case "set":
		s.exitsOnError = (s.exitsOnError || leading(args, "-o").has("-e")) && !slices.Contains(args, "+e")
	case "pwd":
		return s.dir + "\n", true
	case "echo":
		o := leading(args, "")
		if out = strings.Join(o.operands, " ") + "\n"; o.has("-e") {
			out = unescapeC(out)
		}
	case "printf":
		out = s.printf(leading(args, ""))
	case "eval":
		out = s.source(strings.Join(args, " "), stdin)
	case "source", ".":
		out = s.scriptFile(first(args), stdin)
	case "trap":
		defer s.subshell()()
		s.source(first(leading(args, "").operands), unknown)
	case "read":
		for _, variable := range leading(args, "-d -n -N -p -t -u").operands {
			s.set(variable, strings.TrimSpace(stdin))
		}
	case "unset":
		for _, variable := range args {
			s.set(variable, "")
		}
	case "which", "realpath", "readlink": // each prints another name of the same file
		out = strings.Join(leading(args, "").operands, "\n") + "\n"
	case "command", "builtin":
		o := leading(args, "")
		if o.has("-v -V") {
			return first(o.operands) + "\n", true
		}
		out = s.run(o.operands, stdin)
	default:
		return "", false
	}
	return out, true
}

func (s *scanner) printf(o options) string {
	if o.has("-v") {
		s.set(first(o.operands), unknown)
		return ""
	}
	pieces, args := strings.Split(unescapeC(first(o.operands)), "%"), after(o.operands, 1)
	var b strings.Builder
	for {
		b.WriteString(pieces[0])
		for _, piece := range pieces[1:] {
			if rest, ok := strings.CutPrefix(piece, "s"); ok {
				b.WriteString(first(args) + rest)
			} else {
				b.WriteString(unknown + piece[min(1, len(piece)):])
			}
			args = after(args, 1)
		}
		if len(args) == 0 || len(pieces) == 1 || !s.spend(len(o.operands[0])) {
			return b.String()
		}
	}
}

// reader follows a program that is not known to write, and returns its output.
func (s *scanner) reader(name string, args []string, stdin string) string {
	switch name {
	case "mktemp":
		return s.mktemp(args)
	case "ls":
		return strings.Join(append(anywhere(args, "-I").operands, unknown), "\n")
	case "test", "[", anyOf, ":", "true", "false", "stat", "du", "df", "tree", "type", "basename", "dirname":
		// These see names, never contents.
	case "grep", "egrep", "fgrep", "rg", "ag":
		o := anywhere(args, "-e -f -g -t -m -A -B -C --regexp --file --glob --type --include --exclude --exclude-dir")
		s.read(itself, o.values("-f --file")...)
		s.read(children, inputs(o, "-e -f --regexp --file --files")...)
		return stdin // or a part of it
	case "cat", "head", "tail":
		files := slices.DeleteFunc(anywhere(args, "").operands, isCount)
		s.read(itself, files...)
		if len(files) == 0 || slices.Contains(files, "-") {
			return stdin
		}
		return contents(files[0])
	default:
		s.readArguments(args)
	}
	return unknown
}

func isCount(arg string) bool { return arg != "" && strings.Trim(arg, "+0123456789") == "" }

// inputs drops the first operand, which is a pattern or a program unless one of
// the flags gave that.
func inputs(o options, flags string) []string {
	if o.has(flags) {
		return o.operands
	}
	return after(o.operands, 1)
}

// readArguments counts each argument as a file that may be read, also in --flag=file and @file.
func (s *scanner) readArguments(args []string) {
	for _, arg := range args {
		if _, value, ok := strings.Cut(arg, "="); ok {
			s.read(itself, strings.TrimPrefix(value, "@"))
		}
		if !strings.HasPrefix(arg, "-") {
			s.read(itself, strings.TrimPrefix(arg, "@"))
		}
	}
}
