package flow

import (
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

func (w World) onCall(it *Item) *Position {
	incidents := Incidents(it.Log)
	summary := "incident: " + incidents[len(incidents)-1].Data.Note
	fix := w.FreeID(string(it.ID), "fix")
	step := run(it, CommandLine("new plan", fix)+" --fixes "+string(it.ID), "start a fix from a failing test")
	for _, id := range w.Open() {
		other := w.Item(id)
		if event.Last(other.Log, func(d event.Drafted) bool { return d.Fixes == it.ID }) != nil && !Ended(other.Log) {
			step = view.Step{ID: it.ID, Action: view.Wait, Text: "wait: " + string(id) + " fixes it"}
		}
	}
	return blocked(rule.OnCall, step, rule.IncidentOpen.At("", summary,
		step.Text+"; a person can close the incident with `"+CommandLine("resolve", it.ID)+"`")).saying(summary)
}
