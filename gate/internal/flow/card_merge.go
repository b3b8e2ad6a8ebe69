package flow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/view"
)

func (w World) mergeCard(it *Item) view.Card {
	var r rows
	v := it.LastVerified()
	r.asked(it)
	r.say("Claim", view.Plain, it.Plan.Value.Claim+it.Spec.Value.Goal)
	r.add("Evidence", w.evidenceWords(it)...)
	r.say("Read the test", view.Warning, w.thinProofs(it)...)
	r.add("CI", w.ciWords(it))
	if back := event.Last(it.Log, func(r event.Rejected) bool { return r.Card == view.MergeCard }); back != nil {
		r.say("Your note", view.Plain, back.Data.Note)
	}
	careful := slices.Concat(lists.Map(w.plans(it), (*Item).LateProofs)...)
	if it.relocked() {
		careful = append(careful, "a test was changed after it was first RED, and was proven again by a replay")
	}
	r.say("Careful", view.Warning, careful...)
	r.say("Executor says", view.Muted, w.accounts(it)...)
	r.say("Left out", view.Warning, lists.AppendNew(it.Excusals().LeftOut, Paths(it.Excusals().Left)...)...)
	files := lists.Map(v.Files, func(f event.File) string {
		if f.Blob == "" {
			return "- " + f.Path
		}
		return "  " + f.Path
	})
	if it.Kind == view.Plan {
		files = append(files, "  "+planFile(it.ID))
	}
	r.say("Lands", view.Code, lists.Map(files, strings.TrimSpace)...)
	r.say("How", view.Plain, w.landingWords(it))

	card := view.Card{Diff: string(w.Kept(v.Patch)), Choices: goChoices("merge")}
	if seen := it.lastSeen(view.MergeCard); seen != nil && seen.Patch != v.Patch {
		r.say("Changed", view.Warning, "the diff is not the one that you last saw")
		card.Changes = udiff.Unified("the diff that you last saw", "the diff now", string(w.Kept(seen.Patch)), card.Diff)
	}
	card.Rows = r
	return card
}

func (w World) landingWords(it *Item) string {
	target := cmp.Or(w.Target(it), "the detached HEAD")
	switch w.Landing(it) {
	case doc.LandPR:
		return fmt.Sprintf("pushes %s to %s and merges its pull request into %s", it.branch(), w.Remote(), target)
	case doc.LandBranch:
		return fmt.Sprintf("fast-forwards %s to %s; nothing is pushed", target, it.branch())
	}
	return fmt.Sprintf("one commit on %s, %q; nothing is pushed", target, it.Subject())
}

func (w World) evidenceWords(it *Item) []view.Text {
	var texts []view.Text
	for _, ran := range it.Runs() {
		text := view.Text{Text: ran.Label + ": " + ran.Command, Tone: view.Good}
		if !ran.OK {
			text = view.Text{Text: ran.Label + " failed, and a person excused it: " + ran.Command, Tone: view.Warning}
		}
		texts = append(texts, text)
	}
	if len(w.Settings.Checks) == 0 {
		texts = append(texts, view.Text{Text: "not checked: gd.json has no checks", Tone: view.Warning})
	}
	if j := w.Judgement(it, it.LastVerified().Content()); j != nil {
		texts = append(texts, judgeWords("verifier: "+string(j.Data.Verification.Verdict), j.Data.Model, "executor", j.Data.Executor))
	} else if len(it.Route.VerifyReasons) > 0 {
		texts = append(texts, view.Text{Text: "verifier: waived by the reviewer", Tone: view.Muted})
	}
	return texts
}

// plans lists a plan by itself, or the finished plans of a feature.
func (w World) plans(it *Item) []*Item {
	if it.Kind == view.Plan {
		return []*Item{it}
	}
	var ids []doc.ID
	for _, done := range event.All[event.TaskDone](it.Log) {
		ids = lists.AppendNew(ids, done.Data.Plan)
	}
	return lists.Map(ids, func(id doc.ID) *Item { return w.asItEnded(w.Item(id)) })
}

// accounts gives the last word of each plan's executor, which holds what it decided by itself.
func (w World) accounts(it *Item) []string {
	var texts []string
	for _, plan := range w.plans(it) {
		stop := event.Last(plan.Log, func(s event.Stopped) bool { return s.Report != "" })
		switch {
		case stop == nil:
		case plan == it:
			texts = append(texts, stop.Data.Report)
		default:
			texts = append(texts, string(plan.ID)+": "+stop.Data.Report)
		}
	}
	return texts
}

// thinProofs names the plans, of a feature or by itself, whose tests only a person can now vouch for.
func (w World) thinProofs(it *Item) []string {
	var texts []string
	for _, plan := range w.plans(it) {
		if plan.ThinlyRed() && w.Judgement(plan, plan.LastVerified().Content()) == nil {
			texts = lists.AppendNew(texts, "the RED of "+string(plan.ID)+" was only a missing name, which a test that asserts nothing shows too, and no verifier has read it")
		}
	}
	return texts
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
