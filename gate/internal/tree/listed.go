package tree

import (
	"slices"

	"github.com/gated-downshift/gd/gate/internal/rule"
)

// A Listing answers for one git tree, a path at a time. Paths are literal, from the tree's root.
type Listing struct {
	// Mode returns git's mode for path ("100644", "040000", "120000", "160000"), or "" if it is not there.
	Mode func(path string) (string, error)
	// Read returns the content of a regular file.
	Read func(path string) ([]byte, error)
	// Files lists every file under folder ("." for the root), at any depth. Only a glob calls it.
	Files func(folder string) ([]string, error)
}

// Listed is a snapshot as a tree. It asks the listing for each mode at most once, and is not safe for concurrent use.
//
// A snapshot lacks ignored files, which a plan may still cite, so Read turns to fallback for a path that the
// snapshot does not hold. Stat and Glob never do: work in progress must not change what exists. Fallback may be nil.
func Listed(listing Listing, fallback rule.Tree) rule.Tree {
	return &listed{listing: listing, fallback: fallback, nodes: map[string]rule.Node{}}
}

type listed struct {
	listing  Listing
	fallback rule.Tree
	nodes    map[string]rule.Node
}

func (l *listed) Stat(path string) (rule.Node, error) { return descend(path, l.node) }

func (l *listed) node(path string) (rule.Node, error) {
	if node, ok := l.nodes[path]; ok {
		return node, nil
	}
	mode, err := l.listing.Mode(path)
	if err != nil {
		return rule.Unsafe, err
	}
	node := rule.Unsafe
	switch mode {
	case "":
		node = rule.Missing
	case "100644", "100755":
		node = rule.File
	case "040000", "40000":
		node = rule.Dir
	case "120000":
		node = rule.Link
	}
	l.nodes[path] = node
	return node, nil
}

func (l *listed) Read(path string) ([]byte, error) {
	node, err := l.Stat(path)
	if err == nil && node == rule.Missing && l.fallback != nil {
		return l.fallback.Read(path)
	}
	if err := wantFile(node, err); err != nil {
		return nil, err
	}
	return l.listing.Read(path)
}

func (l *listed) Glob(pattern string) (bool, error) {
	return anyAlternative(pattern, l.Stat, func(folder, glob string) (bool, error) {
		files, err := l.listing.Files(folder)
		return slices.ContainsFunc(files, func(file string) bool { return matches(glob, file) }), err
	})
}
