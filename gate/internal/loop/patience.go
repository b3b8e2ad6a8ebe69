package loop

import (
	"cmp"
	"time"

	"github.com/gated-downshift/gd/gate/internal/dispatch"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lane"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// An outage is the host's last fault, while no agent has ended well since.
type outage struct {
	cause *lane.Outage
	until time.Time
	// told is what the person has been told of it.
	told string
	// tries counts the rounds in which it was met.
	tries int
}

// mostTries is how often a runner that does not watch tries a host that fails.
const mostTries = 3

func (o *outage) met(cause *lane.Outage, now time.Time) {
	const first, longest = 2 * time.Second, 5 * time.Minute
	// Agents that ran side by side meet it together, and a usage limit says itself when to try again.
	if !now.Before(o.until) && cause.Until.IsZero() {
		o.tries++
	}
	wait := min(first<<(2*min(max(o.tries-1, 0), 5)), longest)
	if cause.Lasting {
		wait = longest
	}
	until := now.Round(0).Add(wait) // by the wall clock, which goes on while the machine sleeps
	if reset := cause.Until.Add(time.Second); reset.After(until) {
		until = reset
	}
	if until.After(o.until) {
		o.cause, o.until = cause, until
	}
}

func (o outage) isGivenUp(watching bool) bool {
	return o.cause != nil && !watching && o.cause.Until.IsZero() && (o.cause.Lasting || o.tries >= mostTries)
}

func (o outage) isWaitedOut(watching bool) bool {
	return !o.isGivenUp(watching) && time.Now().Before(o.until)
}

func (o outage) holds(watching bool) bool { return o.isGivenUp(watching) || o.isWaitedOut(watching) }

// A jobMemory keeps a runner from going round in circles on steps that cost nothing but time. It starts again with
// each agent, each decision of a person's, and each version of the documents.
type jobMemory struct {
	mark mark
	// runs counts all those steps, and failed how often each has failed.
	runs    int
	failed  map[string]int
	failure string
	// notBefore is when to ask a pending CI again.
	notBefore time.Time
}

type mark struct {
	decided int
	version doc.Hash
}

func markOf(it *flow.Item) mark {
	byPerson := event.Last(it.Log, func(e event.Excused) bool { return e.LeftBy == "" })
	return mark{max(event.Last[event.Go](it.Log).Order(), event.Last[event.Rejected](it.Log).Order(), event.Last[event.TaskDone](it.Log).Order(), byPerson.Order()), it.Hash()}
}

func (m *jobMemory) ran(it *flow.Item, t dispatch.Task, failure string) {
	if m.failed == nil || m.mark != markOf(it) {
		*m = jobMemory{mark: markOf(it), failed: map[string]int{}}
	}
	if t.Draft == nil {
		m.runs++
	}
	if failure != "" {
		m.failed[key(t)]++
		m.failure = failure
	} else if t.Job != nil && t.Job.Kind == view.RebaseJob { // the code has changed, so what failed may now pass
		clear(m.failed)
	}
}

func key(t dispatch.Task) string {
	if t.Job != nil {
		return string(t.Job.Kind)
	}
	return string(t.Role) + string(t.Post)
}

func (m jobMemory) parked(it *flow.Item, t dispatch.Task) string {
	const mostFailed, mostRuns = 3, 20
	if m.mark != markOf(it) || m.failed[key(t)] < mostFailed && m.runs < mostRuns {
		return ""
	}
	return "parked, since its step does not get it further: " + cmp.Or(m.failure, t.Step)
}
