package view

import (
	"fmt"
	"strings"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/retro"
	"github.com/gated-downshift/gd/tui/internal/theme"
)

func textRow(label string, tone gate.Tone, text string) gate.Row {
	return gate.Row{Label: label, Texts: []gate.Text{{Text: text, Tone: tone}}}
}

func lessons(report *retro.Report) (all []lesson) {
	for _, b := range report.Blocks {
		all = append(all, lesson{kind: "block", color: theme.Bad, name: b.Rule, figure: fmt.Sprint(b.Count), summary: b.Fix, more: []gate.Row{
			textRow("Blocked", "", fmt.Sprintf("%s, %d of them disputed", plain.Count(b.Count, "time"), b.Disputed)),
			textRow("Latest", "", b.Message), textRow("Fix", gate.ToneGood, b.Fix),
		}})
	}
	for _, t := range report.Themes {
		l := lesson{kind: stationName(t.Station), color: theme.Special, name: t.Kind, figure: fmt.Sprint(len(t.Items)), summary: t.Text, more: []gate.Row{
			textRow("Latest", "", t.Text), textRow("Source", gate.ToneCode, t.Source), textRow("Found in", gate.ToneMuted, strings.Join(t.Items[:min(len(t.Items), 50)], ", ")),
		}}
		if len(t.Items) > 0 {
			l.id = gate.ID(t.Items[len(t.Items)-1])
		}
		all = append(all, l)
	}
	for _, w := range report.WeakSpots {
		all = append(all, lesson{
			kind: "weak spot", color: theme.Warning, name: w.Path, figure: w.Failed.Counts(), summary: "of the plans that changed it failed",
			rates: []namedRate{{"failed", w.Failed}}, more: []gate.Row{textRow("File", gate.ToneCode, w.Path)},
		})
	}
	for _, e := range report.Edits {
		all = append(all, lesson{kind: "unplanned", color: theme.Muted, name: e.Path, figure: fmt.Sprint(e.Count), summary: "edits outside any plan", more: []gate.Row{
			textRow("File", gate.ToneCode, e.Path), textRow("Edited", "", fmt.Sprintf("%s outside any plan, %d of them stopped", plain.Count(e.Count, "time"), e.Blocked)),
		}})
	}
	return all
}

func surprises(report *retro.Report) (all []lesson) {
	for _, s := range report.Surprises {
		l := lesson{kind: "too lax", color: theme.Bad, name: s.ID, summary: s.Why, id: gate.ID(s.ID)}
		what := "The plan gate passed it, and it failed verification."
		if s.Corpus == retro.Good {
			l.kind, l.color, what = "too strict", theme.Warning, "The plan gate blocked it, and the block was disputed."
		}
		l.more = []gate.Row{textRow("What", "", what), textRow("Why", "", s.Why), textRow("Version", gate.ToneMuted, s.SHA256.Short())}
		all = append(all, l)
	}
	return all
}

func shadowRules(report *retro.Report) (all []lesson) {
	for _, rule := range report.Shadow {
		result := string(rule.Reading)
		if rule.Reading == retro.TooEarly {
			result = tooFewResults
		}
		l := lesson{
			kind: "○", color: theme.Muted, name: rule.Rule, figure: rule.With.Percent() + " vs " + rule.Without.Percent(), summary: result,
			rates: []namedRate{{"flagged, failed", rule.With}, {"others, failed", rule.Without}},
			more:  []gate.Row{textRow("Result", "", result)},
		}
		if rule.Reading == retro.FailsMore {
			l.kind, l.color = "●", theme.Warning
			l.more = append(l.more, textRow("To enforce", gate.ToneCode, fmt.Sprintf(`in gd.json: "rules": {%q: "block"}`, rule.Rule)))
		}
		all = append(all, l)
	}
	return all
}

func groundings(report *retro.Report) (all []lesson) {
	for _, p := range report.Providers {
		l := lesson{
			kind: "grounded by", color: theme.Muted, name: p.Name, figure: p.Failed.Percent(), summary: "failed verification",
			rates: []namedRate{{"blocked", p.Blocked}, {"revised", p.Revised}, {"failed", p.Failed}},
		}
		if p.Name == "" {
			l.name = "nothing named"
		}
		all = append(all, l)
	}
	return all
}
