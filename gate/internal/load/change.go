package load

import (
	"context"
	"errors"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/pushed"
	"github.com/gated-downshift/gd/gate/internal/store"
)

// remembered is the most items that an index of closed ones lists.
const remembered = 100

// A Change is a reader that holds the repository's lock, so what it reads stays true until it has appended.
type Change struct {
	*Reader
	Writer *store.Writer
	// Told has a note for each file that it has written for other clones.
	Told []string
}

// Change runs one decision under the lock.
func (l *Loader) Change(ctx context.Context, decide func(*Change) error) error {
	writer, err := l.Store.Lock(ctx)
	if err != nil {
		return err
	}
	defer writer.Unlock()
	c := &Change{Reader: l.Read(ctx), Writer: writer}
	if err := decide(c); err != nil {
		return err
	}
	return c.Err
}

// Append is the only way into the ledger. Neighbouring writes to one item go in together, or not at all.
func (c *Change) Append(writes ...flow.Write) error {
	for len(writes) > 0 && c.Err == nil {
		it, data := c.Item(writes[0].ID), []event.Data(nil)
		for len(writes) > 0 && writes[0].ID == it.ID {
			data, writes = append(data, writes[0].Data), writes[1:]
		}
		c.Fail(c.appendTo(it, data))
	}
	return c.Err
}

// Ledger is the ledger of an item that has been read. It is nil for a malformed id.
func (c *Change) Ledger(id doc.ID) *store.Ledger { return c.ledgers[id] }

func (c *Change) appendTo(it *flow.Item, data []event.Data) error {
	ledger, ok := c.ledgers[it.ID]
	if !ok {
		return errors.New("no ledger can be called " + string(it.ID))
	}
	var judged map[string][]byte
	if slices.ContainsFunc(data, func(d event.Data) bool { _, is := d.(event.Checked); return is }) {
		judged = map[string][]byte{it.Plan.Name: it.Plan.Canonical, it.Spec.Name: it.Spec.Canonical, it.Decompose.Name: it.Decompose.Canonical, it.Design.Name: it.Design.Canonical}
	}
	for _, document := range judged {
		if _, err := c.Store.Keep(document); err != nil {
			return err
		}
	}
	now := c.loader.Now()
	if err := c.tell(it, data[len(data)-1], now); err != nil {
		return err
	}
	if err := c.Writer.Mark(it.ID, true); err != nil {
		return err
	}
	if err := c.Writer.Append(ledger, now, data...); err != nil {
		return err
	}
	it.Log, c.open = ledger.Log, nil
	c.Forget()
	for name, document := range judged {
		if len(document) > 0 {
			c.Store.KeepSpare(it.ID, store.Name(name), doc.Pretty(document))
		}
	}
	if flow.Ended(it.Log) && !c.World.MayReopen(it) {
		c.Store.DropSpare(it.ID)
		for _, done := range event.All[event.TaskDone](it.Log) {
			c.Store.DropSpare(done.Data.Plan)
		}
	}
	if pushed.LandedUnseen(it.Log) {
		c.noteAwaiting(it)
	}
	if flow.Closed(it.Log) {
		// Both are indexes. A marker that stays costs one read, and the event must not seem to have failed.
		lately := append(slices.DeleteFunc(store.ReadNote[[]doc.ID](c.Store, store.LastClosed), func(id doc.ID) bool { return id == it.ID }), it.ID)
		_ = store.WriteNote(c.Store, store.LastClosed, lately[max(len(lately)-remembered, 0):])
		_ = c.Writer.Mark(it.ID, false)
	}
	return nil
}

// noteAwaiting keeps the index of the items that await CI. One that it loses is still read when gd ci names it.
func (c *Change) noteAwaiting(it *flow.Item) {
	ids := slices.DeleteFunc(store.ReadNote[[]doc.ID](c.Store, store.AwaitingCI), func(id doc.ID) bool { return id == it.ID })
	if pushed.Awaits(it.Log) {
		ids = append(ids, it.ID)
	}
	_ = store.WriteNote(c.Store, store.AwaitingCI, ids[max(len(ids)-remembered, 0):])
}
