package evidence

import (
	"cmp"
	"context"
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
)

// mostRead is the size of the largest file that is read for doubts and mutants.
const mostRead = 1 << 20

// A changedFile is one file of the change. Its content is nil where it is absent, or was not read.
type changedFile struct {
	probe.File
	old, now []byte
}

// readDiff reads the change's files, and doubts what looks like a shortcut.
func (w Work) readDiff(ctx context.Context, t *trial) error {
	locks := t.it.Locks()
	var read []suspect.File
	for _, c := range t.own {
		_, locked := locks[c.Path()]
		f := changedFile{File: probe.File{Path: c.Path(), Test: t.it.IsTestSide(c.Path()), Locked: locked, Generated: w.generated(c.Path())}}
		info, missing := os.Lstat(filepath.Join(t.repo.Dir, f.Path))
		if !f.Generated && c.Old.Mode != git.ModeSubmodule && (missing != nil || info.Mode().IsRegular() && info.Size() <= mostRead) {
			var errOld, errNow error
			if c.Old.Blob != "" {
				f.old, errOld = t.repo.ReadBlob(ctx, c.Old.Blob)
			}
			if missing == nil && c.New.Blob != "" {
				f.now, errNow = os.ReadFile(filepath.Join(t.repo.Dir, f.Path))
			}
			if err := cmp.Or(errOld, errNow); err != nil {
				return err
			}
			read = append(read, suspect.File{Path: f.Path, Old: f.old, New: f.now, Test: f.Test})
		}
		t.files = append(t.files, f)
	}
	findings := suspect.Change(read)
	for _, f := range read {
		_, locked := locks[f.Path]
		if f.Test && !locked && f.Old != nil && !slices.ContainsFunc(findings, func(found suspect.Finding) bool { return found.Path == f.Path }) {
			findings = append(findings, suspect.Rewritten(f)...)
		}
	}
	for _, found := range findings {
		t.doubt(view.DoubtKind(found.Kind), found.Path, found.Line, "%s", found.Message)
	}
	return nil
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
		if proof.Red.MissingName && !t.caught && len(files) > 0 {
			t.doubt(view.MissingName, files[0].Path, 0, "the test failed only because a name did not exist yet, and it has caught no fault in the code. Check that it asserts something")
		}
	}
	t.Doubts = append(t.Doubts, probe.SharedTests(proofs)...)
	return nil
}
