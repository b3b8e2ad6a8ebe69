package load

import (
	"cmp"
	"os/exec"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/evidence"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/review"
	"github.com/gated-downshift/gd/gate/internal/store"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// A Reading is what a person has marked and written while they read a change. None of it is a decision.
type Reading struct {
	Remarks []view.Remark `json:"remarks,omitempty"`
	// Read maps each file that they have read to the version that they read.
	Read map[string]string `json:"read,omitempty"`
}

// Reading gives an item's.
func (r *Reader) Reading(id doc.ID) Reading {
	return store.ReadNote[Reading](r.Store, store.ReadingFile(id))
}

// KeepReading changes an item's.
func (c *Change) KeepReading(id doc.ID, change func(*Reading)) error {
	reading := c.Reading(id)
	change(&reading)
	return store.WriteNote(c.Store, store.ReadingFile(id), reading)
}

// Remarks lists those that a person has written on a change, and has not sent yet.
func (r *Reader) Remarks(id doc.ID) []view.Remark {
	return slices.Concat(lists.Map(r.RemarkHolders(id), func(holder doc.ID) []view.Remark { return r.Reading(holder).Remarks })...)
}

// RemarkHolders lists the items whose remarks go with one: itself, and a feature's finished tasks.
func (r *Reader) RemarkHolders(id doc.ID) []doc.ID {
	return append([]doc.ID{id}, lists.Map(flow.StandingTasks(r.Item(id)), func(task event.TaskDone) doc.ID { return task.Plan })...)
}

// IsInstalled reports whether a program is on PATH.
func (*Reader) IsInstalled(program string) bool {
	_, missing := exec.LookPath(program)
	return missing == nil
}

// WorkSoFar is the diff of what a plan's executors have done. It is only for reading, so it is empty if git fails.
func (r *Reader) WorkSoFar(it *flow.Item) string {
	_, patch, _ := r.change(it)
	return patch
}

func (r *Reader) change(it *flow.Item) (c evidence.Change, patch string, err error) {
	work := evidence.Work{World: r.World}
	if c, err = work.Change(r.Ctx, it); err != nil || c.Verified {
		return c, string(r.Kept(it.LastVerified().Patch)), err
	}
	patch, err = work.ShortPatch(r.Ctx, it, c)
	return c, patch, err
}

// Review gives an item's change for a person to read. For a verified one it starts no process.
func (r *Reader) Review(it *flow.Item) (view.Review, error) {
	c, patch, err := r.change(it)
	if err != nil {
		return view.Review{}, err
	}
	w, reading := r.World, r.Reading(it.ID)
	v := view.Review{ID: it.ID, Title: it.Title(), Verified: c.Verified, Files: review.Files(w, it, patch, c.Files), Remarks: r.Remarks(it.ID)}
	if since := review.Since(w, it); c.Verified && since != "" {
		v.Since = review.Files(w, it, since, c.Files)
	}
	for i, f := range v.Files {
		version, read := reading.Read[f.Diff.Path()]
		v.Files[i].Read = read && version == f.Version
	}
	for i, remark := range v.Remarks {
		v.Remarks[i].Line = review.Find(remark, v.Files)
	}
	review.Annotate(w, it, &v)
	if w.Cards(it, w.Locate(it))[view.MergeCard] == "" && !w.MayReopen(it) {
		v.CannotSend = string(it.ID) + " is not at its merge card. Your remarks are kept until it is."
		if flow.Ended(it.Log) {
			v.CannotSend = string(it.ID) + " is finished, so nothing can be sent back."
		}
	}
	return v, cmp.Or(r.Err, err)
}
