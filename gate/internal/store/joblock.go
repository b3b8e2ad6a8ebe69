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
	running  = Ledgers + "/running"
	jobLocks = Ledgers + "/benches"
)

// A JobLock keeps a checkout to one job. Jobs take turns there, because one may set files aside while another
// tests them. The system frees the lock when its holder dies.
type JobLock struct {
	store Store
	dir   string
	lock  *flock.Flock
	ids   []doc.ID
}

func (s Store) jobLockFile(dir string) *flock.Flock {
	return flock.New(s.Path(jobLocks.In(string(Sum([]byte(dir))[:16]))))
}

// LockForJob waits for a checkout's lock, for as long as ctx lasts.
func (s Store) LockForJob(ctx context.Context, dir string, ids ...doc.ID) (*JobLock, error) {
	if err := os.MkdirAll(s.Path(jobLocks), 0o755); err != nil {
		return nil, unwritable(err)
	}
	j := &JobLock{store: s, dir: dir, lock: s.jobLockFile(dir), ids: ids}
	if _, err := j.lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, err
	}
	left, _ := s.IDs(running, "")
	for _, id := range left { // by a holder that died
		if at, _ := s.progress(id); at == dir {
			os.Remove(s.Path(running.In(string(id))))
		}
	}
	return j, nil
}

// Say tells other processes what the job is doing. If that fails, the job goes on.
func (j *JobLock) Say(doing string) {
	for _, id := range j.ids {
		_ = j.store.WriteUnsynced(running.In(string(id)), []byte(j.dir+"\n"+doing))
	}
}

// Unlock frees the lock.
func (j *JobLock) Unlock() {
	for _, id := range j.ids {
		os.Remove(j.store.Path(running.In(string(id))))
	}
	j.lock.Close()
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
	lock := s.jobLockFile(dir)
	defer lock.Close()
	if free, err := lock.TryRLock(); free || err != nil {
		return ""
	}
	return doing
}
