// Package diff holds a unified diff as files, hunks and numbered lines.
package diff

import "cmp"

// A Patch is a whole diff.
type Patch struct {
	Files []File
	// Notes are the lines that belong to no file, such as one that says that the diff was cut short.
	Notes []string
}

// A File is the change to one file.
type File struct {
	// Old is empty for a new file, and New for a deleted one.
	Old, New string
	// Notes are git's lines on a new, deleted or binary file, and on a change of mode.
	Notes []string
	Hunks []Hunk
}

// Path is the file's name after the change, or before it if it is deleted.
func (f File) Path() string { return cmp.Or(f.New, f.Old) }

// A Hunk is some changed lines with the unchanged lines around them.
type Hunk struct {
	// Header is the line that starts with "@@".
	Header string
	Lines  []Line
}

// A Kind says what the change does to a line. Its value is the line's mark in a unified diff.
type Kind string

// The kinds of line.
const (
	Unchanged Kind = " "
	Added     Kind = "+"
	Removed   Kind = "-"
)

// A Line is one line of a hunk.
type Line struct {
	Kind Kind
	// Old and New are its numbers, from 1, before and after the change. An added line has in Old the number of the
	// next line of the old file, and a removed line has in New that of the next line of the new file.
	Old, New int
	// Text has no mark, and no line ending.
	Text string
	// NoNewline marks the last line of a file that does not end with a newline.
	NoNewline bool
}
