package present

import (
	"fmt"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// doubtWords lists the doubts about a plan, or about a feature's plans, and says whether a verifier has read them.
func doubtWords(w flow.World, it *flow.Item) []view.Text {
	var texts []view.Text
	for _, plan := range w.Plans(it) {
		v := plan.LastVerified()
		if len(v.Doubts) == 0 {
			continue
		}
		texts = append(texts, toned(view.Warning, lists.Map(v.Doubts, func(d view.Doubt) string { return ofPlan(it, plan, d.String()) })...)...)
		read := "no verifier has read this yet; your go need not wait for one"
		if j := w.VerifierVerdict(plan, v.Content()); j != nil {
			read = "a verifier has read this, and says " + string(j.Data.Verification.Verdict)
		}
		texts = append(texts, view.Text{Text: ofPlan(it, plan, read), Tone: view.Muted})
	}
	return texts
}

// ofPlan marks a line about one of a feature's plans with that plan's id.
func ofPlan(it, plan *flow.Item, text string) string {
	if plan == it {
		return text
	}
	return string(plan.ID) + ": " + text
}

func probeRow(w flow.World, it *flow.Item) []string {
	var lines []string
	for _, plan := range w.Plans(it) {
		for _, line := range ProbeWords(plan.LastVerified().Probe) {
			lines = append(lines, ofPlan(it, plan, line))
		}
	}
	return lines
}

// ProbeWords says what became of the mutants, and what was not probed.
func ProbeWords(p *event.Probe) []string {
	if p == nil {
		return []string{"not probed: an earlier gd verified it"}
	}
	var lines []string
	if tried := p.Caught + p.Survived + p.Unbuilt + p.TimedOut; tried > 0 {
		parts := []string{fmt.Sprintf("the tests caught %d of %s made in the changed lines", p.Caught, plain.Count(tried, "small fault"))}
		for i, n := range []int{p.Survived, p.Unbuilt, p.TimedOut} {
			if n > 0 {
				parts = append(parts, fmt.Sprintf("%d %s", n, []string{"survived", "did not build or run", "timed out"}[i]))
			}
		}
		lines = append(lines, strings.Join(parts, "; "))
	}
	return append(lines, lists.Map(p.Left, func(what string) string { return "not probed: " + what })...)
}

// probePlanWords tells the person, before their go, that gd will run the commands on other code too.
func probePlanWords(w flow.World, it *flow.Item) string {
	if len(w.Commands(it)) == 0 {
		return ""
	}
	words := "gd runs the tests again on the old code"
	if m := w.Settings.Mutation; m.Mutants() > 0 {
		words += fmt.Sprintf(", and on up to %s (small faults in the changed lines) for at most %.0f s", plain.Count(m.Mutants(), "mutant"), m.Time().Seconds())
	}
	return words + ". It swaps the files in place, and puts them back. A doubt calls a verifier"
}
