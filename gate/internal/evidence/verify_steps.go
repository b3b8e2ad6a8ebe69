package evidence

import (
	"context"
	"fmt"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/runner"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

func (w Work) formatted(_ context.Context, t *trial) error {
	if len(t.Runs) > 0 && !t.Runs[0].OK {
		// Running it with the change set aside would rewrite files, so what it names is what is blamed.
		guilty := t.namedIn(string(w.Kept(t.Runs[0].Output)))
		t.checkFailed("format", fmt.Sprintf("the formatter `%s` exited %d", w.Settings.Format, t.Runs[0].Exit), guilty, "names none of this change's files")
	}
	return nil
}

func (Work) baseStands(_ context.Context, t *trial) error {
	t.fail(t.overtaken(t.it)...)
	return nil
}

func (Work) noDrift(_ context.Context, t *trial) error {
	t.drifted(lists.Map(t.drift, git.Change.Path))
	return nil
}

func (w Work) testsUnchanged(ctx context.Context, t *trial) error {
	changed, added, err := w.unlocked(ctx, t.it, t.survey)
	t.fail(changed...)
	t.added = added
	return err
}

func (w Work) criteriaPass(ctx context.Context, t *trial) error {
	it := t.it
	for i, c := range it.Plan.Value.Criteria {
		pointer := fmt.Sprintf("/acceptance_criteria/%d", i)
		if slices.ContainsFunc(it.Unproven(), func(u doc.Criterion) bool { return u.ID == c.ID }) {
			t.fail(rule.RedMissing.At(pointer, "gd has not run "+c.ID+" without the change", fmt.Sprintf("the next executor, or the conductor, runs `gd red %s --replay`", it.ID)))
		}
		if err := w.criterion(ctx, t, pointer, c); err != nil {
			return err
		}
	}
	if command := w.TaskCommand(it); !slices.Contains(it.Plan.Value.Commands(), command) {
		return w.criterion(ctx, t, "/task_id", doc.Criterion{ID: it.Plan.Value.TaskID, VerifyCommand: command})
	}
	return nil
}

func (t *trial) drifted(paths []string) {
	const mostNamed = 20
	t.Drift = paths
	way := "leaves it out with `gd excuse %[1]s`, or takes it in with `gd excuse %[1]s --include`"
	if t.it.Kind == view.Feature {
		way = "accepts it with `gd excuse %s`"
	}
	fix := "if an agent changed it, undo that and verify again; otherwise a person " + fmt.Sprintf(way, t.it.ID)
	for _, path := range paths[:min(len(paths), mostNamed)] {
		t.fail(rule.Drift.At(path, path+" has changed, and is not in the manifest", fix))
	}
}

func (w Work) criterion(ctx context.Context, t *trial, pointer string, c doc.Criterion) error {
	if c.VerifyCommand == "" {
		return nil
	}
	r, ran, err := w.shell(ctx, t.repo.Dir, "GREEN "+c.ID, c.VerifyCommand, c.Expected)
	if err != nil {
		return err
	}
	why, fix := notGreen(c, r), "change the code until it holds, then verify again"
	if lost := runner.Lost(w.atRed(t.it, c), r.Tests); why == "" && len(lost) > 0 {
		why = "no longer runs what failed at RED: " + plain.Clip(plain.Join(lost, ", "), 300)
		fix = fmt.Sprintf("undo what skips or hides it; if it is rightly gone, the conductor runs `gd red %s --replay`", t.it.ID)
	}
	if !slices.ContainsFunc(t.criteria, func(other command) bool { return other.line == c.VerifyCommand && other.expected == c.Expected }) {
		t.criteria = append(t.criteria, command{name: c.ID, dir: t.repo.Dir, line: c.VerifyCommand, expected: c.Expected, clean: r.asProbe()})
	}
	if r.Unstarted() && !t.namedIn(r.Output) {
		err = w.without(ctx, t.it, t.now, t.own, func() error {
			r, _, err := w.shell(ctx, t.repo.Dir, c.ID+" without the change", c.VerifyCommand)
			if r.Unstarted() {
				t.Unstarted, why, fix = append(t.Unstarted, pointer), why+", with the change or without it", w.unstartable(t.it)
			}
			return err
		})
	}
	if ran.OK = why == ""; !ran.OK {
		t.fail(rule.CriterionFailed.At(pointer, fmt.Sprintf("%s: `%s` %s", c.ID, c.VerifyCommand, why), fix))
	}
	t.Runs = append(t.Runs, ran)
	return err
}

// manifestDone finds the manifest's entries that have not been carried out.
func (Work) manifestDone(ctx context.Context, t *trial) error {
	did := func(pattern string, present bool) bool {
		return slices.ContainsFunc(t.own, func(c git.Change) bool { return doc.Match(pattern, c.Path()) && (c.New.Blob != "") == present })
	}
	for _, e := range t.it.Plan.Value.Manifest {
		done, path := did(e.Path, e.Action != doc.Delete && e.Action != doc.Rename), e.Path
		if e.Action == doc.Rename && done {
			done, path = did(e.To, true), e.To
		}
		if done {
			continue
		}
		fix := "make that change, or amend the plan if it is not needed"
		if ignored, err := t.repo.Ignored(ctx, []string{path}); err != nil {
			return err
		} else if t.repo.Masked(path) {
			fix = "the host's sandbox hides this file from gd: have a person run `gd verify " + string(t.it.ID) + "` in their own terminal"
		} else if len(ignored) > 0 {
			fix = "git ignores this path, so gd cannot see it: take it out of .gitignore, or out of the plan"
		}
		t.fail(rule.ChangeMissing.At(path, fmt.Sprintf("the plan is to %s %s, and that has not been done", e.Action, e.Path), fix))
	}
	return nil
}
