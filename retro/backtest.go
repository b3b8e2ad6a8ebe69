package retro

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/spc"
)

// A Backtest is what one change would have done to the settled units that passed the plan gate.
type Backtest struct {
	// Caught is the share that the change would have blocked, among the units that failed a later station.
	Caught spc.Rate `json:"caught"`
	// Blocked is the share that it would have blocked, among the units that landed and failed nowhere.
	Blocked spc.Rate `json:"blocked"`
	// Hits are the units in either count, oldest first.
	Hits []Hit `json:"hits"`
	// Moves are the changes of executor that another routing would have made.
	Moves []Move `json:"moves"`
	// Limits say what this replay cannot know.
	Limits []string `json:"limits"`
}

// A Hit is a unit that the change would have blocked.
type Hit struct {
	ID     string    `json:"id"`
	SHA256 gate.Hash `json:"sha256"`
	Failed bool      `json:"failed"`
	Rules  []string  `json:"rules"`
}

// A Move gathers the units that would have gone to another executor.
type Move struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Failed is their failure rate with the executor that really ran. It says nothing of how To would have done.
	Failed spc.Rate `json:"failed"`
}

// Promote replays history as if a shadow rule had blocked.
func Promote(ctx context.Context, line *gate.Line, rule string) (Backtest, error) {
	h, err := history(ctx, line)
	if err != nil {
		return Backtest{}, err
	}
	if rule = strings.ToUpper(rule); !slices.Contains(h.Shadow, rule) {
		return Backtest{}, &NotShadowError{Rule: rule, Shadow: h.Shadow}
	}
	t := sampleOf(h.Plans)
	replays, err := line.Replay(ctx, "", t.stories...)
	if err != nil {
		return Backtest{}, err
	}
	// The ledger knows what the rule said at the time, and the replay what a rule written since then would say.
	b := t.score(func(i int) []string {
		if slices.Contains(t.stories[i].Shadow, rule) || replays[i].Snapshot && slices.Contains(ruleNames(replays[i].Shadow), rule) {
			return []string{rule}
		}
		return nil
	})
	b.limit(replays, func(r gate.Replay) bool { return !r.Snapshot }, "could not be checked again because the plan or snapshot was not kept, so only what the rule said at the time counts")
	return b, nil
}

// A NotShadowError is the error of promoting something other than a shadow rule of the documents.
type NotShadowError struct {
	Rule string
	// Shadow names the rules that could be.
	Shadow []string
}

func (e *NotShadowError) Error() string {
	return fmt.Sprintf("%q is not a shadow rule that judges documents; those are: %s", e.Rule, cmp.Or(strings.Join(e.Shadow, ", "), "none"))
}

// Reroute replays history with a routing file in place of today's. A unit counts as blocked if the file makes it
// break a rule that it does not break under today's routing.
func Reroute(ctx context.Context, line *gate.Line, routing string) (Backtest, error) {
	h, err := history(ctx, line)
	if err != nil {
		return Backtest{}, err
	}
	t := sampleOf(h.Plans)
	after, err := line.Replay(ctx, routing, t.stories...)
	if err != nil {
		return Backtest{}, err
	}
	before, err := line.Replay(ctx, "", t.stories...)
	if err != nil {
		return Backtest{}, err
	}
	b := t.score(func(i int) []string {
		old := ruleNames(before[i].Failures)
		return where(ruleNames(after[i].Failures), func(rule string) bool { return !slices.Contains(old, rule) })
	})
	b.Moves = t.moves(before, after)
	b.Limits = append(b.Limits, "No model is run, so nothing here says how another executor, reviewer or verifier would have done, or at what cost.",
		"Only plans are replayed, not the limits on a feature's tasks.")
	b.limit(after, func(r gate.Replay) bool { return len(r.Plan) == 0 }, "could not be checked again because the plan was not kept, and so changed nothing here")
	return b, nil
}

func (b *Backtest) limit(replays []gate.Replay, lacking func(gate.Replay) bool, what string) {
	if n := len(where(replays, lacking)); n > 0 {
		b.Limits = append(b.Limits, plain.Count(n, "unit")+" "+what+".")
	}
}

// A sample holds the units that have landed or failed, which are the ones that the plan gate's leak rate counts.
type sample struct {
	stories []gate.Story
	failed  []bool
}

func sampleOf(stories []gate.Story) sample {
	type key struct {
		id      string
		version int
	}
	ends := map[key]bool{}
	failed, landed := leak(stories).Units()
	for i, u := range slices.Concat(failed, landed) {
		ends[key{u.ID, u.Version}] = i < len(failed)
	}
	var t sample
	for _, s := range stories {
		if failed, settled := ends[key{s.ID, s.Version}]; settled {
			t.stories, t.failed = append(t.stories, s), append(t.failed, failed)
		}
	}
	return t
}

func (t sample) score(blockedBy func(i int) []string) Backtest {
	b := Backtest{Hits: []Hit{}, Moves: []Move{}, Limits: []string{
		"A blocked plan is amended and tried again, so blocking a bad plan may not have prevented its failure, and blocking a good one only delays it.",
	}}
	hit, all := map[bool]int{}, map[bool]int{}
	for i, s := range t.stories {
		all[t.failed[i]]++
		if rules := blockedBy(i); len(rules) > 0 {
			hit[t.failed[i]]++
			b.Hits = append(b.Hits, Hit{s.ID, s.Plan, t.failed[i], rules})
		}
	}
	b.Caught, b.Blocked = spc.NewRate(hit[true], all[true]), spc.NewRate(hit[false], all[false])
	return b
}

func (t sample) moves(before, after []gate.Replay) []Move {
	byModels := map[string]Move{}
	for i, failed := range t.failed {
		from, to := before[i].Executor, after[i].Executor
		if from == to {
			continue
		}
		sofar := byModels[from+" "+to].Failed
		if failed {
			sofar.Count++
		}
		byModels[from+" "+to] = Move{from, to, spc.NewRate(sofar.Count, sofar.Of+1)}
	}
	return ranked(byModels, func(m Move) float64 { return float64(m.Failed.Of) })
}
