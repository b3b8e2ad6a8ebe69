package view

import "slices"

// A Term is a word or figure on a screen, with what the help says about it.
type Term struct{ name, meaning string }

// tooFewResults stands for spc.TooEarly and retro.TooEarly, whose values are fixed by the JSON.
const tooFewResults = "too few results yet"

var (
	termUnit    = Term{"unit", "What the rates count: one version of a plan that passed the plan gate, or one unbroken series of drafts that it blocked."}
	termLeak    = Term{"leak", "Of the units that passed this station, the share that failed a later one. 3/20 is 3 of 20. A unit counts once it has failed or landed."}
	termRange   = Term{"95% range", "Where the true rate probably lies, as in 5–36%. More units make it narrower."}
	termGate    = Term{"plan gate", "The fixed rules that pass or block a plan before any model reviews it."}
	termFP      = Term{"FP", "False positive: the plan gate passed a plan, and its change then failed verification. The rate is of the passed plans that reached verification."}
	termFN      = Term{"FN", "False negative: the plan gate blocked a plan, and someone disputed the block. The rate is of the blocked plans. A wrong block that nobody disputes is not counted."}
	termTarget  = Term{"target", "The highest rate that you accept, from .planning/targets.json. A rate meets it when its whole 95% range is below it, and misses it when the whole range is above. Until then there are too few results."}
	termYield   = Term{"first-pass yield", "The share of plans whose first version landed and failed at no station. First versions that are still in progress, or were abandoned, are left out."}
	termSpent   = Term{"spent", "What the authors, reviewers, executors and verifiers cost at list prices. A + means that some runs could not be priced in full."}
	termSaved   = Term{"estimate", "What each item's last executor would have cost on the model that wrote the plan, minus all that the item cost, its author included. It reads \"cost more\" when the line did not pay."}
	termChart   = Term{"control chart", "The FP rate over time. Each point is one group of verified plans, and avg is the rate over all points."}
	termLimits  = Term{"UCL, LCL", "The chart's upper and lower limits. Chance alone rarely puts a point outside them (✗), or a long run of points on one side of the average (▲)."}
	termSettled = Term{"settled", "The unit has failed a station, or has landed. It is abandoned if it was canceled or replaced before that, and otherwise pending."}
	termTier    = Term{"tier", "The plan's size class. It decides which checks and which models the plan gets."}
)

// Terms covers the panels that were last drawn.
func (l *Line) Terms() []Term {
	var terms []Term
	if l.drawn.stations {
		terms = []Term{{"WIP", "Work in progress: the open items at a station."}, termLeak, termUnit, termRange}
	}
	if l.drawn.gate {
		terms = append(terms, termGate, termFP, termFN, termTarget, termYield, termSpent, termSaved)
	}
	if l.drawn.chart {
		terms = append(terms, termChart, termLimits)
	}
	return terms
}

// Terms follows the panels from top to bottom.
func (*Quality) Terms() []Term {
	return []Term{
		termUnit, termChart, termLimits, termGate, termFP, termFN, termRange, termTarget, termYield, termSettled, termLeak,
		{"blocks", "By station, up to review. 1/4 means that its rules or its reviewer blocked 4 times, and that someone disputed 1 of those."},
		{"doubts", "What verification found suspicious, by kind. 1/4 means that 4 were raised, and that a later change to the work removed 1 of them."},
		{"bars", "● is the rate, ━ its 95% range, and ┃ its target."},
		{"work, wait", "The median time at a station: at work, and waiting for you."},
	}
}

// Terms explains the columns, and the labels of the figure that was opened.
func (u *Units) Terms() []Term {
	return slices.Concat([]Term{termUnit}, u.terms, []Term{
		{"version", "The start of the hash of the plan's text."},
		termTier,
		{"failed", "The stations that the unit failed. Only its first result at a station counts."},
		{"judged", "When the plan gate first checked it."},
	})
}

// Terms covers the totals, and the table that is shown.
func (c *Cost) Terms() []Term {
	terms := []Term{
		termSpent, termSaved,
		{"run", "The work of one author, reviewer, executor or verifier on one item. It is unpriced if .planning/pricing.json and gd's own list lack its model."},
		{"apart", "What your sessions used in turns that served no item."},
		{"routed model", "The model that gd's routing chose for a run."},
		{"in, out", "Tokens sent to the model, and tokens that it wrote. k is a thousand, and M a million."},
		{"cache", "Tokens read from the prompt cache, or written to it. Each has its own price."},
	}
	if c.table != byItem {
		terms = append(terms, Term{"routed → ran", "✓ the routed model ran, ✗ another one did, ? it is not known."})
	}
	return terms
}

// Terms covers the table that is shown.
func (r *Retro) Terms() []Term {
	return slices.Concat(retroTables[r.table].terms, []Term{termUnit, termRange})
}

var (
	lessonTerms = []Term{
		{"block", "A rule of the plan gate, and how many times it blocked."},
		{"review, verify, on-call", "A kind of finding at that station, and how many items got it."},
		{"weak spot", "A file. 6/14 means that 14 verified units changed it, and 6 of them failed at verification or later."},
		{"unplanned", "A file, and how many edits to it were tried outside any plan."},
	}
	surpriseTerms = []Term{
		{"too lax", "A false positive: the plan gate passed the plan, and its change then failed verification."},
		{"too strict", "A false negative: the plan gate blocked the plan, and someone disputed the block."},
	}
	shadowTerms = []Term{
		{"shadow rule", "A rule that flags plans and blocks none, so that you can see whether it would help."},
		{"A% vs B%", "A% of the flagged units failed after the plan gate, and B% of the others did. ● marks a rule whose flagged units clearly fail more."},
		{"too few results", "The two 95% ranges overlap, so the difference may be chance."},
	}
	groundingTerms = []Term{
		{"grounded by", "The tool that the plan's author says it used to look at the code."},
		{"blocked", "The share of that tool's units that the plan gate blocked."},
		{"revised", "Of those reviewed, the share that the reviewer sent back."},
		{"failed", "Of those that reached verification, the share that failed it."},
	}
)

// Terms explains the route and the evidence.
func (*Item) Terms() []Term {
	return []Term{
		{"stations", "✓ the item passed it, · it skipped it, ○ it has not reached it. The bold one is where it is now. Of another clone's work, a grey ✓ is only reported, and ? is not known."},
		termTier,
		{"RED", "gd ran a test without the change, and it failed as it should."},
		{"GREEN", "gd ran the test with the change, and it passed."},
	}
}

// Terms is empty: the log has no figures.
func (*Log) Terms() []Term { return nil }

// Terms is empty.
func (Welcome) Terms() []Term { return nil }
