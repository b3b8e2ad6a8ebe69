package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gated-downshift/gd/gate/internal/dispatch"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/lane"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// An ending is how one task went.
type ending struct {
	task     dispatch.Task
	outcomes []view.Outcome
	err      error
	// session is the conversation of an agent.
	session string
}

// held says why the runner leaves a task that is due, or is zero.
func (r *Runner) held(read *load.Reader, t dispatch.Task) dispatch.Hold {
	m, it := r.memoryOf(t.ID), read.Item(t.ID)
	switch {
	case r.running[t.ID] != nil:
		return dispatch.Hold{Need: view.NeedsTime, Next: "wait: gd is at work on it"}
	case m.stopped:
		return dispatch.Hold{Need: view.NeedsHelp, Next: "a person has stopped it, and can let it go on"}
	case r.paused:
		return dispatch.Hold{Need: view.NeedsPerson, Next: "the line is paused"}
	case m.jobs.parked(it, t) != "":
		return dispatch.Hold{Need: view.NeedsHelp, Next: m.jobs.parked(it, t)}
	case time.Now().Before(m.jobs.notBefore):
		return dispatch.Hold{Need: view.NeedsTime, Next: "wait: CI is pending"}
	case dispatch.MeetsSession(read.World, t):
		return dispatch.Hold{Need: view.NeedsTime, Next: "wait: a session's executor is at work in its checkout"}
	case t.Role == "" || r.byCodex(t):
		return dispatch.Hold{}
	case r.outage.holds(r.o.Watch):
		return dispatch.Hold{Need: view.NeedsHost, Next: r.outage.cause.Error()}
	case r.budget.Share(1) > 0:
		return dispatch.Hold{}
	case r.budget.Promised > 0:
		return dispatch.Hold{Need: view.NeedsTime, Next: "wait: the agents at work may need the rest of the budget", Soon: len(r.running) == 0}
	}
	return dispatch.Hold{Need: view.NeedsBudget, Next: fmt.Sprintf("%s of the budget of %s is spent: raise it with `gd run --budget USD`",
		plain.Dollars(r.budget.Spent, 4), plain.Dollars(r.budget.Limit, 4))}
}

func (r *Runner) byCodex(t dispatch.Task) bool {
	return r.o.Codex && t.Role == event.Executor && t.Post == ""
}

// start begins a task, as one of so many that could start now. The hold is zero if its checkout is taken.
func (r *Runner) start(ctx context.Context, read *load.Reader, t dispatch.Task, slots int) (dispatch.Hold, error) {
	leave, err := r.line.Load.Store.TakeTurn(t.Dir, t.Writes())
	if leave == nil {
		return dispatch.Hold{}, err
	}
	m, it := r.memoryOf(t.ID), read.Item(t.ID)
	m.known, m.told = len(it.Log), ""
	// Its own cause says in the ledger why an agent was stopped.
	own, stop := context.WithCancelCause(context.WithoutCancel(ctx))
	work := r.prepare(own, read, t, slots)
	r.running[t.ID] = stop
	r.Poke() // to pass on that it has started
	go func() {
		e := work()
		e.task = t
		stop(nil)
		leave()
		r.ended <- e
	}()
	return dispatch.Hold{Need: view.NeedsTime, Next: "wait: gd is at work on it"}, nil
}

// prepare has an agent admitted at once, so that the next one's share leaves out this one's.
func (r *Runner) prepare(ctx context.Context, read *load.Reader, t dispatch.Task, slots int) (work func() ending) {
	switch {
	case t.Draft != nil:
		return func() ending { return ending{err: r.line.Gate.Ask(ctx, *t.Draft)} }
	case t.Job != nil:
		job := *t.Job
		job.Wait = false // the runner asks again itself, and leaves the checkout free meanwhile
		return func() ending {
			outcomes, err := r.line.Gate.Run(ctx, job)
			return ending{outcomes: outcomes, err: err}
		}
	}
	agent := lane.Agent{Role: t.Role, ID: t.ID, Terms: event.Unattended{Budget: r.budget.ID, Limit: r.budget.Limit, Post: t.Post}}
	m := r.memoryOf(t.ID)
	if m.ranShort { // a second agent with as small a share would only do the same work again
		slots = 1
	}
	host, err := r.line.Codex, error(nil)
	if !r.byCodex(t) {
		agent.Terms.Share = r.budget.Share(slots)
		host, err = r.line.Host(ctx, read.World.Settings.Run)
	}
	if t.Role == event.Planner && m.author != "" && m.wrote == read.Item(t.ID).Plan.Hash { // which need not read everything again
		agent.Session, agent.Resume = m.author, true
		m.author = ""
	}
	var running *lane.Running
	var failures []rule.Finding
	if err == nil {
		running, failures, err = lane.Line{Host: host, Gate: r.line.Gate, Load: r.line.Load}.Start(ctx, agent)
	}
	if running == nil {
		return func() ending { return ending{outcomes: []view.Outcome{view.No(t.ID, failures...)}, err: err} }
	}
	r.budget.Promised += agent.Terms.Share
	return func() ending {
		_, err := running.Finish() // what the agent got wrong is in the ledger
		return ending{err: err, session: running.Session}
	}
}

// learn takes note of how a task ended.
func (r *Runner) learn(ctx context.Context, e ending) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.running, e.task.ID)
	m, it := r.memoryOf(e.task.ID), r.line.Load.Read(ctx).Item(e.task.ID)
	failure := ""
	m.ranShort = errors.Is(e.err, lane.ErrSpent)
	switch out, isOutage := errors.AsType[*lane.Outage](e.err); {
	case isOutage:
		r.outage.met(out)
		return
	case m.ranShort, errors.Is(e.err, errStopped), errors.Is(e.err, errEnded), errors.Is(e.err, context.Canceled):
		return
	case e.err != nil:
		failure = e.err.Error()
	case e.session != "":
		if !r.byCodex(e.task) && !time.Now().Before(r.outage.until) {
			r.outage = outage{}
		}
		m.jobs = jobMemory{}
		if e.task.Role == event.Planner && !it.IsSkeleton() {
			m.author, m.wrote = e.session, it.Plan.Hash
		}
		return
	case e.task.Job != nil && e.task.Job.Kind == view.CIJob && it.CIStanding().State == event.CIPending:
		m.jobs = jobMemory{notBefore: time.Now().Add(ciPoll)}
		return
	}
	for _, o := range e.outcomes {
		if len(o.Failures) > 0 {
			failure = cmp.Or(failure, o.Failures[0].String())
		}
	}
	m.jobs.ran(it, e.task, failure)
}
