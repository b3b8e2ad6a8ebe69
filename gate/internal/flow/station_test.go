package flow_test

import (
	"fmt"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

func TestWhereTheTimeBeforeAnEventWasSpent(t *testing.T) {
	for _, c := range []struct {
		data event.Data
		want rule.Station
	}{
		{event.Checked{}, rule.Plan},
		{event.Checked{Docs: &event.Docs{}}, rule.Spec},
		{event.Spawned{Role: event.Planner}, rule.Plan},
		{event.Spawned{Role: event.Verifier}, rule.Verify},
		{event.Go{Seen: event.Seen{Card: view.MergeCard}}, rule.Merge},
		{event.Rejected{Seen: event.Seen{Card: view.DriftCard}}, rule.Verify},
		{event.Stopped{Report: "done"}, rule.Execute},
		{event.Stopped{}, ""},
		{event.CI{}, rule.CI},
		{event.Incident{}, rule.OnCall},
	} {
		station, moves := flow.StationOf(c.data)
		same(t, fmt.Sprintf("%#v", c.data), moves && station == c.want, c.want != "")
	}
}
