package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/litter"
	"github.com/gated-downshift/gd/gate/internal/store"
)

// Kept says what became of some things that were given up.
type Kept struct {
	Cause event.Cause
	// Folder holds Files, each at its path. Removed are those that tools make again.
	Folder  string
	Files   []File
	Removed []string
}

// GiveUp comes before every removal or overwrite of something that no commit or pinned snapshot holds. It keeps each
// thing in a new folder inside git's own, or else names it as one that tools make again.
//
// A file with a Blob is that version of its path. One without is whatever is on the disk there, which is moved away.
func (r Repo) GiveUp(ctx context.Context, cause event.Cause, files []File) error {
	kept := Kept{Cause: cause}
	var failed error
	for _, f := range files {
		switch {
		case f.Blob == "" && r.stat(f.Path) == nil:
		case cause == event.InWorktree && (f.Mode == ModeSubmodule || litter.IsMadeAgain(f.Path) && r.stat(f.Path+"/.git") == nil):
			kept.Removed = append(kept.Removed, f.Path)
		case failed == nil:
			if err := r.keep(ctx, &kept, f); err != nil {
				failed = refuse(Uncommitted, fmt.Sprintf("gd could not keep a copy (%v) of", err), "move that away yourself, and try again", f.Path)
			}
		}
	}
	if failed != nil {
		kept.Removed = nil
	}
	if r.Tell == nil || len(kept.Files)+len(kept.Removed) == 0 {
		return failed
	}
	return errors.Join(failed, r.Tell(kept))
}

func (r Repo) keep(ctx context.Context, kept *Kept, f File) (err error) {
	if kept.Folder == "" {
		all := store.KeptFolder(r.Dir)
		if err := os.MkdirAll(all, 0o700); err != nil {
			return err
		}
		if kept.Folder, err = os.MkdirTemp(all, time.Now().Format("20060102-150405-")); err != nil {
			return err
		}
	}
	from, to := r.abs(f.Path), filepath.Join(kept.Folder, f.Path)
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	if f.Blob != "" {
		var data []byte
		if data, err = r.ReadAsCheckedOut(ctx, f); err == nil {
			err = os.WriteFile(to, data, 0o600)
		}
	} else if err = os.Rename(from, to); err != nil && r.stat(f.Path).Mode().IsRegular() { // git's folder is on another disk
		if err = copyFile(from, to); err == nil {
			err = os.Remove(from)
		}
	}
	if err == nil {
		kept.Files = append(kept.Files, f)
	}
	return err
}

// copyFile keeps the permissions and the mtime, by which git knows to distrust the stat of files written in the
// same second.
func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = target.ReadFrom(source)
	return errors.Join(err, target.Chmod(info.Mode()), target.Close(), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// giveUpAll gives up everything in a working tree that held, a commit or a pinned snapshot, does not hold.
func (r Repo) giveUpAll(ctx context.Context, held OID) error {
	dirty, errDirty := r.Dirty(ctx, []string{"."})
	ignored, errIgnored := r.ignoredOnDisk(ctx)
	submodules, errSubmodules := r.submodules(ctx)
	staged, errStaged := r.stagedVersions(ctx, "HEAD")
	inHeld, err := r.Lookup(ctx, held, append(dirty, pathsOf(staged)...))
	if err := errors.Join(errDirty, errIgnored, errSubmodules, errStaged, err); err != nil {
		return err
	}
	var loose, plain, inIndex []File
	for _, name := range ignored {
		loose = append(loose, File{Path: name})
	}
	for i, name := range dirty {
		switch info, link := r.stat(name), r.stat(name+"/.git"); {
		case link != nil && link.Mode().IsRegular() && inHeld[i].Mode == ModeSubmodule: // whose history lies in the worktree's record
			return refuse(Uncommitted, "a submodule has work of its own", "push or undo that work, and remove the worktree with `git worktree remove --force`", name)
		case info != nil && (info.IsDir() || r.leavesOut(ctx, name, info)):
			loose = append(loose, File{Path: name})
		case info != nil:
			plain = append(plain, inHeld[i])
		}
	}
	differ, err := r.Differing(ctx, plain)
	if err != nil {
		return err
	}
	for _, f := range differ {
		loose = append(loose, File{Path: f.Path})
	}
	for _, f := range submodules {
		if r.stat(f.Path+"/.git") != nil && !setOf(dirty)[f.Path] {
			loose = append(loose, f)
		}
	}
	for i, f := range staged {
		if inHeld[len(dirty)+i].Blob != f.Blob {
			inIndex = append(inIndex, f)
		}
	}
	if err := r.GiveUp(ctx, event.InIndex, inIndex); err != nil {
		return err
	}
	return r.GiveUp(ctx, event.InWorktree, loose)
}
