package gate

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gated-downshift/gd/gate/internal/brief"
	"github.com/gated-downshift/gd/gate/internal/dispatch"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/evidence"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/guard"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/present"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/store"
)

// A Role is what an agent of the line is for.
type Role = event.Role

// The roles. A planner only reads: gd stores the plan that ends its report.
const (
	RolePlanner  = event.Planner
	RoleReviewer = event.Reviewer
	RoleExecutor = event.Executor
	RoleVerifier = event.Verifier
)

// Plugin is the prefix of the line's agents in the host, as in "gated-downshift:executor".
const Plugin = flow.Plugin

// A Spawn is a request to start one of the line's agents.
type Spawn struct {
	Role Role
	// Visual marks the verifier that looks at a running page.
	Visual bool
	// ID is the host's id of the call. The agent's own calls and its report are traced back by it.
	ID      string
	Session string
	// Dir is the folder that the agent would start in.
	Dir string
	// PlanID, Prompt and PlanPath can each name the plan. With none of them, it is the current one.
	PlanID, Prompt, PlanPath string
	// Author is the model of the session that spawns a reviewer, and Asked what the person last typed there.
	// Either may be unknown.
	Author string
	Asked  []string

	// on is the model of a runtime that gd does not route, or is empty.
	on route.Model
	// terms are set for an agent that gd starts itself, and resumes for a planner that is asked again.
	terms   *event.Unattended
	resumes bool
}

// An Admission is the gate's answer to a spawn.
type Admission struct {
	// Pass says that the agent may start. In shadow mode it may do so in spite of Failures.
	Pass     bool
	Failures []Finding
	// IDs are the items that it is bound to.
	IDs []ID
	// Model is what it must run on, and Brief what must replace its prompt. Both are empty for a spawn that
	// shadow mode lets by though no plan can be found for it.
	Model, Brief string
}

// Spawn judges an agent's whole chain afresh, and on a pass records its start. For an executor that is its grant.
func (l *Line) Spawn(ctx context.Context, s Spawn) (Admission, error) {
	dir := flow.Main
	if at, err := store.Find(s.Dir); err == nil && at.Common == l.store.Common {
		dir = l.store.Rel(at.Checkout)
	}
	var admission Admission
	var base *event.Base
	for {
		var wanted func() (event.Base, error)
		err := l.load.Change(ctx, func(c *load.Change) (err error) {
			if s.Role == RoleExecutor {
				c.World.From = l.ownCheckout(l.store.Abs(dir))
			}
			admission, wanted, err = admit(c, s, flow.Launch{Role: s.Role, Visual: s.Visual, Dir: dir, On: s.on}, base)
			return err
		})
		if err != nil || wanted == nil {
			l.serve(ctx, s.Session, admission.IDs...)
			return admission, err
		}
		// A snapshot is slow, so it is taken outside the lock and the chain is judged again with it in hand.
		snapshot, err := wanted()
		if err != nil {
			return Admission{}, err
		}
		base = &snapshot
	}
}

// admit decides a spawn. If all that an executor lacks is a snapshot, it gives the function that takes one.
func admit(c *load.Change, s Spawn, launch flow.Launch, base *event.Base) (Admission, func() (event.Base, error), error) {
	w := c.World
	items, findings := guard.Bind(w, s.Role, guard.Naming{PlanID: s.PlanID, PlanPath: s.PlanPath, Prompt: s.Prompt, Current: c.Store.CurrentID()})
	admission := Admission{Failures: findings}
	byRunner := s.terms != nil && s.terms.Budget != ""
	if byRunner && len(items) > 0 && !dispatch.IsDue(w, items[0], s.Role) { // another has been quicker
		return Admission{}, nil, nil
	}
	for _, it := range items {
		admission.IDs = append(admission.IDs, it.ID)
		refusal, err := judgeSpawn(c, s, launch, it)
		if admission.Failures = append(admission.Failures, refusal...); err != nil {
			return Admission{}, nil, err
		}
	}
	admission.Pass = len(admission.Failures) == 0 || w.Shadow() && !byRunner && !slices.ContainsFunc(items, func(it *flow.Item) bool { return w.Taken(it) != nil })
	if s.Role == RoleExecutor {
		publish(c, admission, items)
	}
	if !admission.Pass || len(items) == 0 || slices.ContainsFunc(items, func(it *flow.Item) bool { return len(w.Briefable(s.Role, it)) > 0 }) {
		return admission, nil, nil
	}
	if it := items[0]; s.Role == RoleExecutor && (base == nil || base.Dir != w.Dir(it)) {
		return Admission{}, func() (event.Base, error) { return evidence.Snapshot(c.Ctx, w, it) }, nil
	}

	// An executor's brief tells what went wrong last, which its own start would hide.
	admission.Brief = s.brief(w, items)
	for _, it := range items {
		spawned := w.Spawned(event.Spawned{Spawn: event.SpawnID(s.ID), Role: s.Role, Session: s.Session, Asked: s.asked(c.Store, it), Unattended: s.terms}, it)
		switch s.Role {
		case RoleExecutor:
			spawned.Grant.Base, spawned.Grant.Unapproved = *base, len(admission.Failures) > 0
			if byRunner {
				s.terms.Setbacks = w.Setbacks(it)
			}
		case RoleVerifier:
			spawned.Model = w.ModelFor(s.Role, items...)
		case RolePlanner:
			spawned.Model = plannerModel(c.Routing.Ladder, byRunner)
		}
		spawned.Model = cmp.Or(s.on, spawned.Model)
		if err := c.Append(flow.Write{ID: it.ID, Data: spawned}); err != nil {
			return Admission{}, nil, err
		}
		admission.Model = string(spawned.Model)
	}
	if s.Role == RoleReviewer { // whose brief quotes what its own start has just recorded
		admission.Brief = s.brief(w, items)
	}
	return admission, nil, nil
}

// plannerModel is the cheapest for a first draft, and the strongest for the author of gd run.
func plannerModel(ladder []string, isAuthor bool) route.Model {
	if isAuthor {
		return route.Model(ladder[len(ladder)-1])
	}
	return route.Model(ladder[0])
}

// asked is what the person typed. For an agent that gd starts itself, the item's session has left a note of it.
func (s Spawn) asked(in store.Store, it *flow.Item) []string {
	if s.terms == nil || it.Session() == "" {
		return s.Asked
	}
	return store.ReadNote[sessionNote](in, store.SessionFile(it.Session())).Asked
}

func (s Spawn) brief(w flow.World, items []*flow.Item) string {
	if s.resumes {
		return brief.Mend(w, items[0])
	}
	if s.Role == RoleExecutor && s.on != "" {
		return brief.ForLane(w, items[0])
	}
	return brief.For(w, s.Role, items...)
}

// judgeSpawn records what is learnt of an item at a spawn, and says why the agent may not start on it.
func judgeSpawn(c *load.Change, s Spawn, launch flow.Launch, it *flow.Item) ([]Finding, error) {
	var writes []flow.Write
	if s.Role != RolePlanner { // whose skeleton is nobody's draft, and must not count as a blocked one
		writes = c.World.Record(it)
	}
	if s.Role == RoleReviewer && it.Author() == "" {
		writes = append(writes, flow.Authored(it, route.Model(s.Author), s.Session)...)
	}
	if err := c.Append(writes...); err != nil {
		return nil, err
	}
	refusal := c.World.Admit(launch, it)
	if len(refusal) == 0 {
		return nil, c.Err
	}
	return refusal, c.Append(c.World.Refuse(it, s.Role, refusal, c.World.Shadow())...)
}

// publish writes gate-result.json for other tools. gd never reads it back, so failing to write it stops nothing.
func publish(c *load.Change, a Admission, items []*flow.Item) {
	result := struct {
		ID       ID        `json:"plan_id"`
		Hash     Hash      `json:"plan_sha256"`
		Pass     bool      `json:"pass"`
		Failures []Finding `json:"failures"`
		Shadow   []Finding `json:"shadow_failures"`
		At       time.Time `json:"at"`
	}{Pass: len(a.Failures) == 0, Failures: a.Failures, At: c.World.Now.UTC()}
	for _, it := range items {
		result.ID, result.Hash, result.Shadow = it.ID, it.Hash(), present.Check(c.World, it).ShadowFailures
	}
	if text, err := json.Marshal(result, jsontext.Multiline(true), jsontext.AllowInvalidUTF8(true)); err == nil {
		_ = c.Store.WriteUnsynced(store.GateResult, append(text, '\n'))
	}
}
