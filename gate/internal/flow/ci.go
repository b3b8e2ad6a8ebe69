package flow

import (
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// NeedsCI reports whether gd ci has anything to read or run. A feature always asks, since its branch may have
// been pushed by hand.
func (w World) NeedsCI(it *Item) bool {
	return it.Kind == view.Feature || w.Settings.CI.Command != "" || w.Landing(it) == doc.LandPR
}

// LastCI is the newest reading of CI for the verified content, or nil.
func (it *Item) LastCI() *event.Record[event.CI] {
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
	step, reading := job(it, view.CIJob, "ask CI"), it.LastCI()
	if reading == nil {
		if !w.NeedsCI(it) {
			return nil
		}
		if p := w.noRedNeighbour(it); p != nil {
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

// noRedNeighbour holds a plan whose CI command would meet another plan's failing tests.
func (w World) noRedNeighbour(it *Item) *Position {
	i := slices.IndexFunc(w.Neighbours(it), w.IsRed)
	if i < 0 || w.Settings.CI.Command == "" || it.IsTask() {
		return nil
	}
	other := string(w.Neighbours(it)[i].ID)
	step := view.Step{ID: it.ID, Action: view.Wait, Behind: doc.ID(other), Text: "let " + other + " get GREEN, or run `" + CommandLine("branch", it.ID) + "` for a worktree of its own"}
	return blocked(rule.CI, step, rule.ChecksWaiting.At("", "CI waits, because "+other+" is RED in the same tree", step.Text)).saying("CI waits for " + other)
}

// NotGreen is the finding against a reading of CI, or nil if it lets the item on.
func NotGreen(it *Item, reading event.CI) *rule.Finding {
	ask := "`" + CommandLine("ci", it.ID) + "`"
	fix := "see to that, then run " + ask + " again"
	switch reading.State {
	case event.CIGreen, event.CISkipped:
		return nil
	case event.CIRed:
		fix = "the failing log goes into the next executor's brief: follow `" + CommandLine("next", it.ID) + "`"
	case event.CIPending:
		fix = "run `" + CommandLine("ci", it.ID) + " --wait`"
	}
	return new(rule.CINotGreen.At("", reading.Summary, fix+"; a person can skip CI with `"+CommandLine("excuse", it.ID)+"`"))
}

// A CIStanding is what a person is told of CI when they decide.
type CIStanding struct {
	// State is empty if CI has not been asked.
	State   event.CIState
	Summary string
	// Excuse is the reason with which a person skipped a CI that is not green.
	Excuse string
}

// CIStanding says where CI stands on the verified content.
func (it *Item) CIStanding() CIStanding {
	var s CIStanding
	if reading := it.LastCI(); reading != nil {
		s.State, s.Summary = reading.Data.State, reading.Data.Summary
	}
	if excused := it.ciExcused(); excused != nil && s.State != event.CIGreen {
		return CIStanding{Excuse: excused.Data.Note}
	}
	return s
}
