// Package mutant chooses small faults to make in changed code, to see whether the tests notice. It runs nothing.
//
// It has no parser. It works from a lexer's comments and strings, and from brackets, indentation and names, so a mutant
// may fail to build or may change nothing.
package mutant

import "github.com/gated-downshift/gd/gate/internal/diff"

// A File is a changed production file.
type File struct {
	Path string
	// Old is empty for a new file, and New for a deleted one.
	Old, New []byte
	// Hunks come from a diff with no context lines.
	Hunks []diff.Hunk
}

// A Mutant is a file with one fault.
type Mutant struct {
	Path string
	// Line is where the fault starts in the new file, from 1.
	Line int
	Kind Kind
	// Description says what was done, such as "`==` changed to `>=`".
	Description string
	// Content is the whole faulty file.
	Content []byte
	// start and end bound the code that the fault changes or keeps from running.
	start, end int
}

// A Kind is a sort of fault.
type Kind string

// The kinds of fault.
const (
	Boundary  Kind = "boundary"
	Operator  Kind = "operator"
	Boolean   Kind = "boolean"
	Number    Kind = "number"
	Text      Kind = "text"
	Condition Kind = "condition"
	Return    Kind = "return"
	Delete    Kind = "delete"
	Undo      Kind = "undo"
	// Crash makes a new function fail as it starts. Catching it proves only that a test calls the function.
	Crash Kind = "crash"
)

// A Choice is what to probe in a change, and what is left out.
type Choice struct {
	// Mutants has the most telling first.
	Mutants []Mutant
	// LeftOver counts the mutants that the limit kept out.
	LeftOver int
	// NotProbed has every file that has no mutant, in order of path.
	NotProbed []Skipped
}

// Skipped is a file that has no mutant.
type Skipped struct {
	Path   string
	Reason Reason
}

// A Reason says in plain words why a file has no mutant.
type Reason string

// The reasons.
const (
	Unsupported  Reason = "its language is not supported"
	Generated    Reason = "its header says that it is generated"
	CommentsOnly Reason = "only comments or blank space changed"
	NoLexer      Reason = "this program links no lexer"
	TooLarge     Reason = "it is too large"
	Deleted      Reason = "it was deleted or emptied"
	Unreadable   Reason = "its code could not be read"
	NothingFound Reason = "its changed lines have nothing to mutate"
	OverLimit    Reason = "the limit on mutants was reached"
)

// A Token is a piece of a source file.
type Token struct {
	Class Class
	Text  string
}

// A Class says what a token is.
type Class int

// The classes of token. Blank space is Code.
const (
	Code Class = iota
	Comment
	String
)

// A Tokenizer cuts text into tokens which, joined, give the text again.
type Tokenizer func(language, text string) ([]Token, error)

var tokenizer Tokenizer

// Register sets the tokenizer. gate/lexer calls it when a program imports that package.
func Register(t Tokenizer) { tokenizer = t }
