package receipt

import (
	"math"
	"slices"
	"time"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/measure"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/spc"
)

// Lands reports whether an item's commit gets a receipt. One is of no use without the documents that it is about.
func Lands(w flow.World, it *flow.Item) bool {
	documents := flow.DocumentsOf(it.ID)
	if it.Kind == view.Feature {
		documents = documents[1:]
	}
	return w.Settings.WritesReceipts() && w.IsCommittable(documents[0]) && w.IsCommittable(Path(it.ID))
}

// ForPlan makes the receipt of a verified plan, as it will be true once the plan has landed. Its files still lack
// their blobs from before.
func ForPlan(w flow.World, it *flow.Item, prices spc.Prices) Receipt {
	r, v := begin(w, it, prices), it.LastVerified()
	r.Executor, r.Doubts = string(it.Executor()), doubts(w, it)
	r.Feature, r.Task = it.Feature()
	r.Files = lists.Map(v.Files, func(f event.File) File {
		return File{Path: f.Path, After: f.Blob, Included: it.MayEdit(f.Path) && !it.Plan.Value.Covers(f.Path)}
	})
	r.Commands = lists.Map(it.Runs(), func(ran event.Ran) Command { return Command{ran.Label, ran.Command, ran.Exit, ran.OK} })
	if p := v.Probe; p != nil {
		r.Mutants = &Mutants{p.Caught, p.Survived, p.Unbuilt, p.TimedOut}
	}
	if it.IsTask() {
		return r
	}
	r.Units, _ = measure.Units(it.ID, asLanded(w, it))
	if r.CI = it.CIStanding().State; r.CI == "" && !w.NeedsCI(it) {
		r.CI = event.CISkipped
	}
	return r
}

// ForFeature makes the receipt of a feature whose branch holds these plans.
func ForFeature(w flow.World, it *flow.Item, plans []*flow.Item, prices spc.Prices) Receipt {
	r := begin(w, it, prices)
	var shared measure.Shared
	r.Units, shared = measure.Units(it.ID, asLanded(w, it))
	for _, plan := range plans {
		_, task := plan.Feature()
		r.Tasks = append(r.Tasks, Task{task, plan.ID})
		units, _ := measure.Units(plan.ID, asLanded(w, plan))
		r.Units = append(r.Units, lists.Map(units, func(u spc.Unit) spc.Unit { return measure.Carry(u, shared) })...)
	}
	return r
}

func asLanded(w flow.World, it *flow.Item) event.Log {
	if flow.Landed(it.Log) != nil {
		return it.Log
	}
	return append(slices.Clone(it.Log), event.Event{Seq: len(it.Log) + 1, At: now(w), Data: event.Landed{}})
}

// now is as exact as a time of the ledger's, and tells of no time zone.
func now(w flow.World) time.Time { return w.Now.UTC().Truncate(time.Millisecond) }

func begin(w flow.World, it *flow.Item, prices spc.Prices) Receipt {
	r := Receipt{
		Version: version, ID: it.ID, Kind: it.Kind, Title: it.Title(), Hash: it.Hash(), At: now(w), Tier: it.Route.Tier,
		Author: string(it.Author()), Runs: measure.AgentRuns(it),
	}
	if total := spc.Cost(r.Runs, prices).Total; total.USD != nil {
		r.USD, r.LowerBound = new(math.Round(*total.USD*1e4)/1e4), total.LowerBound
	}
	content := it.LastVerified().Content()
	for _, e := range it.Log {
		decided := func(card view.CardKind, verb view.Verb, by event.By) {
			r.Decisions = append(r.Decisions, Decision{card, verb, by.Channel, e.At})
		}
		switch d := e.Data.(type) {
		case event.Reviewed:
			r.Verdicts = append(r.Verdicts, Verdict{event.Reviewer, string(d.Model), string(d.Review.Verdict), d.Hash == it.ReviewedHash()})
		case event.Judged:
			r.Verdicts = append(r.Verdicts, Verdict{event.Verifier, string(d.Model), string(d.Verification.Verdict), d.Content == content})
		case event.Go:
			decided(d.Card, view.Go, d.By)
		case event.Rejected:
			decided(d.Card, view.Reject, d.By)
		case event.Resolved:
			decided(view.EscalationCard, d.Verb, d.By)
		case event.Excused:
			if len(d.Checks) > 0 || d.CI != "" {
				decided(view.ExcuseCard, view.Excuse, d.By)
			}
		}
	}
	return r
}

// doubts lists each doubt once, where it was last raised.
func doubts(w flow.World, it *flow.Item) (all []Doubt) {
	last, ending := event.Last[event.Verified](it.Log), Stands
	if j := w.VerifierVerdict(it, it.LastVerified().Content()); j != nil && j.Data.Verification.Verdict == doc.Pass {
		ending = Cleared
	}
	for _, v := range event.All[event.Verified](it.Log) {
		all = slices.DeleteFunc(all, func(old Doubt) bool {
			return slices.ContainsFunc(v.Data.Doubts, func(d view.Doubt) bool { d.Line = old.Line; return d == old.Doubt })
		})
		for _, d := range v.Data.Doubts {
			if all = append(all, Doubt{d, Changed}); v.Seq == last.Seq {
				all[len(all)-1].Ending = ending
			}
		}
	}
	return all
}

// IsOf reports whether a receipt is about some version of this item, and not about another of the same id.
func (r *Receipt) IsOf(it *flow.Item) bool {
	return r.Hash == it.Hash() || event.Last(it.Log, func(c event.Checked) bool { return c.Hash == r.Hash }) != nil
}
