package load

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/evidence"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/present"
	"github.com/gated-downshift/gd/gate/internal/receipt"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/store"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/spc"
)

// The functions in this file read what other clones have landed. They read it from HEAD and not from the disk, so
// that a file which nobody has committed says nothing.

// committed is what one commit holds of the line.
type committed struct {
	commit    git.OID
	receipts  map[doc.ID]git.OID
	documents map[doc.ID]bool
	records   []git.File

	mu sync.Mutex
	// trailers is filled when it is first needed, since that takes a walk through all of history.
	trailers map[doc.ID]bool
}

func (r *Reader) repo() git.Repo { return git.Repo{Dir: r.Store.Root} }

func (r *Reader) committed() *committed {
	if r.head != nil {
		return r.head
	}
	head, err := r.repo().Head(r.Ctx)
	r.Fail(err)
	if r.head, _ = r.loader.commits.get(head); r.head != nil {
		return r.head
	}
	files, err := r.repo().List(r.Ctx, head, string(store.Plans), string(store.Features), receipt.Folder, receipt.Incidents)
	r.head = &committed{commit: head, receipts: map[doc.ID]git.OID{}, documents: map[doc.ID]bool{}}
	for _, f := range files {
		name, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(f.Path, string(store.Plans)+"/"), string(store.Features)+"/"), "/")
		if id := receipt.IDOf(f.Path); id != "" {
			r.head.receipts[doc.ID(strings.Clone(string(id)))] = git.OID(strings.Clone(string(f.Blob)))
		} else if receipt.IsRecord(f.Path) {
			r.head.records = append(r.head.records, f)
		} else {
			r.head.documents[doc.ID(strings.Clone(strings.TrimSuffix(name, ".json")))] = true
		}
	}
	if r.Fail(err); r.Err == nil {
		r.loader.commits.put(head, r.head, 200*len(files)+100)
	}
	return r.head
}

// LandedElsewhere reports whether HEAD holds an item's receipt, or its documents came with a commit that has gd's trailers.
func (r *Reader) LandedElsewhere(id doc.ID) bool {
	c := r.committed()
	if c.receipts[id] != "" || !c.documents[id] {
		return c.receipts[id] != ""
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.trailers == nil {
		trailers, err := evidence.ByTrailers(r.Ctx, r.Store.Root, c.commit)
		if r.Fail(err); err == nil {
			c.trailers = trailers
		}
	}
	return c.trailers[id]
}

// receiptBlobs has those of HEAD, and those that a revert has taken out, without which the board would flatter.
func (r *Reader) receiptBlobs() map[doc.ID]git.OID {
	blobs := store.ReadNote[map[doc.ID]git.OID](r.Store, store.Reverted)
	if len(blobs) == 0 {
		return r.committed().receipts
	}
	maps.Copy(blobs, r.committed().receipts)
	return blobs
}

// A filed is a receipt, or why it cannot be read.
type filed struct {
	*receipt.Receipt
	fault error
}

func (r *Reader) readReceipts(ids []doc.ID, blobs map[doc.ID]git.OID, take func(doc.ID, filed)) {
	r.Fail(r.repo().ReadBlobs(r.Ctx, lists.Map(ids, func(id doc.ID) git.OID { return blobs[id] }), func(i int, data []byte) {
		read, fault := receipt.Parse(ids[i], data)
		take(ids[i], filed{read, fault})
	}))
}

// Receipts are all of those in git, without their files and commands. They never change, so they can be shared.
type Receipts struct {
	Of map[doc.ID]*receipt.Receipt
	// Unread names those that cannot be read.
	Unread []rule.Finding
	blobs  map[doc.ID]git.OID
}

// Receipts reads those that are new since the last call. If none has changed, it gives the same value again.
func (r *Reader) Receipts() *Receipts {
	blobs, known := r.receiptBlobs(), cmp.Or(r.loader.receipts.Load(), &Receipts{})
	if maps.Equal(blobs, known.blobs) {
		return known
	}
	all := &Receipts{Of: make(map[doc.ID]*receipt.Receipt, len(blobs)), blobs: blobs}
	var unread []doc.ID
	for id, blob := range blobs {
		if known.blobs[id] == blob && known.Of[id] != nil {
			all.Of[id] = known.Of[id]
		} else {
			unread = append(unread, id)
		}
	}
	slices.Sort(unread)
	alike := map[string]map[string]spc.Outcome{} // most units have the same outcomes, and can share them
	r.readReceipts(unread, blobs, func(id doc.ID, f filed) {
		if f.fault != nil {
			all.Unread = append(all.Unread, present.Unreadable(receipt.Path(id), f.fault))
			return
		}
		f.Files, f.Commands, f.Doubts, f.Verdicts, f.Decisions, f.Runs = nil, nil, nil, nil, nil, slices.Clone(f.Runs)
		for i, u := range f.Units {
			key := fmt.Sprintf("%q", u.Stations)
			if alike[key] == nil {
				alike[key] = u.Stations
			}
			f.Units[i].Stations = alike[key]
		}
		all.Of[id] = f.Receipt
	})
	if r.Err == nil {
		r.loader.receipts.Store(all)
	}
	return all
}

func (r *Reader) receiptOf(id doc.ID) (found filed) {
	if blobs := r.receiptBlobs(); blobs[id] != "" {
		r.readReceipts([]doc.ID{id}, blobs, func(_ doc.ID, f filed) { found = f })
	}
	return found
}

// Row shows an item as a row. That of a finished item from another clone is still without what its receipt says.
func (r *Reader) Row(it *flow.Item) view.Item {
	row := present.Row(r.World, it)
	if it.IsForeign() && !row.State.Finished() {
		return present.ReportedRow(row, r.receiptOf(it.ID).Receipt)
	}
	return row
}

// Detail shows all that is known of an item.
func (r *Reader) Detail(it *flow.Item) view.Detail {
	if !it.IsForeign() {
		return present.Detail(r.World, it)
	}
	shown := *it
	r.LoadDocuments(&shown)
	found := r.receiptOf(it.ID)
	return present.ReportedDetail(r.World, &shown, found.Receipt, found.fault)
}
