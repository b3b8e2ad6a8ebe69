package present

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/replay"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

func mergeCard(w flow.World, it *flow.Item) view.Card {
	var r rows
	v := it.LastVerified()
	r.add("Doubts", doubtWords(w, it)...)
	r.asked(it)
	r.say("Claim", view.Plain, it.Plan.Value.Claim+it.Spec.Value.Goal)
	r.add("Evidence", evidenceWords(w, it)...)
	r.say("Mutants", view.Plain, probeRow(w, it)...)
	r.add("CI", ciWords(it))
	if back := event.Last(it.Log, func(r event.Rejected) bool { return r.Card == view.MergeCard }); back != nil {
		r.say("Your note", view.Plain, back.Data.Note)
	}
	careful := slices.Concat(lists.Map(w.Plans(it), replay.LateProofs)...)
	if it.Relocked() {
		careful = append(careful, "a test was changed after it was first RED, and was proven again by a replay")
	}
	if event.Last(it.Log, func(v event.Verified) bool { return len(v.Relocked) > 0 }) != nil {
		careful = append(careful, "the executor has added to a test since it was RED; nothing that was there has changed")
	}
	for _, plan := range w.Plans(it) {
		careful = append(careful, cautions(plan)...)
	}
	r.say("Careful", view.Warning, careful...)
	r.say("Executor says", view.Muted, accounts(w, it)...)
	r.say("Left out", view.Warning, lists.AppendNew(it.Excusals().LeftOut, flow.Paths(it.Excusals().Left)...)...)
	files := lists.Map(v.Files, func(f event.File) string {
		if f.Blob == "" {
			return "- " + f.Path
		}
		return "  " + f.Path
	})
	if it.Kind == view.Plan && w.IsCommittable(flow.PlanFile(it.ID)) {
		files = append(files, "  "+flow.PlanFile(it.ID))
	}
	r.say("Lands", view.Code, lists.Map(files, strings.TrimSpace)...)
	r.say("How", view.Plain, landingWords(w, it))

	card := view.Card{Diff: string(w.Kept(v.Patch))}
	if seen := it.LastSeen(view.MergeCard); seen != nil && seen.Patch != v.Patch {
		r.say("Changed", view.Warning, "the diff is not the one that you last saw")
		card.Changes = udiff.Unified("the diff that you last saw", "the diff now", string(w.Kept(seen.Patch)), card.Diff)
	}
	card.Rows = r
	return card
}

// cautions says what has happened to a plan's files that their diff does not show.
func cautions(it *flow.Item) []string {
	said := lists.Map(it.LastVerified().Large, func(path string) string { return path + " is over 32 MiB, and would be in git's history for good" })
	for _, k := range event.All(it.Log, func(k event.Kept) bool { return k.Cause == event.Overwritten }) {
		said = append(said, KeptWords(k.Data))
	}
	for _, r := range event.All[event.Reformatted](it.Log) {
		said = lists.AppendNew(said, "a commit hook has rewritten "+plain.Join(flow.Paths(r.Data.Files), ", ")+" since it was RED")
	}
	return said
}

func landingWords(w flow.World, it *flow.Item) string {
	target := cmp.Or(w.Target(it), "the detached HEAD")
	switch w.Landing(it) {
	case doc.LandPR:
		return fmt.Sprintf("pushes %s to %s and merges its pull request into %s", it.BranchName(), w.Remote(), target)
	case doc.LandBranch:
		return fmt.Sprintf("fast-forwards %s to %s; nothing is pushed", target, it.BranchName())
	}
	return fmt.Sprintf("one commit on %s, %q; nothing is pushed", target, CommitSubject(it))
}

func evidenceWords(w flow.World, it *flow.Item) []view.Text {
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
	if j := w.VerifierVerdict(it, it.LastVerified().Content()); j != nil {
		texts = append(texts, judgeWords("verifier: "+string(j.Data.Verification.Verdict), j.Data.Model, "executor", j.Data.Executor))
	} else if len(it.Route.VerifyReasons) > 0 {
		texts = append(texts, view.Text{Text: "verifier: waived by the reviewer", Tone: view.Muted})
	}
	return texts
}

// accounts gives the last word of each plan's executor, which holds what it decided by itself.
func accounts(w flow.World, it *flow.Item) []string {
	var texts []string
	for _, plan := range w.Plans(it) {
		stop := event.Last(plan.Log, func(s event.Stopped) bool { return s.Report != "" })
		if stop != nil {
			texts = append(texts, ofPlan(it, plan, stop.Data.Report))
		}
	}
	return texts
}

func ciWords(it *flow.Item) view.Text {
	switch ci := it.CIStanding(); {
	case ci.State == event.CIGreen:
		return view.Text{Text: "green: " + ci.Summary, Tone: view.Good}
	case ci.Excuse != "":
		return view.Text{Text: "not green, and skipped by a person: " + ci.Excuse, Tone: view.Warning}
	case ci.State == "":
		return view.Text{Text: "skipped: gd.json has no ci.command, and nothing is pushed", Tone: view.Warning}
	default:
		return view.Text{Text: string(ci.State) + ": " + ci.Summary, Tone: view.Warning}
	}
}
