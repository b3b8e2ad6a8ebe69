package flow

import (
	"fmt"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// Faults picks the failures that are the change's own. The rest come from what is around it, so they cost no
// attempt and are no outcome.
func Faults(v event.Verified) []rule.Finding {
	return slices.DeleteFunc(slices.Clone(v.Failures), func(f rule.Finding) bool {
		switch f.Rule {
		case rule.Drift.Name, rule.BaseMoved.Name, rule.ChecksWaiting.Name:
			return true
		case rule.CheckFailed.Name:
			return slices.Contains(v.RedAnyway, f.Path)
		case rule.CriterionFailed.Name:
			return slices.Contains(v.Unstarted, f.Path)
		}
		return false
	})
}

// isGreen reports whether nothing is left for an executor to do.
func isGreen(v event.Verified) bool {
	return len(Faults(v)) == 0 && !rule.Has(v.Failures, rule.BaseMoved)
}

// current reports whether a run of gd verify still applies to the item as it is.
func (w World) current(it *Item, v *event.Record[event.Verified]) bool {
	since := it.Log.After(v.Seq)
	if event.Last[event.Verified](since) != nil { // of another version, whose files the later stages would take
		return false
	}
	if len(v.Data.Failures) > 0 && (event.Last[event.Excused](since) != nil || event.Last[event.Red](since) != nil) {
		return false
	}
	return event.Last[event.Rebased](since) == nil && event.Last[event.Repaired](since) == nil &&
		v.Data.Binding == w.Binding(it) && w.Intact(it, v.Data)
}

// LastVerified is the newest run of gd verify. Only a stage after work may take it for a pass.
func (it *Item) LastVerified() event.Verified {
	if v := event.Last[event.Verified](it.Log); v != nil {
		return v.Data
	}
	return event.Verified{}
}

// failed places an item whose verification is current and did not pass.
func (w World) failed(it *Item, v *event.Record[event.Verified]) *Position {
	failures := v.Data.Failures
	back := event.Last[event.Rejected](it.Log.After(v.Seq))
	switch {
	case rule.Has(failures, rule.BaseMoved):
		return blocked(rule.Verify, job(it, view.RebaseJob, "build on what has landed since"), failures...)
	case len(Faults(v.Data)) > 0:
		return w.setback(it, rule.Verify, "verify failed: "+rule.Names(Faults(v.Data)), failures...)
	case back != nil:
		return w.setback(it, rule.Verify, "sent back: "+back.Data.Note, failures...)
	case len(v.Data.Unstarted) > 0:
		return blocked(rule.Verify, job(it, view.VerifyJob, "try again, once what is missing is installed"), failures...).saying("a command cannot be started")
	case len(v.Data.Drift) > 0:
		return withFindings(waiting(it, rule.Verify, view.DriftCard, rule.Drift, ""), failures)
	case len(v.Data.RedAnyway) > 0:
		return withFindings(waiting(it, rule.Verify, view.ExcuseCard, rule.CheckFailed, ""), failures)
	}
	if i := slices.IndexFunc(w.Neighbours(it), w.IsUnfinished); i >= 0 {
		other := w.Neighbours(it)[i].ID
		return blocked(rule.Verify, view.Step{ID: it.ID, Action: view.Wait, Text: failures[0].Fix, Behind: other}, failures...).saying("checks wait for " + string(other))
	}
	return ready(rule.Verify, "checks can run now", job(it, view.VerifyJob, "run the checks that had to wait"))
}

func withFindings(p *Position, findings []rule.Finding) *Position {
	p.Findings, p.Steps[0].Findings = findings, findings
	return p
}

// setback sends a plan back to execute. A feature has no executor: it moves on through one more task.
func (w World) setback(it *Item, station rule.Station, summary string, reasons ...rule.Finding) *Position {
	if it.Kind == view.Plan {
		return w.execute(it, summary, reasons...)
	}
	return blocked(station, w.write(it, FeatureFile(it.ID, rule.Decompose), "add a task that mends it"), reasons...).saying(summary)
}

// VerifierVerdict is the verifier's verdict that counts for some content, or nil.
func (w World) VerifierVerdict(it *Item, content doc.Hash) *event.Record[event.Judged] {
	return event.First(it.Log, func(j event.Judged) bool {
		return j.Content == content && (j.Verification.Verdict != doc.Pass || w.independent(j.Model, j.Executor))
	})
}

func (w World) verifier(it *Item) *Position {
	content := it.LastVerified().Content()
	step := w.spawn(it, event.Verifier)
	switch j := w.VerifierVerdict(it, content); {
	case j != nil && j.Data.Verification.Verdict == doc.Pass:
		return nil
	case j != nil:
		fix := "spawn the executor, whose brief holds the verdict and who may add to the locked tests; if what a test says is wrong, correct it yourself and run `" +
			CommandLine("red", it.ID) + " --replay`; if the plan is at fault, amend it"
		return w.execute(it, "verifier FAIL", rule.VerifierFailed.Remarks("the verifier said FAIL", j.Data.Verification.Findings, fix)...)
	}
	if w.IsStaged(it) {
		step = w.write(it, PlanFile(it.ID), "say what has changed, which takes it through its stages again")
		return blocked(rule.Verify, step, rule.OutOfTurn.At("", string(it.ID)+" has changed since its reviewer passed it", "undo that, or "+step.Text))
	}
	missing := rule.NotReady.At("", fmt.Sprintf("no verifier has passed %s as it is now", it.ID), step.Text)
	if p := w.atWork(it, rule.Verify, event.Verifier, content, "verifying"); p != nil && (w.NeedsVerifier(it) || !p.Stalled && len(it.LastVerified().Doubts) == 0) {
		p.Findings = []rule.Finding{missing}
		return p
	}
	if !w.NeedsVerifier(it) {
		return nil
	}
	if same := event.Last(it.Log, func(j event.Judged) bool { return j.Content == content }); same != nil {
		return blocked(rule.Verify, step, rule.ReviewSameModel.At("",
			fmt.Sprintf("the verifier ran on %s, as the executor did", same.Data.Model), sameModelFix))
	}
	return ready(rule.Verify, "ready for the verifier", step, missing)
}

// Excusals gathers what a person has let an item get by with.
type Excusals struct {
	LeftOut, Included, Checks []string
	// Left are the files that another plan or the formatter left, as they left them.
	Left []event.File
}

// Leaves reports whether a changed file is neither drift nor part of the change.
func (x Excusals) Leaves(file event.File) bool {
	return slices.Contains(x.LeftOut, file.Path) || slices.Contains(x.Left, file)
}

// Excusals reads them from the ledger. The newest decision on a path counts.
func (it *Item) Excusals() Excusals {
	var x Excusals
	for _, e := range event.All[event.Excused](it.Log) {
		named := func(path string) bool { return slices.Contains(e.Data.Paths, path) }
		x.Checks, x.Left = lists.AppendNew(x.Checks, e.Data.Checks...), append(x.Left, e.Data.Left...)
		if e.Data.LeftBy == "" {
			x.LeftOut, x.Included = slices.DeleteFunc(x.LeftOut, named), slices.DeleteFunc(x.Included, named)
		}
		if e.Data.Include {
			x.Included = append(x.Included, e.Data.Paths...)
		} else {
			x.LeftOut = append(x.LeftOut, e.Data.Paths...)
		}
	}
	return x
}

// Failing lists the commands that have failed since the plan's last executor was started.
func (it *Item) Failing() []event.Ran {
	var runs []event.Ran
	for _, e := range it.Log.After(it.lastWork()) {
		switch d := e.Data.(type) {
		case event.Verified:
			runs = d.Runs
		case event.Red:
			runs = d.Runs
		case event.Reopened:
			runs = d.Runs
		case event.CI:
			if d.Run != nil {
				runs = []event.Ran{*d.Run}
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(runs), func(ran event.Ran) bool { return ran.OK })
}

// Runs lists the commands behind the item's state: the newest RED of each criterion, then the last verification.
func (it *Item) Runs() []event.Ran {
	var runs []event.Ran
	for _, red := range event.All[event.Red](it.Log) {
		for _, ran := range red.Data.Runs {
			runs = append(slices.DeleteFunc(runs, func(r event.Ran) bool { return r.Label == ran.Label }), ran)
		}
	}
	verified := it.LastVerified().Runs
	runs = slices.DeleteFunc(runs, func(r event.Ran) bool {
		stale := len(verified) > 0 && !r.OK
		return stale || slices.ContainsFunc(verified, func(v event.Ran) bool { return v.Label == r.Label })
	})
	return append(runs, verified...)
}
