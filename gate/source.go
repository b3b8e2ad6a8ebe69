package gate

import (
	"time"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/evidence"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/store"
	"github.com/gated-downshift/gd/gate/internal/tree"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/spc"
)

// The methods in this file answer flow's questions about the repository.

func (r *reader) JudgePlan(it *flow.Item) rule.Result {
	if result, ok := r.plans[it.ID]; ok {
		return result
	}
	in := rule.PlanInput{
		ID: it.ID, File: it.Plan, Route: it.Route, Routing: r.routing, Settings: r.world.Settings,
		Tree: r.tree(it), Duplicate: r.isFeature(it.ID),
	}
	if feature := r.world.Owner(it); feature != it {
		if flow.Ended(feature.Log) || feature.Elsewhere {
			r.loadDocuments(feature)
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

func (r *reader) JudgeFeature(it *flow.Item) rule.FeatureResult {
	if _, ok := r.features[it.ID]; !ok {
		r.features[it.ID] = rule.JudgeFeature(rule.FeatureInput{
			ID: it.ID, Spec: it.Spec, Decompose: it.Decompose, Design: it.Design, Routing: r.routing,
			Settings: r.world.Settings, Tree: tree.Disk(r.store.Root), Duplicate: r.store.Has(store.PlanFile(it.ID)),
		})
	}
	return r.features[it.ID]
}

func (r *reader) Intact(it *flow.Item, v event.Verified) bool {
	if b := it.Branched(); it.Kind == view.Feature && b != nil {
		head, err := git.Repo{Dir: r.store.Root}.BranchHead(r.ctx, b.Branch)
		if r.fail(err); event.OID(head) != v.Head {
			return false
		}
	}
	return evidence.Intact(r.Abs(r.world.Dir(it)), v)
}

func (r *reader) IsCheckout(dir string) bool { return r.store.IsCheckout(dir) }

func (r *reader) Abs(dir string) string { return r.store.Abs(dir) }

func (r *reader) Doing(id ID) string { return r.store.Doing(id) }

func (r *reader) Heard(id ID) time.Time { return r.store.Heard(id) }

func (r *reader) Branch(dir string) string {
	branch, ok := r.store.Branch(dir)
	if !ok && r.IsCheckout(dir) {
		var err error
		branch, err = git.Repo{Dir: r.Abs(dir)}.Branch(r.ctx)
		r.fail(err)
	}
	return branch
}

func (r *reader) Dirty(dir string) []string {
	dirty, err := git.Repo{Dir: r.Abs(dir)}.Dirty(r.ctx, []string{"."})
	r.fail(err)
	return dirty
}

func (r *reader) Kept(hash doc.Hash) []byte {
	data, err := r.store.Kept(hash)
	if err != nil {
		return []byte("(lost: " + err.Error() + ")\n")
	}
	return data
}

// Similar reads only the items that closed last, so that a card costs the same however long the history is.
func (r *reader) Similar(it *flow.Item) (spc.Range, bool) {
	var runs []spc.Run
	for _, id := range store.Recall[[]ID](r.store, store.Lately) {
		runs = append(runs, flow.AgentRuns(r.Item(id))...)
	}
	prices, _ := r.prices()
	return spc.Similar(runs, prices, string(it.Route.Tier), string(it.Route.Executor))
}

func (r *reader) prices() (spc.Prices, []Finding) {
	file := doc.ReadPricing(r.store.Path(store.Pricing), string(store.Pricing))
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

// landedElsewhere reports whether an item's documents came with the commit that landed it.
func (r *reader) landedElsewhere(id ID) bool {
	if r.landed == nil {
		head, err := git.Repo{Dir: r.store.Root}.Head(r.ctx)
		var known bool
		if r.landed, known = r.line.landed.get(head); !known && err == nil {
			if r.landed, err = evidence.LandedElsewhere(r.ctx, r.store.Root, head); err == nil {
				r.line.landed.put(head, r.landed, 100*len(r.landed)+100)
			}
		}
		r.fail(err)
	}
	return r.landed[id]
}
