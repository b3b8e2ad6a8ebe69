package flow

import (
	"fmt"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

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
		p := w.setback(it, rule.Merge, "sent back: "+back.Data.Note, sentBack(it, back.Data.Note))
		if p.Card == "" {
			p.Card = view.MergeCard
		}
		return p
	}
	return waiting(it, rule.Merge, view.MergeCard, rule.GoMissing, fmt.Sprintf("%s has no merge go on its content as it is now", it.ID))
}

func sentBack(it *Item, note string) rule.Finding {
	return rule.GoMissing.At("", "the person sent the change back: "+note, "the note goes into the next executor's brief; first amend the plan if it asks for more than the plan does, "+
		"or correct a locked test yourself and run `"+CommandLine("red", it.ID)+" --replay` if it is about that")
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

// IsVerified reports whether the item's last verification passed and still counts, whatever has become of its files since.
func (w World) IsVerified(it *Item) bool {
	v := event.Last[event.Verified](it.Log)
	if v == nil || it.Damage != nil || Ended(it.Log) || len(v.Data.Failures) > 0 || v.Data.Hash != it.Hash() ||
		v.Seq < max(it.lastWork(), event.Last[event.Reopened](it.Log).Order()) {
		return false
	}
	if move := it.LastMove(); w.IsStaged(it) && (move == nil || move.Data.To != view.StageDone) { // an earlier round's verdict skips no stage
		return false
	}
	if j := w.VerifierVerdict(it, v.Data.Content()); j != nil {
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
