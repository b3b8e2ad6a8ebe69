package store

import (
	"os"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// A Presence shows other processes that something is at work, for exactly as long as its process lives.
type Presence struct {
	store Store
	name  Name
	lock  *flock.Flock
}

// The kinds of presence.
const (
	Agents  = running + "/.agents"
	Runners = running + "/.runners"
)

// Appear starts a presence of some kind, under a name that is new.
func (s Store) Appear(kind Name, name string) (*Presence, error) {
	p := &Presence{store: s, name: kind.In(string(Sum([]byte(name))[:32]))}
	p.lock = flock.New(s.Path(p.name))
	if err := os.MkdirAll(s.Path(kind), 0o755); err != nil {
		return nil, unwritable(err)
	}
	return p, unwritable(p.lock.Lock())
}

// Say replaces the presence's note. If that fails, the work goes on.
func (p *Presence) Say(note any) { _ = WriteNote(p.store, p.name+".json", note) }

// Leave ends the presence.
func (p *Presence) Leave() {
	os.Remove(p.store.Path(p.name + ".json"))
	p.lock.Close()
	os.Remove(p.lock.Path())
}

func (s Store) isHeld(name Name) bool {
	lock := flock.New(s.Path(name), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// Present reads the note of one presence, and reports whether that is alive.
func Present[T any](s Store, kind Name, name string) (T, bool) {
	file := kind.In(string(Sum([]byte(name))[:32]))
	return ReadNote[T](s, file+".json"), s.isHeld(file)
}

// AllPresent reads the notes of the presences of one kind that are alive.
func AllPresent[T any](s Store, kind Name) []T {
	var notes []T
	entries, _ := os.ReadDir(s.Path(kind))
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".json"); ok && s.isHeld(kind.In(name)) {
			notes = append(notes, ReadNote[T](s, kind.In(entry.Name())))
		}
	}
	return notes
}

// Sweep removes what killed processes have left of their presences. A new one may not be locked yet.
func (s Store) Sweep() {
	for _, kind := range []Name{Agents, Runners} {
		entries, _ := os.ReadDir(s.Path(kind))
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Minute && !s.isHeld(kind.In(strings.TrimSuffix(entry.Name(), ".json"))) {
				os.Remove(s.Path(kind.In(entry.Name())))
			}
		}
	}
}

// TakeTurn takes a checkout for one of gd run's steps, if no other runner's step stands in the way: many may read it,
// or one may write. leave is nil if it cannot be had now.
func (s Store) TakeTurn(dir string, writes bool) (leave func(), err error) {
	if err := os.MkdirAll(s.Path(jobLocks), 0o755); err != nil {
		return nil, unwritable(err)
	}
	lock := s.jobLockFile("turn:" + dir)
	try := lock.TryRLock
	if writes {
		try = lock.TryLock
	}
	if taken, err := try(); err != nil || !taken {
		lock.Close()
		return nil, unwritable(err)
	}
	return func() { lock.Close() }, nil
}
