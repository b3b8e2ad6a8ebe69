package gate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/brief"
	"github.com/gated-downshift/gd/gate/internal/codex"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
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
func (l *Line) Codex(ctx context.Context, lane Lane) (Outcome, error) {
	if !slices.Contains([]Role{RolePlanner, RoleReviewer, RoleExecutor}, lane.Role) {
		return Outcome{}, errors.New("codex can plan, review or execute, and is no " + string(lane.Role))
	}
	if err := codex.Probe(ctx, lane.Role == RoleExecutor); err != nil {
		return Outcome{}, err
	}
	if lane.Role == RolePlanner && lane.Task != "" {
		if err := l.skeleton(ctx, &lane); err != nil {
			return Outcome{}, err
		}
	}
	if _, err := doc.ParseID(string(lane.ID)); err != nil {
		return Outcome{}, err
	}
	return l.onShift(ctx, lane, map[Role]func(*shift) error{
		RolePlanner: (*shift).plan, RoleReviewer: (*shift).review, RoleExecutor: (*shift).execute,
	}[lane.Role])
}

// skeleton starts the plan for a task, unless an earlier pass has left its skeleton.
func (l *Line) skeleton(ctx context.Context, lane *Lane) error {
	r := l.read(ctx)
	lane.ID = cmp.Or(lane.ID, r.world.NameFor(lane.Task))
	if it := r.Item(lane.ID); it.IsSkeleton() && it.Plan.Value.Request == lane.Task {
		return r.err
	}
	_, err := l.New(ctx, Draft{Kind: KindPlan, ID: lane.ID, Request: lane.Task})
	return err
}

func (s *shift) plan() error {
	if err := s.read(doc.KindPlan, "planning", "`gd lane codex plan --id "+string(s.ID)+"`"); err != nil || !s.outcome.Pass {
		return err
	}
	if late := event.Last[event.Refused](s.item().Log.After(s.item().SpawnOf(s.spawn).Seq)); late != nil && late.Data.Role == RolePlanner {
		s.outcome = view.No(s.ID, late.Data.Failures...)
		return nil
	}
	checked, err := s.line.Check(s.ctx, s.ID)
	s.outcome = checked.Outcome
	s.note("the plan is in .planning/plans/" + string(s.ID) + ".json")
	for _, q := range s.item().Plan.Value.Questions {
		s.note(q.ID + ": " + q.Question)
	}
	return err
}

func (s *shift) review() error {
	if err := s.read(doc.KindReview, "reviewing", "`gd lane codex review "+string(s.ID)+"`"); err != nil || !s.outcome.Pass {
		return err
	}
	r := s.line.read(s.ctx)
	it := r.Item(s.ID)
	switch seal := r.world.Seal(it); {
	case seal == nil:
		s.outcome = view.No(s.ID, rule.ReviewMissing.At("", string(s.ID)+" changed while Codex was reviewing it", "run it again"))
	case seal.Data.Review.Verdict == doc.Approve:
		s.note("APPROVE by " + seal.Data.Model.Family())
	default:
		s.outcome = view.No(s.ID, r.world.HeldAgainst(it)...)
	}
	return r.err
}

// read runs a read-only pass and reports its reply, unless the pass has changed something.
func (s *shift) read(kind doc.Kind, doing, again string) error {
	schema, _ := doc.Schema(kind)
	reply, changed, err := s.pass(doing, codex.Pass{Prompt: s.brief + brief.CodexReply(), Schema: schema})
	if len(changed) > 0 {
		s.fail(rule.RoleExceeded.At(changed[0], "the tree changed during a read-only pass, so its result is not taken: "+listed(changed),
			"see what changed with `git status`; an MCP server of Codex runs outside its sandbox, and so do you and other agents; then run "+again))
		return err
	}
	if err != nil {
		return err
	}
	if strings.TrimSpace(reply) == "" {
		s.fail(rule.DocUnreadable.At("", "the reply of Codex is empty", "run "+again))
		return nil
	}
	malformed, err := s.line.Report(s.ctx, Report{Spawn: string(s.spawn), Model: string(onCodex), Text: &reply})
	if why, _, _ := strings.Cut(malformed, ". End your report"); why != "" {
		s.fail(rule.SchemaInvalid.At("", "the reply of Codex is no valid "+string(kind)+": "+why, "run "+again))
	}
	return err
}

// execute drives the cycle that Codex cannot, since gd is out of its reach: the tests, RED, and then the code.
func (s *shift) execute() error {
	written := false
	if len(s.item().Unproven()) > 0 {
		if len(s.item().TestsToWrite()) > 0 {
			if _, err := s.write("writing tests", "gd red", false); err != nil || !s.outcome.Pass {
				return err
			}
		}
		var err error
		if written, err = s.red(); err != nil || !s.outcome.Pass {
			return err
		}
	}
	reply, err := s.write("writing code", "gd verify", written)
	if err != nil || !s.outcome.Pass {
		return err
	}
	_, err = s.line.Report(s.ctx, Report{Spawn: string(s.spawn), Model: string(onCodex), Text: &reply})
	return err
}

// red proves the tests. If production code has been written too early, it is set aside for the proof.
func (s *shift) red() (early bool, err error) {
	job := Job{Kind: JobRed, IDs: []ID{s.ID}, Progress: s.Progress}
	outcomes, err := s.line.Run(s.ctx, job)
	if err != nil {
		return false, err
	}
	touched := func(f Finding) bool { return f.Rule == rule.NotRed.Name && !strings.HasPrefix(f.Path, "/") }
	if job.Replay = slices.ContainsFunc(outcomes[0].Failures, touched) && len(s.item().MayReplay()) == 0; job.Replay {
		s.note("production code was written before RED, and was set aside for the proof")
		if outcomes, err = s.line.Run(s.ctx, job); err != nil {
			return false, err
		}
	}
	s.outcome.Evidence = outcomes[0].Evidence
	if !outcomes[0].Pass {
		s.fail(outcomes[0].Failures...)
	}
	return job.Replay, nil
}

// write runs a write pass, which must change something unless its work may be there already. judge is the command
// that takes such work as it is.
func (s *shift) write(doing, judge string, mayIdle bool) (reply string, err error) {
	reply, changed, err := s.pass(doing, codex.Pass{Prompt: s.brief + brief.CodexPass(s.item()), Write: true})
	switch i := slices.IndexFunc(changed, offLimits); {
	case i >= 0:
		s.fail(rule.StateProtected.At(changed[i], changed[i]+" changed during a write pass, which its sandbox forbids",
			"a person looks at that change; if it is theirs, run `gd lane codex run "+string(s.ID)+"` again"))
	case err == nil && len(changed) == 0 && !mayIdle:
		s.fail(rule.ChangeMissing.At("", "Codex changed nothing while "+doing+", and said "+doc.Quote(reply),
			"amend the plan, or run `gd lane codex run "+string(s.ID)+"` again; if that work is there already, run `"+judge+" "+string(s.ID)+"`"))
	case len(changed) > 0:
		s.note(doing + " changed " + listed(changed))
	}
	return reply, err
}

func listed(paths []string) string {
	const most = 8
	if len(paths) > most {
		paths = append(slices.Clone(paths[:most]), "and more")
	}
	return strings.Join(paths, ", ")
}

// Preflight tries, with no model, whether Codex is there and both of its sandboxes hold. It needs no repository.
func Preflight(ctx context.Context) (Outcome, error) {
	const id = ID(onCodex)
	version, err := codex.Version(ctx)
	if err != nil {
		return view.No(id, rule.NotReady.At("", err.Error(), "install it with `npm install -g @openai/codex`")), ctx.Err()
	}
	outcome := view.Yes(id, version)
	for _, write := range []bool{false, true} {
		if err := codex.Probe(ctx, write); err != nil {
			outcome.Pass, outcome.Failures = false, []Finding{rule.NotReady.At("", err.Error(),
				"upgrade Codex, and on Linux allow unprivileged user namespaces; until then use the Claude lane, since gd never runs Codex without its sandbox")}
			return outcome, ctx.Err()
		}
	}
	outcome.Notes = append(outcome.Notes, "the read-only sandbox denied a write", "the write sandbox allowed one in the checkout, and denied one in .planning")
	return outcome, nil
}
