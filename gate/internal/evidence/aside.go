package evidence

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
)

// without runs do while some changes are set aside. It works in place, because a scratch copy would lack the
// project's environment. The changes are in the snapshot now, which is pinned before a file is touched.
func (w Work) without(ctx context.Context, it *flow.Item, now git.OID, changes []git.Change, do func() error) error {
	if len(changes) == 0 {
		return do()
	}
	dir := w.Dir(it)
	repo := w.repo(dir)
	back := event.Restore{Want: each(each(changes, news), stored), From: each(each(changes, olds), stored), Ref: string(it.ID) + "/aside-" + now.Short()}
	if err := repo.Pin(ctx, back.Ref, now); err != nil {
		return err
	}
	if err := w.write(it, event.Intent{Dir: dir, Restore: &back}); err != nil {
		return err
	}
	edited, err := w.put(ctx, dir, back.From, back.Want)
	if err == nil && len(edited) == 0 {
		err = do()
	}
	// The files go back even if the job was interrupted.
	ctx = context.WithoutCancel(ctx)
	notes, undone := w.Finish(ctx, it)
	if len(edited) > 0 || len(notes) > 0 {
		err = errors.Join(err, fmt.Errorf("a file was edited while gd had the change set aside, so the run proves nothing: %s", strings.Join(append(notes, "run it again"), "; ")))
	}
	return errors.Join(err, undone)
}

// put makes the working files equal want, except those that are not as from has them: somebody has edited those,
// and their work comes first. A generated file, or one that a crash left missing or empty, is nobody's work.
func (w Work) put(ctx context.Context, dir string, want, from []event.File) (edited []string, err error) {
	repo := w.repo(dir)
	now, err := repo.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	onDisk, err := repo.Lookup(ctx, now, flow.Paths(want))
	if err != nil {
		return nil, err
	}
	var files []git.File
	before := map[string]fs.FileInfo{}
	for i, is := range onDisk {
		path := filepath.Join(repo.Dir, filepath.FromSlash(is.Path))
		info, missing := os.Lstat(path)
		if missing == nil && info.Mode().IsRegular() && is != inGit(want[i]) {
			before[path] = info
		}
		if is == inGit(want[i]) || is == inGit(from[i]) || missing != nil || info.Size() == 0 || info.IsDir() || w.generated(is.Path) {
			files = append(files, inGit(want[i]))
		} else {
			edited = append(edited, is.Path)
		}
	}
	err = repo.Restore(ctx, files)
	for path, was := range before {
		outdate(path, was)
	}
	return edited, err
}

// outdate makes sure that a swapped file does not look like the one that it replaced. Python, for one, trusts its
// bytecode while the source has the same size and the same second.
func outdate(path string, was fs.FileInfo) {
	if is, err := os.Lstat(path); err == nil && is.Mode().IsRegular() && is.Size() == was.Size() && is.ModTime().Unix() <= was.ModTime().Unix() {
		_ = os.Chtimes(path, time.Time{}, was.ModTime().Add(time.Second))
	}
}

func (w Work) restore(ctx context.Context, dir string, r event.Restore, keepRef bool) ([]string, error) {
	edited, err := w.put(ctx, dir, r.Want, r.From)
	if err != nil {
		return nil, err
	}
	notes := each(edited, func(path string) string {
		return fmt.Sprintf("%s was edited meanwhile and is left as it is; `git show %s` has the version from before", path, flow.Quoted("refs/gd/"+r.Ref+":"+path))
	})
	if len(edited) > 0 || keepRef {
		return notes, nil
	}
	return nil, w.repo(dir).Unpin(ctx, r.Ref)
}
