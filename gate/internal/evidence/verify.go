package evidence

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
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
	notes []string
}

func (t *trial) fail(findings ...rule.Finding) { t.Failures = append(t.Failures, findings...) }

// sound reports whether nothing has been found against the change itself.
func (t *trial) sound() bool {
	return len(flow.Faults(t.Verified)) == 0 && !slices.ContainsFunc(t.Failures, func(f rule.Finding) bool { return f.Rule == rule.BaseMoved.Name })
}

// namedIn reports whether a command's output mentions one of the change's files.
func (t *trial) namedIn(output string) bool {
	return slices.ContainsFunc(t.own, func(c git.Change) bool { return strings.Contains(output, path.Base(c.Path())) })
}

// Verify checks plans that share a checkout. The formatter and the project's checks run once for them all.
func (w Work) Verify(ctx context.Context, plans []*flow.Item) ([]Result, error) {
	now, formatted, err := w.format(ctx, plans)
	if err != nil {
		return nil, err
	}
	var trials []*trial
	for _, it := range plans {
		t := w.trial(it)
		if t.survey, err = w.survey(ctx, it, now); err != nil {
			return nil, err
		}
		if t.Runs = slices.Clone(formatted); len(formatted) > 0 && !formatted[0].OK {
			// Running it with the change set aside would rewrite files, so what it names is what is blamed.
			guilty := t.namedIn(string(w.Kept(formatted[0].Output)))
			t.checkFailed("format", fmt.Sprintf("the formatter `%s` exited %d", w.Settings.Format, formatted[0].Exit), guilty, "names none of this change's files")
		}
		if err := w.inspect(ctx, t); err != nil {
			return nil, err
		}
		trials = append(trials, t)
	}
	if err := w.checks(ctx, trials); err != nil {
		return nil, err
	}
	var results []Result
	for _, t := range trials {
		result, err := w.conclude(ctx, t)
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
}

func (w Work) trial(it *flow.Item) *trial {
	return &trial{it: it, Verified: event.Verified{Hash: it.Hash(), Binding: w.Binding(it), NeedsVerifier: w.NeedsVerifier(it)}}
}

// inspect holds a plan's diff against its manifest and its locks, and runs its criteria.
func (w Work) inspect(ctx context.Context, t *trial) error {
	it := t.it
	if t.fail(t.overtaken(it)...); len(t.Failures) > 0 && !t.sound() {
		return nil
	}
	t.drifted(lists.Map(t.drift, git.Change.Path))
	missing, err := t.missing(ctx)
	if err != nil {
		return err
	}
	changed, err := w.unlocked(ctx, it, t.survey)
	if err != nil {
		return err
	}
	t.fail(append(missing, changed...)...)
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

// missing finds the manifest's entries that have not been carried out.
func (t *trial) missing(ctx context.Context) ([]rule.Finding, error) {
	did := func(pattern string, present bool) bool {
		return slices.ContainsFunc(t.own, func(c git.Change) bool { return doc.Match(pattern, c.Path()) && (c.New.Blob != "") == present })
	}
	var findings []rule.Finding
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
			return nil, err
		} else if len(ignored) > 0 {
			fix = "git ignores this path, so gd cannot see it: take it out of .gitignore, or out of the plan"
		}
		findings = append(findings, rule.ChangeMissing.At(path, fmt.Sprintf("the plan is to %s %s, and that has not been done", e.Action, e.Path), fix))
	}
	return findings, nil
}

// conclude binds a plan's result to its files. Generated ones are taken as the commands left them; a change to
// any other means that nobody knows which content was tested.
func (w Work) conclude(ctx context.Context, t *trial) (Result, error) {
	it, tested := t.it, t.own
	paths := slices.Concat(lists.Map(t.own, git.Change.Path), slices.Collect(maps.Keys(it.Locks())))
	if len(t.Failures) > 0 {
		paths = slices.Concat(paths, lists.Map(t.all, git.Change.Path), lists.Filter(it.Plan.Value.Paths(), func(p string) bool { return !doc.IsGlob(p) }))
	}
	var err error
	if t.Watched, err = watch(t.repo.Dir, paths); err != nil {
		return Result{}, err
	}
	after, err := w.surveyNow(ctx, it)
	if err != nil {
		return Result{}, err
	}
	byHand := func(c git.Change) bool { return !w.generated(c.Path()) }
	if !slices.Equal(lists.Filter(tested, byHand), lists.Filter(after.own, byHand)) {
		return refused(rule.NotReady.At("", "the files of "+string(it.ID)+" changed while they were being verified",
			"verify again; a command that rewrites files belongs in gd.json's `format`, and what it writes in `generated`")), nil
	}
	made := lists.Filter(after.drift, func(c git.Change) bool {
		return c.Old.Blob == "" && !slices.ContainsFunc(t.all, func(was git.Change) bool { return was.Path() == c.Path() })
	})
	if len(made) > 0 { // such as a coverage report
		if err := w.write(it, event.Excused{Paths: lists.Map(made, git.Change.Path), LeftBy: "verify"}); err != nil {
			return Result{}, err
		}
	}
	// A file that gd has committed before lands as it is now, even if that is as the base had it.
	paths = slices.Concat(lists.Map(after.own, git.Change.Path), it.CommittedPaths())
	slices.Sort(paths)
	paths = slices.Compact(paths)
	files, err := t.repo.Lookup(ctx, after.now, paths)
	if err != nil {
		return Result{}, err
	}
	late, err := watch(t.repo.Dir, lists.Filter(paths, func(path string) bool { _, ok := t.Watched[path]; return !ok }))
	if err != nil {
		return Result{}, err
	}
	maps.Copy(t.Watched, late)
	t.Head, t.Files = event.OID(after.head), lists.Map(files, stored)
	if len(t.Failures) == 0 && !t.NeedsVerifier && it.ThinlyRed() {
		t.notes = append(t.notes, "its RED was only a missing name, which a test that asserts nothing shows too: read the test before the next step, or spawn "+flow.Plugin+":verifier")
	}
	base := git.OID(it.Base().Tree)
	if it.IsTask() { // whose earlier commits are part of its change
		return w.report(ctx, t, base, base)
	}
	return w.report(ctx, t, after.head, base)
}

// report keeps a trial's diffs and makes its event. The change is shown against head, and drift against base.
func (w Work) report(ctx context.Context, t *trial, head, base git.OID) (Result, error) {
	var err error
	if t.Patch, err = w.keepPatch(ctx, t.repo, head, lists.Map(t.Files, inGit)); err != nil {
		return Result{}, err
	}
	drift, err := t.repo.Lookup(ctx, t.now, t.Drift)
	if err != nil {
		return Result{}, err
	}
	if t.DriftPatch, err = w.keepPatch(ctx, t.repo, base, drift); err != nil {
		return Result{}, err
	}
	rule.Sort(t.Failures)
	return Result{Failures: t.Failures, Notes: t.notes, Runs: t.Runs, Writes: []flow.Write{{ID: t.it.ID, Data: t.Verified}}}, nil
}

func (w Work) keepPatch(ctx context.Context, repo git.Repo, from git.OID, files []git.File) (doc.Hash, error) {
	if len(files) == 0 {
		return "", nil
	}
	to, err := repo.Overlay(ctx, from, files)
	if err != nil {
		return "", err
	}
	patch, err := repo.Patch(ctx, from, to)
	if err != nil {
		return "", err
	}
	return w.Keep([]byte(patch))
}
