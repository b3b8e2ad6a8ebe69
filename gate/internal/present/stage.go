package present

import (
	"cmp"
	"fmt"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// Board lists a staged feature's tasks, oldest first.
func Board(w flow.World, feature *flow.Item) []view.StagedTask {
	graph := w.Graph(feature)
	if flow.Ended(feature.Log) {
		graph = w.Graph(w.AsItEnded(feature))
	}
	var rows []view.StagedTask
	for _, node := range graph {
		row := view.StagedTask{Feature: feature.ID, Task: node.ID, Title: node.Title, Plan: node.Plan, Stage: view.Planned}
		if m := flow.Mirror(feature, node.ID); m != nil {
			row.Mirrored = m.Status
		}
		if node.Plan != "" {
			fillRow(w, &row, w.Item(node.Plan))
		} else if flow.Ended(feature.Log) {
			row.Stage = view.StageCanceled
		}
		rows = append(rows, row)
	}
	return rows
}

func fillRow(w flow.World, row *view.StagedTask, it *flow.Item) {
	row.Stage, row.Bounces = w.Stage(it), len(event.All(it.Log, flow.IsBounce))
	move := event.Last[event.Moved](it.Log)
	if move != nil && (flow.IsHeld(row.Stage) || row.Stage == view.StageDone) {
		row.Holder, row.SelfReview = move.Data.Who.String(), move.Data.SelfReview
	}
	if flow.Ended(it.Log) {
		return
	}
	if p := w.Locate(it); p.State == view.Blocked || p.State == view.Waiting {
		row.Blocker = findingWords(p.Refusal(it)[0])
	}
	// The position knows all that stops a coder's claim now, except the Project.
	if u := event.Last[event.Unmoved](it.Log.After(move.Order())); u != nil && (row.Stage != view.AgentReady || u.Data.Blocker.Rule == rule.MirrorFailed.Name) {
		row.Blocker = cmp.Or(row.Blocker, findingWords(u.Data.Blocker))
	}
}

func bounceCard(it *flow.Item) view.Card {
	var r rows
	r.say("Task", view.Plain, it.Title())
	for i, m := range it.Bounces() {
		b := m.Data.Bounce
		r.add(fmt.Sprintf("Bounce %d", i+1), said(view.Bad, "%s %s: %s", m.Data.Post, m.Data.Who, b.Wrong), said(view.Muted, "%s", b.Evidence), said(view.Plain, "asks: %s", b.Change))
	}
	return view.Card{Rows: r}
}

func stageWords(data event.Data) view.Text {
	switch d := data.(type) {
	case event.Moved:
		if d.Bounce != nil {
			return said(view.Bad, "bounced to %s by %s: %s", d.To, d.Who, d.Bounce.Wrong)
		}
		if d.SelfReview {
			return said(view.Warning, "%s, by %s: self-review, lower confidence", d.To, d.Who)
		}
		return said(view.Plain, "%s, by %s", d.To, d.Who)
	case event.Unmoved:
		return said(view.Bad, "%s by %s failed: %s", d.Kind, d.Who, findingWords(d.Blocker))
	case event.Mirrored:
		return said(view.Muted, "%s reads %s on the Project", d.Task, d.Status)
	}
	return view.Text{}
}
