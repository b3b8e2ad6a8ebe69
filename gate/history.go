package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/measure"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/store"
)

type (
	// A Story is a unit, with what was said of it on its way down the line.
	Story = flow.Story
	// An Objection is one thing that a judge, a person or gd's own verification held against a unit.
	Objection = flow.Objection
	// A Dispute is someone's word that a block was wrong.
	Dispute = flow.Dispute
)

// A History is what the ledgers hold for learning from.
type History struct {
	// Plans has a story for each unit, oldest first. A task's units carry its feature's outcomes and shadow rules.
	Plans []Story
	// Features has one for each feature, by id.
	Features []Story
	// Shadow names the document rules that only record, as gd.json stands. While the whole line only records,
	// a rule that would otherwise block is named once it has flagged a plan.
	Shadow []string
	// Damaged lists the items of which only the valid part of the ledger was read.
	Damaged []ID
}

// History reads every ledger. It writes nothing, and starts no process.
func (l *Line) History(ctx context.Context) (History, error) {
	r := l.load.Read(ctx)
	ids, err := l.store.Recorded()
	if err = cmp.Or(r.Err, err); err != nil {
		return History{}, err
	}
	var h History
	features, outcomes, canceled := map[ID]Story{}, map[ID]measure.Shared{}, map[string]bool{}
	for _, id := range ids {
		if err := ctx.Err(); err != nil {
			return History{}, err
		}
		ledger := l.store.Read(r.Key, id)
		if ledger.Damage != nil {
			h.Damaged = append(h.Damaged, id)
		}
		stories, shared := measure.Stories(id, ledger.Log, route.Files{Tests: r.World.Settings.Tests})
		if c := event.First[event.Checked](ledger.Log); c != nil && c.Data.Docs != nil {
			features[id], h.Features = shared, append(h.Features, shared)
			_, outcomes[id] = measure.Units(id, ledger.Log)
		}
		h.Plans, canceled[string(id)] = append(h.Plans, stories...), event.Last[event.Canceled](ledger.Log) != nil
	}
	for i, s := range h.Plans {
		if feature, ok := features[s.Feature]; ok && !canceled[s.ID] {
			h.Plans[i].Unit, h.Plans[i].Shadow = measure.Carry(s.Unit, outcomes[s.Feature]), slices.Concat(s.Shadow, feature.Shadow)
		}
	}
	slices.SortStableFunc(h.Plans, func(a, b Story) int { return a.At.Compare(b.At) })
	h.Shadow = inShadow(r.World.Settings, h.Plans)
	return h, nil
}

func inShadow(settings doc.Settings, stories []Story) (names []string) {
	for _, r := range rule.Documents() {
		flagged := func(s Story) bool { return slices.Contains(s.Shadow, string(r.Name)) }
		if r.Mode(settings) == rule.Shadow && (r.Mode(doc.Settings{Rules: settings.Rules}) == rule.Shadow || slices.ContainsFunc(stories, flagged)) {
			names = append(names, string(r.Name))
		}
	}
	return names
}

// A Replay is the result of checking an old plan with today's rules.
type Replay struct {
	// Plan is the document, indented. It is empty if the plan was not JSON or has been lost, and so is all else.
	Plan []byte
	// Failures block it, and Shadow would not.
	Failures, Shadow []Finding
	Tier             Tier
	Executor         string
	// Snapshot says that the rules looked at the files that the plan started from. Without it they looked at
	// today's, in which its own work may since have landed.
	Snapshot bool
}

// Replay judges the plans of some stories again, by today's rules and settings. If routing names a file, that
// stands in for .planning/routing.json. Nothing is recorded.
func (l *Line) Replay(ctx context.Context, routing string, stories ...Story) ([]Replay, error) {
	r := l.load.Read(ctx)
	problems := r.World.Problems
	if routing != "" {
		file := doc.ReadRouting(routing, routing)
		if file.Missing {
			return nil, fmt.Errorf("%s: %w", routing, fs.ErrNotExist)
		}
		r.Routing, problems = file.Value, append(problems, rule.Findings(file)...)
	}
	if len(problems) > 0 {
		return nil, &Refusal{problems}
	}
	replays := make([]Replay, len(stories))
	for i, s := range stories {
		replays[i] = replay(r, s)
		if err := cmp.Or(r.Err, ctx.Err()); err != nil {
			return nil, err
		}
	}
	return replays, nil
}

func replay(r *load.Reader, s Story) Replay {
	id := ID(s.ID)
	kept, err := r.Store.Kept(s.Plan)
	if err != nil || len(kept) == 0 {
		return Replay{}
	}
	it := &flow.Item{ID: id, Kind: KindPlan, Plan: doc.Parse[doc.Plan](string(store.PlanFile(id)), kept)}
	it.Route = route.For(it.Plan.Value, r.Routing, r.World.Settings)
	if base := surviving(r, r.Item(id).Base()); base != "" {
		it.Log = event.Log{{Seq: 1, Data: event.Rebased{Base: event.Base{Dir: flow.Main, Tree: base}}}}
	}
	r.Forget()
	result := r.JudgePlan(it)
	return Replay{
		Plan: doc.Pretty(kept), Failures: result.Failures, Shadow: result.Shadow,
		Tier: it.Route.Tier, Executor: string(it.Route.Executor), Snapshot: len(it.Log) > 0,
	}
}

// surviving finds what git still has of a base. A finished plan's snapshot is not pinned, so git prunes it in time,
// and the commit under it is then the nearest thing.
func surviving(r *load.Reader, base *event.Base) event.OID {
	if base == nil {
		return ""
	}
	for _, id := range []event.OID{base.Tree, base.Head} {
		if id == "" {
			continue
		}
		_, err := git.Repo{Dir: r.Store.Root}.Resolve(r.Ctx, string(id))
		if !errors.Is(err, git.ErrUnknownRevision) {
			r.Fail(err)
			return id
		}
	}
	return ""
}
