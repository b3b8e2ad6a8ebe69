package lane

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/guard"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/measure"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/store"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/spc"
)

// grantPoll is how often a running pass is checked against the ledger.
const grantPoll = time.Second

// A Line runs agents on one host, for one repository.
type Line struct {
	Host Host
	Gate Gate
	Load *load.Loader
	// Progress, if set, hears what is being done now. It may be called on another goroutine.
	Progress func(doing string)
}

// A Running is one agent from its start to its end, which may take several passes.
type Running struct {
	Line
	Agent
	ctx      context.Context
	presence *store.Presence
	prices   spc.Prices
	brief    string

	outcome view.Outcome
	// worked says that a pass has changed the checkout, and cut why the host stopped the agent.
	worked bool
	cut    string

	mu    sync.Mutex
	usage []event.Used
	shown view.AtWork
}

// Run starts an agent, and takes it to its end. The error is a fault of the environment.
func (l Line) Run(ctx context.Context, a Agent) (view.Outcome, error) {
	s, failures, err := l.Start(ctx, a)
	if s == nil {
		return view.No(a.ID, failures...), err
	}
	return s.Finish()
}

// Start has an agent admitted, or gives nil. The caller must call Finish.
func (l Line) Start(ctx context.Context, a Agent) (*Running, []rule.Finding, error) {
	r := l.Load.Read(ctx)
	a.Spawn, a.Model, a.Dir = newSpawn(), l.Host.Model(), r.Abs(r.World.Dir(r.Item(a.ID)))
	a.Session, a.Own = cmp.Or(a.Session, string(a.Spawn)), a.Model != ""
	// It is there before the ledger names it, so that nobody takes it for dead.
	presence, err := l.Load.Store.Appear(store.Agents, string(a.Spawn))
	if err != nil {
		return nil, nil, err
	}
	brief, model, failures, err := l.Gate.Admit(ctx, a)
	if err != nil || brief == "" {
		presence.Leave()
		return nil, failures, err
	}
	a.Model = model
	s := &Running{Line: l, Agent: a, ctx: ctx, presence: presence, brief: brief, outcome: view.Yes(a.ID)}
	s.prices, _ = r.Prices()
	s.outcome.ShadowFailures = append(s.outcome.ShadowFailures, failures...)
	s.shown = view.AtWork{ID: a.ID, Role: cmp.Or(string(a.Terms.Post), string(a.Role)), Model: string(model), Since: r.World.Now}
	if a.Role == event.Planner && a.Terms.Budget != "" {
		s.shown.Role = string(event.Author)
	}
	s.say()
	return s, nil, nil
}

// newSpawn is a random UUID, which is what Claude Code wants a session to be called.
func newSpawn() event.SpawnID {
	var b [16]byte
	rand.Read(b[:])
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return event.SpawnID(fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:]))
}

// Finish lets the agent work, and records its end however it goes.
func (s *Running) Finish() (view.Outcome, error) {
	defer s.presence.Leave()
	fault := s.work()
	if stop, ok := errors.AsType[*stopped](fault); ok {
		fault = nil
		s.fail(stop.findings...)
	}
	err := errors.Join(fault, s.end(fault))
	return s.outcome, err
}

func (s *Running) work() error {
	switch {
	case !s.Own:
		return s.converse()
	case s.Role == event.Planner:
		return s.plan()
	case s.Role == event.Reviewer:
		return s.review()
	}
	return s.execute()
}

// stopped is the error of a pass that gd ended, because the agent may not go on.
type stopped struct{ findings []rule.Finding }

func (s *stopped) Error() string { return s.findings[0].String() }

// command is the command that runs this host again, with some arguments.
func (s *Running) command(arguments string) string {
	return "`gd lane " + string(s.Model) + " " + arguments + " " + string(s.ID) + "`"
}

// end records the tokens, and for a spawn that has handed in no result the reason why.
func (s *Running) end(fault error) error {
	stop := event.Stopped{Spawn: s.Spawn, Ending: event.Finished, Model: cmp.Or(s.Ran, s.Model), Why: s.cut}
	switch {
	case fault != nil && s.Terms.Budget != "":
		stop.Ending, stop.Why = event.Interrupted, fault.Error()
	case fault != nil && s.Role == event.Executor && !s.worked: // which leaves the plan as ready as it was
		stop.Ending = event.NeverStarted
	case s.ctx.Err() != nil:
		stop.Ending = event.Killed
	case fault != nil:
		stop.Ending = flow.Faulted
	}
	if s.Own && len(s.usage) > 0 {
		t := s.usage[0].Tokens
		s.note(fmt.Sprintf("%s used %d input, %d cached and %d output tokens; it reports no model or price", s.Host.Name(), t.Input+t.CacheWrite, t.CacheRead, t.Output))
	}
	return s.Load.Change(context.WithoutCancel(s.ctx), func(c *load.Change) error {
		it := c.Item(s.ID)
		var writes []flow.Write
		if !s.outcome.Pass && it.Awaits(s.Spawn) {
			writes = c.World.Refuse(it, s.Role, s.outcome.Failures, false)
		}
		if it.Awaits(s.Spawn) {
			writes = append(writes, flow.Write{ID: s.ID, Data: stop})
		}
		return c.Append(append(writes, flow.Used(it, s.usage...)...)...)
	})
}

func (s *Running) item() *flow.Item { return s.Load.Read(s.ctx).Item(s.ID) }

func (s *Running) note(text string) { s.outcome.Notes = append(s.outcome.Notes, text) }

func (s *Running) fail(findings ...rule.Finding) {
	s.outcome.Pass, s.outcome.Failures = false, append(s.outcome.Failures, findings...)
}

// say shows progress in the terminal and in the item's row.
func (s *Running) say(doing ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.shown.Doing = plain.Clip(strings.Join(strings.Fields(strings.Join(lists.Filter(doing, func(d string) bool { return d != "" }), " · ")), " "), 200)
	s.presence.Say(s.shown)
	s.Load.Store.NoteAlive(s.ID, s.Load.Now())
	if s.Progress != nil && s.shown.Doing != "" {
		s.Progress(string(s.Model) + " · " + s.shown.Doing)
	}
}

// with is the usage of the passes so far, and of one more.
func (s *Running) with(more []event.Used) []event.Used {
	sum := lists.Map(measure.Merged(s.usage, more...), func(u event.Used) event.Used { u.Spawn = s.Spawn; return u })
	return lists.Filter(sum, func(u event.Used) bool { return u.Tokens != spc.Tokens{} || u.USD > 0 })
}

// used records what the agent has used so far, so that a crash loses little of it and every runner's budget sees it.
func (s *Running) used(inPass []event.Used) {
	sum := s.with(inPass)
	s.mu.Lock()
	s.shown.USD = measure.USD(s.prices, sum...)
	s.presence.Say(s.shown)
	s.mu.Unlock()
	_ = s.Load.Change(s.ctx, func(c *load.Change) error { return c.Append(flow.Used(c.Item(s.ID), sum...)...) }) // end records it again
}

// run runs the host once, for as long as the ledger has a use for the agent.
func (s *Running) run(doing string, p Pass) (Result, error) {
	s.say(doing)
	p.Agent, p.Scratch = s.Agent, s.Load.Store.Path(store.Ledgers.In(string(s.Model)).In(string(s.ID)))
	if p.MostUSD = s.Terms.Share - measure.USD(s.prices, s.usage...); s.Terms.Share > 0 && p.MostUSD <= 0 {
		return Result{}, ErrSpent
	}
	ctx, stop := context.WithCancelCause(s.ctx)
	defer stop(nil)
	over := false
	p.Progress = func(step string) { s.say(doing, step) }
	p.Used = func(usage []event.Used) {
		if over { // the host has not stopped by itself, so its prices are not gd's
			stop(ErrSpent)
		}
		s.used(usage)
		over = s.Terms.Share > 0 && measure.USD(s.prices, usage...) >= p.MostUSD
	}
	go s.watch(ctx, stop)
	result, fault := s.Host.Run(ctx, p)
	s.usage = s.with(result.Usage)
	return result, cmp.Or(context.Cause(ctx), fault)
}

// watch stops a pass once the ledger has no more use for it.
func (s *Running) watch(ctx context.Context, stop context.CancelCauseFunc) {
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

// dismissed is an error if the item has ended, or an executor's grant has. Where the hook stops the writes of one
// whose work is complete, it may still give its report.
func (s *Running) dismissed() error {
	r := s.Load.Read(s.ctx)
	it := r.Item(s.ID)
	var findings []rule.Finding
	switch spawn := it.SpawnOf(s.Spawn); {
	case s.Role == event.Executor && (s.Own || spawn != nil && spawn.Data.Grant != nil && spawn.Data.Grant.Binding != r.World.Binding(it)):
		findings = guard.Granted(r.World, it, s.Spawn)
	case flow.Ended(it.Log) && (s.Terms.Post == "" || flow.Landed(it.Log) == nil):
		findings = r.World.Locate(it).Findings
	}
	if r.Err != nil || len(findings) == 0 {
		return r.Err
	}
	findings[0].Fix = s.Host.Name() + " was stopped; see `gd next " + string(s.ID) + "`"
	return &stopped{findings}
}
