package gate

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/gated-downshift/gd/gate/internal/claude"
	"github.com/gated-downshift/gd/gate/internal/codex"
	"github.com/gated-downshift/gd/gate/internal/dispatch"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/draft"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lane"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/loop"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/store"
	"github.com/gated-downshift/gd/gate/internal/view"
)

type (
	// RunOptions say what a runner works on, and how.
	RunOptions = loop.Options
	// A RunState is where a runner stands.
	RunState = view.RunState
	// A RunItem is where it has got with one item.
	RunItem = view.RunItem
	// A Need says what an item waits for, when a runner has no step to take on it.
	Need = view.Need
	// A Budget is the most that a runner may spend, and what it has spent of that.
	Budget = view.Budget
	// An AtWork is an agent that gd has started, while it runs.
	AtWork = view.AtWork
)

// The needs.
const (
	NeedsNothing = view.NeedsNothing
	NeedsPerson  = view.NeedsPerson
	NeedsTime    = view.NeedsTime
	NeedsAuthor  = view.NeedsAuthor
	NeedsHelp    = view.NeedsHelp
	NeedsBudget  = view.NeedsBudget
	NeedsHost    = view.NeedsHost
)

// A Runner takes every step that is not a person's. It never gives a go. Its methods are safe for concurrent use.
type Runner struct {
	*loop.Runner
	line *Line
	// Script, if it is set before Run, plays each agent in place of Claude Code.
	Script func(ctx context.Context, call AgentCall) (reply string, usage []Usage, err error)

	once   sync.Once
	host   claude.Host
	noHost error
}

// An AgentCall is one agent that a script is to play. The hook knows it by its session, and by Plugin and its role.
type AgentCall struct {
	ID                          ID
	Role                        Role
	Session, Model, Dir, Prompt string
	// MostUSD is its share of the budget.
	MostUSD float64
	// Progress shows what the agent is doing.
	Progress func(doing string)
	// Used records all that it has used so far.
	Used func([]Usage)
}

// Runner makes a runner, which does nothing until its Run.
func (l *Line) Runner(o RunOptions) *Runner {
	r := &Runner{line: l}
	r.Runner = loop.New(loop.Line{Gate: laneGate{l}, Load: l.load, Host: r.hostFor, Codex: codex.Host{}}, o)
	return r
}

// Run takes steps until there are none, or with Watch until ctx ends. No agent of its own outlives it. If one of gd's
// agents calls it, the error is a *Refusal.
func (r *Runner) Run(ctx context.Context) (RunState, error) {
	if err := refuseAgents(); err != nil {
		return RunState{}, err
	}
	if r.UsesCodex() {
		if err := (codex.Host{}).Probe(ctx, true); err != nil {
			return RunState{}, err
		}
	}
	defer func() { _ = os.RemoveAll(r.host.Plugin) }()
	return r.Runner.Run(ctx)
}

func refuseAgents() error {
	if os.Getenv(claude.AgentVar)+os.Getenv("CODEX_SANDBOX")+os.Getenv("CODEX_SANDBOX_NETWORK_DISABLED") == "" {
		return nil
	}
	return &Refusal{[]Finding{rule.RoleExceeded.At("", "one of gd's agents may not start `gd run`", "say in your report what is needed")}}
}

func (r *Runner) hostFor(ctx context.Context, limits doc.Run) (lane.Host, error) {
	if r.Script != nil {
		return scripted(r.Script), nil
	}
	r.once.Do(func() {
		r.host = claude.Host{Store: r.line.store, Sandbox: claude.HasSandbox(ctx)}
		r.host.Plugin, r.noHost = claude.WritePlugin()
	})
	host := r.host
	host.Limits, host.Sandbox = limits, host.Sandbox && (limits.Sandbox == nil || *limits.Sandbox)
	return host, r.noHost
}

type scripted func(context.Context, AgentCall) (string, []Usage, error)

func (scripted) Name() string       { return "the script" }
func (scripted) Model() route.Model { return "" }

func (play scripted) Run(ctx context.Context, p lane.Pass) (lane.Result, error) {
	reply, usage, err := play(ctx, AgentCall{
		ID: p.ID, Role: p.Role, Session: p.Session, Model: string(p.Model), Dir: p.Dir, Prompt: p.Prompt, MostUSD: p.MostUSD,
		Progress: p.Progress, Used: func(usage []Usage) { p.Used(used("", usage)) },
	})
	p.Used(used("", usage)) // before its report ends it, as a real host's stream has it
	return lane.Result{Reply: reply, Usage: used("", usage)}, err
}

// Request starts a plan from the person's words, for a runner to write. The same words, while their plan is open, give
// that plan again. With no id, it gets one from its first words.
func (l *Line) Request(ctx context.Context, id ID, words string) (ID, error) {
	if words = strings.TrimSpace(words); words == "" {
		return "", errors.New("a request needs some words")
	}
	if err := refuseAgents(); err != nil {
		return "", err
	}
	r := l.load.Read(ctx)
	for _, open := range r.Open() {
		if it := r.Item(open); id == "" && it.Plan.Value.Request == words && !flow.Ended(it.Log) {
			return open, r.Err
		}
	}
	id = cmp.Or(id, draft.NameFor(r.World, words))
	return id, laneGate{l}.Ask(ctx, Draft{Kind: KindPlan, ID: id, Request: words})
}

func (g laneGate) Ask(ctx context.Context, d Draft) error {
	var due, begun bool // the runner read without the lock, perhaps while a task was landing
	if err := g.load.Change(ctx, func(c *load.Change) error {
		c.Drafts = true
		it := c.Item(d.ID)
		due, begun = draft.IsDue(c.World, d), it.IsSkeleton() && it.Plan.Value.Request == d.Request
		return nil
	}); err != nil || !due {
		return err
	}
	if !begun {
		if _, err := g.New(ctx, d); err != nil {
			return err
		}
	}
	return g.load.Change(ctx, func(c *load.Change) error {
		return c.Append(flow.Write{ID: c.Item(d.ID).ID, Data: event.Drafted{Requested: true}})
	})
}

// AtWork lists the agents that gd has started and that run now, in any process, oldest first.
func (l *Line) AtWork() []AtWork {
	agents := store.AllPresent[AtWork](l.store, store.Agents)
	slices.SortFunc(agents, func(a, b AtWork) int { return cmp.Or(a.Since.Compare(b.Since), cmp.Compare(a.ID, b.ID)) })
	return agents
}

// Notify runs a shell command of the user's, if it is not empty, with a text about an item as its data: on its
// standard input and in GD_MESSAGE, with the id in GD_ID.
func Notify(ctx context.Context, command string, id ID, text string) error {
	return loop.Notify(ctx, command, id, text)
}

// NotifyOfCard is Notify for the card that an item waits for, unless a runner that watches tells of it.
func (l *Line) NotifyOfCard(ctx context.Context, command string, item Item) error {
	if r := l.load.Read(ctx); loop.TellsOf(r, r.Item(item.ID)) {
		return nil
	}
	return Notify(ctx, command, item.ID, item.Summary+": "+item.Next)
}

// stepsFor lists the next steps as a session is to see them. Those that a runner will take are only to be waited for.
func (l *Line) stepsFor(r *load.Reader, ids ...ID) []Step {
	steps := r.World.Next(ids...)
	desk := dispatch.Desk{World: r.World, HasSession: func(it *flow.Item) bool { return laneGate{l}.HasSession(r, it) }, Watching: true}
	for i, step := range steps {
		if step.Action == ActionWait || step.Action == ActionDecide || !loop.Covers(r, r.Item(step.ID)) {
			continue
		}
		if task, _ := desk.Take(step); task != nil {
			steps[i] = Step{ID: step.ID, Action: ActionWait, Text: "gd runs it from here: end your turn, and you are woken if it needs your judgment"}
		}
	}
	return steps
}
