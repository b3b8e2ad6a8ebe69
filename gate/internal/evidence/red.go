package evidence

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/replay"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/runner"
)

// Red runs a plan's unproven criteria on production files that are as the plan found them.
func (w Work) Red(ctx context.Context, it *flow.Item) (Result, error) {
	if len(it.Provable()) == 0 {
		return noted("it has no failing test, so production files are open"), nil
	}
	s, err := w.surveyNow(ctx, it)
	if err != nil {
		return Result{}, err
	}
	if findings, _, err := w.unlocked(ctx, it, s); err != nil || len(findings) > 0 {
		return refused(findings...), err
	}
	if len(it.Unproven()) == 0 {
		return noted("already proven; production files are open"), nil
	}
	touched, err := w.production(ctx, it, it.StartTree(), s.now)
	if err != nil {
		return Result{}, err
	}
	if len(touched) > 0 {
		return refused(lists.Map(touched, func(c git.Change) rule.Finding { return s.touched(it, c.Path()) })...), nil
	}
	return w.prove(ctx, it, false, map[event.OID][]doc.Criterion{it.StartTree(): it.Unproven()})
}

func (s survey) touched(it *flow.Item, path string) rule.Finding {
	if _, moved := s.moved[path]; moved {
		return rule.BaseMoved.At(path, "a commit has changed "+path+" since "+string(it.ID)+" was started",
			fmt.Sprintf("run `gd rebase %[1]s`, then `gd red %[1]s`", it.ID))
	}
	return rule.NotRed.At(path, path+" has already been changed, so a failure would prove nothing",
		fmt.Sprintf("run `gd red %s --replay`, which sets the change aside for the run", it.ID))
}

// Replay proves a plan's criteria again with its production change set aside, and locks the tests as they are now.
func (w Work) Replay(ctx context.Context, it *flow.Item) (Result, error) {
	s, err := w.surveyNow(ctx, it)
	if err != nil {
		return Result{}, err
	}
	changed, added, err := w.unlocked(ctx, it, s)
	if err != nil {
		return Result{}, err
	}
	installs := replay.Installs(lists.Map(s.own, git.Change.Path))
	criteria, notes := replay.Criteria(it, installs, len(changed)+len(added) > 0)
	groups := map[event.OID][]doc.Criterion{}
	for _, c := range criteria {
		groups[it.Against(c)] = append(groups[it.Against(c)], c)
		if installs {
			notes = append(notes, replay.LateProof(it, c))
		}
	}
	if len(groups) == 0 {
		return noted(append(notes, "there is nothing to replay")...), nil
	}
	result, err := w.prove(ctx, it, true, groups)
	result.Notes = append(notes, result.Notes...)
	if err != nil || len(result.Failures) > 0 {
		return result, err
	}
	for _, c := range it.Provable() {
		r, ran, err := w.shell(ctx, w.Abs(w.Dir(it)), "GREEN "+c.ID, c.VerifyCommand, c.Expected)
		if err != nil {
			return Result{}, err
		}
		why := notGreen(c, r)
		if ran.OK = why == ""; !ran.OK {
			result.Notes = append(result.Notes, c.ID+" is not GREEN yet: with the change back, its command "+why)
		}
		result.Runs = append(result.Runs, ran)
	}
	return result, nil
}

// production lists the plan's changes to production files between two snapshots.
func (w Work) production(ctx context.Context, it *flow.Item, from event.OID, now git.OID) ([]git.Change, error) {
	changes, err := w.repo(w.Dir(it)).Diff(ctx, git.OID(from), now)
	included := it.Excusals().Included
	return lists.Filter(changes, func(c git.Change) bool {
		path := c.Path()
		return (it.Plan.Value.Covers(path) && !isLitter(it, path) || slices.Contains(included, path)) && !it.IsTestSide(path) && !it.IsInline(path) && !w.generated(path)
	}), err
}

// prove runs each group of criteria on the production files of its snapshot. It records all the proofs or none.
func (w Work) prove(ctx context.Context, it *flow.Item, replay bool, groups map[event.OID][]doc.Criterion) (Result, error) {
	now, _, err := w.format(ctx, []*flow.Item{it}) // a formatter that fails is verify's to report
	if err != nil {
		return Result{}, err
	}
	red := event.Red{Replay: replay}
	for _, against := range slices.Sorted(maps.Keys(groups)) {
		var aside []git.Change
		if replay {
			if aside, err = w.production(ctx, it, against, now); err != nil {
				return Result{}, err
			}
		}
		err := w.without(ctx, it, now, aside, func() error {
			for _, c := range groups[against] {
				if err := w.proveOne(ctx, it, c, event.Proof{Key: flow.ProofKey(c), Against: against}, now, &red); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return Result{}, err
		}
	}
	if err := w.afterRed(ctx, it, now); err != nil {
		return Result{}, err
	}
	result := Result{Failures: red.Failures, Runs: red.Runs}
	if len(red.Failures) > 0 {
		red.Proofs = nil
	} else {
		result.Notes = []string{"proven; production files are open"}
		if slices.ContainsFunc(red.Proofs, func(p event.Proof) bool { return len(p.Locks) > 0 }) {
			result.Notes[0] += ", and the failing tests are locked"
		}
	}
	result.Writes = []flow.Write{{ID: it.ID, Data: red}}
	return result, nil
}

// afterRed pins the tests as they were run, and excuses the files that running them has made.
func (w Work) afterRed(ctx context.Context, it *flow.Item, before git.OID) error {
	if err := w.pinWork(ctx, it, before, true); err != nil {
		return err
	}
	repo := w.repo(w.Dir(it))
	after, err := repo.Snapshot(ctx)
	if err != nil || after == before {
		return err
	}
	made, err := repo.Diff(ctx, before, after)
	if err != nil {
		return err
	}
	return w.excuseMade(ctx, append(w.Neighbours(it), it), after, "red", made)
}

func (w Work) proveOne(ctx context.Context, it *flow.Item, c doc.Criterion, proof event.Proof, now git.OID, red *event.Red) error {
	test := c.FailingTest
	pointer := pointerTo(it, c)
	fail := func(why, fix string) {
		red.Failures = append(red.Failures, rule.NotRed.At(pointer, fmt.Sprintf("%s: `%s` %s", c.ID, c.VerifyCommand, why), fix))
	}
	if test == nil {
		r, ran, err := w.shellAlone(ctx, it, "before "+c.ID, c.VerifyCommand, c.Expected, func(r run) string { return notGreen(c, r) })
		if err != nil {
			return err
		}
		why := notGreen(c, r)
		if ran.OK = why == ""; !ran.OK {
			fail(why+", and must pass before a change that preserves behaviour",
				"write the tests that it needs; if it shows the change itself, the conductor marks it `\"after_only\": true`, and if the code is broken already, gives it a failing_test")
		}
		red.Runs, red.Proofs = append(red.Runs, ran), append(red.Proofs, proof)
		return nil
	}

	var err error
	if proof.Locks, err = w.locks(ctx, it, *test, now); err != nil {
		return err
	}
	if i := slices.IndexFunc(proof.Locks, func(f event.File) bool { return f.Blob == "" }); i >= 0 {
		fail("has no test yet: "+proof.Locks[i].Path+" does not exist, or git ignores it", "write that test, then run `gd red "+string(it.ID)+"` again")
		return nil
	}
	r, ran, err := w.shellAlone(ctx, it, "RED "+c.ID, c.VerifyCommand, test.FailsWith, func(r run) string { return notRed(*test, r) })
	if err != nil {
		return err
	}
	switch why := notRed(*test, r); {
	case why == "":
		ran.OK = true
	case r.Exit == 0 && red.Replay:
		ran.OK, red.Revoked = false, append(red.Revoked, proof.Key)
		fail(why, "make the test assert what the change does, so that it fails without it")
	case r.Exit == 0:
		ran.OK = false
		fail(why, fmt.Sprintf("make the test assert what the change does; if an earlier version or a spike has written the code already, run `gd red %s --replay`", it.ID))
	case r.Unstarted():
		fail(why, w.unstartable(it))
	default:
		fail(why, "make the test fail as the plan predicts; if the prediction is wrong, the conductor amends the plan")
	}
	report, err := json.Marshal(r.Tests)
	if err == nil {
		proof.Tests, err = w.Keep(report)
	}
	red.Runs, red.Proofs = append(red.Runs, ran), append(red.Proofs, proof)
	return err
}

// atRed is what the test runner said when a criterion was proven RED.
func (w Work) atRed(it *flow.Item, c doc.Criterion) (report runner.Report) {
	proof, seq := it.Proof(c)
	if proof == nil || c.FailingTest == nil || proof.Tests != "" && json.Unmarshal(w.Kept(proof.Tests), &report) == nil {
		return report
	}
	// An earlier gd kept only the output.
	var reader runner.Reader
	for _, ran := range event.First[event.Red](it.Log.After(seq - 1)).Data.Runs {
		for line := range strings.Lines(string(w.Kept(ran.Output))) {
			if ran.Command == c.VerifyCommand {
				reader.Line(line)
			}
		}
	}
	return reader.Report()
}

// unstartable is the remedy for a command that could not be started.
func (w Work) unstartable(it *flow.Item) string {
	if owner := w.Owner(it); owner.Branched() != nil {
		return "a worktree lacks what git ignores: have a person put the command that installs it in gd.json's `setup`, then run `gd branch " + string(owner.ID) + "`"
	}
	return "install what it needs, or have the conductor amend the command"
}

// locks finds a failing test's files. A glob stands for those that the plan has changed.
func (w Work) locks(ctx context.Context, it *flow.Item, test doc.FailingTest, now git.OID) ([]event.File, error) {
	if test.Inline {
		return nil, nil
	}
	repo := w.repo(w.Dir(it))
	changes, err := repo.Diff(ctx, git.OID(it.Base().Tree), now)
	if err != nil {
		return nil, err
	}
	paths := lists.Filter(test.Files, func(file string) bool { return !doc.IsGlob(file) })
	for _, c := range changes {
		if c.New.Blob != "" && doc.MatchAny(test.Files, c.Path()) && !isLitter(it, c.Path()) && !slices.Contains(paths, c.Path()) {
			paths = append(paths, c.Path())
		}
	}
	files, err := repo.Lookup(ctx, now, lists.Filter(paths, func(path string) bool { return !w.generated(path) }))
	return lists.Map(files, stored), err
}
