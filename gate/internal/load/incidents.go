package load

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/evidence"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/present"
	"github.com/gated-downshift/gd/gate/internal/receipt"
	"github.com/gated-downshift/gd/gate/internal/store"
)

// LandedAs lists the items that landed as a commit: by its trailers or its receipts, which outlast a rebase, or else
// by the ledgers.
func (r *Reader) LandedAs(revision string) []doc.ID {
	commit, err := r.repo().Resolve(r.Ctx, revision)
	if err != nil {
		return nil
	}
	edit, _ := r.repo().EditOf(r.Ctx, commit) // a name for something else names no item
	added := lists.Filter(edit.Changes, func(c git.Change) bool { return c.Old.Blob == "" })
	ids, plans := r.outermost(receiptsAmong(added, func(c git.Change) git.File { return c.New }))
	for _, id := range evidence.Refs(edit.Message) {
		if _, bad := doc.ParseID(string(id)); bad == nil && plans < 2 && r.mayHaveLanded(id) {
			return []doc.ID{id}
		}
	}
	if len(ids) > 0 {
		return ids
	}
	recorded, err := r.Store.Recorded()
	r.Fail(err)
	for _, id := range recorded {
		if r.Store.Mentions(id, string(commit)) {
			if landed := flow.Landed(r.Item(id).Log); landed != nil && landed.Data.Commit == event.OID(commit) {
				return []doc.ID{id}
			}
		}
	}
	return nil
}

// mayHaveLanded is false for an id that is still at work here, or was given up.
func (r *Reader) mayHaveLanded(id doc.ID) bool {
	it := r.Item(id)
	return it.Damage == nil && (flow.Landed(it.Log) != nil || len(it.Log) == 0 && (it.Kind == "" || r.LandedElsewhere(id)))
}

func receiptsAmong(changes []git.Change, side func(git.Change) git.File) map[doc.ID]git.OID {
	blobs := map[doc.ID]git.OID{}
	for _, c := range changes {
		if id := receipt.IDOf(c.Path()); id != "" {
			blobs[id] = side(c).Blob
		}
	}
	return blobs
}

// outermost lists the items of some receipts, but for the tasks whose feature is among them. It counts the plans too.
func (r *Reader) outermost(blobs map[doc.ID]git.OID) (ids []doc.ID, plans int) {
	r.readReceipts(slices.Sorted(maps.Keys(blobs)), blobs, func(id doc.ID, f filed) {
		if f.fault != nil || len(f.Tasks) == 0 {
			plans++
		}
		if f.fault != nil || blobs[f.Feature] == "" {
			ids = append(ids, id)
		}
	})
	return ids, plans
}

// News is what other clones and git's history have to say of one item.
type News struct {
	ID      doc.ID
	reverts []git.OID
	records []receipt.Record
}

// NewsSince finds the reverts that HEAD has and an earlier commit lacks, and reads every record of an incident. The
// notes are about records that cannot be read.
func (r *Reader) NewsSince(from git.OID) (all []*News, notes []string) {
	about := func(id doc.ID) *News {
		i := slices.IndexFunc(all, func(n *News) bool { return n.ID == id })
		if i < 0 {
			i, all = len(all), append(all, &News{ID: id})
		}
		return all[i]
	}
	c := r.committed()
	reverts, errReverts := r.repo().Reverts(r.Ctx, from, c.commit)
	undoings, errUndoings := r.repo().Undoings(r.Ctx, from, c.commit)
	r.Fail(cmp.Or(errReverts, errUndoings))
	explained, removed := map[git.OID]bool{}, map[doc.ID]git.OID{}
	for _, revert := range reverts {
		for _, id := range r.LandedAs(string(revert.Of)) {
			about(id).reverts, explained[revert.Commit] = append(about(id).reverts, revert.Commit), true
		}
	}
	for _, undoing := range undoings { // whose message a squash may have cut down to its title
		blobs := receiptsAmong(undoing.Changes, func(c git.Change) git.File { return c.Old })
		if maps.Copy(removed, blobs); !explained[undoing.ID] {
			ids, _ := r.outermost(blobs)
			for _, id := range ids {
				about(id).reverts = append(about(id).reverts, undoing.ID)
			}
		}
	}
	if len(removed) > 0 {
		maps.Copy(removed, store.ReadNote[map[doc.ID]git.OID](r.Store, store.Reverted))
		r.Fail(store.WriteNote(r.Store, store.Reverted, removed))
	}
	r.Fail(r.repo().ReadBlobs(r.Ctx, lists.Map(c.records, func(f git.File) git.OID { return f.Blob }), func(i int, data []byte) {
		if record, err := receipt.ParseRecord(c.records[i].Path, data); err != nil {
			notes = append(notes, present.Unreadable(c.records[i].Path, err).String())
		} else {
			about(record.ID).records = append(about(record.ID).records, record)
		}
	}))
	return lists.Filter(all, func(n *News) bool { return len(r.unheard(n)) > 0 }), notes
}

// unheard gives the events that an item's ledger lacks.
func (r *Reader) unheard(n *News) []event.Data {
	it := r.Item(n.ID)
	known := it.Kind != "" || len(n.reverts) > 0 || r.committed().receipts[n.ID] != ""
	if !known || !r.mayHaveLanded(n.ID) {
		return nil
	}
	return receipt.News(it.Log, n.reverts, n.records)
}

// Hear brings an item's ledger up to date with the news, and says what is open now that was not.
func (c *Change) Hear(n *News) (notes []string, err error) {
	news := c.unheard(n)
	if len(news) == 0 {
		return nil, nil
	}
	for _, data := range news {
		if incident, ok := data.(event.Incident); ok {
			notes = append(notes, "incident against "+string(n.ID)+": "+incident.Note)
		} else {
			notes = nil
		}
	}
	if len(c.Item(n.ID).Log) == 0 {
		news = slices.Insert(news, 0, event.Data(event.Landed{Elsewhere: true}))
	}
	return notes, c.Append(lists.Map(news, func(data event.Data) flow.Write { return flow.Write{ID: n.ID, Data: data} })...)
}

// Adopt starts a ledger for an item that another clone has landed, so that it can hold an incident.
func (c *Change) Adopt(id doc.ID) error {
	it := c.Item(id)
	if len(it.Log) > 0 || it.Damage != nil || c.Ledger(id) == nil || !c.LandedElsewhere(id) {
		return nil //nolint:nilerr // a damaged ledger is refused by the decision that follows
	}
	err := c.Append(flow.Write{ID: id, Data: event.Landed{Elsewhere: true}})
	it.Kind, it.Elsewhere = c.Kind(it), false
	return err
}

// tell writes the record of an event that other clones should hear of.
func (c *Change) tell(it *flow.Item, data event.Data, at time.Time) error {
	record := receipt.Tell(it, data, at)
	if record == nil || !c.World.Settings.WritesReceipts() || !c.IsCommittable(record.Path()) {
		return nil
	}
	text, err := receipt.Encode(*record)
	if err != nil {
		return err
	}
	c.Told = append(c.Told, "commit "+record.Path()+" to tell other clones")
	return c.Store.Write(store.Name(record.Path()), text)
}
