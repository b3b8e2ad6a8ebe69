package gate

import (
	"context"
	"errors"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/diff"
	"github.com/gated-downshift/gd/gate/internal/evidence"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/review"
	"github.com/gated-downshift/gd/gate/internal/view"
)

type (
	// A Review is an item's change, as a person reads it.
	Review = view.Review
	// A ChangedFile is one file of a review.
	ChangedFile = view.ChangedFile
	// A FileClass says what a file is for.
	FileClass = view.FileClass
	// A LineNote is a doubt, a verifier's finding or an earlier remark, at its line.
	LineNote = view.LineNote
	// A Remark is what a person has written on some lines of a change.
	Remark = view.Remark
)

// The classes of file.
const (
	FileCode      = view.CodeFile
	FileTest      = view.TestFile
	FileGenerated = view.GeneratedFile
)

// Review gives an item's change for a person to read. If there is no such item, the error is a *Refusal.
func (l *Line) Review(ctx context.Context, id ID) (Review, error) {
	r := l.load.Read(ctx)
	it, err := existing(r, id)
	if err != nil {
		return Review{}, err
	}
	return r.Review(it)
}

func (l *Line) change(ctx context.Context, id ID) (*load.Reader, evidence.Change, error) {
	r := l.load.Read(ctx)
	it, err := existing(r, id)
	if err != nil {
		return nil, evidence.Change{}, err
	}
	c, err := evidence.Work{World: r.World}.Change(ctx, it)
	return r, c, err
}

// A WholeFile is all of one changed file.
type WholeFile struct {
	// Diff has every hunk, however many there are, and even if git takes the file for binary.
	Diff PatchFile
	// Text is the new content, and Path where the file lies.
	Text, Path string
}

// WholeFile reads one file of an item's change.
func (l *Line) WholeFile(ctx context.Context, id ID, path string) (WholeFile, error) {
	r, c, err := l.change(ctx, id)
	if err != nil {
		return WholeFile{}, err
	}
	dir := r.World.Dir(r.Item(id))
	if !r.IsCheckout(dir) {
		dir = flow.Main
	}
	whole := WholeFile{Path: filepath.Join(r.Abs(dir), path)}
	c = c.Only(path)
	patch, err := c.Patch(ctx, "--text")
	for _, file := range diff.ParseExact(patch).Files { // which are two if a file has become a link
		file.Hunks = slices.Concat(whole.Diff.Hunks, file.Hunks)
		whole.Diff = file
	}
	if err == nil && len(whole.Diff.Hunks) > 0 && c.Files[0].Blob != "" && c.Files[0].Mode != git.ModeSubmodule {
		var text []byte
		text, err = c.Repo.ReadBlob(ctx, git.OID(c.Files[0].Blob))
		whole.Text = strings.ToValidUTF8(string(text), "\uFFFD")
	}
	return whole, err
}

// DiffOptions say how Diff writes a change.
type DiffOptions struct {
	// Stat asks for the counts alone.
	Stat bool
	// Terminal says that the writer is one, so that git may use its colours and its pager.
	Terminal bool
}

// Diff writes the whole patch of the change that Review gives.
func (l *Line) Diff(ctx context.Context, id ID, out io.Writer, o DiffOptions) error {
	_, c, err := l.change(ctx, id)
	if err != nil || len(c.Files) == 0 {
		return err
	}
	to, err := c.Tree(ctx)
	if err != nil {
		return err
	}
	return c.Repo.Show(ctx, c.From, to, o.Stat, o.Terminal, out)
}

// SetRemark replaces one of a person's unsent remarks. An old one with no text adds it, and a new one with none
// removes it.
func (l *Line) SetRemark(ctx context.Context, id ID, old, now Remark) error {
	return l.load.Change(ctx, func(c *load.Change) error {
		for _, holder := range c.RemarkHolders(id) {
			if slices.ContainsFunc(c.Reading(holder).Remarks, func(r Remark) bool { return r.Path == old.Path && r.Text == old.Text }) {
				id = holder
				break
			}
		}
		return c.KeepReading(id, func(r *load.Reading) { r.Remarks = review.Replace(r.Remarks, old, now) })
	})
}

// MarkRead notes whether a person has read a file, until its content changes.
func (l *Line) MarkRead(ctx context.Context, id ID, file ChangedFile) error {
	return l.load.Change(ctx, func(c *load.Change) error {
		return c.KeepReading(id, func(r *load.Reading) {
			read := map[string]string{file.Diff.Path(): file.Version}
			if delete(r.Read, file.Diff.Path()); !file.Read {
				clear(read)
			}
			maps.Copy(read, r.Read)
			r.Read = read
		})
	})
}

// SendBack is a person's no to a change that they have read, with their remarks: at its merge card, or for a finished
// task of an unfinished feature.
func (l *Line) SendBack(ctx context.Context, id ID, note string, by Channel) (outcomes []Outcome, err error) {
	if r := l.load.Read(ctx); !r.World.MayReopen(r.Item(id)) {
		card, err := l.Card(ctx, CardMerge, id)
		if err != nil {
			return nil, err
		}
		return l.Decide(ctx, Decision{Card: CardMerge, Subjects: card.Subjects, Verb: VerbReject, Channel: by, Note: note})
	}
	err = l.load.Change(ctx, func(c *load.Change) error {
		it, remarks := c.Item(id), c.Remarks(id)
		writes, findings := review.SendBackTask(c.World, it, by, review.NoteFor(note, remarks), remarks)
		if outcomes = []Outcome{view.No(id, findings...)}; len(findings) > 0 {
			return nil
		}
		known := len(it.Log)
		if err := c.Append(writes...); err != nil {
			return err
		}
		outcomes[0] = view.Yes(id)
		outcomes[0].Notes = []string{"reopened under its go"}
		l.tell(c, it, known, true)
		return sent(c, id)
	})
	return outcomes, err
}

// sent drops the remarks that are now in the ledger.
func sent(c *load.Change, holders ...ID) error {
	return errors.Join(lists.Map(holders, func(holder ID) error {
		return c.KeepReading(holder, func(r *load.Reading) { r.Remarks = nil })
	})...)
}
