// Package reader draws a change for review, one file at a time, with gd's evidence and the person's remarks at their
// lines. It does no I/O, and lays out and colours only what is looked at.
package reader

import (
	"slices"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

// A Reader keeps the person's place in a change.
type Reader struct {
	gate.Review
	// Query is what is searched for.
	Query widget.Field

	files []*file
	at    int
	// since shows only what has changed since the person last decided.
	since bool
	// The person has turned these from what the width suggests.
	otherList, otherSplit bool
	// anchor is the row at which a range starts, or -1.
	anchor int
	// width, height and split are as the file was last drawn.
	width, height int
	split         bool
}

// New shows a change from its first file that is not read yet.
func New(review gate.Review) *Reader {
	r := &Reader{anchor: -1, width: 78, height: 10}
	r.Show(review)
	r.at = max(slices.IndexFunc(r.files, func(f *file) bool { return !f.Read }), 0)
	return r
}

// Show takes the change as it is now. A file that is the same keeps its place and what has been loaded of it.
func (r *Reader) Show(review gate.Review) {
	old, path := r.files, r.Path()
	r.Review, r.files, r.since = review, nil, r.since && len(review.Since) > 0
	shown := review.Files
	if r.since {
		shown = review.Since
	}
	for _, changed := range shown {
		f := &file{ChangedFile: changed, folded: changed.Unloaded || changed.Class == gate.FileGenerated}
		same := func(o *file) bool { return o.Diff.Path() == changed.Diff.Path() && o.Version == changed.Version }
		if at := slices.IndexFunc(old, same); at >= 0 {
			f = old[at]
			f.rows, f.Notes, old = nil, nil, slices.Delete(old, at, at+1)
		}
		if at := slices.IndexFunc(review.Files, func(c gate.ChangedFile) bool { return c.Diff.Path() == changed.Diff.Path() }); at >= 0 {
			f.Read, f.Notes = review.Files[at].Read, review.Files[at].Notes
		}
		r.files = append(r.files, f)
	}
	if len(r.files) > 0 {
		r.files[0].Notes = slices.Concat(review.Notes, r.files[0].Notes)
	}
	r.at = max(slices.IndexFunc(r.files, func(f *file) bool { return f.Diff.Path() == path }), 0)
}

// Path is the file that is shown. It is empty if the change has none.
func (r *Reader) Path() string {
	if r.at >= len(r.files) {
		return ""
	}
	return r.files[r.at].Diff.Path()
}

// file gives the file that is shown, laid out.
func (r *Reader) file() *file { return r.laidOut(r.at) }

func (r *Reader) laidOut(at int) *file {
	f := r.files[at]
	if split := r.split && f.Diff.Old != "" && f.Diff.New != ""; f.rows == nil || f.width != r.width || f.split != split {
		f.width, f.split = r.width, split
		f.layOut(r.Remarks)
	}
	return f
}

// IsSince reports whether only what has changed since the person last decided is shown.
func (r *Reader) IsSince() bool { return r.since }

// ToggleSince turns between the whole change and what has changed since the person last decided.
func (r *Reader) ToggleSince() {
	r.since, r.files, r.anchor = !r.since, nil, -1
	r.Show(r.Review)
}

// ToggleList shows or hides the list of files.
func (r *Reader) ToggleList() { r.otherList = !r.otherList }

// ToggleSplit turns between one column and two.
func (r *Reader) ToggleSplit() { r.otherSplit, r.anchor = !r.otherSplit, -1 }

// ToggleRead marks the file as read and goes on to the next that is not, or takes the mark back. It gives the file.
func (r *Reader) ToggleRead() gate.ChangedFile {
	f := r.files[r.at]
	f.Read = !f.Read
	for i := range r.Files {
		if r.Files[i].Diff.Path() == f.Diff.Path() {
			r.Files[i].Read = f.Read
		}
	}
	for i := range r.files {
		if next := (r.at + i) % len(r.files); f.Read && !r.files[next].Read {
			r.goTo(next)
			break
		}
	}
	return f.ChangedFile
}

// IsWhole reports whether all of the file has been loaded.
func (r *Reader) IsWhole() bool { return r.files[r.at].text != nil }

// IsUnloaded reports whether the file cannot be unfolded before it has been loaded.
func (r *Reader) IsUnloaded() bool { return r.files[r.at].Unloaded }

// ToggleFold hides the file's lines, or shows them.
func (r *Reader) ToggleFold() {
	f := r.files[r.at]
	f.folded, f.rows, r.anchor = !f.folded, nil, -1
}

// contextStep is how many more unchanged lines one key shows on each side of a hunk.
const contextStep = 20

// Widen shows more unchanged lines, or fewer if by is negative.
func (r *Reader) Widen(by int) {
	f := r.files[r.at]
	f.context, f.rows, f.folded, r.anchor = max(f.context+by*contextStep, 0), nil, false, -1
}

// Take adds what has been loaded of the file that is shown.
func (r *Reader) Take(whole gate.WholeFile) { r.files[r.at].take(whole) }
