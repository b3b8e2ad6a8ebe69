package rule

import (
	"fmt"
	"path"
	"strings"
	"unicode"

	"github.com/gated-downshift/gd/gate/internal/doc"
)

// A Node is what a tree holds at a path.
type Node int

// Link is a symlink itself. Unsafe is anything behind a symlink, a submodule or nested repository and all that is
// in it, and a special file such as a FIFO.
const (
	Missing Node = iota
	File
	Dir
	Link
	Unsafe
)

// A Tree is a project's files, by clean slash paths from its root.
type Tree interface {
	Stat(path string) (Node, error)
	// Read returns a regular file's content. For a missing file the error wraps fs.ErrNotExist.
	Read(path string) ([]byte, error)
	// Glob reports whether any file matches pattern, as doc.Match has it, outside .git and .planning.
	Glob(pattern string) (bool, error)
}

// PathUnsafe also answers a tool call that writes to such a path.
var PathUnsafe = Rule{
	Name: "PATH_UNSAFE", Station: Plan, Always: true,
	Why: "gd can snapshot, verify and land only the repository's own files, and no plan may reach gd's records or git's.",
	check: func(p *pass) {
		checkPath := func(pointer, name string, linkOK bool) {
			if found := p.inspect(name); found.fault != nil && (!linkOK || found.node != Link) {
				p.report(pointer, doc.Quote(name)+" "+found.fault.is, found.fault.fix)
			}
		}
		if p.station == Design {
			for i, adr := range p.design.ADRs {
				checkPath(at("adrs", i), strings.TrimPrefix(adr, "./"), false)
			}
		}
		for i, e := range p.plan.Manifest {
			// Deleting or moving a symlink does not follow it.
			checkPath(at("file_manifest", i, "path"), e.Path, e.Action == doc.Delete || e.Action == doc.Rename)
			if e.To != "" {
				checkPath(at("file_manifest", i, "to"), e.To, false)
			}
		}
		for pointer, file := range testFiles(p.plan) {
			checkPath(pointer, file, false)
		}
		for pointer, source := range sources(p.plan) {
			if c, ok := parseCitation(source); ok {
				checkPath(pointer, c.file, false)
			}
		}
	},
}

// A fault is why a path is unsafe, worded to follow the path.
type fault struct{ is, fix string }

// A place is what a path leads to. For a glob, node is File if anything matches.
type place struct {
	node  Node
	fault *fault
}

// inspect says what is at a path. It never asks the tree about a path whose spelling is unsafe.
func (p *pass) inspect(name string) place {
	found, ok := p.inspected[name]
	if ok {
		return found
	}
	if found.fault = unsafeSpelling(name); found.fault == nil {
		found = p.resolve(name)
	}
	p.inspected[name] = found
	return found
}

func (p *pass) resolve(name string) place {
	if !doc.IsGlob(name) {
		return placeOf(p.tree.Stat(name))
	}
	for _, glob := range doc.Alternatives(name) {
		if folder := doc.FixedFolder(glob); folder != "." {
			if found := p.inspect(folder); found.fault != nil {
				return placeOf(Unsafe, nil)
			}
		}
	}
	matched, err := p.tree.Glob(name)
	if matched {
		return place{node: File}
	}
	return placeOf(Missing, err)
}

func placeOf(node Node, err error) place {
	switch {
	case err != nil:
		return place{Unsafe, &fault{fmt.Sprintf("cannot be looked at: %v", err), "correct the path or its permissions"}}
	case node == Link:
		return place{Link, &fault{"is a symlink", "name the file that it points to, if that is in this repository"}}
	case node == Unsafe:
		return place{Unsafe, &fault{
			"lies behind a symlink or in a submodule, or is not a regular file",
			"use the real path of a file in this repository; a submodule needs a plan in its own",
		}}
	}
	return place{node: node}
}

// unsafeSpelling finds what makes a path or glob unsafe whatever the tree holds.
func unsafeSpelling(name string) *fault {
	globs := doc.Alternatives(name)
	if globs == nil {
		return &fault{fmt.Sprintf("has more than %d alternatives", doc.MaxAlternatives), "use * or several entries"}
	}
	for _, glob := range globs {
		clean := path.Clean(glob)
		switch {
		case strings.ContainsFunc(glob, unicode.IsControl):
			return &fault{"holds a control character", `remove it, and separate folders with /, not \`}
		case isAbsolute(glob):
			return &fault{"is absolute", "write it from the repository's root, as in src/app.go"}
		case strings.Contains(glob, `\`):
			return &fault{"holds a backslash", "write " + doc.Quote(strings.ReplaceAll(name, `\`, "/"))}
		case hasDotDot(glob):
			return &fault{`contains ".."`, "write it from the repository's root; nothing outside can be named"}
		case doc.Protected(clean):
			return &fault{"lies in .git or .planning", "remove it; those folders are git's and gd's own"}
		case clean == "." || strings.HasSuffix(glob, "/"):
			return &fault{"is a folder", "name its files, or write " + doc.Quote(path.Join(clean, "**"))}
		case clean != glob:
			return &fault{"is not spelt as git spells it", "write " + doc.Quote(path.Clean(name))}
		}
	}
	return nil
}

func isAbsolute(name string) bool {
	drive := len(name) > 1 && name[1] == ':' && unicode.IsLetter(rune(name[0]))
	return drive || strings.HasPrefix(name, "/") || strings.HasPrefix(name, `\`) || strings.HasPrefix(name, "~/")
}

// hasDotDot also catches ".. ", which Windows reads as "..".
func hasDotDot(name string) bool {
	for segment := range strings.SplitSeq(name, "/") {
		if strings.HasPrefix(segment, "..") && strings.Trim(segment, ". ") == "" {
			return true
		}
	}
	return false
}
