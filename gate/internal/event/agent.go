package event

import (
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/spc"
)

// A Role is what an agent of the line is for.
type Role string

// The roles.
const (
	Reviewer Role = "reviewer"
	Executor Role = "executor"
	Verifier Role = "verifier"
	Planner  Role = "planner"
	// Author is the role under which a session's own tokens are billed, and those of a planner that gd run starts.
	Author Role = spc.RoleAuthor
)

// A SpawnID is the host's id of the tool call that started an agent, or of the session that gd started for it.
type SpawnID string

// Spawned says that gd let an agent start, and on what.
type Spawned struct {
	Spawn   SpawnID     `json:"spawn"`
	Role    Role        `json:"role"`
	Session string      `json:"session,omitempty"`
	Model   route.Model `json:"model"`
	// Subject is what the agent was handed: a plan's hash, a split's, or the verified content's.
	Subject doc.Hash `json:"subject,omitempty"`
	Shares  Shares   `json:"shares,omitempty"`
	// Maker is the model whose work a reviewer or a verifier judges. It is empty when unknown.
	Maker route.Model `json:"maker,omitempty"`
	// Asked is what the person last typed before a review.
	Asked []string `json:"asked,omitempty"`
	// Grant is set for an executor only.
	Grant *Grant `json:"grant,omitempty"`
	// Unattended is set for an agent that gd started itself, with nobody to ask for a permission.
	Unattended *Unattended `json:"unattended,omitzero"`
}

// Unattended holds the terms on which gd started an agent.
type Unattended struct {
	// Budget names the budget of gd run that pays for it, which was Limit then. Share is the most that it may spend.
	Budget string  `json:"budget,omitempty"`
	Limit  float64 `json:"limit,omitzero"`
	Share  float64 `json:"share,omitzero"`
	// Post is set if it holds a staged task.
	Post view.Post `json:"post,omitempty"`
	// Setbacks are what an executor was started to mend, for the next one if it is interrupted.
	Setbacks []rule.Finding `json:"setbacks,omitempty"`
}

// A Grant is an executor's leave to write.
type Grant struct {
	// Binding is the digest of all that the spend go covered.
	Binding doc.Hash `json:"binding"`
	Base
	Manifest []doc.Entry `json:"manifest"`
	// Settings is the hash of gd.json, which was valid then.
	Settings doc.Hash `json:"settings,omitempty"`
	// Unapproved marks a spawn that only shadow mode let through.
	Unapproved bool `json:"unapproved,omitzero"`
}

// Refused says that a spawn or a tool call broke a rule.
type Refused struct {
	// Role is empty for the session's own calls.
	Role     Role           `json:"role,omitempty"`
	Failures []rule.Finding `json:"failures"`
	// Shadow marks a call that went ahead all the same.
	Shadow bool `json:"shadow,omitzero"`
}

// Reviewed seals a reviewer's verdict to the hash that was handed out.
type Reviewed struct {
	Spawn  SpawnID     `json:"spawn"`
	Hash   doc.Hash    `json:"sha256"`
	Shares Shares      `json:"shares,omitempty"`
	Model  route.Model `json:"model"`
	Author route.Model `json:"author,omitempty"`
	Review doc.Review  `json:"review"`
}

// Judged seals a verifier's verdict to the content that was handed out.
type Judged struct {
	Spawn        SpawnID          `json:"spawn"`
	Content      doc.Hash         `json:"content"`
	Model        route.Model      `json:"model"`
	Executor     route.Model      `json:"executor,omitempty"`
	Verification doc.Verification `json:"verification"`
}

// An Ending says how an agent stopped.
type Ending string

// The endings.
const (
	Finished     Ending = "finished"
	Killed       Ending = "killed"
	NeverStarted Ending = "never_started" // uses no attempt
	// GaveUp ends an executor that reports that its plan cannot be done. It uses no attempt.
	GaveUp Ending = "cannot_be_done"
	// Interrupted ends an agent of gd run's through no fault of its own: a usage limit, an outage, the budget, a
	// person or a crash. It uses no attempt.
	Interrupted Ending = "interrupted"
	// HandedOn ends an agent of gd run's that has moved its staged task on, or back.
	HandedOn Ending = "handed_on"
)

// Stopped ends an agent's turn, and with it an executor's grant.
type Stopped struct {
	Spawn  SpawnID `json:"spawn"`
	Ending Ending  `json:"ending"`
	// Model is the one that really ran.
	Model route.Model `json:"model,omitempty"`
	// Report is an executor's last message. It is shown to the person and is never evidence.
	Report string `json:"report,omitempty"`
	// Why says what cut it short.
	Why string `json:"why,omitempty"`
}

// Used holds an agent's tokens on one model. A later event for the same spawn and model replaces it.
type Used struct {
	Spawn      SpawnID     `json:"spawn"`
	Model      route.Model `json:"model"`
	Tokens     spc.Tokens  `json:"tokens"`
	Long       spc.Tokens  `json:"long,omitzero"`
	LowerBound bool        `json:"lower_bound,omitzero"`
	// Role is Author for an item's share of one turn of a session. There is no such spawn then.
	Role Role `json:"role,omitempty"`
	// Requests counts its calls of the model, and First is the part of Tokens from the first call.
	Requests int        `json:"requests,omitzero"`
	First    spc.Tokens `json:"first,omitzero"`
	// USD is what the host says that it cost. Only the budget looks at it.
	USD float64 `json:"usd,omitzero"`
}
