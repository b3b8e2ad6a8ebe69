// Package lane runs one of the line's agents on a host that gd starts itself, under the same chain, grant and ledger
// as an agent that a session spawns. A new host implements Host.
package lane

import (
	"context"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/spc"
)

// A Host is a program that runs one agent with no terminal, such as Codex.
type Host interface {
	// Name is what messages call the host.
	Name() string
	// Model is what the ledger records its agents as running on. `gd lane` knows the host by the same word.
	Model() route.Model
	// Probe tries, with no model, whether the host is there and the sandbox of a read-only or a write pass holds.
	Probe(ctx context.Context, write bool) error
	// Run runs a pass to its end. The error is a fault of the environment; the result then holds what is known.
	Run(ctx context.Context, p Pass) (Result, error)
}

// A Pass is one fresh run of an agent, which remembers no other.
type Pass struct {
	// Dir is the checkout, and Scratch a folder for the pass's own files that it cannot write.
	Dir, Scratch string
	Prompt       string
	// Write lets it change the checkout.
	Write bool
	// Schema, if set, is the JSON Schema of the reply.
	Schema []byte
	// Progress hears what the agent is doing now, on another goroutine.
	Progress func(doing string)
}

// A Result is what a pass said and used.
type Result struct {
	// Reply is its last message. It may be empty, or break the schema.
	Reply string
	// Completed says that its turn ended. Only then does the host report Tokens.
	Completed bool
	Tokens    spc.Tokens
}

// A Gate is what a run asks of the line beyond reading it. An agent gets by the same gates on every host.
type Gate interface {
	// Admit judges the agent's chain and records its start. The brief is empty if it may not start.
	Admit(ctx context.Context, a Agent) (brief string, failures []rule.Finding, err error)
	// Report records the agent's last message, or says what is wrong with it.
	Report(ctx context.Context, a Agent, text string) (*doc.BadReport, error)
	Check(ctx context.Context, id doc.ID) (view.Checked, error)
	Run(ctx context.Context, job view.Job) ([]view.Outcome, error)
}

// An Agent is one planner, reviewer or executor on one item.
type Agent struct {
	Role  event.Role
	ID    doc.ID
	Spawn event.SpawnID
	Model route.Model
	// Dir is the checkout that it works in.
	Dir string
}
