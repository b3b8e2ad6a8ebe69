package watcher

import (
	"os"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestQueueOverflow(t *testing.T) {
	l := newLine(t, armed...)
	text, err := os.ReadFile("/proc/sys/fs/inotify/max_queued_events")
	if err != nil {
		t.Skipf("the length of the kernel's queue is unknown: %v", err)
	}
	queue, err := strconv.Atoi(strings.TrimSpace(string(text)))
	l.must(err)
	if queue > 100_000 {
		t.Skipf("a queue of %d events takes too long to fill", queue)
	}
	l.write("plans/a.tmp", "plans/b.tmp")
	l.watch(Options{Poll: time.Hour}, listen)

	// Holding the inbox stops events from being read. Two files take turns, as the kernel merges equal events.
	l.w.inbox.put(func(*batch) {
		for range queue/2 + 4096 {
			l.must(os.Chmod(l.path("plans/a.tmp"), 0o600))
			l.must(os.Chmod(l.path("plans/b.tmp"), 0o600))
		}
		l.must(os.RemoveAll(l.path("ledger")))
		l.write("ledger/a.jsonl")
	})
	l.expectAll()
	l.drain()
	l.write("ledger/a.jsonl")
	l.expectID("a")
}
