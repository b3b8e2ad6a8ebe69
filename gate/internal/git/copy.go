package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/litter"
)

// CopyTo fills an empty folder with the working files, but with these versions of some, and without any other
// working tree that lies among them. Submodules and what git ignores are linked. Build output is left out, since a
// build of other code in the copy would spoil it.
func (r Repo) CopyTo(ctx context.Context, dir string, versions []File) error {
	files, errFiles := records(r.run(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--deduplicate"))
	ignored, errIgnored := r.IgnoredOnDisk(ctx)
	gitDir, err := r.gitDir(ctx)
	if err := errors.Join(errFiles, errIgnored, err); err != nil {
		return err
	}
	copied, replaced := r.at(dir), setOf(pathsOf(versions))
	errs := []error{os.WriteFile(copied.abs(".git"), []byte("gitdir: "+gitDir+"\n"), 0o600)}
	link := func(target, name string) {
		// A folder that holds only ignored files is listed before them.
		if name = strings.TrimSuffix(name, "/"); copied.obstacle(name) == "" && copied.stat(name) == nil {
			errs = append(errs, os.MkdirAll(filepath.Dir(copied.abs(name)), 0o700), os.Symlink(target, copied.abs(name)))
		}
	}
	for _, name := range files {
		switch info := r.stat(name); {
		case info == nil || isSpecial(info) || replaced[name] || leftOutOfSnapshots(name):
		case info.IsDir():
			link(r.abs(name), name)
		case info.Mode().IsRegular():
			errs = append(errs, copyFile(r.abs(name), copied.abs(name)))
		default:
			target, err := os.Readlink(r.abs(name))
			link(target, name)
			errs = append(errs, err)
		}
	}
	x, err := r.emptyIndex(ctx)
	if err != nil {
		return err
	}
	defer x.discard()
	errs = append(errs, x.set(ctx, versions), x.checkOutIn(ctx, dir))
	for _, name := range slices.DeleteFunc(ignored, litter.IsOutput) {
		if !within(hostWorktrees, strings.TrimSuffix(name, "/")) {
			link(r.abs(name), name)
		}
	}
	return errors.Join(errs...)
}
