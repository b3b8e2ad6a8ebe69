package evidence

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// A trial is one item's verification, while it is under way.
type trial struct {
	it *flow.Item
	survey
	event.Verified
	began time.Time
	notes []string
	// criteria and testChecks are the commands that test the change, and reran those that a probe has run since.
	criteria, testChecks, reran []command
	// files holds the content of the change's files, and added the locked tests that have only been added to.
	files []changedFile
	added []event.File
	// left says what was not probed, and why.
	left []string
	// caught says that a test has noticed a fault in what the change does.
	caught bool
	// edited says that somebody edited a file while it held a mutant.
	edited bool
	// halted is set once a step has found that the later ones would mean nothing.
	halted bool
}

func (t *trial) fail(findings ...rule.Finding) { t.Failures = append(t.Failures, findings...) }

// sound reports whether nothing has been found against the change itself.
func (t *trial) sound() bool {
	return len(flow.Faults(t.Verified)) == 0 && !slices.ContainsFunc(t.Failures, func(f rule.Finding) bool { return f.Rule == rule.BaseMoved.Name })
}

// passing reports whether nothing at all stands in the change's way. Anything else means another verification, so
// the slow probes wait for that.
func (t *trial) passing() bool { return len(t.Failures) == 0 }

func (t *trial) doubt(kind view.DoubtKind, path string, line int, format string, args ...any) {
	t.Doubts = lists.AppendNew(t.Doubts, view.Doubt{Kind: kind, Path: path, Line: line, Message: fmt.Sprintf(format, args...)})
}

// namedIn reports whether a command's output mentions one of the change's files.
func (t *trial) namedIn(output string) bool {
	return slices.ContainsFunc(t.own, func(c git.Change) bool { return strings.Contains(output, path.Base(c.Path())) })
}

func (w Work) trial(it *flow.Item) *trial {
	return &trial{it: it, began: time.Now(), Verified: event.Verified{Hash: it.Hash(), Binding: w.Binding(it), NeedsVerifier: w.NeedsVerifier(it)}}
}

// A step is one kind of evidence that verify gathers. It adds its runs and its findings to the trial.
type step struct {
	name string
	// One of these is set: each takes one plan at a time, and all takes the plans of a checkout together.
	each func(Work, context.Context, *trial) error
	all  func(Work, context.Context, []*trial) error
	// when, if set, says whether each is run for a plan. halts leaves out the later steps if this one fails.
	when  func(*trial) bool
	halts bool
}

// steps is what verify does, in order.
func steps() []step {
	return []step{
		{name: "the formatter", each: Work.formatted},
		{name: "the base", each: Work.baseStands, halts: true},
		{name: "drift", each: Work.noDrift},
		{name: "the manifest", each: Work.manifestDone},
		{name: "the locked tests", each: Work.testsUnchanged},
		{name: "the criteria", each: Work.criteriaPass},
		{name: "the other plans' work", all: Work.waitForSpoilers},
		{name: "the project's checks", all: Work.checks},
		{name: "the diff", each: Work.readDiff},
		{name: "whether the tests load the change", each: Work.failingTestsLoad, when: (*trial).failedInWorktree},
		{name: "the old code", each: Work.oldCodeFails, when: (*trial).sound},
		{name: "the files that will not land", each: Work.needsOnlyWhatLands, when: (*trial).passing},
		{name: "the mutants", each: Work.mutantsCaught, when: (*trial).passing},
		{name: "each criterion's proof", each: Work.proofsHold, when: (*trial).passing},
		{name: "the real code once more", each: Work.stillPasses},
	}
}

// Verify checks plans that share a checkout. The formatter and the project's checks run once for them all.
func (w Work) Verify(ctx context.Context, plans []*flow.Item) ([]Result, error) {
	return w.verify(ctx, plans, steps())
}

// VerifyAgain verifies a plan that has no ledger, whose change lies committed in a scratch checkout. old holds its files
// as they were before. Its tests count as locked as they are: the run on the old code shows whether they fail there.
func (w Work) VerifyAgain(ctx context.Context, it *flow.Item, old []git.File) (Result, error) {
	repo := w.repo(flow.Main)
	head, errHead := repo.Head(ctx)
	now, err := repo.Snapshot(ctx)
	if err = cmp.Or(errHead, err); err != nil {
		return Result{}, err
	}
	tree, err := repo.Overlay(ctx, now, old)
	if err != nil {
		return Result{}, err
	}
	if err := w.write(it, event.Rebased{Base: event.Base{Dir: flow.Main, Tree: event.OID(tree), Head: event.OID(head)}}); err != nil {
		return Result{}, err
	}
	var red event.Red
	for _, c := range it.Provable() {
		proof := event.Proof{Key: flow.ProofKey(c), Against: event.OID(tree)}
		if c.FailingTest != nil {
			if proof.Locks, err = w.locks(ctx, it, *c.FailingTest, now); err != nil {
				return Result{}, err
			}
		}
		red.Proofs = append(red.Proofs, proof)
	}
	if err := w.write(it, red); err != nil {
		return Result{}, err
	}
	// In a squash, another plan may have undone an entry of the manifest.
	results, err := w.verify(ctx, []*flow.Item{it}, lists.Filter(steps(), func(s step) bool { return s.name != "the manifest" }))
	if err != nil {
		return Result{}, err
	}
	return results[0], w.Write(results[0].Writes...)
}

func (w Work) verify(ctx context.Context, plans []*flow.Item, steps []step) ([]Result, error) {
	now, formatted, err := w.format(ctx, plans)
	if err != nil {
		return nil, err
	}
	trials := lists.Map(plans, w.trial)
	for _, t := range trials {
		t.Runs = slices.Clone(formatted)
		if t.survey, err = w.survey(ctx, t.it, now); err != nil {
			return nil, err
		}
	}
	for _, s := range steps {
		if err := w.take(ctx, s, trials); err != nil {
			return nil, fmt.Errorf("checking %s: %w", s.name, err)
		}
	}
	results := make([]Result, len(trials))
	for i, t := range trials {
		if results[i], err = w.conclude(ctx, t); err != nil {
			return nil, err
		}
	}
	return results, nil
}

func (w Work) take(ctx context.Context, s step, trials []*trial) error {
	if s.all != nil {
		return s.all(w, ctx, trials)
	}
	for _, t := range trials {
		if t.halted || s.when != nil && !s.when(t) {
			continue
		}
		if err := s.each(w, ctx, t); err != nil {
			return err
		}
		t.halted = s.halts && !t.sound()
	}
	return nil
}
