package gate

import (
	"context"
	"errors"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/store"
)

// A change is a reader that holds the repository's lock, so what it reads stays true until it has appended.
type change struct {
	*reader
	writer *store.Writer
}

// change runs one decision under the lock.
func (l *Line) change(ctx context.Context, decide func(*change) error) error {
	writer, err := l.store.Lock(ctx)
	if err != nil {
		return err
	}
	defer writer.Unlock()
	c := &change{reader: l.read(ctx), writer: writer}
	if err := decide(c); err != nil {
		return err
	}
	return c.err
}

// append is the only way into the ledger. Neighbouring writes to one item go in together, or not at all.
func (c *change) append(writes ...flow.Write) error {
	for len(writes) > 0 && c.err == nil {
		it, data := c.Item(writes[0].ID), []event.Data(nil)
		for len(writes) > 0 && writes[0].ID == it.ID {
			data, writes = append(data, writes[0].Data), writes[1:]
		}
		c.fail(c.appendTo(it, data))
	}
	return c.err
}

func (c *change) appendTo(it *flow.Item, data []event.Data) error {
	ledger, ok := c.ledgers[it.ID]
	if !ok {
		return errors.New("no ledger can be called " + string(it.ID))
	}
	if slices.ContainsFunc(data, func(d event.Data) bool { _, is := d.(event.Checked); return is }) {
		for _, document := range [][]byte{it.Plan.Canonical, it.Spec.Canonical, it.Decompose.Canonical, it.Design.Canonical} {
			if _, err := c.store.Keep(document); err != nil {
				return err
			}
		}
	}
	if err := c.writer.Mark(it.ID, true); err != nil {
		return err
	}
	if err := c.writer.Append(ledger, c.line.now(), data...); err != nil {
		return err
	}
	it.Log, c.open = ledger.Log, nil
	c.forget()
	if flow.Closed(it.Log) {
		// Both are indexes. A marker that stays costs one read, and the event must not seem to have failed.
		const remembered = 100
		lately := append(slices.DeleteFunc(store.Recall[[]ID](c.store, store.Lately), func(id ID) bool { return id == it.ID }), it.ID)
		_ = store.Note(c.store, store.Lately, lately[max(len(lately)-remembered, 0):])
		_ = c.writer.Mark(it.ID, false)
	}
	return nil
}
