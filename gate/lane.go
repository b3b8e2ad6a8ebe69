package gate

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/brief"
	"github.com/gated-downshift/gd/gate/internal/codex"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/draft"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/guard"
	"github.com/gated-downshift/gd/gate/internal/lane"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// A Lane asks Codex to be one of the line's agents.
type Lane struct {
	// Role is planner, reviewer or executor.
	Role Role
	// ID names the item. A planner with a Task may leave it empty, for one made from the task's first words.
	ID ID
	// Task is the request of a new plan. Without it, a planner drafts the plan that is there afresh.
	Task string
	// Progress, if set, hears what is being done now. It may be called on another goroutine.
	Progress func(doing string)
}

// Codex runs the codex on PATH as an agent, under the same chain, grant and ledger as any other. The error is a fault
// of the environment, or a *Refusal if a new plan cannot be started.
func (l *Line) Codex(ctx context.Context, want Lane) (Outcome, error) {
	if !slices.Contains([]Role{RolePlanner, RoleReviewer, RoleExecutor}, want.Role) {
		return Outcome{}, errors.New("codex can plan, review or execute, and is no " + string(want.Role))
	}
	host := codex.Host{}
	if err := host.Probe(ctx, want.Role == RoleExecutor); err != nil {
		return Outcome{}, err
	}
	if want.Role == RolePlanner && want.Task != "" {
		if err := l.skeleton(ctx, &want); err != nil {
			return Outcome{}, err
		}
	}
	if _, err := doc.ParseID(string(want.ID)); err != nil {
		return Outcome{}, err
	}
	return lane.Line{Host: host, Gate: laneGate{l}, Load: l.load, Progress: want.Progress}.Run(ctx, lane.Agent{Role: want.Role, ID: want.ID})
}

// skeleton starts the plan for a task, unless an earlier pass has left its skeleton.
func (l *Line) skeleton(ctx context.Context, want *Lane) error {
	r := l.load.Read(ctx)
	want.ID = cmp.Or(want.ID, draft.NameFor(r.World, want.Task))
	if it := r.Item(want.ID); it.IsSkeleton() && it.Plan.Value.Request == want.Task {
		return r.Err
	}
	_, err := l.New(ctx, Draft{Kind: KindPlan, ID: want.ID, Request: want.Task})
	return err
}

// A laneGate answers a lane with the same calls that the hook makes for a session's agents.
type laneGate struct{ *Line }

func (g laneGate) Admit(ctx context.Context, a lane.Agent) (string, route.Model, []Finding, error) {
	if a.Terms.Post != "" {
		return g.takePost(ctx, a)
	}
	admission, err := g.Spawn(ctx, Spawn{Role: a.Role, ID: string(a.Spawn), Dir: a.Dir, PlanID: string(a.ID), on: a.Model, terms: &a.Terms, resumes: a.Resume})
	return admission.Brief, route.Model(admission.Model), admission.Failures, err
}

func (g laneGate) Report(ctx context.Context, a lane.Agent, text string) (*doc.BadReport, error) {
	return g.report(ctx, Report{Spawn: string(a.Spawn), Model: string(cmp.Or(a.Ran, a.Model)), Text: &text})
}

// takePost claims a staged task for an agent, unless gd run holds it already, and records the agent's start.
func (g laneGate) takePost(ctx context.Context, a lane.Agent) (text string, model route.Model, failures []Finding, err error) {
	post, who := a.Terms.Post, Identity{Session: a.Session, Name: guard.RunnerAs(a.Terms.Post)}
	r := g.load.Read(ctx)
	if it := r.Item(a.ID); !flow.IsHeld(r.World.Stage(it)) {
		if moved, err := g.Move(ctx, Move{Kind: MoveClaim, ID: a.ID, Post: post, Who: who}); err != nil || !moved.Pass {
			return "", "", moved.Failures, err
		}
	}
	err = g.load.Change(ctx, func(c *load.Change) error {
		it := c.Item(a.ID)
		if move := it.LastMove(); move == nil || !move.Data.Who.Is(who) || c.World.Taken(it) != nil {
			return nil
		}
		text, model = brief.ForPost(c.World, post, it), c.World.PostModel(it, post)
		return c.Append(flow.Write{ID: it.ID, Data: event.Spawned{Spawn: a.Spawn, Role: a.Role, Model: model, Unattended: &a.Terms}})
	})
	return text, model, nil, err
}

// Preflight tries, with no model, whether Codex is there and both of its sandboxes hold. It needs no repository.
func Preflight(ctx context.Context) (Outcome, error) {
	host := codex.Host{}
	id := ID(host.Model())
	version, err := codex.Version(ctx)
	if err != nil {
		return view.No(id, rule.NotReady.At("", err.Error(), "install it with `npm install -g @openai/codex`")), ctx.Err()
	}
	outcome := view.Yes(id, version)
	for _, write := range []bool{false, true} {
		if err := host.Probe(ctx, write); err != nil {
			outcome.Pass, outcome.Failures = false, []Finding{rule.NotReady.At("", err.Error(),
				"upgrade Codex, and on Linux allow unprivileged user namespaces; until then use the Claude lane, since gd never runs Codex without its sandbox")}
			return outcome, ctx.Err()
		}
	}
	outcome.Notes = append(outcome.Notes, "the read-only sandbox denied a write", "the write sandbox allowed one in the checkout, and denied one in .planning")
	return outcome, nil
}
