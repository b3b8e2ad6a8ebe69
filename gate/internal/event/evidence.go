package event

import (
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// An OID is a git object's id.
type OID string

// Short abbreviates the id.
func (o OID) Short() string { return string(o[:min(len(o), 7)]) }

// A File is one path's content. An empty Blob means that the path is absent.
type File struct {
	Path string `json:"path"`
	Mode string `json:"mode,omitempty"`
	Blob OID    `json:"blob,omitempty"`
}

// A Base is what a change is measured against.
type Base struct {
	// Dir is the checkout, relative to the main one.
	Dir string `json:"dir"`
	// Tree is a snapshot of its working files.
	Tree OID `json:"tree"`
	// Head is the commit that they stood on. It is empty in a repository with no commit.
	Head OID `json:"head,omitempty"`
}

// Rebased moves a plan's base, or a feature's branch, onto what has landed since.
type Rebased struct {
	Base
}

// Ran is one command that gd ran.
type Ran struct {
	Label   string `json:"label"`
	Command string `json:"command"`
	Exit    int    `json:"exit"`
	OK      bool   `json:"ok"`
	// Output names the kept output.
	Output doc.Hash `json:"output,omitempty"`
}

// A Proof says that one criterion's command did as predicted without the change.
type Proof struct {
	// Key is a digest of the criterion's command and prediction, so a proof outlives other amendments.
	Key doc.Hash `json:"key"`
	// Against is the snapshot whose production files it ran on.
	Against OID `json:"against"`
	// Locks are the test files as they were then.
	Locks []File `json:"locks,omitempty"`
	// Tests names the kept report of what the test runner said.
	Tests doc.Hash `json:"tests,omitempty"`
}

// Red is one run of gd red.
type Red struct {
	Replay   bool           `json:"replay,omitzero"`
	Proofs   []Proof        `json:"proofs,omitempty"`
	Failures []rule.Finding `json:"failures,omitempty"`
	// Revoked holds the keys of proofs that a replay showed to be false.
	Revoked []doc.Hash `json:"revoked,omitempty"`
	Runs    []Ran      `json:"runs,omitempty"`
}

// Verified is one run of gd verify.
type Verified struct {
	// Hash is the plan's, or that of a feature's documents.
	Hash doc.Hash `json:"sha256"`
	// Binding is the digest of the go whose commands were run.
	Binding doc.Hash `json:"binding"`
	// Head is the commit that the change stood on. For a feature it is the commit that was verified.
	Head OID `json:"head,omitempty"`
	// Files are what would land.
	Files []File `json:"files,omitempty"`
	// Watched maps each path that the result depends on to a digest of its bytes on disk, so that a later edit
	// shows without asking git.
	Watched map[string]doc.Hash `json:"watched,omitempty"`
	// Patch names the kept diff of Files against From, a commit or a tree. Since names the kept diff against the version
	// that a person last decided on.
	Patch    doc.Hash       `json:"patch,omitempty"`
	From     OID            `json:"from,omitempty"`
	Since    doc.Hash       `json:"since,omitempty"`
	Failures []rule.Finding `json:"failures,omitempty"`
	// Drift lists the changed paths outside the manifest, and DriftPatch names their kept diff.
	Drift      []string `json:"drift,omitempty"`
	DriftPatch doc.Hash `json:"drift_patch,omitempty"`
	// RedAnyway lists the failed checks that fail without the change too, or only in some runs.
	RedAnyway []string `json:"red_anyway,omitempty"`
	// Unstarted points at the failed criteria whose commands cannot be started without the change either.
	Unstarted []string `json:"unstarted,omitempty"`
	// NeedsVerifier says that a pass here is not yet the station's outcome.
	NeedsVerifier bool  `json:"needs_verifier,omitzero"`
	Runs          []Ran `json:"runs,omitempty"`
	// Doubts are what is suspicious but may be right.
	Doubts []view.Doubt `json:"doubts,omitempty"`
	// Probe is nil if the change failed before it was probed, or was verified by a gd that did not probe.
	Probe *Probe `json:"probe,omitzero"`
	// Large lists the files of over 32 MiB among Files.
	Large []string `json:"large,omitempty"`
	// Relocked are the locked tests that an executor was allowed to add to, as they are now.
	Relocked []File `json:"relocked,omitempty"`
}

// A Probe counts what became of the small faults that gd made in a change.
type Probe struct {
	Caught   int `json:"caught,omitzero"`
	Survived int `json:"survived,omitzero"`
	// Unbuilt and TimedOut count those that showed nothing about the tests.
	Unbuilt  int `json:"unbuilt,omitzero"`
	TimedOut int `json:"timed_out,omitzero"`
	// Left says what was not probed, and why.
	Left []string `json:"left,omitempty"`
}

// Content is the digest that a verifier's verdict, CI's result and the merge go bind to.
func (v Verified) Content() doc.Hash {
	return doc.HashOf(struct {
		Hash  doc.Hash
		Files []File
	}{v.Hash, v.Files})
}

// A CIState is what CI has to say of some content.
type CIState string

// Only a green or skipped CI lets an item go on.
const (
	CIGreen   CIState = "green"
	CIRed     CIState = "red"
	CIPending CIState = "pending"
	// CIUnknown covers cancelled runs, cut lists and a GitHub that cannot be asked.
	CIUnknown CIState = "unknown"
	// CISkipped means that there is no CI, or no run that applies.
	CISkipped CIState = "skipped"
)

// CI is one reading of CI.
type CI struct {
	Content doc.Hash `json:"content"`
	// Commit is set where a commit was tested, and not the working files.
	Commit  OID     `json:"commit,omitempty"`
	State   CIState `json:"state"`
	Summary string  `json:"summary"`
	// Run holds the command's output, or the failing log.
	Run *Ran `json:"run,omitempty"`
	// AfterLanding says that the work had landed already, so that this reading held nothing back.
	AfterLanding bool `json:"after_landing,omitzero"`
}
