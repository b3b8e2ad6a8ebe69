package lane

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/guard"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/store"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// grantPoll is how often a running pass is checked against the ledger. No hook stands before the agent's calls.
const grantPoll = time.Second

// A Line runs agents on one host, for one repository.
type Line struct {
	Host Host
	Gate Gate
	Load *load.Loader
	// Progress, if set, hears what is being done now. It may be called on another goroutine.
	Progress func(doing string)
}

// An agentRun is one agent from its start to its end, which may take several passes.
type agentRun struct {
	Line
	Agent
	ctx   context.Context
	lock  *store.JobLock
	brief string

	outcome view.Outcome
	usage   event.Used
	// worked says that a pass has changed the checkout.
	worked bool
}

// Run starts an agent on an item, and records its end however it goes. The error is a fault of the environment.
func (l Line) Run(ctx context.Context, role event.Role, id doc.ID) (view.Outcome, error) {
	// The lock is the item's and not its checkout's, where gd red and other plans' jobs must still get a turn.
	patience, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	lock, err := l.Load.Store.LockForJob(patience, "lane:"+string(id), id)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return view.No(id, rule.NotReady.At("", l.Host.Name()+" is at work on "+string(id)+" already", "wait until it ends, or interrupt it")), nil
	} else if err != nil {
		return view.Outcome{}, err
	}
	defer lock.Unlock()

	r, model := l.Load.Read(ctx), l.Host.Model()
	agent := Agent{Role: role, ID: id, Spawn: event.SpawnID(string(model) + "_" + rand.Text()), Model: model, Dir: r.Abs(r.World.Dir(r.Item(id)))}
	brief, failures, err := l.Gate.Admit(ctx, agent)
	if err != nil || brief == "" {
		return view.No(id, failures...), err
	}
	s := &agentRun{Line: l, Agent: agent, ctx: ctx, lock: lock, brief: brief, outcome: view.Yes(id), usage: event.Used{Spawn: agent.Spawn, Model: model}}
	fault := map[event.Role]func() error{event.Planner: s.plan, event.Reviewer: s.review, event.Executor: s.execute}[role]()
	if stop, ok := errors.AsType[*stopped](fault); ok {
		fault = nil
		s.fail(stop.findings...)
	}
	s.outcome.ShadowFailures = append(s.outcome.ShadowFailures, failures...)
	err = errors.Join(fault, s.end(fault))
	return s.outcome, err
}

// stopped is the error of a pass that gd ended, because the agent may not go on.
type stopped struct{ findings []rule.Finding }

func (s *stopped) Error() string { return s.findings[0].String() }

// command is the command that runs this host again, with some arguments.
func (s *agentRun) command(arguments string) string {
	return "`gd lane " + string(s.Model) + " " + arguments + " " + string(s.ID) + "`"
}

// end records the tokens, and for a spawn that has handed in no result the reason why.
func (s *agentRun) end(fault error) error {
	ending := event.Finished
	switch {
	case fault != nil && s.Role == event.Executor && !s.worked: // which leaves the plan as ready as it was
		ending = event.NeverStarted
	case s.ctx.Err() != nil:
		ending = event.Killed
	case fault != nil:
		ending = flow.Faulted
	}
	var usage []event.Used
	if t := s.usage.Tokens; t.Input+t.CacheRead+t.Output > 0 {
		usage = []event.Used{s.usage}
		s.note(fmt.Sprintf("%s used %d input, %d cached and %d output tokens; it reports no model or price", s.Host.Name(), t.Input+t.CacheWrite, t.CacheRead, t.Output))
	}
	return s.Load.Change(context.WithoutCancel(s.ctx), func(c *load.Change) error {
		it := c.Item(s.ID)
		var writes []flow.Write
		if !s.outcome.Pass && it.Awaits(s.Spawn) {
			writes = c.World.Refuse(it, s.Role, s.outcome.Failures, false)
		}
		return c.Append(slices.Concat(writes, flow.Stop(it, s.Spawn, ending, s.Model), flow.Used(it, usage...))...)
	})
}

func (s *agentRun) item() *flow.Item { return s.Load.Read(s.ctx).Item(s.ID) }

func (s *agentRun) note(text string) { s.outcome.Notes = append(s.outcome.Notes, text) }

func (s *agentRun) fail(findings ...rule.Finding) {
	s.outcome.Pass, s.outcome.Failures = false, append(s.outcome.Failures, findings...)
}

// say shows progress in the terminal and in the item's row.
func (s *agentRun) say(doing ...string) {
	text := strings.Join(strings.Fields(string(s.Model)+" · "+strings.Join(doing, " · ")), " ")
	s.Load.Store.NoteAlive(s.ID, s.Load.Now())
	if s.lock.Say(text); s.Progress != nil {
		s.Progress(text)
	}
}

// pass runs the host once, and lists what changed meanwhile, even if the pass failed.
func (s *agentRun) pass(doing string, p Pass) (reply string, changed []string, err error) {
	s.say(doing)
	before, err := s.look()
	if err != nil {
		return "", nil, err
	}
	p.Dir, p.Scratch = s.Dir, s.Load.Store.Path(store.Ledgers.In(string(s.Model)).In(string(s.ID)))
	p.Progress = func(step string) { s.say(doing, step) }
	ctx, stop := context.WithCancelCause(s.ctx)
	defer stop(nil)
	go s.watch(ctx, stop)
	result, fault := s.Host.Run(ctx, p)

	sum, used := &s.usage.Tokens, result.Tokens
	sum.Input, sum.Output = sum.Input+used.Input, sum.Output+used.Output
	sum.CacheRead, sum.CacheWrite = sum.CacheRead+used.CacheRead, sum.CacheWrite+used.CacheWrite
	s.usage.LowerBound = s.usage.LowerBound || !result.Completed
	changed, err = s.since(before)
	s.worked = s.worked || p.Write && len(changed) > 0
	return result.Reply, changed, cmp.Or(context.Cause(ctx), fault, err, s.dismissed())
}

// watch stops a pass once the ledger has no more use for it.
func (s *agentRun) watch(ctx context.Context, stop context.CancelCauseFunc) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(grantPoll):
		}
		if err := s.dismissed(); err != nil {
			stop(err)
		}
	}
}

// dismissed is an error if the item has ended, or an executor's grant has.
func (s *agentRun) dismissed() error {
	r := s.Load.Read(s.ctx)
	it := r.Item(s.ID)
	var findings []rule.Finding
	if s.Role == event.Executor {
		findings = guard.Granted(r.World, it, s.Spawn)
	} else if flow.Ended(it.Log) {
		findings = r.World.Locate(it).Findings
	}
	if r.Err != nil || len(findings) == 0 {
		return r.Err
	}
	findings[0].Fix = s.Host.Name() + " was stopped; see `gd next " + string(s.ID) + "`"
	return &stopped{findings}
}
