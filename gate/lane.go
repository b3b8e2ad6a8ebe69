package gate

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/codex"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/lane"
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
	return lane.Line{Host: host, Gate: laneGate{l}, Load: l.load, Progress: want.Progress}.Run(ctx, want.Role, want.ID)
}

// skeleton starts the plan for a task, unless an earlier pass has left its skeleton.
func (l *Line) skeleton(ctx context.Context, want *Lane) error {
	r := l.load.Read(ctx)
	want.ID = cmp.Or(want.ID, r.World.NameFor(want.Task))
	if it := r.Item(want.ID); it.IsSkeleton() && it.Plan.Value.Request == want.Task {
		return r.Err
	}
	_, err := l.New(ctx, Draft{Kind: KindPlan, ID: want.ID, Request: want.Task})
	return err
}

// A laneGate answers a lane with the same calls that the hook makes for a session's agents.
type laneGate struct{ *Line }

func (g laneGate) Admit(ctx context.Context, a lane.Agent) (string, []Finding, error) {
	admission, err := g.Spawn(ctx, Spawn{Role: a.Role, ID: string(a.Spawn), Dir: a.Dir, PlanID: string(a.ID), on: a.Model})
	return admission.Brief, admission.Failures, err
}

func (g laneGate) Report(ctx context.Context, a lane.Agent, text string) (*doc.BadReport, error) {
	return g.report(ctx, Report{Spawn: string(a.Spawn), Model: string(a.Model), Text: &text})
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
