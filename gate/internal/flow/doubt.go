package flow

import (
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// doubted makes the verifier the next step for a change that gd has doubts about. It holds up nothing else: CI and
// the person's go may come first. A task has neither, so it waits.
func (w World) doubted(it *Item) *Position {
	v := it.LastVerified()
	content := v.Content()
	if len(v.Doubts) == 0 || len(it.Route.Verifiers) == 0 || event.Last(it.Log, func(j event.Judged) bool { return j.Content == content }) != nil {
		return nil
	}
	p := firstOf(it, w.unlanded, w.ci, w.merge)
	if given, back := it.approval(view.MergeCard, w.mergeBinding(it)); given != nil || back.Order() > it.lastWork() || p.State == view.Blocked || p.Station == rule.Execute {
		return p
	}
	doubts, step := plain.Count(len(v.Doubts), "doubt"), w.spawn(it, event.Verifier)
	step.Text = "to have the " + doubts + " looked into, " + step.Text
	switch working := w.atWork(it, rule.Verify, event.Verifier, content, "reading "+doubts); {
	case working != nil && !working.Stalled && it.IsTask():
		return working
	case working != nil && !working.Stalled:
		return p.saying(p.Summary + " · " + working.Summary)
	case it.IsTask():
		return ready(rule.Verify, doubts+" for the verifier", step)
	}
	p.Steps = append([]view.Step{step}, p.Steps...)
	return p.saying(p.Summary + " · " + doubts)
}

// MayAddToTests reports whether an executor may add to the locked tests. It may once a verifier or a staged reviewer
// has failed the work, or a person has sent it back, and until the tests are locked again.
func (it *Item) MayAddToTests() bool {
	locked := max(event.Last(it.Log, hasProofs).Order(),
		event.Last(it.Log, func(v event.Verified) bool { return len(v.Relocked) > 0 }).Order())
	since := it.Log.After(locked)
	return event.Last(since, func(j event.Judged) bool { return j.Verification.Verdict == doc.Fail }) != nil ||
		event.Last(since, func(m event.Moved) bool { return IsBounce(m) && m.Bounce.Class == view.Tests }) != nil ||
		event.Last(since, func(r event.Rejected) bool { return r.Card == view.MergeCard }) != nil || event.Last(since, IsSentBack) != nil
}
