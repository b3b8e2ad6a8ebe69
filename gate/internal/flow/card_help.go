package flow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

func questionCard(it *Item) view.Card {
	var r rows
	r.asked(it)
	r.say("Claim", view.Plain, it.Plan.Value.Claim)
	return view.Card{Rows: r, Questions: it.openQuestions(), Choices: []view.Choice{{Verb: view.Answer, Label: "answer"}}}
}

func (w World) escalationCard(it *Item) view.Card {
	if w.bounced(it) != nil {
		return bounceCard(it)
	}
	var r rows
	r.asked(it)
	r.say("Claim", view.Plain, it.Plan.Value.Claim+it.Spec.Value.Goal)
	rounds := w.rounds(it)
	for i, round := range rounds {
		r.add(fmt.Sprintf("Round %d", i+1), lists.Map(round.Data.Review.Findings, remarkWords)...)
	}
	if rounds[len(rounds)-1].Data.Hash != it.reviewed() {
		r.say("Careful", view.Warning, "it has been edited since the last round; an override approves it as it is now")
	}
	return view.Card{Rows: r, Choices: []view.Choice{
		{Verb: view.Revise, Label: "revise it by hand"},
		{Verb: view.Simplify, Label: "have its scope cut"},
		{Verb: view.Override, Label: "override, with a reason", NeedsNote: true},
		{Verb: view.Cancel, Label: "cancel it"},
	}}
}

func (w World) driftCard(it *Item) view.Card {
	var r rows
	v := it.LastVerified()
	r.say("Changed", view.Code, v.Drift...)
	r.say("Why", view.Plain, "These files changed while "+string(it.ID)+" was under way, and no approved plan lists them. They may be your own edits, or an executor's.")
	choices := []view.Choice{{Verb: view.LeaveOut, Label: "leave them out"}, {Verb: view.Include, Label: "take them in"}}
	if it.Kind == view.Plan {
		choices = append(choices, view.Choice{Verb: view.Reject, Label: "send back with a note", NeedsNote: true})
	} else {
		r.say("Careful", view.Warning, "What is committed on the feature's branch lands with it, and what is not, does not.")
		choices = []view.Choice{{Verb: view.LeaveOut, Label: "go on as things are"}}
	}
	return view.Card{Rows: r, Paths: v.Drift, Diff: string(w.Kept(v.DriftPatch)), Choices: choices}
}

func (w World) excuseCard(it *Item) view.Card {
	var r rows
	v := it.LastVerified()
	if len(v.RedAnyway) == 0 {
		r.add("CI", w.ciWords(it))
		if ran := it.Reading().Data.Run; ran != nil {
			r.say("Output", view.Muted, w.tail(*ran, 15))
		}
		return view.Card{Rows: r, Choices: []view.Choice{{Verb: view.Excuse, Label: "skip CI, with a reason", NeedsNote: true}}}
	}
	r.say("Why", view.Plain, "These checks fail, and not because of the change. Excusing one also hides any new failure in it.")
	for _, ran := range v.Runs {
		if !ran.OK {
			r.add(ran.Label, view.Text{Text: ran.Command, Tone: view.Code}, view.Text{Text: w.tail(ran, 10), Tone: view.Muted})
		}
	}
	return view.Card{Rows: r, Choices: []view.Choice{{Verb: view.Excuse, Label: "excuse them for this change"}}}
}

func (w World) tail(ran event.Ran, lines int) string {
	all := strings.Split(strings.TrimSpace(string(w.Kept(ran.Output))), "\n")
	return strings.Join(all[max(len(all)-lines, 0):], "\n")
}

func incidentCard(it *Item) view.Card {
	var r rows
	r.say("Open", view.Bad, lists.Map(Incidents(it.Log), func(i event.Record[event.Incident]) string { return i.Data.Note })...)
	r.say("Then", view.Plain, "It still counts as a leak. A fix plan that lands closes it without you.")
	return view.Card{Rows: r, Choices: []view.Choice{{Verb: view.Close, Label: "close, with a reason", NeedsNote: true}}}
}

func (w World) disputeCard(it *Item) view.Card {
	var r rows
	r.say("Blocked by", view.Bad, lists.Map(w.disputed(it), func(f rule.Finding) string { return strings.TrimSpace(string(f.Rule)+" "+f.Path) + ": " + f.Message })...)
	r.say("Then", view.Plain, "A dispute unblocks nothing. It counts against the gate on the board, and feeds the retro.")
	return view.Card{Rows: r, Choices: []view.Choice{{Verb: view.Dispute, Label: "dispute, with a reason", NeedsNote: true}}}
}

func (w World) disputed(it *Item) []rule.Finding {
	if w.blockedAfresh(it) {
		return w.JudgePlan(it).Failures
	}
	return it.disputable().Data.Failures
}

func (w World) cancelCard(it *Item) view.Card {
	var r rows
	r.say("Request", view.Plain, it.title())
	choices := []view.Choice{{Verb: view.Cancel, Label: "cancel it"}}
	switch b := it.Branched(); {
	case b != nil:
		r.say("Its work", view.Code, "branch "+b.Branch, b.Dir)
		choices = []view.Choice{{Verb: view.Cancel, Label: "cancel, and keep its branch"}, {Verb: view.Restore, Label: "cancel, and remove its branch"}}
	case it.Base() != nil:
		r.say("Its files", view.Code, lists.Map(it.Held().Manifest, entryWords)...)
		if feature := w.Owner(it).Branched(); feature != nil && len(it.CommittedPaths()) > 0 {
			r.say("Careful", view.Warning, "they are committed on "+feature.Branch+" already, so putting them back leaves you a commit to make")
		}
		if len(w.Neighbours(it)) == 0 {
			r.say("Generated", view.Code, w.Settings.Generated...)
		}
		choices = []view.Choice{{Verb: view.Cancel, Label: "cancel, and keep its files"}, {Verb: view.Restore, Label: "cancel, and put its files back"}}
	}
	if it.Kind == view.Feature {
		r.say("Also", view.Warning, lists.Map(w.taskPlans(it), func(task *Item) string { return "cancels " + string(task.ID) })...)
	}
	r.say("Then", view.Plain, "Canceling is for good.")
	return view.Card{Rows: r, Choices: choices}
}

func findingWords(f rule.Finding) string { return string(f.Rule) + ": " + f.Message }

func remarkWords(remark doc.Remark) view.Text {
	text := view.Text{Text: strings.Join(slices.DeleteFunc([]string{remark.Source, remark.Text}, func(s string) bool { return s == "" }), ": ")}
	if remark.Blocking {
		return view.Text{Text: "blocking · " + text.Text, Tone: view.Bad}
	}
	return text
}

// Setbacks says why the plan needs an executor again. It is empty before the first one.
func (w World) Setbacks(it *Item) []rule.Finding {
	p := firstOf(it, w.work, w.verifier, w.unlanded, w.ci, w.merge)
	if p.Station != rule.Execute && p.State != view.Blocked {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.Findings), func(f rule.Finding) bool {
		return f.Rule == rule.AttemptsSpent.Name || f.Rule == rule.ManifestOverlap.Name
	})
}
