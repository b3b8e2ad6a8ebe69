package evidence

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/probe"
)

// without runs do while some changes are set aside. It works in place, because a scratch copy would lack the
// project's environment. The changes are in the snapshot now, which is pinned before a file is touched.
func (w Work) without(ctx context.Context, it *flow.Item, now git.OID, changes []git.Change, do func() error) error {
	w.About = it
	dir := w.Dir(it)
	repo := w.repo(dir)
	// A file that the change only stops tracking is in no snapshot, so it could not be brought back.
	changes = lists.Filter(changes, func(c git.Change) bool {
		info, missing := os.Lstat(filepath.Join(repo.Dir, c.Path()))
		return c.New.Blob != "" || missing != nil || info.IsDir() || renamedInCase(c, changes)
	})
	if len(changes) == 0 {
		return do()
	}
	back := event.Restore{Want: lists.Map(lists.Map(changes, news), stored), From: lists.Map(lists.Map(changes, olds), stored), Ref: string(it.ID) + "/aside-" + now.Short()}
	if err := repo.Pin(ctx, back.Ref, now); err != nil {
		return err
	}
	if err := repo.Hold(flow.Paths(back.Want)); err != nil {
		return err
	}
	if err := w.write(it, event.Intent{Dir: dir, Restore: &back}); err != nil {
		return err
	}
	edited, err := w.put(ctx, dir, back.From, back.Want, "")
	if err == nil && len(edited) == 0 {
		err = do()
	}
	// The files go back even if the job was interrupted.
	ctx = context.WithoutCancel(ctx)
	notes, undone := w.finish(ctx, it)
	if len(edited) > 0 || len(notes) > 0 {
		err = errors.Join(err, fmt.Errorf("a file was edited while gd had the change set aside, so the run proves nothing: %s", strings.Join(append(notes, "run it again"), "; ")))
	}
	return errors.Join(err, undone)
}

// renamedInCase reports whether a deleted file only seems to be there, on a disk that ignores case.
func renamedInCase(deleted git.Change, changes []git.Change) bool {
	return slices.ContainsFunc(changes, func(c git.Change) bool { return c.New.Blob != "" && strings.EqualFold(c.Path(), deleted.Path()) })
}

// put makes the working files equal want, except those that are not as from has them: somebody has edited those,
// and their work comes first. A generated file is replaced all the same, and its other version kept. One that a
// crash left missing or empty is nobody's work.
func (w Work) put(ctx context.Context, dir string, want, from []event.File, originals git.Originals) (edited []string, err error) {
	repo, files := w.repo(dir), lists.Map(want, inGit)
	strayed, err := repo.Differing(ctx, lists.Map(from, inGit))
	if err == nil {
		paths := flow.Paths(lists.Map(strayed, stored))
		strayed, err = repo.Differing(ctx, lists.Filter(files, func(f git.File) bool { return slices.Contains(paths, f.Path) }))
	}
	if err != nil {
		return nil, err
	}
	before := map[string]fs.FileInfo{}
	for _, f := range files {
		path := filepath.Join(repo.Dir, filepath.FromSlash(f.Path))
		info, missing := os.Lstat(path)
		switch {
		case missing != nil || info.IsDir():
		case info.Size() > 0 && !w.generated(f.Path) && slices.Contains(strayed, f):
			edited = append(edited, f.Path)
		case f.Blob == "":
			dropBytecode(path)
		default:
			before[path] = info
		}
	}
	err = repo.Restore(ctx, lists.Filter(files, func(f git.File) bool { return !slices.Contains(edited, f.Path) }), lists.Map(from, inGit), originals)
	for path, was := range before {
		outdate(path, was)
	}
	return edited, err
}

// dropBytecode removes what Python has cached of a file that is about to go. It would keep the folder of a new
// package in being, which can then be imported.
func dropBytecode(path string) {
	cache := filepath.Join(filepath.Dir(path), "__pycache__")
	module, isPython := strings.CutSuffix(filepath.Base(path), ".py")
	entries, _ := os.ReadDir(cache)
	for _, entry := range entries {
		if isPython && strings.HasPrefix(entry.Name(), module+".") && strings.HasSuffix(entry.Name(), ".pyc") {
			_ = os.Remove(filepath.Join(cache, entry.Name()))
			_ = os.Remove(cache) // if that was the last
		}
	}
}

// outdate makes sure that a swapped file does not look like the one that it replaced. Python, for one, trusts its
// bytecode while the source has the same size and the same second.
func outdate(path string, was fs.FileInfo) {
	if is, err := os.Lstat(path); err == nil && is.Mode().IsRegular() && !os.SameFile(is, was) && is.Size() == was.Size() && is.ModTime().Unix() <= was.ModTime().Unix() {
		_ = os.Chtimes(path, time.Time{}, was.ModTime().Add(time.Second))
	}
}

func (w Work) restore(ctx context.Context, dir string, r event.Restore, keepRef bool) ([]string, error) {
	held := w.repo(dir).Held()
	edited, err := w.put(ctx, dir, r.Want, r.From, held)
	if err != nil {
		return nil, err
	}
	notes := lists.Map(edited, func(path string) string {
		what := "is left as it is"
		if !keepRef && w.mergeBack(ctx, dir, path, held, r.From) {
			what = "now has both that edit and what gd had set aside"
		}
		return fmt.Sprintf("%s was edited meanwhile and %s; `git show %s` has the version from before", path, what, flow.Quoted("refs/gd/"+r.Ref+":"+path))
	})
	if len(edited) > 0 || keepRef {
		return notes, nil
	}
	return nil, errors.Join(os.RemoveAll(string(held)), w.repo(dir).Unpin(ctx, r.Ref))
}

// mergeBack adds what was set aside to a file that was edited meanwhile, and reports whether it could.
func (w Work) mergeBack(ctx context.Context, dir, path string, held git.Originals, swapped []event.File) bool {
	i := slices.IndexFunc(swapped, func(f event.File) bool { return f.Path == path && f.Blob != "" })
	if i < 0 {
		return false
	}
	stood, errStood := w.repo(dir).ReadAsCheckedOut(ctx, inGit(swapped[i]))
	original, errOriginal := os.ReadFile(filepath.Join(string(held), path))
	now, errNow := os.ReadFile(filepath.Join(w.Abs(dir), path))
	if cmp.Or(errStood, errOriginal, errNow) != nil {
		return false
	}
	merged, ok := probe.PutBack(original, stood, now)
	return ok && !bytes.Equal(merged, now) && replace(w.Abs(dir), path, now, merged) == nil
}
