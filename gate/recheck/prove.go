package recheck

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gated-downshift/gd/gate/internal/detect"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/evidence"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/present"
	"github.com/gated-downshift/gd/gate/internal/receipt"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/store"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// A scene is the line of a scratch repository. Its ledger is in memory, and has only what the recheck puts there.
type scene struct {
	flow.Source
	items map[doc.ID]*flow.Item
	kept  map[doc.Hash][]byte
}

func (s *scene) Item(id doc.ID) *flow.Item {
	if it := s.items[id]; it != nil {
		return it
	}
	return &flow.Item{ID: id}
}

// Begun is empty, since each plan is proved by itself.
func (s *scene) Begun() []doc.ID { return nil }

func (s *scene) Open() []doc.ID { return nil }

func (s *scene) Kept(hash doc.Hash) []byte { return s.kept[hash] }

func (s *scene) keep(data []byte) (doc.Hash, error) {
	s.kept[store.Sum(data)] = data
	return store.Sum(data), nil
}

func (s *scene) write(writes ...flow.Write) error {
	for _, w := range writes {
		it := s.Item(w.ID)
		it.Log = append(it.Log, event.Event{Seq: len(it.Log) + 1, At: time.Now(), Data: w.Data})
	}
	return nil
}

// inScratch calls do for each change, in one scratch repository that is gone afterwards.
func (j *Job) inScratch(ctx context.Context, do func(context.Context, git.Repo, *change) error) error {
	if len(j.changes) == 0 {
		return nil
	}
	temp, err := os.MkdirTemp("", "gd-recheck-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	dir := filepath.Join(store.Resolve(temp), filepath.Base(j.repo.Dir)) // some builds go by the folder's name
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	scratch, err := j.repo.Borrow(ctx, dir)
	for _, c := range j.changes {
		if err == nil {
			err = do(ctx, scratch, c)
		}
	}
	return err
}

// prove applies the rules to each of a change's documents, and verifies each of its plans.
func (j *Job) prove(ctx context.Context, scratch git.Repo, c *change) error {
	if err := scratch.Become(ctx, c.last()); err != nil {
		return err
	}
	loader := &load.Loader{Store: store.Store{Root: scratch.Dir, Checkout: scratch.Dir, Common: store.GitDir(scratch.Dir)}, Now: time.Now}
	s := &scene{Source: loader.Read(ctx), items: c.items, kept: map[doc.Hash][]byte{}}
	w := evidence.Work{World: flow.World{Source: s, Settings: j.settings, Now: time.Now()}, Keep: s.keep, Write: s.write, Crowded: map[string]bool{}}
	w.Env = detect.OwnCodeFirst(scratch.Dir)
	var setup *evidence.Result
	for _, e := range lists.Filter(c.entries, func(e *entry) bool { return len(e.Failures) == 0 }) {
		w.Say = func(doing string) {
			if j.options.Progress != nil {
				j.options.Progress(string(e.ID) + ": " + doing)
			}
		}
		old := e.oldFiles(c)
		if err := j.judge(ctx, w, e, old); err != nil {
			return err
		}
		if !e.isRunnable() {
			continue
		}
		if setup == nil {
			result, err := w.SetUp(ctx, e.item)
			if setup = &result; err != nil {
				return err
			}
		}
		if len(setup.Failures) > 0 {
			e.Evidence = present.Evidence(w.World, setup.Runs)
			e.fail(rule.WrongTree.At("setup", "the setup "+setup.Failures[0].Message, "install what it needs, or mend `setup` in the base's gd.json"))
			continue
		}
		result, err := w.VerifyAgain(ctx, e.item, old)
		if err != nil {
			return fmt.Errorf("%s: %w", e.ID, err)
		}
		e.take(w.World, result)
	}
	return nil
}

// oldFiles are a plan's files as they were before its change.
func (e *entry) oldFiles(c *change) (old []git.File) {
	for _, own := range e.receipt.Files {
		if f := c.files[own.Path]; f.Old != f.New {
			old = append(old, f.Old)
		}
	}
	return old
}

// judge applies the rules for documents. Those that look at the code cannot fail a plan here, since a rebase or a squash
// leaves no commit with the code that it was written on.
func (j *Job) judge(ctx context.Context, w evidence.Work, e *entry, old []git.File) error {
	it := e.item
	scratch := git.Repo{Dir: w.Abs(flow.Main)}
	tree, err := scratch.Overlay(ctx, "HEAD", old)
	if err != nil {
		return err
	}
	included := lists.Filter(lists.Map(old, func(f git.File) string { return f.Path }), func(path string) bool { return !it.Plan.Value.Covers(path) })
	err = w.Write(
		flow.Write{ID: it.ID, Data: event.Inherited{Base: event.Base{Dir: flow.Main, Tree: event.OID(tree)}, Manifest: it.Plan.Value.Manifest}},
		flow.Write{ID: it.ID, Data: event.Excused{Paths: included, Include: true, Checks: e.receipt.FailedChecks()}})
	var findings []rule.Finding
	if it.Kind == view.Feature {
		r := rule.JudgeFeature(rule.FeatureInput{ID: it.ID, Spec: it.Spec, Decompose: it.Decompose, Design: it.Design, Routing: j.routing, Settings: j.settings, Tree: w.Tree(it)})
		findings = slices.Concat(r.Spec.Failures, r.Decompose.Failures, r.Design.Failures)
		j.doubtMissingTasks(e)
	} else {
		in := rule.PlanInput{ID: it.ID, File: it.Plan, Route: it.Route, Routing: j.routing, Settings: j.settings, Tree: w.Tree(it), DoneTasks: func(string) bool { return true }}
		if feature := w.Owner(it); feature != it && feature.Decompose.OK() {
			in.Decompose = &feature.Decompose.Value
		}
		if findings = rule.JudgePlan(in).Failures; it.Route.Prototype {
			findings = append(findings, rule.ReceiptFalse.At("", string(it.ID)+" is a prototype, which gd never lands", landAgain))
		}
	}
	moved := lists.Filter(findings, rule.IsAboutCode)
	switch e.fail(slices.DeleteFunc(findings, rule.IsAboutCode)...); {
	case len(e.Failures) > 0:
	case len(moved) > 0:
		e.NotProved = append(e.NotProved, "the "+string(it.Kind)+" passes the rules, but for those on the code that it was written on, which git may no longer have: "+string(moved[0].Rule)+", "+moved[0].Message)
	default:
		e.Proved = slices.Insert(e.Proved, 0, "the "+string(it.Kind)+" is the one that the receipt names, and passes the rules")
	}
	return err
}

// doubtMissingTasks doubts each task of a feature that has no receipt of its own.
func (j *Job) doubtMissingTasks(e *entry) {
	for _, task := range e.item.Decompose.Value.Tasks {
		if !slices.ContainsFunc(e.receipt.Tasks, func(t receipt.Task) bool {
			return t.ID == task.ID && (j.added[t.Plan] != nil || j.earlier[receipt.Path(t.Plan)])
		}) {
			e.Doubts = append(e.Doubts, view.Doubt{Kind: view.CodeUnproven, Message: "task " + doc.Quote(task.ID) + " has no receipt, so nothing shows that it was done"})
		}
	}
}

const install = "install what it needs; the scratch checkout lacks what git ignores, so put the command that installs that in `setup` in the base's gd.json"

// take turns a verification into what has been proved, and what has not.
func (e *entry) take(w flow.World, result evidence.Result) {
	v := e.item.LastVerified()
	e.Doubts, e.Evidence = append(e.Doubts, result.Doubts...), append(e.Evidence, present.Evidence(w, result.Runs)...)
	for _, f := range result.Failures {
		switch {
		case slices.Contains(v.RedAnyway, f.Path):
			f.Fix = "mend it in the base, or " + install
		case slices.Contains(v.Unstarted, f.Path):
			f.Fix = install
		case e.followed && f.Rule == rule.CriterionFailed.Name:
			e.NotProved = append(e.NotProved, f.Message+", which the later plan may have meant")
			continue
		default:
			f.Fix = "if the tests lack something here, or load another copy of the code, have `setup` in the base's gd.json install it; or else " + landAgain
		}
		e.fail(f)
	}
	if !e.shares && e.receipt.HidesHollowTests(v, e.item.IsTestSide) {
		e.fail(rule.ReceiptFalse.At("", "the tests miss faults that gd made in the change, and the receipt does not say so",
			"make the tests assert what the change does, and "+landAgain))
	}
	labels := func(prefix string, ok bool) (names []string) {
		for _, ran := range lists.Filter(result.Runs, func(ran event.Ran) bool { return ran.OK == ok && strings.HasPrefix(ran.Label, prefix) }) {
			names = lists.AppendNew(names, ran.Label[strings.LastIndex(ran.Label, " ")+1:])
		}
		return names
	}
	say := func(lines *[]string, what string, names []string) {
		if len(names) > 0 {
			*lines = append(*lines, what+": "+plain.Join(names, ", "))
		}
	}
	say(&e.Proved, "fails on the old code", labels(evidence.OnOldCode+",", true))
	say(&e.Proved, "fails on the old code and settings", labels(evidence.OnOldCode+" and", true))
	say(&e.Proved, "passes on the new code", labels("GREEN ", true))
	if len(result.Failures) > 0 {
		return
	}
	say(&e.Proved, "the project's checks pass", labels("check ", true))
	if red := labels("check ", false); len(red) > 0 {
		e.Doubts = append(e.Doubts, view.Doubt{Kind: view.CodeUnproven, Message: "these checks fail without the change too, or in some runs, and only the receipt says that a person excused them: " + plain.Join(red, ", ")})
	}
	if !slices.ContainsFunc(e.item.Provable(), func(c doc.Criterion) bool { return c.FailingTest != nil }) {
		e.NotProved = append(e.NotProved, "the plan has no failing test, so nothing was run on the old code")
	}
	for _, line := range present.ProbeWords(v.Probe) {
		if left, is := strings.CutPrefix(line, "not probed: "); is {
			e.NotProved = append(e.NotProved, left)
		} else if v.Probe.Caught == 0 {
			e.NotProved = append(e.NotProved, line)
		} else {
			e.Proved = append(e.Proved, line)
		}
	}
}
