package shell

import (
	"path"
	"slices"
	"strings"
)

const byName = "-name -iname -path -ipath"

// find follows -delete and -exec, and returns patterns for what it prints.
func (s *scanner) find(args []string) string {
	for inList(first(args), "-H -L -P") {
		args = args[1:]
	}
	n := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") || inList(arg, "( !") })
	if n < 0 {
		n = len(args)
	}
	roots, tests := args[:n], args[n:]
	if n == 0 {
		roots = []string{"."}
	}
	hits, narrowed := s.hits(roots, tests)
	for i, test := range tests {
		switch {
		case test == "-delete" && !narrowed:
			s.write(everything, roots...)
		case test == "-delete":
			s.write(itself, hits...)
		case inList(test, "-exec -execdir -ok -okdir"):
			command := tests[i+1:]
			if end := slices.IndexFunc(command, func(arg string) bool { return inList(arg, "; +") }); end >= 0 {
				command = command[:end]
			}
			for _, hit := range hits {
				s.run(s.substitute(command, "{}", hit), unknown)
			}
		case inList(test, "-fprint -fprint0 -fprintf -fls"):
			s.write(itself, first(tests[i+1:]))
		}
	}
	return strings.Join(hits, "\n") + "\n"
}

// hits gives patterns for what the tests select, and whether they narrow it at
// all. Without a name to go by, a hit is some unknown file in its root.
func (s *scanner) hits(roots, tests []string) (hits []string, narrowed bool) {
	var names, skipped []string
	for i, test := range tests {
		narrowed = narrowed || inList(test, "-name -iname -path -ipath -regex -empty")
		pattern := first(tests[i+1:])
		start, end := choice(tests, i)
		pruned := first(after(tests, end)) == "-prune"
		if !pruned {
			start = i
		}
		negated := start > 0 && inList(tests[start-1], "! -not")
		switch name := pattern[strings.LastIndex(pattern, "/")+1:]; {
		case !inList(test, byName):
		case pruned && !negated, negated && !pruned && inList(test, "-path -ipath") && strings.HasSuffix(pattern, "*"):
			skipped = append(skipped, hidden(test, pattern))
		case !negated && !pruned && strings.Trim(name, "*") != "":
			names = append(names, globbed(name))
		}
	}
	for i, name := range names {
		names[i] = anyDepth + strings.Join(skipped, anyDepth) + "/" + name
	}
	if len(names) == 0 {
		names = []string{unknown}
	}
	for _, root := range roots {
		for _, name := range names {
			if !s.spend(fieldCost + len(root) + len(name)) {
				return nil, true
			}
			hits = append(hits, root+"/"+name)
		}
	}
	return hits, narrowed
}

// choice gives the bounds of a group such as ( -name a -o -name b ) around the
// test at i, or else of that test alone.
func choice(tests []string, i int) (start, end int) {
	start, end = i, i+2
	for start >= 3 && tests[start-1] == "-o" && inList(tests[start-3], byName) {
		start -= 3
	}
	for first(after(tests, end)) == "-o" && inList(first(after(tests, end+1)), byName) {
		end += 3
	}
	if start == 0 || tests[start-1] != "(" || first(after(tests, end)) != ")" {
		return i, i + 2
	}
	return start - 1, end + 1
}

// hidden names the hidden folder that an exclusion such as -path ./.git/* leaves out. It is empty for any other
// exclusion, since those leave out nothing that gd protects.
func hidden(test, pattern string) string {
	dir, name := path.Split(strings.TrimSuffix(pattern, "/*"))
	atTop := dir == "./" || dir == "*/" || dir == "" && inList(test, "-name -iname")
	if !atTop || !strings.HasPrefix(name, ".") || !isLiteral(name) {
		return ""
	}
	return globbed(name)
}
