// Package lane runs one of the line's agents on a host that gd starts itself, under the same chain, grant and ledger
// as an agent that a session spawns. A new host implements Host.
package lane

import (
	"context"
	"errors"
	"time"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// A Host is a program that runs one agent with no terminal, such as Claude Code or Codex.
type Host interface {
	// Name is what messages call the host.
	Name() string
	// Model is what the ledger records its agents as running on, and `gd lane` knows the host by the same word. It is
	// empty for a host that runs the model that gd asks for. gd's hook stands before each call of such a host's agents,
	// so they get the briefs that a session's agents get.
	Model() route.Model
	// Run runs a pass to its end. The error is a fault of the environment; the result then holds what is known.
	Run(ctx context.Context, p Pass) (Result, error)
}

// A Pass is one run of an agent.
type Pass struct {
	Agent
	// Scratch is a folder for the pass's own files that it cannot write.
	Scratch string
	Prompt  string
	// Write lets it change the checkout.
	Write bool
	// Schema, if set, is the JSON Schema of the reply.
	Schema []byte
	// MostUSD is what it may spend.
	MostUSD float64
	// Progress hears what the agent is doing now, and Used what the pass has used so far, on another goroutine.
	Progress func(doing string)
	Used     func([]event.Used)
}

// A Result is what a pass said and used.
type Result struct {
	// Reply is its last message. It may be empty, or break the schema.
	Reply string
	// Usage has an entry for each model, the one that answered last at its end.
	Usage []event.Used
	// Cut says why the host stopped an agent that would not come to an end, or is empty.
	Cut string
}

// ErrSpent ends an agent that has spent its share of the budget.
var ErrSpent = errors.New("its share of the budget is spent")

// An Outage is why a host can run no agent at all.
type Outage struct {
	Why, Fix string
	// Until is when a usage limit ends. Lasting marks an outage that only a person can end.
	Until   time.Time
	Lasting bool
}

func (o *Outage) Error() string { return o.Why + "; " + o.Fix }

// A Gate is what a run asks of the line beyond reading it. An agent gets by the same gates on every host.
type Gate interface {
	// Admit judges the agent's chain and records its start. The brief is empty if it may not start.
	Admit(ctx context.Context, a Agent) (brief string, model route.Model, failures []rule.Finding, err error)
	// Report records the agent's last message, or says what is wrong with it.
	Report(ctx context.Context, a Agent, text string) (*doc.BadReport, error)
	Check(ctx context.Context, id doc.ID) (view.Checked, error)
	Run(ctx context.Context, job view.Job) ([]view.Outcome, error)
}

// An Agent is one planner, reviewer, executor or verifier on one item.
type Agent struct {
	Role  event.Role
	ID    doc.ID
	Terms event.Unattended
	// Session is the host's conversation, which is a new one called as its Spawn unless Resume is set.
	Session string
	Resume  bool
	// Start fills in the rest. Dir is the checkout that it works in, and Own says that Model is the host's own.
	Spawn event.SpawnID
	Model route.Model
	Dir   string
	Own   bool
	// Ran is the model that has really answered, if the host has said.
	Ran route.Model
}
