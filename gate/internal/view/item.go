// Package view holds the plain values that the gate shows to the hook, the command line and the dashboard.
// Package flow fills them in; nothing here decides anything.
package view

import (
	"time"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/rule"
)

// A Kind tells a plan from a feature.
type Kind string

// The kinds of item.
const (
	Plan    Kind = "plan"
	Feature Kind = "feature"
)

// A State says who has to move next.
type State string

// The states of an item.
const (
	Ready    State = "ready"   // the conductor can take the next step
	Running  State = "running" // an agent or gd is at work
	Blocked  State = "blocked" // a rule, a verdict or the person said no
	Waiting  State = "waiting" // a person has to decide
	Done     State = "done"
	Canceled State = "canceled"
)

// Finished reports whether nobody has anything left to do.
func (s State) Finished() bool { return s == Done || s == Canceled }

// An Item is a plan or a feature, as one row of the work list.
type Item struct {
	ID      doc.ID       `json:"id"`
	Kind    Kind         `json:"kind"`
	Station rule.Station `json:"station"`
	State   State        `json:"state"`
	// WaitingFor names the card that a waiting item needs, and is empty in every other state.
	WaitingFor CardKind `json:"waiting_for"`
	// Next says in one sentence what moves the item on. It is empty for a finished one.
	Next string `json:"next"`

	// Title is the request that the item answers.
	Title string `json:"title"`
	// Summary is the state in a few words, such as "haiku · RED proven".
	Summary string `json:"summary"`
	// Since is when the item last moved. It is zero for a draft that was never judged.
	Since     time.Time `json:"since,omitzero"`
	Tier      doc.Tier  `json:"tier,omitempty"`
	Prototype bool      `json:"prototype,omitzero"`
	// Stalled marks an agent that has been silent for too long.
	Stalled bool `json:"stalled,omitzero"`
	// AwaitsCI marks work that landed unpushed, and whose CI is still to be read.
	AwaitsCI bool `json:"awaits_ci,omitzero"`
	// Feature and Task place a plan in its feature.
	Feature doc.ID `json:"feature,omitempty"`
	Task    string `json:"task,omitempty"`
	// Tasks is a feature's graph, in the order of its decomposition.
	Tasks []Task `json:"tasks,omitempty"`
	// Findings are the rules that hold the item where it is.
	Findings []rule.Finding `json:"findings,omitempty"`
	// Steps say how to move on. A feature can offer several; every other open item has one.
	Steps []Step `json:"-"`
	// Cards holds the digest of each card that can be opened now. An open card whose digest is no longer
	// here is stale.
	Cards map[CardKind]doc.Hash `json:"-"`
}

// A Task is one node of a feature's graph.
type Task struct {
	ID        string   `json:"id"`
	Title     string   `json:"title"`
	DependsOn []string `json:"depends_on,omitempty"`
	// Plan is the plan that does the task, if there is one yet.
	Plan doc.ID `json:"plan,omitempty"`
	Done bool   `json:"done"`
}

// An Action is the kind of a next step.
type Action string

// What a step can ask for.
const (
	Write  Action = "write"  // write or amend the document at Step.File, then run Step.Command
	Spawn  Action = "spawn"  // start Step.Agent with Step.Prompt, from Step.Dir
	Run    Action = "run"    // run Step.Command
	Decide Action = "decide" // a person decides, in the dashboard or with Step.Command
	Wait   Action = "wait"   // an agent, gd or another item has to finish first
)

// A Step is the one thing that moves an item on.
type Step struct {
	ID     doc.ID `json:"id"`
	Action Action `json:"action"`
	// Text is the whole step in words.
	Text    string `json:"text"`
	Command string `json:"command,omitempty"`
	File    string `json:"file,omitempty"`
	Agent   string `json:"agent,omitempty"`
	Prompt  string `json:"prompt,omitempty"`
	// Dir is set where the session must change folder before it spawns the agent.
	Dir string `json:"dir,omitempty"`
	// Role, Model and Checkout say of a spawn what the agent is for, what it will run on, and where it works.
	Role     string `json:"role,omitempty"`
	Model    string `json:"model,omitempty"`
	Checkout string `json:"checkout,omitempty"`
	// Task is the task of the feature that Command starts a plan for, and Plan the id that it gives that plan.
	Task string `json:"task,omitempty"`
	Plan doc.ID `json:"plan,omitempty"`
	// Post is the post of a staged task that Command claims.
	Post Post `json:"post,omitempty"`
	// Behind is the plan whose unfinished work in the same checkout a wait is for.
	Behind doc.ID `json:"-"`
	// Job is Command as the gate runs it, where the command is one of its jobs.
	Job      *Job           `json:"-"`
	Findings []rule.Finding `json:"findings,omitempty"`
}

// An Entry is one event of the ledger, in words.
type Entry struct {
	At   time.Time `json:"at"`
	ID   doc.ID    `json:"id"`
	Seq  int       `json:"seq"`
	Type string    `json:"type"`
	Text string    `json:"text"`
	Tone Tone      `json:"tone,omitempty"`
}
