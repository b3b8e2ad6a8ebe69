package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/cmd/gd/internal/screen"
	"github.com/gated-downshift/gd/gate"
)

func (a *app) showItem(ctx context.Context, line *gate.Line, id gate.ID) error {
	d, err := line.Detail(ctx, id)
	if err != nil {
		return err
	}
	if a.json {
		return a.out.JSON(itemList[gate.Detail]{[]gate.Detail{d}})
	}
	a.out.Line(screen.In(screen.Strong, "%s", d.ID), stateOf(d.Item), screen.Plain("at %s · %s", d.Station, d.Summary))
	a.out.Rows(slices.Concat(routeRows(d.Route), d.Prose))
	if len(d.Tasks) > 0 {
		a.out.Heading("Progress")
		a.out.Rows(taskRows(d.Tasks))
	}
	for _, v := range d.Verdicts {
		if v.Current {
			a.out.Heading(v.Title)
			a.out.Rows(v.Rows)
		}
	}
	if len(d.Evidence) > 0 {
		a.out.Heading("Evidence")
		a.out.Evidence(d.Evidence, true)
	}
	if len(d.Findings)+len(d.Shadow) > 0 {
		a.out.Heading("Findings")
		a.out.Findings(d.Findings, d.Steps...)
		a.out.ShadowFindings(d.Shadow)
	}
	if len(d.Steps) > 0 {
		a.out.Line()
		a.out.Steps(d.Steps)
	}
	return nil
}

func routeRows(route []gate.Stop) []gate.Row {
	by := map[gate.Mark][]string{}
	for _, stop := range route {
		by[stop.Mark] = append(by[stop.Mark], string(stop.Station))
	}
	var rows []gate.Row
	add := func(label string, mark gate.Mark, tone gate.Tone) {
		if len(by[mark]) > 0 {
			rows = append(rows, gate.Row{Label: label, Texts: []gate.Text{{Text: strings.Join(by[mark], ", "), Tone: tone}}})
		}
	}
	add("Passed", gate.MarkPassed, gate.ToneGood)
	add("Reported", gate.MarkReported, gate.ToneWarning)
	add("Not known", gate.MarkNotKnown, gate.ToneMuted)
	add("Skipped", gate.MarkSkipped, gate.ToneMuted)
	add("Ahead", gate.MarkAhead, gate.ToneMuted)
	return rows
}

func taskRows(tasks []gate.Task) []gate.Row {
	rows := make([]gate.Row, len(tasks))
	for i, task := range tasks {
		text := screen.In(gate.ToneMuted, "no plan yet")
		if task.Done {
			text = screen.In(gate.ToneGood, "done in %s", task.Plan)
		} else if task.Plan != "" {
			text = screen.Plain("under way in %s", task.Plan)
		}
		rows[i] = gate.Row{Label: task.ID, Texts: []gate.Text{text}}
	}
	return rows
}
