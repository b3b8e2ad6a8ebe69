package gate

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gated-downshift/gd/gate/internal/codex"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/store"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// onCodex stands for whichever model Codex runs, which it does not report. It has no price.
const onCodex route.Model = "codex"

// grantPoll is how often a running pass is checked against the ledger. No hook stands before Codex's calls.
const grantPoll = time.Second

// A shift is one spawn of Codex, which may take several passes.
type shift struct {
	Lane
	ctx   context.Context
	line  *Line
	bench *store.Bench
	spawn event.SpawnID
	dir   string
	brief string

	outcome Outcome
	usage   Usage
	// worked says that a pass has changed the checkout.
	worked bool
}

// onShift spawns Codex, calls work, and ends the spawn however that goes.
func (l *Line) onShift(ctx context.Context, lane Lane, work func(*shift) error) (Outcome, error) {
	// The bench is the item's own and not its checkout's, where gd red and other plans' jobs must still get a turn.
	patience, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	bench, err := l.store.Take(patience, "lane:"+string(lane.ID), lane.ID)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return view.No(lane.ID, rule.NotReady.At("", "Codex is at work on "+string(lane.ID)+" already", "wait until it ends, or interrupt it")), nil
	} else if err != nil {
		return Outcome{}, err
	}
	defer bench.Leave()

	r := l.read(ctx)
	s := &shift{Lane: lane, ctx: ctx, line: l, bench: bench, spawn: event.SpawnID("codex_" + rand.Text()), usage: Usage{Model: string(onCodex)}}
	s.dir = r.Abs(r.world.Dir(r.Item(lane.ID)))
	admission, err := l.Spawn(ctx, Spawn{Role: lane.Role, ID: string(s.spawn), Dir: s.dir, PlanID: string(lane.ID), on: onCodex})
	if err != nil || admission.Brief == "" {
		return view.No(lane.ID, admission.Failures...), err
	}
	s.brief, s.outcome = admission.Brief, view.Yes(lane.ID)
	fault := work(s)
	if refusal, ok := errors.AsType[*Refusal](fault); ok {
		fault = nil
		s.fail(refusal.Findings...)
	}
	s.outcome.ShadowFailures = append(s.outcome.ShadowFailures, admission.Failures...)
	err = errors.Join(fault, s.end(fault))
	return s.outcome, err
}

// end records the tokens, and for a spawn that has handed in no result the reason why.
func (s *shift) end(fault error) error {
	ending := event.Finished
	switch {
	case fault != nil && s.Role == RoleExecutor && !s.worked: // which leaves the plan as ready as it was
		ending = event.NeverStarted
	case s.ctx.Err() != nil:
		ending = event.Killed
	case fault != nil:
		ending = flow.Faulted
	}
	var usage []Usage
	if t := s.usage.Tokens; t.Input+t.CacheRead+t.Output > 0 {
		usage = []Usage{s.usage}
		s.note(fmt.Sprintf("Codex used %d input, %d cached and %d output tokens; it reports no model or price", t.Input+t.CacheWrite, t.CacheRead, t.Output))
	}
	return s.line.change(context.WithoutCancel(s.ctx), func(c *change) error {
		it := c.Item(s.ID)
		var writes []flow.Write
		if !s.outcome.Pass && it.Awaits(s.spawn) {
			writes = c.world.Refuse(it, s.Role, s.outcome.Failures, false)
		}
		if writes = append(writes, flow.Stop(it, s.spawn, ending, onCodex)...); it.Damage == nil {
			writes = append(writes, used(it, s.spawn, usage)...)
		}
		return c.append(writes...)
	})
}

func (s *shift) item() *flow.Item { return s.line.read(s.ctx).Item(s.ID) }

func (s *shift) note(text string) { s.outcome.Notes = append(s.outcome.Notes, text) }

func (s *shift) fail(findings ...Finding) {
	s.outcome.Pass, s.outcome.Failures = false, append(s.outcome.Failures, findings...)
}

// say shows progress in the terminal and in the item's row.
func (s *shift) say(doing ...string) {
	text := strings.Join(strings.Fields(string(onCodex)+" · "+strings.Join(doing, " · ")), " ")
	s.line.store.Hear(s.ID, s.line.now())
	if s.bench.Say(text); s.Progress != nil {
		s.Progress(text)
	}
}

// pass runs Codex once, and lists what changed meanwhile, even if the pass failed.
func (s *shift) pass(doing string, p codex.Pass) (reply string, changed []string, err error) {
	s.say(doing)
	before, err := s.look()
	if err != nil {
		return "", nil, err
	}
	p.Dir, p.Scratch = s.dir, s.line.store.Path(store.Ledgers.In("codex").In(string(s.ID)))
	p.Progress = func(step string) { s.say(doing, step) }
	ctx, stop := context.WithCancelCause(s.ctx)
	defer stop(nil)
	go s.watch(ctx, stop)
	result, fault := codex.Run(ctx, p)

	sum, used := &s.usage.Tokens, result.Tokens
	sum.Input, sum.Output = sum.Input+used.Input, sum.Output+used.Output
	sum.CacheRead, sum.CacheWrite = sum.CacheRead+used.CacheRead, sum.CacheWrite+used.CacheWrite
	s.usage.LowerBound = s.usage.LowerBound || !result.Completed
	changed, err = s.since(before)
	s.worked = s.worked || p.Write && len(changed) > 0
	return result.Reply, changed, cmp.Or(context.Cause(ctx), fault, err, s.dismissed())
}

// watch stops a pass once the ledger has no more use for it.
func (s *shift) watch(ctx context.Context, stop context.CancelCauseFunc) {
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

// dismissed is a *Refusal if the item has ended, or an executor's grant has.
func (s *shift) dismissed() error {
	r := s.line.read(s.ctx)
	it := r.Item(s.ID)
	var findings []Finding
	if s.Role == RoleExecutor {
		findings = r.world.Granted(it, s.spawn)
	} else if flow.Ended(it.Log) {
		findings = r.world.Locate(it).Findings
	}
	if r.err != nil || len(findings) == 0 {
		return r.err
	}
	findings[0].Fix = "Codex was stopped; see `gd next " + string(s.ID) + "`"
	return &Refusal{findings}
}

// A sight is all that a pass could change and git can see, and the settings that it is judged by.
type sight struct {
	tree, head git.OID
	settings   map[store.Name]doc.Hash
}

// offLimits reports whether a change is one that even a write pass may not make.
func offLimits(changed string) bool { return strings.HasPrefix(changed, string(store.Planning)+"/") }

func (s *shift) look() (now sight, err error) {
	ctx, repo := context.WithoutCancel(s.ctx), git.Repo{Dir: s.dir}
	now.settings = map[store.Name]doc.Hash{}
	for _, name := range []store.Name{store.Settings, store.Routing} {
		text, _ := os.ReadFile(s.line.store.Path(name)) // routing is optional
		now.settings[name] = store.Sum(text)
	}
	if now.head, err = repo.Head(ctx); err == nil {
		now.tree, err = repo.Snapshot(ctx)
	}
	return now, err
}

func (s *shift) since(before sight) ([]string, error) {
	now, err := s.look()
	if err != nil {
		return nil, err
	}
	changes, err := git.Repo{Dir: s.dir}.Diff(context.WithoutCancel(s.ctx), before.tree, now.tree)
	changed := lists.Map(changes, git.Change.Path)
	for name, hash := range now.settings {
		if before.settings[name] != hash {
			changed = append(changed, string(name))
		}
	}
	if now.head != before.head && s.Role != RoleExecutor { // under whom a commit is verify's to judge
		changed = append(changed, "HEAD")
	}
	slices.Sort(changed)
	return changed, err
}
