package watcher

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

var armed = []string{
	"gd.json", "plans/old.json", "ledger/old.jsonl", "ledger/open/old", "ledger/running/old",
	"features/tax/spec.json", "../.git/HEAD",
}

func TestAnItemsFilesReportItsID(t *testing.T) {
	bothWays(t, armed, func(l *line) {
		for name, id := range map[string]string{
			"plans/a.json": "a", "ledger/b.jsonl": "b", "ledger/open/c": "c", "ledger/running/d": "d",
			"plans/Not An Id.json": "Not An Id",
		} {
			for range 2 { // made, then written in place
				l.write(name)
				l.expectID(id)
				l.drain()
			}
			l.must(os.Remove(l.path(name)))
			l.expectID(id)
		}
	})
}

func TestSettingsReportAll(t *testing.T) {
	bothWays(t, armed, func(l *line) {
		for _, name := range []string{"gd.json", "routing.json", "pricing.json", "targets.json", "ENFORCE_EDITS"} {
			l.write(name)
			l.expectAll()
			l.drain()
		}
	})
}

func TestAlsoFiles(t *testing.T) {
	bothWays(t, armed, func(l *line) {
		for range 2 {
			l.replace("../.git/HEAD")
			l.expectAlso()
			l.drain()
			l.write("../.git/logs/HEAD") // its folder is not there at first
			l.expectAlso()
			l.drain()
		}
	})
}

func TestOtherFilesReportNothing(t *testing.T) {
	bothWays(t, armed, func(l *line) {
		l.w.Follow([]string{"tax"})
		l.expectID("tax")
		l.write(
			"CURRENT", "gate-result.json", "gd.json.tmp", "retro/LESSONS.md", "surprise/bad/x.json",
			"worktrees/x/.planning/plans/x.json", "ledger/lock", "ledger/kept/x.json", "ledger/sessions/x.jsonl",
			"plans/.old.json.swp", "plans/old.json~", "plans/.#old.json", "plans/#old.json#", "plans/4913",
			"ledger/running/old.tmp1", "ledger/open/.old", "features/.DS_Store", "features/tax/.spec.json.swp",
			"../README.md", "../.git/index",
		)
		if got := l.drain(); len(got) > 0 {
			l.Errorf("got %+v", got)
		}
	})
}

func TestAtomicSaves(t *testing.T) {
	bothWays(t, armed, func(l *line) {
		for range 3 {
			l.replace("plans/old.json")
			l.expectID("old")
			l.drain()
		}
	})
}

func TestAFollowedFeature(t *testing.T) {
	bothWays(t, armed, func(l *line) {
		l.w.Follow([]string{"tax", "later"})
		l.expectID("tax")
		for _, name := range []string{"tax/spec.json", "tax/decompose.json", "tax/design.json", "later/spec.json"} {
			l.drain()
			l.write("features/" + name)
			l.expectID(strings.Split(name, "/")[0])
		}
		l.drain()
		l.w.Follow([]string{"later", "tax"})
		if got := l.drain(); len(got) > 0 {
			l.Errorf("following the same features again gave %+v, on which a reader would loop", got)
		}
	})
}

func TestANewFeatureIsWatchedBeforeItIsFollowed(t *testing.T) {
	bothWays(t, armed, func(l *line) {
		l.must(os.Mkdir(l.path("features/new"), 0o755))
		l.expectID("new")
		l.w.Follow(nil) // the reader found the folder empty
		l.drain()
		l.write("features/new/spec.json")
		l.expectID("new")
	})
}

func TestRecreatedFolders(t *testing.T) {
	bothWays(t, armed, func(l *line) {
		l.w.Follow([]string{"tax"})
		for _, c := range []struct{ folder, file, id string }{
			{"plans", "plans/a.json", "a"},
			{"ledger", "ledger/open/b", "b"},
			{"features/tax", "features/tax/design.json", "tax"},
			{"features", "features/tax/spec.json", "tax"},
		} {
			l.drain()
			l.must(os.RemoveAll(l.path(c.folder)))
			for range 2 { // the second write needs the new folder to be watched
				l.write(c.file)
				l.expectID(c.id)
				l.drain()
			}
		}
	})
}

func TestPlanningComesAndGoes(t *testing.T) {
	bothWays(t, nil, func(l *line) {
		for _, remove := range []func(string) error{
			os.RemoveAll,
			func(path string) error { return os.Rename(path, path+".old") },
			os.RemoveAll,
		} {
			l.write("gd.json", "ledger/a.jsonl")
			l.expectAll()
			l.drain()
			l.write("ledger/a.jsonl")
			l.expectID("a")
			l.must(remove(l.root))
			l.expectAll()
		}
	})
}

func TestASlowReaderLosesNothing(t *testing.T) {
	bothWays(t, armed, func(l *line) {
		missing := map[string]bool{}
		l.replace("../.git/HEAD")
		for i := range 300 {
			id := fmt.Sprint("p", i)
			missing[id] = true
			l.write("plans/" + id + ".json")
		}
		also := false
		seen := l.until("every plan, and HEAD", func(c Change) bool {
			if !slices.IsSorted(c.IDs) {
				l.Errorf("unsorted: %v", c.IDs)
			}
			for _, id := range c.IDs {
				delete(missing, id)
			}
			also = also || len(c.IDs) == 0 && !c.All
			return len(missing) == 0 && also
		})
		if len(seen) > 10 {
			l.Errorf("the changes were not merged: got %d", len(seen))
		}
	})
}

func TestAFolderWithNoWatchIsPolledOften(t *testing.T) {
	for name, listen := range map[string]func(*inbox) notifier{
		"no watches left": func(*inbox) notifier { return &system{} },
		"too many files": func(in *inbox) notifier {
			s := listen(in).(*system)
			s.maxFiles = 2
			return s
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLine(t, "plans/a.json", "plans/b.json", "plans/c.json")
			var s *system
			l.watch(Options{Poll: time.Hour}, func(in *inbox) notifier { s = listen(in).(*system); return s })
			if s.fs != nil && slices.Contains(s.fs.WatchList(), l.path("plans")) {
				t.Error("the crowded folder is watched")
			}
			l.write("plans/a.json")
			l.expectID("a")
		})
	}
}

func TestCloseWithAChangeUnread(t *testing.T) {
	l := newLine(t, armed...)
	l.watch(Options{}, listen)
	l.write("plans/a.json")
	l.must(l.w.Close())
	l.w.Follow([]string{"tax"})
	if c, open := <-l.w.Changes(); open {
		t.Errorf("got %+v after Close", c)
	}
}

func TestStartRefuses(t *testing.T) {
	l := newLine(t, "gd.json")
	if _, err := Start(l.path("gd.json"), Options{}); err == nil || !strings.Contains(err.Error(), "not a folder") {
		t.Errorf("a file: %v", err)
	}
	if _, err := Start(l.root, Options{Poll: -1}); err == nil || !strings.Contains(err.Error(), "negative") {
		t.Errorf("a negative poll: %v", err)
	}
}
