package present

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/diff"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/receipt"
	"github.com/gated-downshift/gd/gate/internal/replay"
	"github.com/gated-downshift/gd/gate/internal/review"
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
	files := review.Files(w, it, string(w.Kept(v.Patch)), v.Files)
	r.remarks(w, it, files)
	r.add("Reviewer says", ofEachPlan(w, it, func(plan *flow.Item) []view.Text { return lists.Map(Advice(w, plan), remarkWords) })...)
	r.add("Verifier says", ofEachPlan(w, it, func(plan *flow.Item) []view.Text { return verifierSays(w, plan) })...)
	var careful []string
	for _, plan := range w.Plans(it) {
		careful = append(careful, cautions(plan)...)
	}
	for _, f := range files {
		if diff.IsBinary(f.Diff) && f.Class != view.GeneratedFile {
			careful = append(careful, f.Diff.Path()+" is binary to git, so no diff shows its lines; Enter does, in the dashboard's review")
		}
	}
	careful = append(careful, lists.Map(w.Wanted(it), func(path string) string {
		return "the executor was refused " + path + ", which `gd excuse` can still allow"
	})...)
	r.say("Careful", view.Warning, careful...)
	r.add("Executor says", ofEachPlan(w, it, reports)...)
	r.say("Left out", view.Warning, lists.AppendNew(it.Excusals().LeftOut, flow.Paths(it.Excusals().Left)...)...)
	lands := lists.Map(v.Files, func(f event.File) string { return fileWords(f, files) })
	if it.Kind == view.Plan && w.IsCommittable(flow.PlanFile(it.ID)) {
		lands = append(lands, flow.PlanFile(it.ID))
	}
	if receipt.Lands(w, it) {
		lands = append(lands, receipt.Path(it.ID))
	}
	r.say("Lands", view.Code, lands...)
	r.say("How", view.Plain, landingWords(w, it))

	card := view.Card{Diff: string(w.Kept(v.Patch))}
	if seen := it.LastSeen(view.MergeCard); seen != nil && seen.Patch != v.Patch {
		r.say("Changed", view.Warning, "the diff is not the one that you last saw")
		card.Changes = review.Since(w, it)
	}
	card.Rows = r
	return card
}

func fileWords(f event.File, files []view.ChangedFile) string {
	at := slices.IndexFunc(files, func(c view.ChangedFile) bool { return c.Diff.Path() == f.Path })
	switch {
	case f.Blob == "":
		return "- " + f.Path
	case at < 0 || files[at].Added+files[at].Removed == 0:
		return f.Path
	}
	return fmt.Sprintf("%s  +%d -%d", f.Path, files[at].Added, files[at].Removed)
}

// cautions says what has happened to a plan's files that their diff does not show.
func cautions(it *flow.Item) []string {
	said := slices.Concat(replay.LateProofs(it),
		lists.Map(review.UnprovenTests(it), func(path string) string { return path + ": " + review.UnprovenWords }),
		lists.Map(it.LastVerified().Large, func(path string) string { return path + " is over 32 MiB, and would be in git's history for good" }))
	if it.Relocked() {
		said = append(said, "a test was changed after it was first RED, and was proven again by a replay")
	}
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
	if strings.EqualFold(CommitSubject(it), it.Plan.Value.Request) {
		return fmt.Sprintf("one commit on %s, with the request as its subject; nothing is pushed", target)
	}
	return fmt.Sprintf("one commit on %s, %q; nothing is pushed", target, CommitSubject(it))
}

func evidenceWords(w flow.World, it *flow.Item) []view.Text {
	var texts []view.Text
	if it.Kind == view.Feature { // whose own runs have the checks
		texts = ofEachPlan(w, it, func(task *flow.Item) []view.Text {
			return lists.Map(lists.Filter(task.Runs(), func(ran event.Ran) bool { return ran.Label != "format" && !strings.HasPrefix(ran.Label, "check ") }), runWords)
		})
	}
	texts = append(texts, lists.Map(it.Runs(), runWords)...)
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

func runWords(ran event.Ran) view.Text {
	if !ran.OK {
		return view.Text{Text: ran.Label + " failed, and a person excused it: " + ran.Command, Tone: view.Warning}
	}
	return view.Text{Text: ran.Label + ": " + ran.Command, Tone: view.Good}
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
