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

	"github.com/go-json-experiment/json"

	"github.com/gated-downshift/gd/gate/atomicfile"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/probe"
	"github.com/gated-downshift/gd/gate/internal/store"
)

// A swap is the note that says which file holds a mutant. It is on disk before the mutant is, and until the mutant
// is gone, in git's folder where `git clean` does not reach.
type swap struct {
	Path     string `json:"path"`
	Original []byte `json:"original"`
	Mutant   []byte `json:"mutant"`
}

var errEdited = errors.New("a file was edited meanwhile")

func swapNote(checkout string) atomicfile.File {
	return atomicfile.File{Root: store.WorkFolder(checkout), Name: "gd-mutant", Mode: 0o600}
}

// HasMutant reports whether a checkout may hold a mutant.
func HasMutant(checkout string) bool {
	note := swapNote(checkout)
	_, err := os.Lstat(filepath.Join(note.Root, note.Name))
	return note.Root != "" && err == nil
}

// mutating runs do under an intent, so that after a crash nothing is landed or started before the mutant is gone.
func (w Work) mutating(ctx context.Context, t *trial, do func() error) error {
	if err := w.write(t.it, event.Intent{Dir: w.Dir(t.it), Mutate: true}); err != nil {
		return err
	}
	err := w.keepingGenerated(ctx, t, do)
	if errors.Is(err, errEdited) {
		err, t.edited = nil, true
	}
	_, unsettled := w.Finish(context.WithoutCancel(ctx), t.it)
	return errors.Join(err, unsettled)
}

// withMutant runs do while a file holds a mutant. It works in place, because a copy is not what an editable install
// or a workspace link loads.
func (w Work) withMutant(ctx context.Context, t *trial, s swap, do func() error) error {
	text, err := json.Marshal(s)
	if err == nil {
		err = swapNote(t.repo.Dir).Write(text)
	}
	if err != nil {
		return err
	}
	if err = replace(t.repo.Dir, s.Path, s.Original, s.Mutant); err == nil {
		err = do()
	}
	notes, undone := w.RemoveMutant(context.WithoutCancel(ctx), w.Dir(t.it))
	if t.notes = append(t.notes, notes...); undone != nil {
		return undone
	}
	if now, _ := os.ReadFile(filepath.Join(t.repo.Dir, s.Path)); len(notes) > 0 || !bytes.Equal(now, s.Original) {
		return cmp.Or(err, errEdited)
	}
	return err
}

// RemoveMutant takes the mutant out of a checkout, if it has one, and keeps what has been edited meanwhile.
func (w Work) RemoveMutant(ctx context.Context, dir string) (notes []string, err error) {
	root := w.Abs(dir)
	if !HasMutant(root) {
		return nil, nil
	}
	note, s := swapNote(root), swap{}
	text, err := os.ReadFile(filepath.Join(note.Root, note.Name))
	if err == nil {
		err = json.Unmarshal(text, &s)
	}
	if err != nil {
		return nil, fmt.Errorf("%s, which says where gd has put a mutant, cannot be read: %w: check `git diff`, and then delete it", filepath.Join(note.Root, note.Name), err)
	}
	// The note may outlive every ledger, so what is kept is named here.
	what, repo := "", w.repo(dir)
	repo.Tell = func(k git.Kept) error {
		notes = []string{s.Path + " " + what + " " + filepath.Join(k.Folder, s.Path)}
		return nil
	}
	giveUp := func(content []byte) error {
		version, err := repo.Store(ctx, s.Path, content)
		if err != nil {
			return err
		}
		return repo.GiveUp(ctx, event.InTheWay, []git.File{version})
	}
	atomicfile.File{Root: root, Name: s.Path}.RemoveLeftovers()
	now, err := os.ReadFile(filepath.Join(root, s.Path))
	switch content, merged := probe.PutBack(s.Original, s.Mutant, now); {
	case errors.Is(err, fs.ErrNotExist):
		what = "was removed while it held a mutant; if it was moved, the moved file still has that fault, and the version without it is"
		err = giveUp(s.Original)
	case err != nil:
	case merged:
		err = replace(root, s.Path, now, content)
	default:
		what = "was edited on the very line that held a mutant, and is put back as it was; the edited version is"
		if err = giveUp(now); err == nil {
			err = replace(root, s.Path, now, s.Original)
		}
	}
	if errors.Is(err, errEdited) {
		return w.RemoveMutant(ctx, dir)
	}
	if err != nil {
		return nil, err
	}
	return notes, os.Remove(filepath.Join(note.Root, note.Name))
}

// replace gives a file new content, if it still has the old, so that no cache takes it for unchanged.
func replace(root, name string, old, content []byte) error {
	path := filepath.Join(root, name)
	was, missing := os.Lstat(path)
	if now, err := os.ReadFile(path); missing != nil || err != nil || !bytes.Equal(now, old) {
		return errEdited
	}
	if bytes.Equal(old, content) {
		return nil
	}
	err := atomicfile.File{Root: root, Name: name, Mode: was.Mode().Perm()}.Write(content)
	dropBytecode(path)
	outdate(path, was)
	return err
}
