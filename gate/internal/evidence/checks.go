package evidence

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/probe"
	"github.com/gated-downshift/gd/gate/internal/rule"
)

// checks runs the project's own checks for the trials that have not failed so far.
func (w Work) checks(ctx context.Context, all []*trial) error {
	trials := lists.Filter(all, func(t *trial) bool { return t.sound() && !t.halted })
	if len(trials) == 0 {
		return nil
	}
	red := w.redNeighbour(all, trials[0].it)
	for _, check := range w.Settings.Checks {
		due := lists.Filter(trials, func(t *trial) bool {
			return w.AllChecks || len(check.Paths) == 0 || slices.ContainsFunc(t.own, func(c git.Change) bool { return doc.MatchAny(check.Paths, c.Path()) })
		})
		if len(due) == 0 {
			continue
		}
		if red != nil {
			for _, t := range due {
				t.waits(check.Name, fmt.Sprintf("check %s waits, because %s is RED in the same tree", check.Name, red.ID), red)
			}
			continue
		}
		if err := w.check(ctx, check, all, due); err != nil {
			return err
		}
	}
	return nil
}

// redNeighbour finds a plan whose failing tests would fail the checks for everyone.
func (w Work) redNeighbour(trials []*trial, it *flow.Item) *flow.Item {
	for _, other := range w.Neighbours(it) {
		i := slices.IndexFunc(trials, func(t *trial) bool { return t.it == other })
		if i < 0 && w.IsRed(other) || i >= 0 && flow.LeavesRed(other, trials[i].Verified) {
			return other
		}
	}
	return nil
}

func (w Work) check(ctx context.Context, check doc.Check, all, trials []*trial) error {
	dir := w.checkDir(w.Dir(trials[0].it), check)
	r, ran, err := w.shell(ctx, dir, "check "+check.Name, check.Run)
	if err != nil {
		return err
	}
	ran.Command = flow.CheckLine(check)
	for _, t := range trials {
		t.Runs = append(t.Runs, ran)
		if ran.OK && probe.RunsTests(check, r.asProbe()) && !slices.ContainsFunc(t.criteria, func(c command) bool { return c.line == ran.Command }) {
			t.testChecks = append(t.testChecks, command{name: "check " + check.Name, dir: dir, line: check.Run, clean: r.asProbe()})
		}
	}
	if ran.OK {
		return nil
	}
	if other, err := w.spoiler(ctx, all, trials[0], command{name: "check " + check.Name, dir: dir, line: check.Run}); err != nil {
		return err
	} else if other != nil {
		for _, t := range trials {
			t.waits(check.Name, fmt.Sprintf("check %s fails beside the unfinished work of %s, and passes without it", check.Name, other.ID), other)
		}
		return nil
	}
	guilty, err := w.blame(ctx, dir, check, trials)
	alibi := "fails without the change too"
	if err == nil && len(guilty) > 0 { // one run of each side may differ by chance
		var again event.Ran
		if _, again, err = w.shell(ctx, dir, "check "+check.Name+" again", check.Run); err == nil && again.OK {
			guilty, alibi = nil, flaky
		}
	}
	said := fmt.Sprintf("check %s, `%s`, %s", check.Name, ran.Command, failure(r))
	for _, t := range trials {
		t.checkFailed(check.Name, said, slices.Contains(guilty, t), alibi)
	}
	return err
}

// flaky is the alibi of a check that does not give the same answer twice. The change may be the cause of that.
const flaky = "passes in another run on the same code"

// checkFailed holds a failed check against the change, or else leaves it to a person, with the alibi.
func (t *trial) checkFailed(name, said string, guilty bool, alibi string) {
	switch {
	case guilty:
		t.fail(rule.CheckFailed.At(name, said, "change the code until it passes, then verify again"))
	case slices.Contains(t.it.Excusals().Checks, name):
		t.notes = append(t.notes, said+", and "+alibi+"; a person has excused it")
	default:
		t.RedAnyway = append(t.RedAnyway, name)
		t.fail(rule.CheckFailed.At(name, said+", and "+alibi,
			"mend it apart from this change and verify again, or have a person run `gd excuse "+string(t.it.ID)+"`"))
	}
}

// blame finds the changes without which a failing check passes: any one alone, or else all together.
func (w Work) blame(ctx context.Context, dir string, check doc.Check, trials []*trial) ([]*trial, error) {
	passesWithout := func(trials ...*trial) (passes bool, err error) {
		var changes []git.Change
		for _, t := range trials {
			changes = append(changes, lists.Filter(t.own, func(c git.Change) bool { return !slices.Contains(changes, c) })...)
		}
		err = w.without(ctx, trials[0].it, trials[0].now, changes, func() error {
			_, ran, err := w.shell(ctx, dir, "check "+check.Name+" without the change", check.Run)
			_, missing := os.Stat(dir) // a folder that the change makes has no failure of its own
			passes = ran.OK || missing != nil
			return err
		})
		return passes, err
	}
	var guilty []*trial
	for _, t := range trials {
		if passes, err := passesWithout(t); err != nil {
			return nil, err
		} else if passes {
			guilty = append(guilty, t)
		}
	}
	if len(guilty) > 0 || len(trials) == 1 {
		return guilty, nil
	}
	if passes, err := passesWithout(trials...); err != nil || !passes {
		return nil, err
	}
	return trials, nil
}
