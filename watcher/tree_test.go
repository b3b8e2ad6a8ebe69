package watcher

import (
	"fmt"
	"os"
	"reflect"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
)

// history is a line with so many finished plans and five open ones.
func history(t testing.TB, finished int) *line {
	l := newLine(t, "gd.json")
	for i := range finished {
		l.write(fmt.Sprintf("plans/p%d.json", i), fmt.Sprintf("ledger/p%d.jsonl", i))
	}
	for i := range 5 {
		l.write(fmt.Sprintf("plans/o%d.json", i), fmt.Sprintf("ledger/o%d.jsonl", i), fmt.Sprintf("ledger/open/o%d", i))
	}
	return l
}

// quietTree is a tree whose folders have not changed for a while.
func quietTree(l *line, events notifier) *tree {
	t := newTree(l.root, nil, events)
	for _, f := range t.folders {
		f.relistAt = time.Time{}
	}
	return t
}

func (l *line) wantNews(t *tree, ids ...string) {
	l.Helper()
	if got := t.undelivered.next(); len(t.undelivered) != len(ids) || !reflect.DeepEqual(got.IDs, ids) {
		l.Errorf("got %v, want %v", t.undelivered, ids)
	}
	clear(t.undelivered)
}

func TestPollOfALongHistory(t *testing.T) {
	const finished = 2 * filesPerPoll
	l := history(t, finished)
	tree := quietTree(l, newMute())
	tree.poll()
	l.wantNews(tree)

	l.write("ledger/o0.jsonl", "ledger/o1.jsonl", "ledger/o2.jsonl", "plans/o3.json", "plans/o4.json")
	tree.poll()
	l.wantNews(tree, "o0", "o1", "o2", "o3", "o4")

	for i := range finished {
		l.write(fmt.Sprintf("plans/p%d.json", i))
	}
	tree.poll()
	if n := len(tree.undelivered); n > filesPerPoll {
		t.Errorf("one poll looked at %d finished plans", n)
	}
	for range 5 {
		tree.poll()
	}
	if n := len(tree.undelivered); n != finished {
		t.Errorf("a whole sweep found %d of %d finished plans written in place", n, finished)
	}
}

func TestPollDoesNotRepeatAnEvent(t *testing.T) {
	l := history(t, 1)
	tree := quietTree(l, newMute())
	l.write("plans/a.json")
	tree.apply(batch{events: map[string]fsnotify.Op{l.path("plans/a.json"): fsnotify.Create}})
	l.wantNews(tree, "a")
	tree.poll()
	l.wantNews(tree)
}

func TestAnEventIsBelievedUnlessItIsAChmod(t *testing.T) {
	l := history(t, 1)
	tree := quietTree(l, newMute())
	tree.apply(batch{events: map[string]fsnotify.Op{
		l.path("plans/o0.json"): fsnotify.Write,
		l.path("plans/o1.json"): fsnotify.Chmod,
	}})
	l.wantNews(tree, "o0")
}

func TestPollFindsAFileMadeWithinOneTickOfTheClock(t *testing.T) {
	l := history(t, 1)
	tree := newTree(l.root, nil, newMute())
	l.write("plans/a.json")
	l.must(os.Chtimes(l.path("plans"), time.Time{}, tree.plans.info.ModTime()))
	if tree.plans.relistAt.IsZero() {
		t.Fatal("no second listing is due")
	}
	tree.plans.relistAt = tree.plans.relistAt.Add(-2 * coarsestClock)
	tree.poll()
	l.wantNews(tree, "a")
}

func TestWatchesDoNotGrowWithFinishedWork(t *testing.T) {
	l := newLine(t, armed...)
	l.write("worktrees/x/.planning/gd.json")
	events := newMute()
	tree := newTree(l.root, nil, events)
	const fixed = 7 // the repository, .planning, plans, features, ledger, open and running
	for i := range 30 {
		id := fmt.Sprint("f", i)
		l.write("features/" + id + "/spec.json")
		tree.apply(batch{events: map[string]fsnotify.Op{l.path("features/" + id): fsnotify.Create}})
	}
	if len(events.watched) != fixed+maxNewest {
		t.Errorf("with 30 new features: %v", events.watched)
	}
	for i := range 30 {
		tree.apply(batch{follow: &[]string{fmt.Sprint("f", i), "../worktrees", "tax/../../worktrees", ""}})
	}
	if len(events.watched) != fixed+1 || !events.watched[l.path("features/f29")] {
		t.Errorf("with one open feature: %v", events.watched)
	}
}

// BenchmarkHistory measures starting, and a poll that finds nothing, which is all that an idle watcher does.
func BenchmarkHistory(b *testing.B) {
	for _, finished := range []int{1000, 10000} {
		l := history(b, finished)
		b.Run(fmt.Sprint("start/", finished), func(b *testing.B) {
			for b.Loop() {
				newTree(l.root, nil, newMute())
			}
		})
		b.Run(fmt.Sprint("idle/", finished), func(b *testing.B) {
			tree := quietTree(l, newMute())
			for b.Loop() {
				tree.poll()
			}
			b.ReportMetric(100*b.Elapsed().Seconds()/float64(b.N)/defaultPoll.Seconds(), "%core")
		})
	}
}
