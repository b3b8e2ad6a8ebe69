package spc

import (
	"cmp"
	"math"
	"slices"
)

// Savings estimates what the line saved, in USD: what the author's model would have cost to do the work alone, less
// all that was spent. For the first it takes an item's last executor, at the author's prices and with a session's
// prompt in place of its brief. The author's model might have needed other tokens.
type Savings struct {
	USD      *float64 `json:"usd"` // Gross - Overhead, which is negative if the line cost more; nil if no run was compared
	Gross    float64  `json:"gross_usd"`
	Overhead float64  `json:"overhead_usd"` // the author, review and verification, also of plans that never ran
	Compared int      `json:"compared"`     // items whose last executor ran on the routed model; no other run can add to Gross
	LeftOut  int      `json:"left_out"`     // items with an unpriced run, or an author that is unknown, unpriced or not counted
	// NoAuthor counts those of them for which gd has not recorded the author's tokens.
	NoAuthor int `json:"author_not_counted"`
}

// The tokens of a new session's first request in Claude Code 2.1: the tools and the system prompt, which sessions
// share in the cache, its first message, and what gd's plugin adds to that.
const (
	hostPrompt   = 9700
	hostMessage  = 2800
	pluginPrompt = 700
)

func estimateSavings(runs []PricedRun, prices Prices) Savings {
	type item struct {
		author, executor *PricedRun
		unpriced         bool
	}
	items := map[string]*item{}
	for i := range runs {
		r := &runs[i]
		it := cmp.Or(items[r.ID], &item{})
		items[r.ID], it.unpriced = it, it.unpriced || r.USD == nil || r.executes() && prices.usd(&r.Run, r.Author) == nil
		if r.executes() {
			it.executor = r
		} else if r.Role == RoleAuthor && (it.author == nil || it.author.Model != r.Author && r.Model == r.Author) {
			it.author = r
		}
	}
	// An item is left out whole, since its overhead alone, or its saving alone, would bias the estimate.
	var s Savings
	for _, it := range items {
		if it.author == nil {
			s.NoAuthor++
		}
		if it.author == nil || it.unpriced {
			s.LeftOut++
		}
	}
	for i := range runs {
		r := &runs[i]
		switch it := items[r.ID]; {
		case it.author == nil || it.unpriced:
		case !r.executes():
			s.Overhead += *r.USD
		case r != it.executor: // an attempt that was not enough saves nothing
			s.Gross -= *r.USD
		case r.Held != nil && *r.Held:
			s.Compared++
			s.Gross += *prices.usd(alone(r.Run, it.author.Run), r.Author) - *r.USD
		default: // not known to be the routed model: count a loss, but no saving
			s.Gross += min(0, *prices.usd(&r.Run, r.Author)-*r.USD)
		}
	}
	return s.net()
}

// alone is an executor's run as a session would have made it: what it read and wrote as it worked, after that
// session's first prompt and not its own. The author's exploring is left out, since it cannot be told from the planning.
func alone(r, author Run) *Run {
	if r.Requests == 0 {
		return &r
	}
	own, session, later := r.First, firstPrompt(author), int64(r.Requests-1)
	r.Input += session.Input - own.Input
	r.CacheWrite += session.CacheWrite - own.CacheWrite
	r.CacheWriteHour += session.CacheWriteHour - own.CacheWriteHour
	r.CacheRead = max(0, r.CacheRead-own.CacheRead-later*own.prompt()) + session.CacheRead + later*session.prompt()
	return &r
}

// firstPrompt is what a session without gd would have sent first, at the time when the author began.
func firstPrompt(author Run) Tokens {
	t := author.First
	switch headless := author.Routed != ""; {
	case !headless:
		t.CacheWrite = max(0, t.CacheWrite-pluginPrompt)
	case t.CacheRead == 0:
		t = Tokens{CacheWrite: hostPrompt + hostMessage}
	default:
		t = Tokens{CacheRead: hostPrompt, CacheWrite: hostMessage}
	}
	if t.CacheWriteHour = 0; author.First.CacheWriteHour > 0 {
		t.CacheWriteHour = t.CacheWrite
	}
	return t
}

func (s Savings) plus(more Savings) Savings {
	return Savings{
		Gross: s.Gross + more.Gross, Overhead: s.Overhead + more.Overhead,
		Compared: s.Compared + more.Compared, LeftOut: s.LeftOut + more.LeftOut, NoAuthor: s.NoAuthor + more.NoAuthor,
	}.net()
}

// Words says what the estimate comes to, with amounts written by dollars.
func (s Savings) Words(dollars func(float64) string) string {
	switch {
	case s.USD == nil:
		return "no estimate"
	case math.Abs(*s.USD) < s.Overhead/10: // which is within the estimate's own error
		return "roughly broke even"
	case *s.USD < 0:
		return "cost more by " + dollars(-*s.USD)
	}
	return "saved " + dollars(*s.USD)
}

func (s Savings) net() Savings {
	if s.Compared > 0 {
		s.USD = new(s.Gross - s.Overhead)
	}
	return s
}

// A Range is what executing some plans cost, in USD for each.
type Range struct {
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	Plans int     `json:"plans"`
}

// Similar is what it cost to execute a plan of this tier on this model (an id or an alias), all attempts together,
// without the cheapest and the most expensive tenth of plans. It is false if no such plan has a known cost.
func Similar(runs []Run, prices Prices, tier, model string) (Range, bool) {
	spent, unknown := map[string]float64{}, map[string]bool{}
	for i := range runs {
		r := &runs[i]
		if !r.executes() || r.Tier != tier || !prices.is(r.Model, model) {
			continue
		}
		usd := prices.usd(r, r.Model)
		spent[r.ID] += orZero(usd)
		if usd == nil || r.LowerBound {
			unknown[r.ID] = true
		}
	}
	var costs []float64
	for id, usd := range spent {
		if !unknown[id] {
			costs = append(costs, usd)
		}
	}
	n := len(costs)
	if n == 0 {
		return Range{}, false
	}
	slices.Sort(costs)
	return Range{Low: costs[n/10], High: costs[n-1-n/10], Plans: n}, true
}
