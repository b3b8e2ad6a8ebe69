package measure

import (
	"fmt"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

func TestADoubtCountsOnceAndLeadsToAChangeOnlyIfTheChangeRemovesIt(t *testing.T) {
	doubted := func(blob event.OID, lines ...int) event.Data {
		doubts := lists.Map(lines, func(line int) view.Doubt { return view.Doubt{Kind: view.MutantSurvived, Line: line} })
		return event.Verified{Files: []event.File{{Path: "a", Blob: blob}}, Doubts: doubts}
	}
	for _, c := range []struct {
		name string
		then event.Data
		want string
	}{
		{"it has moved", doubted("2", 8), "[{mutant_survived 1 0}]"},
		{"a change has removed it", doubted("2"), "[{mutant_survived 1 1}]"},
		{"it is gone with no change", doubted("1"), "[{mutant_survived 1 0}]"},
		{"the change fails", event.Verified{Failures: failing(rule.CriterionFailed, "")}, "[{mutant_survived 1 0}]"},
	} {
		units, _ := Units("a", minutely(0, event.Checked{Hash: "1"}, doubted("1", 7), c.then))
		if got := fmt.Sprint(units[0].Doubts); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}
