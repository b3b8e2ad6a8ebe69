package dispatch

import (
	"cmp"
	"fmt"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
)

// How often one kind of agent may end without getting further, before gd run leaves the item.
const (
	mostOnOneVersion = 2
	mostDrafts       = 3
)

// parked says why one more agent would only do what the last ones did, or is empty. It goes by the ledger, so a
// restart changes nothing.
func parked(it *flow.Item, t Task) string {
	if t.Role == event.Executor && t.Post == "" {
		if !it.Repeats() {
			return ""
		}
		what := "the same diff"
		if failures := it.LastVerified().Failures; len(failures) > 0 {
			what += " and the same failure, " + failures[0].Message
		}
		return fmt.Sprintf("parked, since two attempts have ended with %s: amend the plan, or have a person give more attempts with `gd go %s`", what, it.ID)
	}
	// A person's decision, a verdict or a move starts the count again.
	since := max(event.Last[event.Go](it.Log).Order(), event.Last[event.Rejected](it.Log).Order(), event.Last[event.Resolved](it.Log).Order(),
		event.Last[event.Reviewed](it.Log).Order(), event.Last[event.Judged](it.Log).Order(), event.Last[event.Moved](it.Log).Order())
	all, same, why := 0, 0, "it did not get further"
	for _, s := range event.All(it.Log.After(since), func(s event.Spawned) bool { return s.Role == t.Role && s.Unattended != nil }) {
		stop := event.Last(it.Log, func(stop event.Stopped) bool { return stop.Spawn == s.Data.Spawn })
		if stop != nil && stop.Data.Ending == event.Interrupted {
			continue
		}
		all++
		if t.Post != "" || s.Data.Subject == subjectOf(it, t.Role) {
			same++
		}
		if stop != nil && stop.Data.Why != "" {
			why = stop.Data.Why
		}
	}
	switch role := cmp.Or(string(t.Post), string(t.Role)); {
	case t.Role == event.Planner && (same >= mostOnOneVersion || all >= mostDrafts):
		return fmt.Sprintf("parked, since its author has tried %d times, and %s: %s", all, why, t.Step)
	case same >= mostOnOneVersion:
		return fmt.Sprintf("parked, since its %s has ended twice with no result (%s): have a session take the step that `gd next %s` gives, or amend the plan", role, why, it.ID)
	}
	return ""
}

// subjectOf is the version that an agent of some role would be handed now.
func subjectOf(it *flow.Item, role event.Role) doc.Hash {
	switch role {
	case event.Reviewer:
		return it.ReviewedHash()
	case event.Verifier:
		return it.LastVerified().Content()
	default:
		return it.Plan.Hash
	}
}
