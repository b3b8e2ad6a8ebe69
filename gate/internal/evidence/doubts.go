package evidence

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/mutant"
	"github.com/gated-downshift/gd/gate/internal/probe"
	"github.com/gated-downshift/gd/gate/internal/suspect"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// mostRead is the size of the largest file that is read for doubts and mutants.
const mostRead = 1 << 20

// Why a file of the change is not read.
const (
	calledGenerated mutant.Reason = "gd.json calls it generated"
	notPlainFile    mutant.Reason = "it is a link, or too large"
)

// A changedFile is one file of the change. Its content is nil where it is absent, or was not read.
type changedFile struct {
	probe.File
	old, now []byte
	// unread says why it was not read.
	unread mutant.Reason
}

// readDiff reads the change's files, and doubts what looks like a shortcut.
func (w Work) readDiff(ctx context.Context, t *trial) error {
	locks := t.it.Locks()
	var read []suspect.File
	unreadTests := map[mutant.Reason][]string{}
	for _, c := range t.own {
		_, locked := locks[c.Path()]
		f, err := t.read(ctx, c, probe.File{Path: c.Path(), Test: t.it.IsTestSide(c.Path()), Locked: locked, Generated: w.generated(c.Path())})
		if err != nil {
			return err
		}
		if t.files = append(t.files, f); f.unread == "" {
			read = append(read, suspect.File{Path: f.Path, Old: f.old, New: f.now, Test: f.Test, Locked: f.Locked})
		} else if f.Test {
			unreadTests[f.unread] = append(unreadTests[f.unread], f.Path)
		}
	}
	t.leave(unreadTests, " for weakened tests")
	for _, found := range suspect.Change(read) {
		t.doubt(view.DoubtKind(found.Kind), found.Path, found.Line, "%s", found.Message)
	}
	return nil
}

func (t *trial) read(ctx context.Context, c git.Change, file probe.File) (f changedFile, err error) {
	f.File = file
	path := filepath.Join(t.repo.Dir, f.Path)
	info, missing := os.Lstat(path)
	switch {
	case f.Generated:
		f.unread = calledGenerated
	case f.Test && c.Old.Blob != "" && c.Old.Mode != c.New.Mode && c.New.Mode == git.ModeLink: // its tests are gone
		f.old, err = t.repo.ReadBlob(ctx, c.Old.Blob)
	case c.Old.Mode == git.ModeSubmodule, missing == nil && (!info.Mode().IsRegular() || info.Size() > mostRead):
		f.unread = notPlainFile
	default:
		if c.Old.Blob != "" {
			f.old, err = t.repo.ReadBlob(ctx, c.Old.Blob)
		}
		if err == nil && missing == nil && c.New.Blob != "" {
			f.now, err = os.ReadFile(path)
		}
	}
	return f, err
}

// leave notes the files that were not probed for something, with a line for each reason.
func (t *trial) leave(paths map[mutant.Reason][]string, forWhat string) {
	for _, reason := range slices.Sorted(maps.Keys(paths)) {
		t.left = append(t.left, plain.Clip(plain.Join(paths[reason], ", "), 300)+forWhat+": "+string(reason))
	}
}

// code lists the change's production code.
func (t *trial) code() []changedFile { return lists.Filter(t.files, changedFile.IsCode) }

func (f changedFile) toMutate() mutant.File { return mutant.File{Path: f.Path, Old: f.old, New: f.now} }

// proofsHold doubts a criterion whose test may show nothing, or shows another criterion.
func (w Work) proofsHold(_ context.Context, t *trial) error {
	var proofs []probe.Proof
	for _, c := range t.it.Provable() {
		if c.FailingTest == nil {
			continue
		}
		proof := probe.Proof{ID: c.ID, Command: c.VerifyCommand, Red: w.atRed(t.it, c), Green: t.commandOf(c).clean.Tests}
		files := lists.Filter(t.files, func(f changedFile) bool { return doc.MatchAny(c.FailingTest.Files, f.Path) })
		for _, f := range files {
			proof.Written += len(suspect.Tests(f.Path, f.now))
		}
		proofs = append(proofs, proof)
		// In a rename the new name is all that there is to test.
		if proof.Red.MissingName && !t.caught && len(files) > 0 && !mutant.OnlyRenames(lists.Map(t.code(), changedFile.toMutate)) {
			t.doubt(view.MissingName, files[0].Path, 0, "the test failed only because a name did not exist yet, and it has caught no fault in the code. Check that it asserts something")
		}
	}
	t.Doubts = append(t.Doubts, probe.SharedTests(proofs)...)
	return nil
}
