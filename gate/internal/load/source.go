package load

import (
	"time"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/evidence"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/measure"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/store"
	"github.com/gated-downshift/gd/gate/internal/tree"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/spc"
)

// The methods in this file answer flow's questions about the repository.

// JudgePlan applies the plan rules, once for each plan.
func (r *Reader) JudgePlan(it *flow.Item) rule.Result {
	if result, ok := r.plans[it.ID]; ok {
		return result
	}
	in := rule.PlanInput{
		ID: it.ID, File: it.Plan, Route: it.Route, Routing: r.Routing, Settings: r.World.Settings,
		Tree: r.Tree(it), Approved: approved(it), Duplicate: r.isFeature(it.ID),
	}
	if feature := r.World.Owner(it); feature != it {
		if flow.Ended(feature.Log) || feature.Elsewhere {
			r.LoadDocuments(feature)
		}
		if feature.Decompose.OK() {
			in.Decompose = &feature.Decompose.Value
		}
		done := flow.DoneTasks(feature.Log)
		in.DoneTasks = func(task string) bool { return done[task].Plan != "" }
	}
	r.plans[it.ID] = rule.JudgePlan(in)
	return r.plans[it.ID]
}

// JudgeFeature applies the rules for a feature's documents, once for each feature.
func (r *Reader) JudgeFeature(it *flow.Item) rule.FeatureResult {
	if _, ok := r.features[it.ID]; !ok {
		r.features[it.ID] = rule.JudgeFeature(rule.FeatureInput{
			ID: it.ID, Spec: it.Spec, Decompose: it.Decompose, Design: it.Design, Routing: r.Routing,
			Settings: r.World.Settings, Tree: tree.Disk(r.Store.Root), Approved: approved(it), Duplicate: r.Store.Has(store.PlanFile(it.ID)),
		})
	}
	return r.features[it.ID]
}

// Intact reports whether the item's files are still as they were verified.
func (r *Reader) Intact(it *flow.Item, v event.Verified) bool {
	if b := it.Branched(); it.Kind == view.Feature && b != nil {
		head, err := git.Repo{Dir: r.Store.Root}.BranchHead(r.Ctx, b.Branch)
		if r.Fail(err); event.OID(head) != v.Head {
			return false
		}
	}
	return evidence.Intact(r.Abs(r.World.Dir(it)), v)
}

// IsCheckout reports whether a checkout still exists.
func (r *Reader) IsCheckout(dir string) bool { return r.Store.IsCheckout(dir) }

// Abs is the full path of a folder that the ledger names.
func (r *Reader) Abs(dir string) string { return r.Store.Abs(dir) }

// Doing says what one of gd's jobs is doing to the item, or is empty.
func (r *Reader) Doing(id doc.ID) string { return r.Store.Doing(id) }

// AgentDoing says what an agent that gd started is doing, and whether it still runs.
func (r *Reader) AgentDoing(spawn event.SpawnID) (string, bool) {
	note, alive := store.Present[view.AtWork](r.Store, store.Agents, string(spawn))
	return note.Doing, alive
}

// Lately lists the items that closed last.
func (r *Reader) Lately() []*flow.Item {
	return lists.Map(store.ReadNote[[]doc.ID](r.Store, store.LastClosed), r.Item)
}

// Budget is the budget of gd run that pays for some open items, or for all.
func (r *Reader) Budget(ids ...doc.ID) measure.Budget {
	prices, _ := r.Prices()
	open := lists.Map(r.Begun(), r.Item)
	return measure.BudgetOf(r.World, prices, open, r.Lately, ids)
}

// Allowance implements flow.Source.
func (r *Reader) Allowance() view.Budget { return r.Budget().Budget }

// LastAlive is when the item's agent last showed that it is at work.
func (r *Reader) LastAlive(id doc.ID) time.Time { return r.Store.LastAlive(id) }

// Branch is the branch that a checkout is on.
func (r *Reader) Branch(dir string) string {
	branch, ok := r.Store.Branch(dir)
	if !ok && r.IsCheckout(dir) {
		var err error
		branch, err = git.Repo{Dir: r.Abs(dir)}.Branch(r.Ctx)
		r.Fail(err)
	}
	return branch
}

// Dirty lists the uncommitted files of a checkout.
func (r *Reader) Dirty(dir string) []string {
	dirty, err := git.Repo{Dir: r.Abs(dir)}.Dirty(r.Ctx, []string{"."})
	r.Fail(err)
	return dirty
}

// IsCommittable reports whether git would take a file into a commit.
func (r *Reader) IsCommittable(file string) bool {
	public, err := git.Repo{Dir: r.Store.Root}.Committable(r.Ctx, []string{file})
	r.Fail(err)
	return len(public) > 0
}

// Kept gives a stored document or output by its hash.
func (r *Reader) Kept(hash doc.Hash) []byte {
	data, err := r.Store.Kept(hash)
	if err != nil {
		return []byte("(lost: " + err.Error() + ")\n")
	}
	return data
}

// Similar reads only the items that closed last, so that a card costs the same however long the history is.
func (r *Reader) Similar(it *flow.Item) (spc.Range, bool) {
	var runs []spc.Run
	for _, other := range r.Lately() {
		runs = append(runs, measure.AgentRuns(other)...)
	}
	prices, _ := r.Prices()
	return spc.Similar(runs, prices, string(it.Route.Tier), string(it.Route.Executor))
}

// Prices gives the models' prices, and what is wrong with the project's own list.
func (r *Reader) Prices() (spc.Prices, []rule.Finding) {
	file := doc.ReadPricing(r.Store.Path(store.Pricing), string(store.Pricing))
	prices := spc.Prices{AsOf: file.Value.AsOf, Aliases: file.Value.Aliases, Models: map[string]spc.Price{}}
	for model, p := range file.Value.Models {
		price := spc.Price{Input: p.Input, Output: p.Output, CacheRead: p.CacheRead, CacheWrite: p.CacheWrite5m, CacheWriteHour: p.CacheWrite1h}
		if p.LongPrompt != nil {
			price.LongFactor = p.LongPrompt.Multiplier
		}
		prices.Models[model] = price
	}
	return prices, rule.Findings(file)
}

// ReadTargets reads the board's targets from a file, or gives the defaults if there is none.
func ReadTargets(path string) (spc.Targets, []rule.Finding) {
	file := doc.ReadTargets(path, string(store.Targets))
	return spc.Targets{FalsePositiveMax: &file.Value.FalsePositiveRateMax, FalseNegativeMax: &file.Value.FalseNegativeRateMax}, rule.Findings(file)
}
