package shell

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Path is a file that a line names, resolved against the folder that the line is
// in by then. It may be a pattern, or known only in part.
type Path struct {
	name   string // absolute with slashes, or starting with unknown
	extent extent
	except []string // names that a removal leaves alone
}

// extent is how far an action on a folder counts as reaching into it.
type extent int

const (
	itself extent = iota
	// children covers a folder's direct entries. It is for reads and other mild recursive work: grep -r in .git counts
	// as reading the files there, but grep -r in the project does not.
	children
	everything
)

// Paths is a set of paths with one kind of use.
type Paths []Path

// String spells the path with * for each part that is not known.
func (p Path) String() string { return shown(p.name) }

// Literal returns the path if it is fully known, for a caller that resolves links.
func (p Path) Literal() (string, bool) { return filepath.FromSlash(p.name), isLiteral(p.name) }

// Reach reports whether one of the paths is the absolute target, lies inside it,
// or is a folder whose removal would take it. Case is ignored, as some file
// systems do. A search by name, as with find -name, reaches only what is named in
// target: to guard a folder from those, also ask about a typical file in it.
func (ps Paths) Reach(target string) bool {
	names := elements(rooted(target))
	return slices.ContainsFunc(ps, func(p Path) bool { return p.reaches(names) })
}

// Hit is like Reach, but does not count a folder that merely contains the target.
func (ps Paths) Hit(target string) bool {
	names := elements(rooted(target))
	return slices.ContainsFunc(ps, func(p Path) bool {
		p.extent = itself
		return p.reaches(names)
	})
}

// Followed returns the paths and also where their symbolic links lead. It calls resolve on the part of each path before
// its first wildcard. Only the first 256 are looked up.
func (ps Paths) Followed(resolve func(string) string) Paths {
	const most = 256
	all := slices.Clone(ps)
	for _, p := range ps[:min(len(ps), most)] {
		fixed := p.name
		if i := strings.IndexAny(fixed, marks); i >= 0 {
			fixed = fixed[:max(strings.LastIndexByte(fixed[:i], '/'), 0)]
		}
		if native := filepath.FromSlash(fixed); filepath.IsAbs(native) {
			if target := rooted(resolve(native)); target != fixed {
				p.name = target + p.name[len(fixed):]
				all = append(all, p)
			}
		}
	}
	return all
}

// File is the one file that a tool other than a shell names.
func File(name string) Paths { return Paths{{name: rooted(name)}} }

// Search is what a tool reads that searches a file or a folder, in the files
// that glob names if it is not empty.
func Search(name, glob string) Paths {
	paths := Paths{{name: rooted(name), extent: children}}
	if file := path.Base(glob); glob != "" && !strings.ContainsAny(file, "*?[{") {
		paths = append(paths, Path{name: path.Join(rooted(name), anyDepth, file)})
	}
	return paths
}

func (p Path) reaches(target []string) bool {
	for _, kept := range p.except {
		if slices.Contains(target, strings.ToLower(path.Base(kept))) {
			return false
		}
	}
	pattern := elements(p.name)
	if !strings.HasPrefix(p.name, unknown) {
		return matchesFromStart(pattern, target, p.extent)
	}
	// The path's start is unknown, so it matches only if it spells out the end of the target. One ordinary word, such
	// as "ledger", is too common to count.
	pattern = pattern[1:]
	for i, name := range target {
		distinctive := min(len(pattern), len(target)-i) > 1 || strings.ContainsAny(name, ".-_")
		if len(pattern) > 0 && pattern[0] == name && distinctive && matchesFromStart(pattern, target[i:], min(p.extent, children)) {
			return true
		}
	}
	return len(pattern) > 0 && strings.HasPrefix(pattern[0], anyDepth) && matchesFromStart(pattern, target, itself)
}

func matchesFromStart(pattern, target []string, e extent) bool {
	for ; len(pattern) > 0 && len(target) > 0; pattern, target = pattern[1:], target[1:] {
		if skipped, ok := strings.CutPrefix(pattern[0], anyDepth); ok {
			return len(pattern) > 1 && found(pattern[1], strings.Split(skipped, anyDepth), target, e)
		}
		if !matches(pattern[0], target[0]) {
			return false
		}
	}
	return e.covers(len(target))
}

// found reports whether a search for a name, at any depth, hits the target
// before it comes to a folder that it does not enter.
func found(pattern string, skipped, target []string, e extent) bool {
	for i, name := range target {
		if matches(pattern, name) && e.covers(len(target)-1-i) {
			return true
		}
		if slices.ContainsFunc(skipped, func(folder string) bool { return matches(folder, name) }) {
			return false
		}
	}
	return false
}

func (e extent) covers(levels int) bool {
	return levels == 0 || e == everything || e == children && levels == 1
}

// matches compares one element as a shell does, where no wildcard takes a leading dot.
func matches(pattern, name string) bool {
	if isLiteral(pattern) {
		return pattern == name
	}
	if strings.HasPrefix(name, ".") && !strings.HasPrefix(pattern, ".") {
		return false
	}
	var glob strings.Builder
	for _, c := range []byte(strings.ReplaceAll(pattern, anyOf+"!", anyOf+"^")) {
		if strings.IndexByte(`*?[\`, c) >= 0 {
			glob.WriteByte('\\')
		}
		glob.WriteByte(c)
	}
	ok, _ := path.Match(shown(glob.String()), name) // a malformed glob matches nothing
	return ok
}

func elements(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '/' })
}

// rooted cleans one of the caller's paths. A relative one has an unknown start.
func rooted(name string) string {
	return join(unknown, filepath.ToSlash(name))
}

func (s *scanner) resolve(name string) string {
	s.spend(len(s.dir) + len(name))
	return join(s.dir, name)
}

// join spells C:\x as /c/x, as Git Bash does.
func join(dir, name string) string {
	if len(name) > 2 && name[1] == ':' && (name[2] == '/' || name[2] == '\\') {
		name = "/" + name[:1] + strings.ReplaceAll(name[2:], `\`, "/")
	}
	if !strings.HasPrefix(name, "/") && !strings.HasPrefix(name, unknown) {
		name = dir + "/" + name
	}
	if strings.HasPrefix(name, unknown) {
		_, rest, _ := strings.Cut(name, "/")
		return unknown + path.Clean("/"+rest)
	}
	return path.Clean(name)
}

// native undoes join's spelling of a drive.
func native(name string) string {
	if filepath.Separator == '\\' && len(name) > 2 && name[2] == '/' {
		name = name[1:2] + ":" + name[2:]
	}
	return filepath.FromSlash(name)
}

func (s *scanner) paths(e extent, names ...string) (paths Paths) {
	for _, name := range names {
		if name == "" || name == "-" || strings.HasPrefix(name, piped) || !s.spend(fieldCost) {
			continue
		}
		p := Path{name: s.resolve(name), extent: e}
		if strings.Contains(path.Base(p.name), unknown) {
			p.extent = itself // rm -r /tmp/$name does not count as removing a project in /tmp
		}
		if p.name != unknown+"/" {
			paths = append(paths, p)
		}
	}
	return paths
}

func (s *scanner) write(e extent, names ...string) {
	s.Writes = append(s.Writes, s.paths(e, names...)...)
}

func (s *scanner) read(e extent, names ...string) {
	s.Reads = append(s.Reads, s.paths(e, names...)...)
}
