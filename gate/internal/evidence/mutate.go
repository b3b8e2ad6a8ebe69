package evidence

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/mutant"
	"github.com/gated-downshift/gd/gate/internal/probe"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// A hunt is one verification's search for faults that the tests do not notice.
type hunt struct {
	Work
	t        *trial
	deadline time.Time
	// unloaded says, for each file that was broken outright, whether the tests passed all the same.
	unloaded map[string]bool
}

var errNoTime = errors.New("the time for mutants ran out")

// mutantsCaught makes small faults in the changed lines, one at a time, and doubts each that no test notices.
func (w Work) mutantsCaught(ctx context.Context, t *trial) error {
	t.Probe = &event.Probe{}
	mutants, err := w.chooseMutants(ctx, t)
	if err != nil || len(mutants) == 0 {
		return err
	}
	h := hunt{w, t, time.Now().Add(w.Settings.Mutation.Time()), map[string]bool{}}
	return w.mutating(ctx, t, func() error {
		survivors, err := h.byCriteria(ctx, mutants)
		if err != nil {
			return err
		}
		return h.doubtSurvivors(ctx, survivors)
	})
}

func (w Work) chooseMutants(ctx context.Context, t *trial) ([]mutant.Mutant, error) {
	code, limit := t.code(), w.Settings.Mutation.Mutants()
	tested := len(t.it.Provable())+len(t.testChecks) > 0 || slices.ContainsFunc(t.criteria, func(c command) bool { return c.clean.Tests.Known() })
	switch {
	case len(code) == 0:
		t.left = append(t.left, "mutants: no production code has changed")
		return nil, nil
	case limit == 0:
		t.left = append(t.left, "mutants: gd.json turns them off")
		return nil, nil
	case !tested:
		t.left = append(t.left, "mutants: no criterion or check runs tests")
		return nil, nil
	}
	var files []mutant.File
	unprobed := map[mutant.Reason][]string{}
	for _, f := range code {
		switch {
		case !mutant.Knows(f.Path):
			unprobed[mutant.Unsupported] = append(unprobed[mutant.Unsupported], f.Path)
		case f.unread != "":
			unprobed[f.unread] = append(unprobed[f.unread], f.Path)
		default:
			files = append(files, f.toMutate())
		}
	}
	hunks, err := t.repo.ChangedLines(ctx, git.OID(t.it.Base().Tree), t.now, lists.Map(files, func(f mutant.File) string { return f.Path }))
	for i := range files {
		files[i].Hunks = hunks[files[i].Path]
	}
	choice := mutant.Choose(files, limit)
	for _, skipped := range choice.NotProbed {
		unprobed[skipped.Reason] = append(unprobed[skipped.Reason], skipped.Path)
	}
	t.leave(unprobed, "")
	if choice.LeftOver > 0 {
		t.left = append(t.left, fmt.Sprintf("%s: the limit is %d", plain.Count(choice.LeftOver, "more mutant"), limit))
	}
	// A change that preserves behaviour is meant to pass with any hunk undone.
	return lists.Filter(choice.Mutants, func(m mutant.Mutant) bool { return m.Kind != mutant.Undo || !t.it.Plan.Value.PreservesBehavior }), err
}

// byCriteria runs the criteria's commands on each mutant, and gives those that survive.
func (h hunt) byCriteria(ctx context.Context, mutants []mutant.Mutant) (survivors []mutant.Mutant, err error) {
	for i, m := range mutants {
		fate, err := h.fateOf(ctx, m.Path, m.Content, fmt.Sprintf("mutant %d of %d", i+1, len(mutants)), h.t.criteria)
		switch {
		case errors.Is(err, errNoTime):
			h.t.left = append(h.t.left, fmt.Sprintf("%s: the limit of %v was reached", plain.Count(len(mutants)-i, "mutant"), h.Settings.Mutation.Time()))
			return survivors, nil
		case err != nil:
			return nil, err
		case fate == probe.Survived:
			survivors = append(survivors, m)
		default:
			h.count(m, fate)
		}
	}
	return survivors, nil
}

// doubtSurvivors gives the project's other tests their chance at each survivor, and doubts those that they miss too.
func (h hunt) doubtSurvivors(ctx context.Context, survivors []mutant.Mutant) error {
	var missed []mutant.Mutant
	for _, m := range survivors {
		fate, err := h.fateOf(ctx, m.Path, m.Content, fmt.Sprintf("mutant at %s:%d", m.Path, m.Line), h.t.testChecks)
		tests := "no test fails"
		switch {
		case errors.Is(err, errNoTime):
			tests = "the plan's tests pass (there was no time for the project's checks)"
		case err != nil:
			return err
		case fate == probe.Caught:
			h.count(m, fate)
			continue
		case fate != probe.Survived:
			tests = "the plan's tests pass (the project's checks gave no answer)"
		}
		h.count(m, probe.Survived)
		if unloaded, err := h.isUnloaded(ctx, m.Path); err != nil {
			return err
		} else if !unloaded {
			m.Description = tests + " with " + m.Description
			missed = append(missed, m)
		}
	}
	for _, m := range mutant.Distinct(missed) {
		h.t.doubt(view.MutantSurvived, m.Path, m.Line, "%s", m.Description)
	}
	return nil
}

func (h hunt) count(m mutant.Mutant, fate probe.Fate) {
	p := h.t.Probe
	*map[probe.Fate]*int{probe.Caught: &p.Caught, probe.Survived: &p.Survived, probe.Unbuilt: &p.Unbuilt, probe.TimedOut: &p.TimedOut}[fate]++
	// Any test that calls a function catches its crash, whether or not it asserts anything.
	h.t.caught = h.t.caught || fate == probe.Caught && m.Kind != mutant.Crash
}

// fateOf runs commands on a mutant until one of them does not pass. It starts none that would outlast the deadline.
func (h hunt) fateOf(ctx context.Context, path string, content []byte, label string, commands []command) (fate probe.Fate, err error) {
	if len(commands) == 0 {
		return probe.Survived, nil
	}
	err = h.withMutant(ctx, h.t, swap{path, h.t.file(path).now, content}, func() error {
		for _, c := range commands {
			left, patience := time.Until(h.deadline), probe.Patience(c.clean.Took)
			if left <= c.clean.Took {
				return errNoTime
			}
			r, err := h.rerun(ctx, h.t, c, label, min(left, patience))
			if err == nil && r.TimedOut && left < patience {
				err = errNoTime
			}
			if fate = probe.FateOf(c.clean, r.asProbe()); err != nil || fate != probe.Survived {
				return err
			}
		}
		return nil
	})
	return fate, err
}

func (t *trial) file(path string) changedFile {
	return t.files[slices.IndexFunc(t.files, func(f changedFile) bool { return f.Path == path })]
}

// isUnloaded breaks a file outright, and doubts it if the criteria pass all the same. That one doubt stands for all
// of the file's survivors.
func (h hunt) isUnloaded(ctx context.Context, path string) (bool, error) {
	broken := mutant.Broken(h.t.file(path).toMutate())
	if unloaded, known := h.unloaded[path]; known || broken == nil || len(h.t.criteria) == 0 {
		return unloaded, nil
	}
	fate, err := h.fateOf(ctx, path, broken, path+" broken", h.t.criteria)
	if errors.Is(err, errNoTime) {
		return false, nil
	}
	if h.unloaded[path] = err == nil && fate == probe.Survived; h.unloaded[path] {
		h.t.notLoaded(path)
	}
	return h.unloaded[path], err
}

func (t *trial) notLoaded(path string) {
	why := ""
	if t.it.Base().Dir != flow.Main {
		why = ". In a worktree they may load the main checkout's copy, as an editable install does: `setup` in gd.json can install this one"
	}
	t.doubt(view.NotLoaded, path, 0, "the plan's tests do not load this file: they do the same with it broken%s", why)
}

func (t *trial) failedInWorktree() bool {
	return t.it.Base().Dir != flow.Main && rule.Has(t.Failures, rule.CriterionFailed)
}

// failingTestsLoad tells a change that is wrong from one that the tests never see, which no executor could mend.
func (w Work) failingTestsLoad(ctx context.Context, t *trial) error {
	failing := lists.Filter(t.criteria, func(c command) bool { return !c.clean.Passed && c.clean.Tests.Known() })
	code := lists.Filter(t.code(), func(f changedFile) bool { return f.old != nil && mutant.Broken(f.toMutate()) != nil })
	if len(failing) == 0 || len(code) == 0 || w.Settings.Mutation.Mutants() == 0 {
		return nil
	}
	c, f := failing[0], code[0]
	return w.mutating(ctx, t, func() error {
		return w.withMutant(ctx, t, swap{f.Path, f.now, mutant.Broken(f.toMutate())}, func() error {
			r, err := w.rerun(ctx, t, c, f.Path+" broken", probe.Patience(c.clean.Took))
			if err == nil && probe.Ignores(c.clean, r.asProbe()) && !strings.Contains(r.Output, mutant.BrokenText) {
				t.notLoaded(f.Path)
				i := slices.IndexFunc(t.Failures, func(f rule.Finding) bool { return f.Rule == rule.CriterionFailed.Name })
				t.Failures[i].Fix = "the tests do not load this worktree's " + f.Path + ". If they should not, change the file that they load. If they load another copy of it, " +
					"report `CANNOT BE DONE:`, so that a person has `setup` in gd.json install this one"
			}
			return err
		})
	})
}
