package bill

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/measure"
	"github.com/gated-downshift/gd/gate/internal/store"
	"github.com/gated-downshift/gd/spc"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// session works in a new line that has the plans a and b.
func session(t *testing.T) Session {
	t.Helper()
	dir := t.TempDir()
	must(t, exec.Command("git", "init", "-q", dir).Run())
	must(t, os.MkdirAll(filepath.Join(dir, ".planning", "plans"), 0o755))
	must(t, os.WriteFile(filepath.Join(dir, ".planning", "gd.json"), []byte(`{"version": 1}`), 0o644))
	s, err := store.Find(dir)
	must(t, err)
	for _, id := range []doc.ID{"a", "b"} {
		must(t, s.Write(store.PlanFile(id), doc.PlanSkeleton(doc.Plan{ID: id})))
	}
	return Session{Load: &load.Loader{Store: s, Now: time.Now}, Name: "one"}
}

// play takes steps such as "person", "notice", "serve a", "helper 5" and "used 10", which is all of the turn so far.
func play(t *testing.T, s Session, steps string) {
	t.Helper()
	var offset int64
	for step := range strings.SplitSeq(steps, ", ") {
		verb, what, _ := strings.Cut(step, " ")
		tokens, _ := strconv.ParseInt(what, 10, 64)
		usage := []event.Used{{Model: "opus", Tokens: spc.Tokens{Output: tokens}}}
		switch verb {
		case "person", "notice":
			offset += 100
			must(t, s.Begin(t.Context(), offset, verb == "person"))
		case "serve":
			must(t, s.Serve(t.Context(), doc.ID(what)))
		case "helper":
			must(t, s.Help(t.Context(), "explorer", usage))
		case "used":
			must(t, s.Count(t.Context(), offset, usage))
		default:
			t.Fatalf("no step %q", step)
		}
	}
}

func TestEveryTokenIsBilledOnce(t *testing.T) {
	for name, c := range map[string]struct{ steps, want string }{
		"one item":                      {"person, serve a, used 10", "a 10, b 0, apart 0"},
		"two share a turn":              {"person, serve a, serve b, used 11", "a 5, b 6, apart 0"},
		"no item":                       {"person, used 10, person, used 3", "a 0, b 0, apart 13"},
		"an item that is not there":     {"person, serve typo, used 10", "a 0, b 0, apart 10"},
		"counted again":                 {"person, serve a, used 10, used 25", "a 25, b 0, apart 0"},
		"an item comes up late":         {"person, used 10, serve a, used 25", "a 25, b 0, apart 0"},
		"a second item comes up late":   {"person, serve a, used 10, serve b, used 30", "a 15, b 15, apart 0"},
		"two turns add up":              {"person, serve a, used 10, person, serve a, used 10", "a 20, b 0, apart 0"},
		"notices go on with the item":   {"person, serve a, used 10, notice, used 4, notice, used 2", "a 16, b 0, apart 0"},
		"a notice about another":        {"person, serve a, used 10, notice, serve b, used 4", "a 10, b 4, apart 0"},
		"the person talks of something": {"person, serve a, used 10, person, used 4, notice, used 2", "a 10, b 0, apart 6"},
		"a helper counts in its turn":   {"person, helper 3, helper 5, serve a, used 10, person, used 1", "a 15, b 0, apart 1"},
	} {
		s := session(t)
		play(t, s, c.steps)
		output := func(runs []spc.Run) int64 { return spc.Cost(runs, spc.Prices{}).Total.Output }
		r := s.Load.Read(t.Context())
		got := fmt.Sprintf("a %d, b %d, apart %d", output(measure.AgentRuns(r.Item("a"))), output(measure.AgentRuns(r.Item("b"))), output(Apart(r.Store)))
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestSharesAddUpToTheWhole(t *testing.T) {
	whole := spc.Tokens{Input: 1, Output: 10, CacheRead: 101, CacheWrite: 8, CacheWriteHour: 7}
	for n := 1; n <= 12; n++ {
		var sum spc.Tokens
		for i := range n {
			part := share(whole, i, n)
			if sum = sum.Plus(part); part.CacheWriteHour > part.CacheWrite {
				t.Errorf("part %d of %d keeps more for an hour than it wrote: %+v", i, n, part)
			}
		}
		if sum != whole {
			t.Errorf("%d parts come to %+v", n, sum)
		}
	}
}
