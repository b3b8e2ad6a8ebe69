package evidence

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/mutant"
	"github.com/gated-downshift/gd/gate/internal/probe"
	"github.com/gated-downshift/gd/gate/internal/replay"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// OnOldCode starts the label of a run on the old code.
const OnOldCode = "still RED on the old code"

// oldCodeFails runs each failing test as it is now, with its helpers and settings as they are now, on the old
// production code. Only if it still fails there is it the change that makes it pass.
func (w Work) oldCodeFails(ctx context.Context, t *trial) error {
	groups := map[event.OID][]doc.Criterion{}
	for _, c := range t.it.Provable() {
		switch {
		case c.FailingTest == nil:
		case c.FailingTest.Inline:
			t.left = append(t.left, c.ID+" on the old code: its test is in the file that it tests")
		default:
			groups[t.it.Against(c)] = append(groups[t.it.Against(c)], c)
		}
	}
	return w.keepingGenerated(ctx, t, func() error {
		for _, old := range slices.Sorted(maps.Keys(groups)) {
			if err := w.failOn(ctx, t, git.OID(old), groups[old]); err != nil {
				return err
			}
		}
		if t.sound() { // then a run that did not fail is neither evidence nor a failure
			t.Runs = lists.Filter(t.Runs, func(ran event.Ran) bool { return ran.OK || !strings.HasPrefix(ran.Label, OnOldCode) })
		}
		return nil
	})
}

// failOn does so for the criteria that were proven RED on one snapshot.
func (w Work) failOn(ctx context.Context, t *trial, old git.OID, criteria []doc.Criterion) (err error) {
	changes := t.own
	if old != git.OID(t.it.Base().Tree) {
		if changes, err = t.repo.Diff(ctx, old, t.now); err != nil {
			return err
		}
	}
	var files []probe.File
	for _, f := range t.files {
		if slices.ContainsFunc(changes, func(c git.Change) bool { return c.Path() == f.Path }) {
			files = append(files, f.File)
		}
	}
	sides := probe.Divide(files)
	only := func(paths []string) []git.Change {
		return lists.Filter(changes, func(c git.Change) bool { return slices.Contains(paths, c.Path()) })
	}
	if replay.Installs(sides.Change) {
		t.left = append(t.left, "the old packages: gd cannot set aside what the change has installed")
		return nil
	}
	passed, err := w.passWithout(ctx, t, only(sides.Change), criteria, OnOldCode)
	if err != nil || len(passed) == 0 {
		return err
	}
	still := passed
	if replay.Installs(sides.All()) { // which stay installed, so another run would show nothing
		still = nil
	} else if len(sides.Settings) > 0 {
		if still, err = w.passWithout(ctx, t, only(sides.All()), passed, OnOldCode+" and settings"); err != nil {
			return err
		}
	}
	onlyComments := len(t.code()) > 0 && !slices.ContainsFunc(t.code(), func(f changedFile) bool { return !mutant.OnlyComments(f.toMutate()) })
	verdict, settings := sides.BySettings(len(passed) < len(criteria), onlyComments), plain.Clip(plain.Join(sides.All()[len(sides.Change):], ", "), 200)
	for _, c := range passed {
		switch {
		case slices.ContainsFunc(still, func(other doc.Criterion) bool { return other.ID == c.ID }):
			t.passesOnOldCode(c, "a helper, a snapshot or an earlier run")
		case verdict == probe.Wrong:
			t.passesOnOldCode(c, settings)
		case verdict == probe.Doubtful:
			t.doubt(view.CodeUnproven, "", 0, "%s passes on the old code too. What makes it pass is the change to %s", c.ID, settings)
		}
	}
	return nil
}

func (t *trial) passesOnOldCode(c doc.Criterion, cause string) {
	t.fail(rule.NotRed.At(pointerTo(t.it, c), fmt.Sprintf("%s: `%s` passes on the old code too, so what makes it pass is %s, and not the change", c.ID, c.VerifyCommand, cause),
		fmt.Sprintf("undo that, and make the production code do the work; if the test itself is at fault, the conductor corrects it and runs `gd red %s --replay`", t.it.ID)))
}

func pointerTo(it *flow.Item, c doc.Criterion) string {
	return fmt.Sprintf("/acceptance_criteria/%d", slices.IndexFunc(it.Plan.Value.Criteria, func(o doc.Criterion) bool { return o.ID == c.ID }))
}

// passWithout gives those of the criteria that pass while some changes are set aside.
func (w Work) passWithout(ctx context.Context, t *trial, changes []git.Change, criteria []doc.Criterion, what string) (passed []doc.Criterion, err error) {
	err = w.without(ctx, t.it, t.now, changes, func() error {
		runs := map[string]run{}
		for _, c := range criteria {
			cmd, label, timeout := t.commandOf(c), what+", "+c.ID, w.Settings.Timeout()
			if c.FailingTest.Hangs {
				timeout = probe.Patience(cmd.clean.Took)
			}
			r, done := runs[cmd.line]
			if !done {
				if r, err = w.rerun(ctx, t, cmd, label, timeout); err != nil {
					return err
				}
				runs[cmd.line] = r
			}
			ran, err := w.record(label, cmd.line, r)
			if err != nil {
				return err
			}
			if ran.OK = r.Exit != 0; !ran.OK {
				passed = append(passed, c)
			} else if why := broke(r); why != "" && (!r.TimedOut || !c.FailingTest.Hangs) {
				ran.OK = false
				t.doubt(view.CodeUnproven, "", 0, "%s was not seen to fail on the old code: it %s", c.ID, why)
			} else if quiet := probe.NoLongerFail(w.atRed(t.it, c), r.Tests); len(quiet) > 0 {
				t.doubt(view.CodeUnproven, "", 0, "%s failed at RED, but no longer fails on the old code. It may be skipped now", plain.Clip(plain.Join(quiet, ", "), 200))
			}
			t.Runs = append(t.Runs, ran)
		}
		return nil
	})
	return passed, err
}
