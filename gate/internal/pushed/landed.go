package pushed

import (
	"slices"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// LandsUnseen reports whether GitHub's CI has had no say in a landing. A task's commit is tested with its feature.
func LandsUnseen(it *flow.Item, landed event.Landed) bool {
	last := it.LastCI()
	seen := last != nil && last.Data.State == event.CIGreen && last.Data.Run == nil // ci.command leaves a run
	return !seen && landed.URL == "" && !it.IsTask()
}

// LandedUnseen reports whether the item landed ahead of a CI that was to be read later.
func LandedUnseen(log event.Log) bool {
	landed := flow.Landed(log)
	return landed != nil && landed.Data.AwaitsCI
}

// Reading is the last word of CI since the item landed. Its State is empty if there is none.
func Reading(log event.Log) event.CI {
	if last := event.Last(log, func(c event.CI) bool { return c.AfterLanding }); last != nil {
		return last.Data
	}
	return event.CI{}
}

// Awaits reports whether CI's word on a landed item is still to come.
func Awaits(log event.Log) bool {
	return LandedUnseen(log) && slices.Contains([]event.CIState{"", event.CIPending}, Reading(log).State)
}

// IsDecided reports whether CI has been green or red on a landed item. Any other answer can be asked for again.
func IsDecided(log event.Log) bool {
	state := Reading(log).State
	return state == event.CIGreen || state == event.CIRed
}

// A Run is what CI says of one push.
type Run struct {
	Reading event.CI
	// Output is the failing log.
	Output string
	// RedBefore says that all that fails had failed before the push too.
	RedBefore bool
}

// Writes gives the events of a run for the items that were pushed together, in the order in which they landed. A red
// one is one escape: of the last item whose files the log names, or else of the last item.
func (r Run) Writes(items []*flow.Item) (writes []flow.Write) {
	blamed := flow.Blamed(lists.Map(items, func(it *flow.Item) event.TaskDone {
		return event.TaskDone{Plan: it.ID, Paths: flow.Paths(it.LastVerified().Files)}
	}), r.Output).Plan
	for _, it := range lists.Filter(items, func(it *flow.Item) bool { return !IsDecided(it.Log) }) {
		reading, escaped := r.Reading, false
		reading.Content, reading.AfterLanding = it.LastVerified().Content(), true
		switch {
		case reading.State != event.CIRed:
		case r.RedBefore:
			reading.Summary += ", as it did before the push"
		case it.ID != blamed:
			reading.Summary += ", which counts against " + string(blamed)
		default:
			escaped = true
		}
		if last := Reading(it.Log); last.State != reading.State || last.Summary != reading.Summary {
			writes = append(writes, flow.Write{ID: it.ID, Data: reading})
		}
		if escaped {
			writes = append(writes, flow.Write{ID: it.ID, Data: event.Incident{By: event.By{Note: "CI is red: " + reading.Summary}}})
		}
	}
	return writes
}

// Outcome answers gd ci for an item that landed unseen. trouble is why GitHub could not be asked, if it could not.
func Outcome(it *flow.Item, trouble error) view.Outcome {
	no := func(message, fix string) view.Outcome { return view.No(it.ID, rule.CINotGreen.At("", message, fix)) }
	ask := "`" + flow.CommandLine("ci", it.ID)
	switch reading := Reading(it.Log); {
	case trouble != nil && !IsDecided(it.Log):
		return no(trouble.Error(), "see to that, then run "+ask+"` again")
	case reading.State == "":
		return no(flow.Landed(it.Log).Data.Commit.Short()+" is not pushed, so CI has not seen it", "a person pushes it; then run "+ask+"` again")
	case reading.State == event.CIPending:
		return no(reading.Summary, "run "+ask+" --wait`")
	case reading.State == event.CIRed:
		return no(reading.Summary, "it has landed, so the fix is a new plan: follow `gd next`")
	case reading.State == event.CIUnknown:
		return no(reading.Summary, "start it again on GitHub, then run "+ask+"` again")
	default:
		return view.Yes(it.ID, string(reading.State)+": "+reading.Summary)
	}
}
