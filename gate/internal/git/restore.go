package git

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// Restore makes the working files equal files, deleting the absent ones and the folders which that empties. It writes
// as a checkout does, through filters and line-ending settings, skips what already matches, and leaves the index and
// submodules alone, so it can be repeated after a crash. It refuses, before it changes anything, to destroy a file that
// was not named or that is too large for a snapshot.
func (r Repo) Restore(ctx context.Context, files []File, originals Originals) error {
	todo, err := r.planRestore(ctx, files)
	if err != nil {
		return err
	}
	return r.write(ctx, todo, originals)
}

// CanRestore gives the refusal that Restore would give now.
func (r Repo) CanRestore(ctx context.Context, files []File) error {
	_, err := r.planRestore(ctx, files)
	return err
}

// planRestore gives the files that have to change, once it is sure that changing them loses nothing else.
func (r Repo) planRestore(ctx context.Context, files []File) ([]File, error) {
	todo, err := r.Differing(ctx, slices.DeleteFunc(slices.Clone(files), func(f File) bool { return f.Mode == ModeSubmodule }))
	if err != nil {
		return nil, err
	}
	huge, err := r.placeholders(ctx, todo)
	if err != nil {
		return nil, err
	}
	named := setOf(pathsOf(todo))
	var inTheWay []string
	for _, f := range todo {
		if isHuge(r.stat(f.Path)) && !r.tracked(ctx, f.Path) && !slices.Contains(huge, f.Path) {
			huge = append(huge, f.Path)
		}
		displaced, err := r.displacedBy(f.Path)
		if err != nil {
			return nil, err
		}
		inTheWay = append(inTheWay, slices.DeleteFunc(displaced, func(name string) bool { return named[name] })...)
	}
	if len(huge) > 0 {
		return nil, tooLarge(huge)
	}
	if len(inTheWay) > 0 {
		return nil, refuse(Uncommitted, "other files are in the way", "move them and try again", inTheWay...)
	}
	return todo, nil
}

// displacedBy lists the other files that a forced checkout of name would delete.
func (r Repo) displacedBy(name string) ([]string, error) {
	if obstacle := r.obstacle(name); obstacle != "" {
		return []string{obstacle}, nil
	}
	if info := r.stat(name); info == nil || !info.IsDir() {
		return nil, nil
	}
	var inside []string
	err := fs.WalkDir(os.DirFS(r.abs(name)), ".", func(sub string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			inside = append(inside, path.Join(name, sub))
		}
		return err
	})
	return inside, err
}

// write carries out what planRestore returned.
func (r Repo) write(ctx context.Context, todo []File, originals Originals) error {
	if len(todo) == 0 {
		return nil
	}
	x, err := r.emptyIndex(ctx)
	if err != nil {
		return err
	}
	defer x.discard()
	if err := x.set(ctx, todo); err != nil {
		return err
	}
	// git writes a file in place, so a kill or a full disk would leave half of one, which looks like an edit.
	stage, err := os.MkdirTemp(x.gitDir, "gd-restore-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	if _, err := x.run(ctx, "", "checkout-index", "--all", "--prefix="+filepath.ToSlash(stage)+"/"); err != nil {
		return err
	}
	if err := r.useOriginals(ctx, originals, stage, todo); err != nil {
		return err
	}
	for _, f := range todo {
		if f.Blob != "" {
			continue
		}
		if err := os.Remove(r.abs(f.Path)); err != nil {
			return err
		}
		for dir := filepath.Dir(f.Path); dir != "."; dir = filepath.Dir(dir) {
			if os.Remove(r.abs(dir)) != nil {
				break // not empty
			}
		}
	}
	for _, f := range todo {
		if f.Blob != "" && r.moveIn(stage, f.Path) != nil {
			// An empty folder is in the way, or git's own folder lies on another disk.
			if _, err := x.run(ctx, "", "checkout-index", "--all", "--force"); err != nil {
				return err
			}
			return r.useOriginals(ctx, originals, r.Dir, todo)
		}
	}
	return nil
}

func (r Repo) moveIn(stage, name string) error {
	if r.obstacle(name) != "" { // a link, which must not be followed
		return fs.ErrExist
	}
	if err := os.MkdirAll(filepath.Dir(r.abs(name)), 0o777); err != nil {
		return err
	}
	return os.Rename(filepath.Join(stage, name), r.abs(name))
}
