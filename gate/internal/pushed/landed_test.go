package pushed

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
)

func item(id doc.ID, more ...event.Data) *flow.Item {
	it := &flow.Item{ID: id, Kind: "plan"}
	for i, data := range append([]event.Data{verified(id)}, more...) {
		it.Log = append(it.Log, event.Event{Seq: i + 1, Data: data})
	}
	return it
}

func verified(id doc.ID) event.Verified {
	return event.Verified{Files: []event.File{{Path: "src/" + string(id) + ".go"}}}
}

var unseen = event.Landed{Commit: "c0ffee", AwaitsCI: true}

func later(state event.CIState) event.CI {
	return event.CI{State: state, Summary: "unit", AfterLanding: true}
}

func TestOnlyGitHubsGreenOrAPullRequestHasSeenALanding(t *testing.T) {
	content := verified("a").Content()
	for name, c := range map[string]struct {
		reading event.CI
		url     string
		want    bool
	}{
		"skipped":              {event.CI{Content: content, State: event.CISkipped}, "", true},
		"ci.command":           {event.CI{Content: content, State: event.CIGreen, Run: &event.Ran{}}, "", true},
		"of an earlier change": {event.CI{State: event.CIGreen}, "", true},
		"pushed by hand":       {event.CI{Content: content, State: event.CIGreen}, "", false},
		"a pull request":       {event.CI{Content: content, State: event.CISkipped}, "pull/1", false},
	} {
		if got := LandsUnseen(item("a", c.reading), event.Landed{URL: c.url}); got != c.want {
			t.Errorf("%s: unseen is %v", name, got)
		}
	}
}

func TestWhatIsAwaitedAndWhatPasses(t *testing.T) {
	if Awaits(item("a", event.Landed{}).Log) {
		t.Error("a landing that expected no CI awaits it")
	}
	for state, want := range map[event.CIState][3]bool{ // awaited, passes, passes when GitHub cannot be asked
		"": {true, false, false}, event.CIPending: {true, false, false}, event.CIUnknown: {}, event.CIRed: {},
		event.CISkipped: {false, true, false}, event.CIGreen: {false, true, true},
	} {
		it := item("a", event.CI{State: event.CIGreen}, unseen, later(state))
		if got := [3]bool{Awaits(it.Log), Outcome(it, nil).Pass, Outcome(it, errors.New("offline")).Pass}; got != want {
			t.Errorf("%q: %v, want %v", state, got, want)
		}
	}
}

func TestARedPushIsOneEscape(t *testing.T) {
	red, fresh := later(event.CIRed), []*flow.Item{item("a", unseen), item("b", unseen)}
	for _, c := range []struct {
		run   Run
		items []*flow.Item
		want  string
	}{
		{Run{Reading: later(event.CIGreen)}, fresh, "a unit; b unit"},
		{Run{Reading: red}, fresh, "a unit, which counts against b; b unit; b escape"},
		{Run{Reading: red, Output: "src/a.go:3: wrong"}, fresh, "a unit; a escape; b unit, which counts against a"},
		{Run{Reading: red, RedBefore: true}, fresh[:1], "a unit, as it did before the push"},
		{Run{Reading: red}, []*flow.Item{item("a", unseen, red)}, ""},
		{Run{Reading: later(event.CIPending)}, []*flow.Item{item("a", unseen, later(event.CIPending))}, ""},
	} {
		var got []string
		for _, w := range c.run.Writes(c.items) {
			what := "escape"
			if reading, ok := w.Data.(event.CI); ok {
				what = reading.Summary
			}
			got = append(got, fmt.Sprint(w.ID, " ", what))
		}
		if got := strings.Join(got, "; "); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
