package tree

import (
	"errors"
	"io/fs"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/rule"
)

// descend asks for each folder on the way to path, and then for path, so that nothing is reached through a symlink
// or a submodule.
func descend(path string, node func(string) (rule.Node, error)) (rule.Node, error) {
	if !fs.ValidPath(path) {
		return rule.Unsafe, nil
	}
	for i := range len(path) {
		if path[i] != '/' {
			continue
		}
		switch folder, err := node(path[:i]); {
		case err != nil, folder == rule.Link, folder == rule.Unsafe:
			return rule.Unsafe, err
		case folder != rule.Dir:
			return rule.Missing, nil
		}
	}
	return node(path)
}

func wantFile(node rule.Node, err error) error {
	switch {
	case err != nil:
		return err
	case node == rule.Missing:
		return fs.ErrNotExist
	case node != rule.File:
		return errors.New("it is not a regular file of this repository")
	}
	return nil
}

// anyAlternative searches only the folder that each alternative of a glob is confined to.
func anyAlternative(pattern string, stat func(string) (rule.Node, error), search func(folder, glob string) (bool, error)) (bool, error) {
	for _, glob := range doc.Alternatives(pattern) {
		folder := doc.FixedFolder(glob)
		if folder != "." {
			node, err := stat(folder)
			if err != nil {
				return false, err
			}
			if node != rule.Dir {
				continue
			}
		}
		if found, err := search(folder, glob); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

func matches(glob, path string) bool { return doc.Match(glob, path) && !doc.Protected(path) }
