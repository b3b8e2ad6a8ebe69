// Package loop is gd run: it takes the steps that package dispatch finds due, until none is left or for as long as it
// is told to watch. All that must outlast it is in the ledger.
package loop

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/gated-downshift/gd/gate/internal/dispatch"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lane"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/measure"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// Options say what a runner works on, and how.
type Options struct {
	// IDs are the items to work on. With none, all open ones are.
	IDs []doc.ID
	// BudgetUSD replaces the limit that the ledger, or else gd.json, has.
	BudgetUSD float64
	// Jobs is how many steps may be under way at once. It is 3 unless set.
	Jobs int
	// Watch keeps it going until its context ends. Call Poke when the line's files change.
	Watch bool
	// Codex has Codex be the executor. It reports no price, so the budget does not cover it.
	Codex bool
	// Notify is a shell command that is told when something needs the person.
	Notify string
	// SkipCards keeps open cards from that command, for a caller that tells of them itself.
	SkipCards bool
	// Say, if set, hears each new event of those items.
	Say func(view.Entry)
}

// A Gate is what a runner asks of the line beyond reading it.
type Gate interface {
	lane.Gate
	Settle(ctx context.Context) ([]string, error)
	// Ask starts a plan that the runner is to write.
	Ask(ctx context.Context, d flow.Draft) error
	// HasSession reports whether a session that has not ended wrote an item.
	HasSession(r *load.Reader, it *flow.Item) bool
	// Tell wakes that session, which has seen so many of the item's events.
	Tell(ctx context.Context, id doc.ID, known int)
}

// A Line is what a runner works with. Host gives the host for the settings as they are now.
type Line struct {
	Gate  Gate
	Load  *load.Loader
	Host  func(ctx context.Context, limits doc.Run) (lane.Host, error)
	Codex lane.Host
}

// How often a runner looks again unasked.
const (
	soon     = 250 * time.Millisecond // while gd is at work in another process
	busyPoll = 2 * time.Second        // while its own steps are under way, to pass on their events
	ciPoll   = 10 * time.Second
	idlePoll = 30 * time.Second
)

// A Runner is one gd run. Its methods are safe for concurrent use.
type Runner struct {
	line      Line
	o         Options
	poked     chan struct{}
	ended     chan ending
	notifying sync.WaitGroup

	mu      sync.Mutex
	state   view.RunState
	budget  measure.Budget
	paused  bool
	outage  outage
	running map[doc.ID]context.CancelCauseFunc
	items   map[doc.ID]*memory
}

// A memory is what a runner knows of an item beyond its ledger.
type memory struct {
	// said counts the events that have been passed on, and known those from before the runner's last step on it.
	said, known int
	stopped     bool
	jobs        jobMemory
	// author is the conversation in which the plan was last written, and wrote the version that came of it.
	author string
	wrote  doc.Hash
	// ranShort says that its last agent was stopped at the end of its share of the budget.
	ranShort bool
	// told is the need that was last passed on.
	told string
}

// New makes a runner, which does nothing until Run.
func New(line Line, o Options) *Runner {
	o.Jobs = cmp.Or(o.Jobs, 3)
	return &Runner{
		line: line, o: o, poked: make(chan struct{}, 1), ended: make(chan ending),
		running: map[doc.ID]context.CancelCauseFunc{}, items: map[doc.ID]*memory{},
	}
}

// Run takes steps until there are none, or until ctx ends. Either way no agent of its own is left.
func (r *Runner) Run(ctx context.Context) (view.RunState, error) {
	if err := r.begin(ctx); err != nil {
		return view.RunState{}, err
	}
	presence := presence{store: r.line.Load.Store}
	defer presence.leave()
	defer r.notifying.Wait()
	for {
		again, err := r.tick(ctx, &presence)
		if err != nil && ctx.Err() == nil && r.o.Watch { // which the next change may mend
			r.mu.Lock()
			r.state.Outage, again, err = err.Error(), idlePoll, nil
			r.mu.Unlock()
		}
		if err != nil || ctx.Err() != nil || again == 0 {
			return r.end(ctx, cmp.Or(ctx.Err(), err))
		}
		select {
		case <-ctx.Done():
		case <-r.poked:
		case <-time.After(again):
		case e := <-r.ended:
			r.learn(ctx, e)
		}
	}
}

func (r *Runner) begin(ctx context.Context) error {
	read := r.line.Load.Read(ctx)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.budget = read.Budget(r.o.IDs...)
	r.budget.ID, r.budget.Limit = cmp.Or(r.budget.ID, rand.Text()), cmp.Or(r.o.BudgetUSD, r.budget.Limit)
	return read.Err
}

// end stops what is under way, and reads where that leaves each item.
func (r *Runner) end(ctx context.Context, cause error) (view.RunState, error) {
	r.mu.Lock()
	left := len(r.running)
	for _, stop := range r.running {
		stop(errEnded)
	}
	r.mu.Unlock()
	ctx = context.WithoutCancel(ctx)
	for range left {
		r.learn(ctx, <-r.ended)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	read := r.line.Load.ReadAll(ctx)
	tasks, holds := r.survey(read)
	for _, t := range tasks {
		holds[t.ID] = cmp.Or(r.held(read, t), dispatch.Hold{Need: view.NeedsHelp, Next: "run `gd run` again"})
	}
	r.show(read, holds)
	return r.state, cmp.Or(cause, read.Err)
}

var (
	errEnded   = errors.New("gd run was ended")
	errStopped = errors.New("a person stopped it")
)

// tick starts what is due, and gives the nextLook.
func (r *Runner) tick(ctx context.Context, p *presence) (again time.Duration, err error) {
	if _, err := r.line.Gate.Settle(ctx); err != nil {
		return 0, err
	}
	// Under this, two runners cannot give out the same part of the budget.
	leave, err := r.line.Load.Store.TakeTurn("budget", true)
	if leave == nil {
		return soon, err
	}
	defer leave()
	r.mu.Lock()
	defer r.mu.Unlock()
	read := r.line.Load.ReadAll(ctx)
	tasks, holds := r.survey(read)
	if read.Err != nil {
		return 0, read.Err
	}
	if err := r.startDue(ctx, read, tasks, holds); err != nil {
		return 0, err
	}
	r.show(read, holds)
	r.announce(ctx, read, p)
	return r.nextLook(tasks, holds), nil
}

// startDue starts the tasks that nothing holds, in their order, and notes what each item waits for now.
func (r *Runner) startDue(ctx context.Context, read *load.Reader, tasks []dispatch.Task, holds map[doc.ID]dispatch.Hold) (err error) {
	writerWaits := map[string]bool{} // by checkout, so that no later reader keeps the writer out
	for i, t := range tasks {
		hold := r.held(read, t)
		if slots := r.o.Jobs - len(r.running); hold.Need == "" && !writerWaits[t.Dir] && slots > 0 {
			if !r.o.Watch { // no more work is coming, so no part of the budget need be kept for it
				slots = min(slots, len(tasks)-i)
			}
			if hold, err = r.start(ctx, read, t, slots); err != nil {
				return err
			}
		}
		if hold.Need == "" {
			writerWaits[t.Dir] = writerWaits[t.Dir] || t.Writes()
			hold = dispatch.Hold{Need: view.NeedsTime, Next: "wait: its turn comes", Soon: len(r.running) == 0}
		}
		holds[t.ID] = hold
	}
	return nil
}

// nextLook says when to look again at the latest. That is 0 if there is nothing to wait for.
func (r *Runner) nextLook(tasks []dispatch.Task, holds map[doc.ID]dispatch.Hold) time.Duration {
	var waits []time.Duration
	if r.o.Watch {
		waits = append(waits, idlePoll)
	}
	if len(r.running) > 0 {
		waits = append(waits, busyPoll)
	}
	for id, hold := range holds {
		if hold.Soon && r.running[id] == nil {
			waits = append(waits, soon)
		}
	}
	for _, t := range tasks {
		switch need, ci := holds[t.ID].Need, r.memoryOf(t.ID).jobs.notBefore; {
		case need == view.NeedsHost && !r.outage.isGivenUp(r.o.Watch):
			// A timer does not run while the machine sleeps, so a long wait is taken in parts.
			waits = append(waits, min(time.Until(r.outage.until), idlePoll))
		case need == view.NeedsTime && !ci.IsZero() && r.running[t.ID] == nil:
			waits = append(waits, time.Until(ci))
		}
	}
	if len(waits) == 0 {
		return 0
	}
	return max(slices.Min(waits), soon)
}

// survey finds what is due, and counts the budget.
func (r *Runner) survey(read *load.Reader) ([]dispatch.Task, map[doc.ID]dispatch.Hold) {
	for _, id := range slices.Concat(read.Open(), r.o.IDs) {
		if it := read.Item(id); measure.InScope(read.World, it, r.o.IDs) && r.items[id] == nil {
			r.items[id] = &memory{said: len(it.Log), known: -1}
		}
	}
	prices, _ := read.Prices()
	counted := slices.Concat(lists.Map(slices.Concat(read.Open(), slices.Sorted(maps.Keys(r.items))), read.Item), read.Lately())
	r.budget = r.budget.Counted(read.World, prices, counted, r.o.IDs)
	return dispatch.Desk{
		World: read.World, Scope: r.o.IDs, Watching: r.o.Watch, HasSession: func(it *flow.Item) bool { return r.line.Gate.HasSession(read, it) },
	}.Due()
}

func (r *Runner) memoryOf(id doc.ID) *memory {
	if r.items[id] == nil {
		r.items[id] = &memory{known: -1}
	}
	return r.items[id]
}
