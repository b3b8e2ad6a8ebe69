package shell

import (
	"path"
	"slices"
	"strings"
)

// GDCall is one run of gd.
type GDCall struct {
	Command string   // such as "go"; empty when there is none or it is Unknown
	Unknown bool     // which command runs is known only at run time
	Args    []string // the other arguments, global flags included
	Dynamic bool     // some argument, shown with *, is known only at run time
}

// gd reports whether the program is one of gd's.
func (s *scanner) gd(name string, args []string) bool {
	is := func(program string) bool { return !strings.Contains(name, unknown) && matches(name, program) }
	switch {
	case is("gd"), is("gated-downshift"):
		s.GD = append(s.GD, gdCall(args))
		s.readArguments(args)
	case is("gd-hook"):
		s.Hook = true
	case is("claude") && inList(first(args), "plugin plugins"):
		s.RemovesPlugin = s.RemovesPlugin || slices.ContainsFunc(args, func(arg string) bool { return inList(arg, "disable uninstall remove rm") })
	default:
		return false
	}
	return true
}

func gdCall(args []string) GDCall {
	call := GDCall{Args: allShown(args)}
	call.Dynamic = slices.ContainsFunc(args, func(arg string) bool { return !isLiteral(arg) })
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "-C":
			i++
		case arg == "", inList(arg, "-- --json -h --help -v --version"):
		case strings.HasPrefix(arg, "-C"), arg[0] == '-' && strings.Contains(arg, "="):
		case arg[0] == '-' || !isLiteral(arg): // a strange flag may or may not take the next word
			call.Unknown = true
			return call
		default:
			call.Command, call.Args = arg, slices.Delete(call.Args, i, i+1)
			return call
		}
	}
	return call
}

// goTool finds gd behind go run and go tool.
func (s *scanner) goTool(args []string) {
	const valued = "-C -exec -gcflags -ldflags -mod -modfile -overlay -p -tags"
	outer := leading(args, "-C")
	s.environment(outer.values("-C"), nil)
	rest := after(outer.operands, 1)
	// Go's flags have one dash and never cluster.
	for ; strings.HasPrefix(first(rest), "-"); rest = after(rest, 1) {
		if inList("-"+strings.TrimLeft(rest[0], "-"), valued) {
			if rest[0] == "-C" {
				s.chdir(first(rest[1:]))
			}
			rest = rest[1:]
		}
	}
	if len(rest) == 0 || !inList(first(outer.operands), "run tool") {
		s.readArguments(args)
		return
	}
	pkg, _, _ := strings.Cut(rest[0], "@")
	pkg, rest = s.resolve(strings.TrimSuffix(pkg, "/...")), rest[1:]
	if strings.HasSuffix(pkg, ".go") {
		for pkg = path.Dir(pkg); strings.HasSuffix(first(rest), ".go"); {
			rest = rest[1:]
		}
	}
	isCommand := outer.operands[0] == "tool" || path.Base(path.Dir(pkg)) == "cmd"
	if !isCommand || !s.gd(path.Base(pkg), rest) {
		s.readArguments(rest)
	}
}
