package flow

import (
	"fmt"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// needsCI reports whether gd ci has anything to read or run. A feature always asks, since its branch may have
// been pushed by hand.
func (w World) needsCI(it *Item) bool {
	return it.Kind == view.Feature || w.Settings.CI.Command != "" || w.Landing(it) == doc.LandPR
}

// Reading is the newest reading of CI that speaks of the verified content, or nil.
func (it *Item) Reading() *event.Record[event.CI] {
	v := it.LastVerified()
	content := v.Content()
	since := max(event.Last[event.Rebased](it.Log).Order(),
		event.Last(it.Log, func(g event.Go) bool { return g.Card != view.MergeCard }).Order())
	reading := event.Last(it.Log.After(since), func(c event.CI) bool {
		return c.Content == content && (it.Kind == view.Plan || c.Commit == v.Head)
	})
	if reading != nil && reading.Data.State == event.CIRed && reading.Seq < it.lastWork() {
		return nil
	}
	return reading
}

// lastWork is where in the log work on the item was last begun or handed in.
func (it *Item) lastWork() int {
	return max(event.Last(it.Log, isGrant, it.started).Order(), event.Last[event.TaskDone](it.Log).Order())
}

func (it *Item) ciExcused() *event.Record[event.Excused] {
	content := it.LastVerified().Content()
	return event.Last(it.Log, func(e event.Excused) bool { return e.CI == content })
}

func (w World) ci(it *Item) *Position {
	if it.IsTask() || it.ciExcused() != nil {
		return nil
	}
	step, reading := job(it, view.CIJob, "ask CI"), it.Reading()
	if reading == nil {
		if !w.needsCI(it) {
			return nil
		}
		if p := w.quiet(it); p != nil {
			return p
		}
		return ready(rule.CI, "ready for CI", step, rule.CINotGreen.At("", "CI has not been asked about "+string(it.ID)+" as it is now", step.Text))
	}
	failure := NotGreen(it, reading.Data)
	switch {
	case failure == nil:
		return nil
	case reading.Data.State == event.CIRed:
		return w.setback(it, rule.CI, "CI is red", *failure)
	case reading.Data.State == event.CIPending:
		step.Command += " --wait"
		step.Text, step.Job.Wait = "run `"+step.Command+"` until CI has finished", true
		return ready(rule.CI, "CI is pending", step, *failure)
	}
	return blocked(rule.CI, step, *failure).saying("CI gave no answer")
}

// quiet holds a plan whose CI command would meet another plan's failing tests.
func (w World) quiet(it *Item) *Position {
	i := slices.IndexFunc(w.Neighbours(it), w.IsRed)
	if i < 0 || w.Settings.CI.Command == "" || it.IsTask() {
		return nil
	}
	other := string(w.Neighbours(it)[i].ID)
	step := view.Step{ID: it.ID, Action: view.Wait, Text: "let " + other + " get GREEN, or run `" + command("branch", it.ID) + "` for a worktree of its own"}
	return blocked(rule.CI, step, rule.ChecksWaiting.At("", "CI waits, because "+other+" is RED in the same tree", step.Text)).saying("CI waits for " + other)
}

// NotGreen is the finding against a reading of CI, or nil if it lets the item on.
func NotGreen(it *Item, reading event.CI) *rule.Finding {
	ask := "`" + command("ci", it.ID) + "`"
	fix := "see to that, then run " + ask + " again"
	switch reading.State {
	case event.CIGreen, event.CISkipped:
		return nil
	case event.CIRed:
		fix = "the failing log goes into the next executor's brief: follow `" + command("next", it.ID) + "`"
	case event.CIPending:
		fix = "run `" + command("ci", it.ID) + " --wait`"
	}
	return new(rule.CINotGreen.At("", reading.Summary, fix+"; a person can skip CI with `"+command("excuse", it.ID)+"`"))
}

// ciWords says where CI stands, for a person.
func (w World) ciWords(it *Item) view.Text {
	reading := it.Reading()
	switch excused := it.ciExcused(); {
	case reading != nil && reading.Data.State == event.CIGreen:
		return view.Text{Text: "green: " + reading.Data.Summary, Tone: view.Good}
	case excused != nil:
		return view.Text{Text: "not green, and skipped by a person: " + excused.Data.Note, Tone: view.Warning}
	case reading == nil:
		return view.Text{Text: "skipped: gd.json has no ci.command, and nothing is pushed", Tone: view.Warning}
	}
	return view.Text{Text: string(reading.Data.State) + ": " + reading.Data.Summary, Tone: view.Warning}
}

// mergeBinding is the digest of what a merge go covers.
func (w World) mergeBinding(it *Item) doc.Hash {
	v := it.LastVerified()
	var head event.OID
	if it.Kind == view.Feature {
		head = v.Head
	}
	return doc.HashOf(struct {
		Content doc.Hash
		Head    event.OID
		Target  string
		Land    doc.Land
	}{v.Content(), head, w.Target(it), w.Landing(it)})
}

func (w World) merge(it *Item) *Position {
	if it.IsTask() {
		return ready(rule.Merge, "verified", job(it, view.MergeJob, "commit it on its feature's branch"))
	}
	given, back := it.approval(view.MergeCard, w.mergeBinding(it))
	switch {
	case given != nil:
		return ready(rule.Merge, "go given", job(it, view.MergeJob, "land it"))
	case back.Order() > it.lastWork():
		p := w.setback(it, rule.Merge, "sent back: "+back.Data.Note, rule.GoMissing.At("",
			"the person sent the change back: "+back.Data.Note, "the note goes into the next executor's brief; amend the plan first if it asks for more than the plan does"))
		if p.Card == "" {
			p.Card = view.MergeCard
		}
		return p
	}
	return waiting(it, rule.Merge, view.MergeCard, rule.GoMissing, fmt.Sprintf("%s has no merge go on its content as it is now", it.ID))
}

// unlanded holds verified work that git or GitHub would not take, until something has been done about it.
func (w World) unlanded(it *Item) *Position {
	since := max(event.Last[event.Verified](it.Log).Order(), event.Last[event.Committed](it.Log).Order(),
		event.Last[event.CI](it.Log).Order(), event.Last[event.Rejected](it.Log).Order())
	u := event.Last[event.Unlanded](it.Log.After(since))
	if u == nil {
		return nil
	}
	failure, p := u.Data.Failure, firstOf(it, w.ci, w.merge)
	switch failure.Rule {
	case rule.BaseMoved.Name:
		return blocked(p.Station, job(it, view.RebaseJob, "build on what has landed since"), failure)
	case rule.Drift.Name:
		return ready(rule.Verify, "other files have changed", job(it, view.VerifyJob, "verify it again"), failure)
	}
	if p.State != view.Ready {
		return nil
	}
	step := p.Steps[0]
	step.Text = failure.Fix + "; then " + step.Text
	return blocked(p.Station, step, failure)
}

func (w World) onCall(it *Item) *Position {
	incidents := Incidents(it.Log)
	summary := "incident: " + incidents[len(incidents)-1].Data.Note
	fix := w.freeID(string(it.ID), "fix")
	step := run(it, command("new plan", fix)+" --fixes "+string(it.ID), "start a fix from a failing test")
	for _, id := range w.Open() {
		other := w.Item(id)
		if event.Last(other.Log, func(d event.Drafted) bool { return d.Fixes == it.ID }) != nil && !Ended(other.Log) {
			step = view.Step{ID: it.ID, Action: view.Wait, Text: "wait: " + string(id) + " fixes it"}
		}
	}
	return blocked(rule.OnCall, step, rule.IncidentOpen.At("", summary,
		step.Text+"; a person can close the incident with `"+command("resolve", it.ID)+"`")).saying(summary)
}

// May says why a job cannot run on an item now, or gives nothing if it can.
func (w World) May(kind view.JobKind, it *Item) []rule.Finding {
	var stages []stage
	switch {
	case kind == view.BranchJob || kind == view.RebaseJob:
		stages = []stage{w.standing}
	case it.Kind == view.Feature && kind != view.RedJob:
		stages = []stage{w.standing, w.scope, w.worktree, w.tasks}
		if kind != view.VerifyJob {
			stages = append(stages, w.featureVerified)
		}
	default:
		if findings := w.runnable(it); len(findings) > 0 {
			return findings
		}
		stages = []stage{w.worktree, w.begun}
		if kind == view.CIJob || kind == view.MergeJob {
			stages = append(stages, w.relay, w.work, w.verifier)
		}
	}
	switch kind {
	case view.MergeJob:
		stages = append(stages, w.ci, w.mergeGo)
	case view.CIJob:
		stages = append(stages, w.quiet)
	}
	if p := firstOf(it, stages...); p != nil {
		return p.refusal(it)
	}
	return nil
}

// runnable says why a plan's commands may not run. Shadow mode waives the review, and never the person's go.
func (w World) runnable(it *Item) []rule.Finding {
	if p := firstOf(it, w.standing, planOnly, w.planGate); p == nil && it.Route.Prototype {
		return []rule.Finding{cannotMerge(it)}
	} else if p == nil && w.Shadow() && w.spend(it) == nil {
		return nil
	}
	return w.Chain(it)
}

func (w World) begun(it *Item) *Position {
	switch {
	case it.Base() == nil:
		return ready(rule.Execute, "no executor has started on it", w.spawn(it, event.Executor))
	case it.lastRun() == nil: // amended, perhaps into another plan's files
		return w.overlap(it)
	}
	return nil
}

func (w World) mergeGo(it *Item) *Position {
	if p := w.merge(it); len(p.Findings) > 0 {
		return p
	}
	return nil
}

// IsVerified reports whether the item's last verification stands whole, whatever has become of its files since.
func (w World) IsVerified(it *Item) bool {
	v := event.Last[event.Verified](it.Log)
	if v == nil || it.Damage != nil || Ended(it.Log) || len(v.Data.Failures) > 0 || v.Data.Hash != it.Hash() ||
		v.Seq < max(it.lastWork(), event.Last[event.Reopened](it.Log).Order()) {
		return false
	}
	if j := w.Judgement(it, v.Data.Content()); j != nil {
		return j.Data.Verification.Verdict == doc.Pass
	}
	return !v.Data.NeedsVerifier
}

// Land gives the events that record a landing: for the item, for its feature, and for the item that it fixes.
func (w World) Land(it *Item, landed event.Landed) []Write {
	var writes []Write
	if feature, task := it.Feature(); feature != "" {
		done := event.TaskDone{Task: task, Plan: it.ID, Commit: landed.Commit, Paths: Paths(it.LastVerified().Files)}
		writes = append(writes, Write{feature, done})
	}
	if d := event.Last(it.Log, func(d event.Drafted) bool { return d.Fixes != "" }); d != nil && len(Incidents(w.Item(d.Data.Fixes).Log)) > 0 {
		writes = append(writes, Write{d.Data.Fixes, event.Closed{Fix: it.ID}})
	}
	// The item's own event comes last, so that a crash before it leaves the landing to be recorded again.
	return append(writes, Write{it.ID, landed})
}

// Paths lists the paths of files.
func Paths(files []event.File) []string {
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = f.Path
	}
	return paths
}
