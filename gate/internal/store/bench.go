package store

import (
	"context"
	"os"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/gated-downshift/gd/gate/internal/doc"
)

const (
	running = Ledgers + "/running"
	benches = Ledgers + "/benches"
)

// A Bench is one checkout, held for a job. Jobs take turns there, because one may set files aside while another
// tests them. The system frees the bench when its holder dies.
type Bench struct {
	store Store
	dir   string
	lock  *flock.Flock
	ids   []doc.ID
}

func (s Store) benchLock(dir string) *flock.Flock {
	return flock.New(s.Path(benches.In(string(Sum([]byte(dir))[:16]))))
}

// Take waits for a checkout's bench, for as long as ctx lasts.
func (s Store) Take(ctx context.Context, dir string, ids ...doc.ID) (*Bench, error) {
	if err := os.MkdirAll(s.Path(benches), 0o755); err != nil {
		return nil, unwritable(err)
	}
	b := &Bench{store: s, dir: dir, lock: s.benchLock(dir), ids: ids}
	if _, err := b.lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, err
	}
	left, _ := s.IDs(running, "")
	for _, id := range left { // by a holder that died
		if at, _ := s.progress(id); at == dir {
			os.Remove(s.Path(running.In(string(id))))
		}
	}
	return b, nil
}

// Say tells other processes what the job is doing. A job does not fail for want of an audience.
func (b *Bench) Say(doing string) {
	for _, id := range b.ids {
		_ = b.store.WriteUnsynced(running.In(string(id)), []byte(b.dir+"\n"+doing))
	}
}

// Leave frees the bench.
func (b *Bench) Leave() {
	for _, id := range b.ids {
		os.Remove(b.store.Path(running.In(string(id))))
	}
	b.lock.Close()
}

func (s Store) progress(id doc.ID) (dir, doing string) {
	data, _ := os.ReadFile(s.Path(running.In(string(id))))
	dir, doing, _ = strings.Cut(string(data), "\n")
	return dir, doing
}

// Doing says what a live job is doing for an item, or is empty.
func (s Store) Doing(id doc.ID) string {
	dir, doing := s.progress(id)
	if doing == "" {
		return ""
	}
	lock := s.benchLock(dir)
	defer lock.Close()
	if free, err := lock.TryRLock(); free || err != nil {
		return ""
	}
	return doing
}
