package shell

import (
	"slices"
	"strings"
)

// options is a command line as getopt reads it.
type options struct {
	flags    []flag
	operands []string
}

type flag struct{ name, value string } // the name keeps its dashes

// leading reads the options before the first operand. valued lists, with spaces
// between, those that take a value.
func leading(args []string, valued string) options { return getopt(args, valued, false) }

// anywhere also reads options between the operands, as GNU programs do.
func anywhere(args []string, valued string) options { return getopt(args, valued, true) }

func getopt(args []string, valued string, permute bool) (o options) {
	for len(args) > 0 {
		arg := args[0]
		switch {
		case arg == "--":
			o.operands = append(o.operands, args[1:]...)
			return o
		case len(arg) > 1 && arg[0] == '-':
			args = o.take(arg, args[1:], valued)
		case permute:
			o.operands, args = append(o.operands, arg), args[1:]
		default:
			o.operands = args
			return o
		}
	}
	return o
}

// take reads one option or cluster, and returns the arguments that it leaves.
func (o *options) take(arg string, rest []string, valued string) []string {
	add := func(name, value string, attached bool) {
		if !attached && len(rest) > 0 && inList(name, valued) {
			value, rest = rest[0], rest[1:]
		}
		o.flags = append(o.flags, flag{name, value})
	}
	if arg[1] == '-' || inList(arg, valued) {
		add(strings.Cut(arg, "="))
		return rest
	}
	for i := 1; i < min(len(arg), maxCluster); i++ {
		name := "-" + arg[i:i+1]
		if inList(name, valued) {
			add(name, arg[i+1:], i+1 < len(arg))
			break
		}
		add(name, "", true)
	}
	return rest
}

// maxCluster keeps prose that starts with a dash from becoming a flag per letter.
const maxCluster = 24

func (o options) has(names string) bool {
	return slices.ContainsFunc(o.flags, func(f flag) bool { return inList(f.name, names) })
}

func (o options) values(names string) (values []string) {
	for _, f := range o.flags {
		if inList(f.name, names) {
			values = append(values, f.value)
		}
	}
	return values
}

// inList reports whether the name is in a list with spaces between. Lists are
// strings so that they cost nothing when the hook starts.
func inList(name, list string) bool {
	for item := range strings.SplitSeq(list, " ") {
		if item == name {
			return name != ""
		}
	}
	return false
}

func first(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}

func after(args []string, n int) []string { return args[min(n, len(args)):] }
