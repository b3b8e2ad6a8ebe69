package watcher

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// patience only bounds a failing test.
const patience = 15 * time.Second

// mute is a file system that accepts watches and sends no events.
type mute struct{ watched map[string]bool }

func newMute() *mute                   { return &mute{watched: map[string]bool{}} }
func (m *mute) watch(path string) bool { m.watched[path] = true; return true }
func (m *mute) unwatch(path string)    { delete(m.watched, path) }
func (m *mute) Close() error           { return nil }

// A line is a repository on disk. Paths are relative to its .planning folder.
type line struct {
	testing.TB
	root   string
	w      *Watcher
	writes int
}

func newLine(t testing.TB, files ...string) *line {
	l := &line{TB: t, root: filepath.Join(t.TempDir(), ".planning")}
	l.write(files...)
	return l
}

func (l *line) path(name string) string { return filepath.Join(l.root, name) }

func (l *line) must(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

// write appends in place, so that a file's size shows the write however coarse the clock is.
func (l *line) write(names ...string) {
	l.Helper()
	for _, name := range names {
		l.must(os.MkdirAll(filepath.Dir(l.path(name)), 0o755))
		f, err := os.OpenFile(l.path(name), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o644)
		l.must(err)
		_, err = f.WriteString("{}\n")
		l.must(err)
		l.must(f.Close())
	}
}

// replace saves as editors do, by renaming a new file over the old.
func (l *line) replace(name string) {
	l.Helper()
	l.writes++
	temp := l.path(name) + ".tmp"
	l.must(os.WriteFile(temp, make([]byte, 100+l.writes), 0o644))
	l.must(os.Rename(temp, l.path(name)))
}

func (l *line) watch(o Options, listen func(*inbox) notifier) {
	l.Helper()
	w, err := start(l.root, o, listen)
	l.must(err)
	l.w = w
	l.Cleanup(func() { l.must(w.Close()) })
}

// bothWays runs a test on events alone, and on the poll alone.
func bothWays(t *testing.T, files []string, test func(*line)) {
	t.Parallel()
	run := func(name string, poll time.Duration, listen func(*inbox) notifier) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLine(t, files...)
			l.watch(Options{Poll: poll, Also: []string{l.path("../.git/HEAD"), l.path("../.git/logs/HEAD")}}, listen)
			test(l)
		})
	}
	run("events", time.Hour, listen)
	run("poll", 5*time.Millisecond, func(*inbox) notifier { return newMute() })
}

// until returns the changes up to the first that is wanted.
func (l *line) until(what string, wanted func(Change) bool) (seen []Change) {
	l.Helper()
	deadline := time.After(patience)
	for {
		select {
		case c := <-l.w.Changes():
			if seen = append(seen, c); wanted(c) {
				return seen
			}
		case <-deadline:
			l.Fatalf("no change for %s; got %+v", what, seen)
		}
	}
}

func (l *line) expectID(id string) {
	l.Helper()
	l.until(id, func(c Change) bool { return slices.Contains(c.IDs, id) })
}

func (l *line) expectAll() {
	l.Helper()
	l.until("everything", func(c Change) bool { return c.All })
}

func (l *line) expectAlso() {
	l.Helper()
	l.until("an Also file", func(c Change) bool { return !c.All && len(c.IDs) == 0 })
}

// drain returns what earlier steps still had to report, so that it cannot satisfy the next one. It sends two
// markers through: the second is seen by a look that began after the first was, and so after those steps.
func (l *line) drain() (rest []Change) {
	l.Helper()
	isMarker := func(id string) bool { return id[0] == '_' }
	for markers := 0; markers < 2; {
		l.writes++
		id := fmt.Sprint("_", l.writes)
		l.write("plans/" + id + ".json")
		seen := l.until(id, func(c Change) bool { return c.All || slices.Contains(c.IDs, id) })
		if markers++; seen[len(seen)-1].All {
			markers = 0
		}
		for _, c := range seen {
			if len(c.IDs) == 0 || slices.ContainsFunc(c.IDs, func(id string) bool { return !isMarker(id) }) {
				rest = append(rest, c)
			}
		}
	}
	return rest
}
