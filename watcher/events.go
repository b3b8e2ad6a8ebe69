package watcher

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/fsnotify/fsnotify"
)

// kqueue holds a descriptor for each file in a watched folder, so there a folder with more is polled instead.
const kqueueMaxFiles = 500

// A notifier has the system send events about folders to an inbox.
type notifier interface {
	watch(path string) (ok bool)
	unwatch(path string)
	Close() error
}

// system is the notifier of the operating system. Its fs is nil if the system would not give one.
type system struct {
	fs       *fsnotify.Watcher
	maxFiles int // in a watched folder; 0 for no limit
	reading  sync.WaitGroup
}

func listen(in *inbox) notifier {
	s := &system{}
	if runtime.GOOS != "linux" && runtime.GOOS != "windows" {
		s.maxFiles = kqueueMaxFiles
	}
	if fs, err := fsnotify.NewWatcher(); err == nil {
		s.fs = fs
		// Events get a goroutine of their own, since on Windows setting a watch waits for them to be read.
		s.reading.Go(func() { in.fill(fs.Events, fs.Errors) })
	}
	return s
}

func (s *system) watch(path string) bool {
	if s.fs == nil || s.hasTooManyFiles(path) {
		s.unwatch(path)
		return false
	}
	return s.fs.Add(path) == nil
}

func (s *system) hasTooManyFiles(path string) bool {
	if s.maxFiles == 0 {
		return false
	}
	entries, _ := os.ReadDir(path) // what cannot be listed cannot be watched either
	return len(entries) > s.maxFiles
}

func (s *system) unwatch(path string) {
	if s.fs != nil {
		_ = s.fs.Remove(path) // fails when the watch went with its folder
	}
}

func (s *system) Close() error {
	if s.fs == nil {
		return nil
	}
	defer s.reading.Wait()
	return s.fs.Close()
}

// A batch is what has arrived since the tree last took one from the inbox.
type batch struct {
	events map[string]fsnotify.Op // by path
	lost   bool                   // there were other events too
	follow *[]string
}

// An inbox collects a batch without ever making its senders wait for the disk or for the reader.
type inbox struct {
	ready chan struct{}
	mu    sync.Mutex
	batch batch
}

func newInbox() *inbox { return &inbox{ready: make(chan struct{}, 1)} }

func (in *inbox) put(add func(*batch)) {
	in.mu.Lock()
	defer in.mu.Unlock()
	add(&in.batch)
	select {
	case in.ready <- struct{}{}:
	default:
	}
}

func (in *inbox) take() batch {
	in.mu.Lock()
	defer in.mu.Unlock()
	m := in.batch
	in.batch = batch{}
	return m
}

func (in *inbox) fill(events <-chan fsnotify.Event, faults <-chan error) {
	for {
		select {
		case e, ok := <-events:
			if !ok {
				return
			}
			in.put(func(m *batch) {
				if m.events == nil {
					m.events = map[string]fsnotify.Op{}
				}
				m.events[filepath.Clean(e.Name)] |= e.Op
			})
		case err, ok := <-faults:
			if !ok {
				return
			}
			// The other faults concern one watch, such as that of a folder just deleted, and the poll covers them.
			if errors.Is(err, fsnotify.ErrEventOverflow) {
				in.put(func(m *batch) { m.lost = true })
			}
		}
	}
}
