// Package watcher says what to read again when a line's .planning folder changes.
//
// It listens for file system events and also polls, slowly, because some file systems send none.
// A change means "look again": one may be reported twice, or with nothing left to see.
package watcher

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

const (
	debounce      = 20 * time.Millisecond // enough for the steps of one save, and too short to notice
	defaultPoll   = 2 * time.Second
	unwatchedPoll = 250 * time.Millisecond // while a folder is known to have no watch
)

// Options tune a Watcher. The zero value gives the defaults.
type Options struct {
	Poll time.Duration // between looks for changes that sent no event; 2 s if zero
	Also []string      // other single files to notice, such as .git/HEAD; they need not exist
}

// A Change says what to read again. One with no IDs and All false stands for the files in [Options.Also],
// and is never merged into one with IDs, where it could not be seen.
type Change struct {
	IDs []string // the items to read again, sorted; empty when All is set
	All bool     // read everything again: a setting changed, the folder came or went, or events were lost
}

// A Watcher watches one .planning folder. Its methods are safe for concurrent use.
type Watcher struct {
	changes chan Change
	inbox   *inbox
	stop    chan struct{}
	close   func() error
}

// Start watches planningDir, which need not exist yet. It reports what changes after it returns, so read the
// folder afterwards. Where the system has no watches to spare, it polls more often instead of failing.
func Start(planningDir string, o Options) (*Watcher, error) {
	return start(planningDir, o, listen)
}

func start(planningDir string, o Options, listen func(*inbox) notifier) (*Watcher, error) {
	if o.Poll < 0 {
		return nil, fmt.Errorf("the poll interval %v is negative; give a positive one, or 0 for the default", o.Poll)
	}
	paths := append([]string{planningDir}, o.Also...)
	for i, path := range paths {
		abs, err := filepath.Abs(path)
		if err != nil {
			return nil, fmt.Errorf("watching %s: %w", path, err)
		}
		paths[i] = abs
	}
	if info, err := os.Stat(paths[0]); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a file, not a folder; move it out of the way", planningDir)
	}

	w := &Watcher{changes: make(chan Change), inbox: newInbox(), stop: make(chan struct{})}
	events := listen(w.inbox)
	t := newTree(paths[0], paths[1:], events)
	var running sync.WaitGroup
	running.Go(func() { w.run(t, cmp.Or(o.Poll, defaultPoll)) })
	w.close = sync.OnceValue(func() error {
		close(w.stop)
		running.Wait()
		return events.Close()
	})
	return w, nil
}

// Changes delivers changes until Close closes it. What a slow reader has not taken yet is merged, never dropped.
func (w *Watcher) Changes() <-chan Change { return w.changes }

// Follow names the open features, in place of those named before. Their folders are watched, and those of
// finished features are not. It does not block. Each feature that is new to the list is reported once its watch
// is set, since it may have changed just before.
func (w *Watcher) Follow(featureIDs []string) {
	w.inbox.put(func(m *batch) { m.follow = new(slices.Clone(featureIDs)) })
}

// Close stops watching and closes the channel of changes. It may be called more than once.
func (w *Watcher) Close() error { return w.close() }

// run is the only goroutine that touches t.
func (w *Watcher) run(t *tree, interval time.Duration) {
	defer close(w.changes)
	nextPoll := func() <-chan time.Time {
		if t.hasUnwatchedFolder() {
			return time.After(min(interval, unwatchedPoll))
		}
		return time.After(interval)
	}
	var (
		poll      = nextPoll()
		debounced <-chan time.Time
	)
	for {
		var out chan<- Change
		if len(t.undelivered) > 0 {
			out = w.changes
		}
		next := t.undelivered.next()
		select {
		case <-w.stop:
			return
		case out <- next:
			t.undelivered.markDelivered(next)
		case <-w.inbox.ready:
			// Later events do not put this off, or a file that is written without pause would never be reported.
			if debounced == nil {
				debounced = time.After(debounce)
			}
		case <-debounced:
			debounced = nil
			t.apply(w.inbox.take())
		case <-poll:
			t.apply(w.inbox.take())
			t.poll()
			poll = nextPoll()
		}
	}
}

// A subject is what a file is about: an item, or one of the two below.
type subject struct {
	id  string
	all bool
}

var (
	everything = subject{all: true}
	alsoFile   = subject{}
)

// undelivered is the set of subjects that have changed and that the reader has not received yet.
type undelivered map[subject]bool

func (n undelivered) next() Change {
	if n[everything] || n[alsoFile] {
		return Change{All: n[everything]}
	}
	var c Change
	for s := range n {
		c.IDs = append(c.IDs, s.id)
	}
	slices.Sort(c.IDs)
	return c
}

func (n undelivered) markDelivered(c Change) {
	if c.All || len(c.IDs) > 0 {
		clear(n)
	}
	delete(n, alsoFile)
}
