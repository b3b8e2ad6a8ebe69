package view

import (
	"fmt"

	"github.com/gated-downshift/gd/gate/internal/diff"
	"github.com/gated-downshift/gd/gate/internal/doc"
)

// A Review is an item's change, as a person reads it.
type Review struct {
	ID    doc.ID
	Title string
	// Verified says that this is what gd last verified. Otherwise it is the work as it is now.
	Verified bool
	// Files has production code first, then tests, then generated files.
	Files []ChangedFile
	// Since is what differs from the version that the person last decided on, if there is one.
	Since []ChangedFile
	// Notes are those that belong to none of the files.
	Notes []LineNote
	// Remarks are the person's, and have not been sent yet.
	Remarks []Remark
	// CannotSend says why they cannot be sent now, or is empty.
	CannotSend string
}

// A FileClass says what a file is for.
type FileClass string

// The classes, in the order in which a review lists them.
const (
	CodeFile      FileClass = "code"
	TestFile      FileClass = "test"
	GeneratedFile FileClass = "generated"
)

// A ChangedFile is one file of a review.
type ChangedFile struct {
	Diff           diff.File
	Class          FileClass
	Added, Removed int
	// Unloaded marks a file whose hunks have not come with the rest: they are too big, or git takes it for binary.
	Unloaded bool
	// Version names its content, and Read says that the person has marked that as read.
	Version string
	Read    bool
	Notes   []LineNote
}

// A LineNote is something that gd or a verifier has to say, or an earlier remark with what came of it.
type LineNote struct {
	// Line is in the new file. It is 0 for a note on the whole file.
	Line  int
	Label string
	Texts []Text
}

// A Remark is what a person has written on some lines of a change.
type Remark struct {
	Path string `json:"path"`
	// Line is where the quote starts in the new file. For removed lines it is the line that follows them.
	Line int `json:"line"`
	// Quote holds the lines, each after its mark in the diff.
	Quote []string `json:"quote,omitempty"`
	Text  string   `json:"text"`
	// Number counts the remarks on one change from 1. It is given when they are sent.
	Number int `json:"number,omitzero"`
}

// Place is where the remark stands, as in "cart.go:12".
func (r Remark) Place() string {
	if r.Line == 0 {
		return r.Path
	}
	return fmt.Sprintf("%s:%d", r.Path, r.Line)
}

// Name is what an executor calls a remark that has been sent.
func (r Remark) Name() string { return fmt.Sprint("R", r.Number) }
