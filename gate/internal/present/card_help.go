package present

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/pushed"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

func questionCard(it *flow.Item) view.Card {
	var r rows
	r.asked(it)
	r.say("Claim", view.Plain, it.Plan.Value.Claim)
	return view.Card{Rows: r, Questions: it.OpenQuestions()}
}

// QuestionRows gives a question with its numbered options.
func QuestionRows(q doc.Question) []view.Row {
	var r rows
	r.say("Question", view.Plain, q.Question)
	for i, option := range q.Options {
		r.say(strconv.Itoa(i+1), view.Plain, option)
	}
	return r
}

func escalationCard(w flow.World, it *flow.Item) view.Card {
	if w.BouncedOut(it) != nil {
		return bounceCard(it)
	}
	var r rows
	r.asked(it)
	r.say("Claim", view.Plain, it.Plan.Value.Claim+it.Spec.Value.Goal)
	rounds := w.Rounds(it)
	for i, round := range rounds {
		r.add(fmt.Sprintf("Round %d", i+1), lists.Map(round.Data.Review.Findings, remarkWords)...)
	}
	if rounds[len(rounds)-1].Data.Hash != it.ReviewedHash() {
		r.say("Careful", view.Warning, "it has been edited since the last round; an override approves it as it is now")
	}
	return view.Card{Rows: r}
}

func driftCard(w flow.World, it *flow.Item) view.Card {
	var r rows
	v := it.LastVerified()
	r.say("Changed", view.Code, v.Drift...)
	r.say("Why", view.Plain, "These files changed while "+string(it.ID)+" was under way, and no approved plan lists them. They may be your own edits, or an executor's.")
	if it.Kind == view.Feature {
		r.say("Careful", view.Warning, "What is committed on the feature's branch lands with it, and what is not, does not.")
	}
	return view.Card{Rows: r, Paths: v.Drift, Diff: string(w.Kept(v.DriftPatch))}
}

func fileCard(w flow.World, it *flow.Item) view.Card {
	var r rows
	wanted := w.Wanted(it)
	r.say("Claim", view.Plain, it.Plan.Value.Claim)
	r.say("Refused", view.Code, wanted...)
	if stop := it.GaveUp(); stop != nil {
		r.say("Executor says", view.Muted, stop.Report)
	}
	r.say("Careful", view.Warning, lists.Map(lists.Filter(wanted, it.IsTestSide), func(path string) string {
		return path + " is test code: a change to it can weaken the tests that were proven RED"
	})...)
	r.say("Then", view.Plain, "An executor goes on under the same go, and may edit these too. No reviewer has seen that they are needed. You read them at merge.")
	return view.Card{Rows: r, Paths: wanted}
}

func excuseCard(w flow.World, it *flow.Item) view.Card {
	var r rows
	v := it.LastVerified()
	if len(v.RedAnyway) == 0 {
		r.add("CI", ciWords(it))
		if ran := it.LastCI().Data.Run; ran != nil {
			r.say("Output", view.Muted, tail(w, *ran, 15))
		}
		return view.Card{Rows: r}
	}
	r.say("Why", view.Plain, "These checks fail without the change too, or only in some runs. Excusing one also hides any new failure in it.")
	for _, ran := range v.Runs {
		if !ran.OK {
			r.add(ran.Label, view.Text{Text: ran.Command, Tone: view.Code}, view.Text{Text: tail(w, ran, 10), Tone: view.Muted})
		}
	}
	return view.Card{Rows: r}
}

func tail(w flow.World, ran event.Ran, lines int) string {
	all := strings.Split(strings.TrimSpace(string(w.Kept(ran.Output))), "\n")
	return strings.Join(all[max(len(all)-lines, 0):], "\n")
}

func incidentCard(it *flow.Item) view.Card {
	var r rows
	r.say("Open", view.Bad, lists.Map(flow.Incidents(it.Log), func(i event.Record[event.Incident]) string { return i.Data.Note })...)
	r.say("Then", view.Plain, "It still counts as a leak. A fix plan that lands closes it without you.")
	return view.Card{Rows: r}
}

func disputeCard(w flow.World, it *flow.Item) view.Card {
	var r rows
	open := w.Disputable(it)
	r.say("Blocked at", view.Plain, string(open[0].Station))
	r.say("Blocked by", view.Bad, lists.Map(open[0].Findings, func(f rule.Finding) string { return strings.TrimSpace(string(f.Rule)+" "+f.Path) + ": " + f.Message })...)
	r.say("Then", view.Plain, "A dispute unblocks nothing. It counts against that station on the board.")
	for _, other := range open[1:] {
		r.say("Or", view.Plain, "`"+flow.CommandLine("dispute", it.ID)+" --at "+string(other.Station)+" NOTE` disputes its block by "+rule.Names(other.Findings))
	}
	return view.Card{Rows: r}
}

func cancelCard(w flow.World, it *flow.Item) view.Card {
	var r rows
	r.say("Request", view.Plain, it.Title())
	switch b := it.Branched(); {
	case b != nil:
		r.say("Its work", view.Code, "branch "+b.Branch, b.Dir)
		r.say("If removed", view.Muted, "gd keeps all of it, but for ignored folders that tools make again, such as node_modules and build")
		if pushed.MayHavePullRequest(w, it) {
			r.say("On GitHub", view.Plain, "its pull request stays open, and is taken out of the merge queue if it is in it")
		}
	case it.Base() != nil:
		r.say("Its files", view.Code, lists.Map(it.Held().Manifest, entryWords)...)
		if feature := w.Owner(it).Branched(); feature != nil && len(it.CommittedPaths()) > 0 {
			r.say("Careful", view.Warning, "they are committed on "+feature.Branch+" already, so putting them back leaves you a commit to make")
		}
		if len(w.Neighbours(it)) == 0 {
			r.say("Generated", view.Code, w.Settings.Generated...)
		}
	}
	if it.Kind == view.Feature {
		r.say("Also", view.Warning, lists.Map(w.TaskPlans(it), func(task *flow.Item) string { return "cancels " + string(task.ID) })...)
	}
	r.say("Then", view.Plain, "Canceling is for good.")
	return view.Card{Rows: r}
}

func findingWords(f rule.Finding) string { return string(f.Rule) + ": " + f.Message }

func remarkWords(remark doc.Remark) view.Text {
	text := view.Text{Text: strings.Join(slices.DeleteFunc([]string{remark.Source, remark.Text}, func(s string) bool { return s == "" }), ": ")}
	if remark.Blocking {
		return view.Text{Text: "blocking · " + text.Text, Tone: view.Bad}
	}
	return text
}
