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
const kqueueMostFiles = 500

// A notifier has the system send events about folders to an inbox.
type notifier interface {
	watch(path string) (ok bool)
	unwatch(path string)
	Close() error
}

// system is the notifier of the operating system. Its fs is nil if the system would not give one.
type system struct {
	fs        *fsnotify.Watcher
	mostFiles int // in a watched folder; 0 for no limit
	reading   sync.WaitGroup
}

func listen(in *inbox) notifier {
	s := &system{}
	if runtime.GOOS != "linux" && runtime.GOOS != "windows" {
		s.mostFiles = kqueueMostFiles
	}
	if fs, err := fsnotify.NewWatcher(); err == nil {
		s.fs = fs
		// Events get a goroutine of their own, since on Windows setting a watch waits for them to be read.
		s.reading.Go(func() { in.fill(fs.Events, fs.Errors) })
	}
	return s
}

func (s *system) watch(path string) bool {
	if s.fs == nil || s.crowded(path) {
		s.unwatch(path)
		return false
	}
	return s.fs.Add(path) == nil
}

func (s *system) crowded(path string) bool {
	if s.mostFiles == 0 {
		return false
	}
	entries, _ := os.ReadDir(path) // what cannot be listed cannot be watched either
	return len(entries) > s.mostFiles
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

// mail is what has come in since the tree last looked.
type mail struct {
	events map[string]fsnotify.Op // by path
	lost   bool                   // there were other events too
	follow *[]string
}

// An inbox gathers mail without ever making its senders wait for the disk or for the reader.
type inbox struct {
	bell chan struct{}
	mu   sync.Mutex
	mail mail
}

func newInbox() *inbox { return &inbox{bell: make(chan struct{}, 1)} }

func (in *inbox) put(add func(*mail)) {
	in.mu.Lock()
	defer in.mu.Unlock()
	add(&in.mail)
	select {
	case in.bell <- struct{}{}:
	default:
	}
}

func (in *inbox) take() mail {
	in.mu.Lock()
	defer in.mu.Unlock()
	m := in.mail
	in.mail = mail{}
	return m
}

func (in *inbox) fill(events <-chan fsnotify.Event, faults <-chan error) {
	for {
		select {
		case e, ok := <-events:
			if !ok {
				return
			}
			in.put(func(m *mail) {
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
				in.put(func(m *mail) { m.lost = true })
			}
		}
	}
}
