package event

import (
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// Branched gives an item its own branch and worktree.
type Branched struct {
	Dir    string `json:"dir"`
	Branch string `json:"branch"`
	// Target is the branch that the work will land on.
	Target string `json:"target"`
}

// Committed says that verified content is a commit on the item's own branch.
type Committed struct {
	Commit  OID      `json:"commit"`
	Content doc.Hash `json:"content"`
	Paths   []string `json:"paths"`
}

// Landed says that the work is on its target branch. A task's target is its feature's branch.
type Landed struct {
	Commit OID    `json:"commit"`
	Target string `json:"target,omitempty"`
	ByHand bool   `json:"by_hand,omitzero"`
	// URL is the pull request's.
	URL string `json:"url,omitempty"`
	// Elsewhere starts the ledger of an item that another clone has landed, so that it can hold an incident. It names no commit.
	Elsewhere bool `json:"elsewhere,omitzero"`
	// AwaitsCI says that the work landed unpushed, in a repository whose workflows will run once it is pushed.
	AwaitsCI bool `json:"awaits_ci,omitzero"`
}

// Unlanded says why gd could not commit or land verified work.
type Unlanded struct {
	Failure rule.Finding `json:"failure"`
}

// TaskDone tells a feature that one of its tasks is committed on its branch.
type TaskDone struct {
	Task   string   `json:"task"`
	Plan   doc.ID   `json:"plan"`
	Commit OID      `json:"commit"`
	Paths  []string `json:"paths"`
}

// Reopened sends a committed task back to execute, because its feature failed further down the line. It stands
// in the ledgers of both.
type Reopened struct {
	Task string `json:"task"`
	Plan doc.ID `json:"plan"`
	// Station is where the feature failed.
	Station rule.Station `json:"station"`
	Why     string       `json:"why"`
	Runs    []Ran        `json:"runs,omitempty"`
	// Remarks are the person's on this task's lines, if they have sent it back.
	Remarks []view.Remark `json:"remarks,omitempty"`
}

// A Cause says how gd came to take something away.
type Cause string

// The causes.
const (
	InTheWay    Cause = "in_the_way"  // of a file that gd had to write or remove
	InIndex     Cause = "in_index"    // which gd had to change
	InWorktree  Cause = "in_worktree" // which gd removed
	Overwritten Cause = "overwritten" // by an executor
)

// Kept says what gd took away that no commit or snapshot held, and where it is now.
type Kept struct {
	Cause Cause `json:"cause"`
	// Folder, named from the main checkout, holds Files at their paths. Removed are not kept, because tools make them again.
	Folder  string   `json:"folder,omitempty"`
	Files   []File   `json:"files,omitempty"`
	Removed []string `json:"removed,omitempty"`
}

// Reformatted holds the locked tests as one of the person's commit hooks has rewritten them. They are locked so.
type Reformatted struct {
	Files []File `json:"files"`
}

// An Intent is written before a step changes the user's files or refs, so that the next command can finish it.
// One of its parts is set.
type Intent struct {
	Dir     string   `json:"dir"`
	Restore *Restore `json:"restore,omitempty"`
	Commit  *Commit  `json:"commit,omitempty"`
	Land    *Landed  `json:"land,omitempty"`
	// Mutate says that a file of the checkout may hold a mutant. A note in git's folder says which.
	Mutate bool `json:"mutate,omitzero"`
}

// Restore says that the working files must end as Want. A file that is neither that nor From has been edited
// since, and is left alone.
type Restore struct {
	Want []File `json:"want"`
	From []File `json:"from"`
	// Ref keeps the content that is not on disk.
	Ref string `json:"ref"`
}

// Commit says that HEAD is about to move from Parent to a commit that gd has built.
type Commit struct {
	Committed
	Parent OID `json:"parent,omitempty"`
	// Extra are the documents in the commit.
	Extra []string `json:"extra,omitempty"`
}

// Settled ends the intent before it.
type Settled struct{}
