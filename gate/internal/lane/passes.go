package lane

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/brief"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/draft"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/guard"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// The functions in this file run an agent on a host with no hook. gd is out of its reach, so gd compares the checkout
// before and after each pass, and drives RED itself.

// pass runs the host once, and lists what changed meanwhile, even if the pass failed.
func (s *Running) pass(doing string, p Pass) (reply string, changed []string, err error) {
	before, err := s.look()
	if err != nil {
		return "", nil, err
	}
	result, fault := s.run(doing, p)
	changed, err = s.since(before)
	s.worked = s.worked || p.Write && len(changed) > 0
	return result.Reply, changed, cmp.Or(fault, err, s.dismissed())
}

func (s *Running) plan() error {
	if err := s.read(doc.KindPlan, "planning", s.command("plan --id")); err != nil || !s.outcome.Pass {
		return err
	}
	if late := event.Last[event.Refused](s.item().Log.After(s.item().SpawnOf(s.Spawn).Seq)); late != nil && late.Data.Role == event.Planner {
		s.outcome = view.No(s.ID, late.Data.Failures...)
		return nil
	}
	checked, err := s.Gate.Check(s.ctx, s.ID)
	s.outcome = checked.Outcome
	s.note("the plan is in .planning/plans/" + string(s.ID) + ".json")
	for _, q := range s.item().Plan.Value.Questions {
		s.note(q.ID + ": " + q.Question)
	}
	return err
}

func (s *Running) review() error {
	if err := s.read(doc.KindReview, "reviewing", s.command("review")); err != nil || !s.outcome.Pass {
		return err
	}
	r := s.Load.Read(s.ctx)
	it := r.Item(s.ID)
	switch seal := r.World.ReviewVerdict(it); {
	case seal == nil:
		s.outcome = view.No(s.ID, rule.ReviewMissing.At("", string(s.ID)+" changed while "+s.Host.Name()+" was reviewing it", "run it again"))
	case seal.Data.Review.Verdict == doc.Approve:
		s.note("APPROVE by " + seal.Data.Model.Family())
	default:
		s.outcome = view.No(s.ID, r.World.HeldAgainst(it)...)
	}
	return r.Err
}

// read runs a read-only pass and reports its reply, unless the pass has changed something.
func (s *Running) read(kind doc.Kind, doing, again string) error {
	schema, _ := doc.Schema(kind)
	reply, changed, err := s.pass(doing, Pass{Prompt: s.brief + brief.LaneReply(), Schema: schema})
	if len(changed) > 0 {
		s.fail(rule.RoleExceeded.At(changed[0], "the tree changed during a read-only pass, so its result is not taken: "+listed(changed),
			"see what changed with `git status`; an MCP server of "+s.Host.Name()+" runs outside its sandbox, and so do you and other agents; then run "+again))
		return err
	}
	if err != nil {
		return err
	}
	if strings.TrimSpace(reply) == "" {
		s.fail(rule.DocUnreadable.At("", "the reply of "+s.Host.Name()+" is empty", "run "+again))
		return nil
	}
	bad, err := s.Gate.Report(s.ctx, s.Agent, reply)
	if bad != nil {
		s.fail(rule.SchemaInvalid.At("", "the reply of "+s.Host.Name()+" is no valid "+string(kind)+": "+bad.Why, "run "+again))
	}
	return err
}

// execute drives the cycle that the agent cannot, since gd is out of its reach: the tests, RED, and then the code.
func (s *Running) execute() error {
	written := false
	if len(s.item().Unproven()) > 0 {
		if len(draft.TestsToWrite(s.item())) > 0 {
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
	_, err = s.Gate.Report(s.ctx, s.Agent, reply)
	return err
}

// red proves the tests. If production code has been written too early, it is set aside for the proof.
func (s *Running) red() (early bool, err error) {
	job := view.Job{Kind: view.RedJob, IDs: []doc.ID{s.ID}, Progress: s.Progress}
	outcomes, err := s.Gate.Run(s.ctx, job)
	if err != nil {
		return false, err
	}
	touched := func(f rule.Finding) bool { return f.Rule == rule.NotRed.Name && !strings.HasPrefix(f.Path, "/") }
	if job.Replay = slices.ContainsFunc(outcomes[0].Failures, touched) && len(guard.MayReplay(s.item())) == 0; job.Replay {
		s.note("production code was written before RED, and was set aside for the proof")
		if outcomes, err = s.Gate.Run(s.ctx, job); err != nil {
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
func (s *Running) write(doing, judge string, mayIdle bool) (reply string, err error) {
	reply, changed, err := s.pass(doing, Pass{Prompt: s.brief + brief.LanePass(s.item()), Write: true})
	reason, gaveUp := doc.GivesUp(reply)
	switch i := slices.IndexFunc(changed, offLimits); {
	case i >= 0:
		s.fail(rule.StateProtected.At(changed[i], changed[i]+" changed during a write pass, which its sandbox forbids",
			"a person looks at that change; if it is theirs, run "+s.command("run")+" again"))
	case err == nil && gaveUp:
		_, err = s.Gate.Report(s.ctx, s.Agent, reply)
		s.fail(rule.PlanUnworkable.At("", s.Host.Name()+" says: "+reason, "see `gd next "+string(s.ID)+"`"))
	case err == nil && len(changed) == 0 && !mayIdle:
		s.fail(rule.ChangeMissing.At("", s.Host.Name()+" changed nothing while "+doing+", and said "+doc.Quote(reply),
			"amend the plan, or run "+s.command("run")+" again; if that work is there already, run `"+judge+" "+string(s.ID)+"`"))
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
