package view

import "github.com/gated-downshift/gd/gate/internal/doc"

// A Stage is where a task of a staged feature stands. Each is a view of the stations: the first of those up to the
// spend go, the next two of execute, and the next four of verify.
type Stage string

// The stages, in order. Their names are also the options of a GitHub Project's Status.
const (
	Planned       Stage = "Planned"
	AgentReady    Stage = "Agent Ready"
	Coding        Stage = "Coding"
	DebuggerReady Stage = "Debugger Ready"
	Debugging     Stage = "Debugging"
	ReviewReady   Stage = "Review Ready"
	Reviewing     Stage = "Reviewing"
	StageDone     Stage = "Done"
	StageCanceled Stage = "Canceled"
)

// A Post is the part that a session takes in a staged task.
type Post string

// The posts. The coder and the debugger are the task's makers.
const (
	Coder    Post = "coder"
	Debugger Post = "debugger"
	Reviewer Post = "reviewer"
)

// An Identity tells one session from another.
type Identity struct {
	// Session is the id that a host gave gd. Without one, the identity is only declared.
	Session string `json:"session,omitempty"`
	Name    string `json:"name,omitempty"`
}

// Is reports whether two identities are one, by the host's word or by their own.
func (i Identity) Is(other Identity) bool {
	return i.Session != "" && i.Session == other.Session || i.Name != "" && i.Name == other.Name
}

func (i Identity) String() string {
	if i.Session == "" {
		return i.Name + " (declared)"
	}
	session := "session " + i.Session[:min(len(i.Session), 8)]
	if i.Name == "" {
		return session
	}
	return i.Name + " (" + session + ")"
}

// A Class says what kind of fault a reviewer has found, and so who gets the task back.
type Class string

// The classes.
const (
	Correctness Class = "correctness" // to the debugger
	Scope       Class = "scope"       // to the coder
	Tests       Class = "tests"       // to the coder
	Unbuildable Class = "unbuildable" // to the planner
)

// A Bounce sends a task back. Only a reviewer's has a class.
type Bounce struct {
	Class    Class  `json:"class,omitempty"`
	Wrong    string `json:"wrong"`
	Evidence string `json:"evidence"`
	Change   string `json:"change"`
	Rerun    string `json:"rerun"`
}

// A Sweep is a debugger's report on four nets and four corners: what was looked for in each, and what was found.
type Sweep struct {
	FailingTests     string `json:"failing_tests"`
	StaticErrors     string `json:"static_errors"`
	BrokenInvariants string `json:"broken_invariants"`
	WeakTests        string `json:"weak_tests"`

	OddInput            string `json:"odd_input"`
	FailingDependencies string `json:"failing_dependencies"`
	RacesAndCrashes     string `json:"races_and_crashes"`
	Permissions         string `json:"permissions"`
}

// A MoveKind is one of the three things that a session does with a staged task.
type MoveKind string

// The moves.
const (
	ClaimMove  MoveKind = "claim"
	DoneMove   MoveKind = "done"
	BounceMove MoveKind = "bounce"
)

// A Move asks to take a staged task, to hand it on, or to send it back.
type Move struct {
	Kind MoveKind
	// ID is the task's plan. A claim may name the feature instead, and gets the task that is next for its post.
	ID  doc.ID
	Who Identity
	// Post and SelfReview are for a claim. SelfReview lets a maker be the reviewer, with lower confidence.
	Post       Post
	SelfReview bool
	// Sweep is for a debugger's done, and Bounce for a bounce.
	Sweep  Sweep
	Bounce Bounce
	// Subject is for a done, and replaces the first line of its commit.
	Subject string
	// Progress, if set, hears what gd is doing now.
	Progress func(doing string)
}

// A StagedTask is one row of a staged feature's board.
type StagedTask struct {
	Feature doc.ID `json:"feature"`
	Task    string `json:"task"`
	Title   string `json:"title"`
	Plan    doc.ID `json:"plan"`
	Stage   Stage  `json:"stage"`
	// Holder is who has claimed it, or who moved it to Done.
	Holder  string `json:"holder"`
	Bounces int    `json:"bounces"`
	// Blocker is why its last move failed, or why it cannot be claimed.
	Blocker    string `json:"blocker"`
	SelfReview bool   `json:"self_review"`
	// Mirrored is its Status on the GitHub Project, as gd last read it back.
	Mirrored Stage `json:"mirrored,omitempty"`
}
