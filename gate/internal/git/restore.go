package git

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/store"
)

// Restore makes the working files equal files, deleting the absent ones and the folders which that empties. It writes
// as a checkout does, through filters and line-ending settings, skips what already matches, and leaves the index and
// submodules alone, so it can be repeated after a crash. held lists the versions that a commit or a pinned snapshot
// holds, and any other that it replaces goes to GiveUp. It refuses, before it changes anything, to displace a file
// that was not named.
func (r Repo) Restore(ctx context.Context, files, held []File, originals Originals) error {
	todo, err := r.planRestore(ctx, files, held)
	if err != nil {
		return err
	}
	return r.write(ctx, todo, originals)
}

// CanRestore gives the refusal that Restore would give now.
func (r Repo) CanRestore(ctx context.Context, files []File) error {
	_, err := r.planRestore(ctx, files, nil)
	return err
}

// A restoring is the files that have to change, and those of them that are on the disk and held nowhere.
type restoring struct{ files, unheld []File }

func (r Repo) planRestore(ctx context.Context, files, held []File) (todo restoring, err error) {
	files = slices.DeleteFunc(slices.Clone(files), func(f File) bool { return f.Mode == ModeSubmodule })
	now, err := r.onDisk(ctx, files)
	if err != nil {
		return todo, err
	}
	isHeld := map[File]bool{}
	for _, f := range held {
		isHeld[File{Path: f.Path, Blob: f.Blob}] = true
	}
	for i, f := range files {
		if same(f, now[i]) {
			continue
		}
		todo.files = append(todo.files, f)
		if now[i].Blob != "" && now[i].Blob != f.Blob && (!isHeld[File{Path: f.Path, Blob: now[i].Blob}] || r.leavesOut(ctx, f.Path, r.stat(f.Path))) {
			todo.unheld = append(todo.unheld, File{Path: f.Path})
		}
	}
	if huge, err := r.placeholders(ctx, todo.files); err != nil || len(huge) > 0 {
		return todo, cmp.Or(err, tooLarge(huge))
	}
	named := setOf(pathsOf(todo.files))
	var inTheWay []string
	for _, f := range todo.files {
		displaced, err := r.displacedBy(f.Path)
		if err != nil {
			return todo, err
		}
		inTheWay = append(inTheWay, slices.DeleteFunc(displaced, func(name string) bool { return named[name] })...)
	}
	if len(inTheWay) > 0 {
		return todo, refuse(Uncommitted, "other files are in the way", "move them and try again", inTheWay...)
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
func (r Repo) write(ctx context.Context, plan restoring, originals Originals) error {
	todo := plan.files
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
	work := store.WorkFolder(r.Dir)
	if err := os.MkdirAll(work, 0o700); err != nil {
		return err
	}
	stage, err := os.MkdirTemp(work, "gd-restore-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	if err := x.checkOutIn(ctx, stage); err != nil {
		return err
	}
	if err := r.useOriginals(ctx, originals, stage, todo); err != nil {
		return err
	}
	if err := r.GiveUp(ctx, event.InTheWay, plan.unheld); err != nil {
		return err
	}
	for _, f := range todo {
		if f.Blob == "" {
			if err := r.removeWithFolders(f.Path); err != nil {
				return err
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

// removeWithFolders also removes the folders that the file leaves empty.
func (r Repo) removeWithFolders(name string) error {
	if err := os.Remove(r.abs(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	r.removeEmpty(filepath.Dir(name))
	return nil
}

func (r Repo) removeEmpty(dir string) {
	for dir != "." && os.Remove(r.abs(dir)) == nil {
		dir = filepath.Dir(dir)
	}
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
