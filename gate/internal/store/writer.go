package store

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/gated-downshift/gd/gate/atomicfile"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
)

// lockWait is far longer than any holder needs, since slow work runs outside the lock.
const lockWait = 10 * time.Second

// A Writer holds the repository's lock. Only ledgers read while it is held may be appended to.
type Writer struct {
	store Store
	lock  *flock.Flock
	// Key is made by the first writer.
	Key Key
}

// Lock takes the one lock that covers reading, deciding and appending.
func (s Store) Lock(ctx context.Context) (*Writer, error) {
	if !s.Has(open) {
		if err := errors.Join(s.Ignore(), os.MkdirAll(s.Path(open), 0o755)); err != nil {
			return nil, unwritable(err)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	w := &Writer{store: s, lock: flock.New(s.Path(Ledgers.In("lock")))}
	err := await(ctx, w.lock)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another process holds %s: try again, or end the gd process that is stuck", w.lock.Path())
	}
	if err != nil {
		return nil, unwritable(err)
	}
	if w.Key, err = s.Key(); err == nil && w.Key == nil {
		w.Key = make(Key, keySize)
		rand.Read(w.Key)
		file := fileAt(s.KeyPath())
		file.Mode = 0o600
		err = unwritable(file.Write([]byte(hex.EncodeToString(w.Key) + "\n")))
	}
	if err != nil {
		w.Unlock()
		return nil, err
	}
	return w, nil
}

// await sleeps in the system's queue. A crowd that polled would take the processor from the lock's holder.
func await(ctx context.Context, lock *flock.Flock) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if taken, err := lock.TryLock(); taken || err != nil {
		return err
	}
	result := make(chan error)
	go func() {
		select {
		case result <- lock.Lock():
		case <-ctx.Done(): // nobody waits for it any more
			lock.Close()
		}
	}()
	select {
	case err := <-result:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func unwritable(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return fmt.Errorf("cannot write the ledger: %w: free some space or make it writable, then try again", err)
}

// Unlock gives the lock up.
func (w *Writer) Unlock() { w.lock.Close() }

// Append adds events to a ledger in one synced write.
func (w *Writer) Append(l *Ledger, at time.Time, data ...event.Data) error {
	if l.Damage != nil {
		return fmt.Errorf("%s is damaged at %w", LedgerFile(l.ID), l.Damage)
	}
	next, lines := *l, []byte(nil)
	for _, d := range data {
		line, err := event.Encode(event.Event{Seq: len(next.Log) + 1, At: at.Truncate(time.Millisecond), Data: d})
		if err != nil {
			return err
		}
		body := line[:len(line)-1]
		line = slices.Concat(body, tail(next.sign(w.Key, body)))
		// Reading the line back means that the writer goes on with exactly what later readers will see.
		if err := next.take(w.Key, line); err != nil {
			return fmt.Errorf("a %s event cannot be read back: %w", d.Type(), err)
		}
		lines = append(append(lines, line...), '\n')
	}
	if err := w.write(l, lines); err != nil {
		return unwritable(err)
	}
	next.size += int64(len(lines))
	*l = next
	return nil
}

func (w *Writer) write(l *Ledger, lines []byte) error {
	f, err := os.OpenFile(w.store.Path(LedgerFile(l.ID)), os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := f.Truncate(l.size); err != nil {
		return err
	}
	if _, err = f.WriteAt(lines, l.size); err == nil {
		err = f.Sync()
	}
	if err != nil {
		// The caller is told no, so no part of the write may count later.
		return errors.Join(err, f.Truncate(l.size))
	}
	if l.size == 0 {
		return atomicfile.SyncDir(w.store.Path(Ledgers))
	}
	return nil
}

// Mark keeps the index of open items.
func (w *Writer) Mark(id doc.ID, isOpen bool) error {
	marker := open.In(string(id))
	switch has := w.store.Has(marker); {
	case isOpen && !has:
		return unwritable(w.store.Write(marker, nil))
	case !isOpen && has:
		return unwritable(os.Remove(w.store.Path(marker)))
	}
	return nil
}

// SetAside copies a damaged ledger to a file beside it, before an Append drops the damaged part.
func (w *Writer) SetAside(id doc.ID, at time.Time) (Name, error) {
	data, err := os.ReadFile(w.store.Path(LedgerFile(id)))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	aside := Ledgers.In("damaged").In(string(id) + at.UTC().Format(".20060102T150405.000") + ".jsonl")
	if err := w.store.Write(aside, data); err != nil {
		return "", unwritable(err)
	}
	return aside, nil
}
