// Package brief writes the prompt that replaces whatever an agent was spawned with. It holds the documents and
// gd's own evidence, and nothing that the conductor or another agent chose to say.
package brief

import (
	"fmt"
	"strings"

	"github.com/gated-downshift/gd/assets"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// Caps on what one brief quotes, in bytes.
const (
	mostOutput = 6000
	mostDiff   = 60000
)

type page struct {
	flow.World
	strings.Builder
}

// For writes the brief of one role. Only a verifier's covers several items.
func For(w flow.World, role event.Role, items ...*flow.Item) string {
	p, it := &page{World: w}, items[0]
	ids := make([]string, len(items))
	for i, it := range items {
		ids[i] = string(it.ID)
	}
	p.line("GD-PLAN: %s\n", strings.Join(ids, " "))
	switch role {
	case event.Reviewer:
		p.reviewer(it)
	case event.Verifier:
		p.verifier(items)
	default:
		p.executor(it)
	}
	return p.String()
}

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p *page) heading(text string) { p.line("\n## %s\n", text) }

func (p *page) standing(name string) {
	text, err := assets.Briefs.ReadFile("briefs/" + name + ".md")
	if err != nil {
		panic(err) // it is built in
	}
	p.Write(text)
}

// quote fences text so that nothing in it can end the fence.
func (p *page) quote(language, text string) {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	p.line("%s%s\n%s\n%[1]s", fence, language, strings.TrimRight(text, "\n"))
}

func (p *page) list(heading string, entries []string) {
	if len(entries) > 0 {
		p.heading(heading)
	}
	for _, entry := range entries {
		p.line("- %s", strings.ReplaceAll(entry, "\n", "\n  "))
	}
}

func (p *page) where(it *flow.Item) {
	p.line("\nThe code is in %s. Paths are from there.", p.Abs(p.Dir(it)))
}

func (p *page) plan(it *flow.Item) {
	p.heading("The plan " + string(it.ID))
	p.quote("json", string(doc.Pretty(it.Plan.Canonical)))
	var answers []string
	for _, q := range it.Plan.Value.Questions {
		if answer, ok := it.Answer(q); ok {
			answers = append(answers, q.Question+" "+answer)
		}
	}
	p.list("The person's answers", answers)
	if feature := p.Owner(it); feature != it {
		p.heading(fmt.Sprintf("It is task %s of the feature %s", it.Plan.Value.TaskID, feature.ID))
		p.quote("json", string(doc.Pretty(feature.Spec.Canonical)))
	}
}

func (p *page) output(ran event.Ran) {
	text := string(p.Kept(ran.Output))
	if len(text) > mostOutput {
		text = strings.ToValidUTF8(text[:mostOutput/3]+"\n[…]\n"+text[len(text)-mostOutput*2/3:], "")
	}
	p.line("\n%s, exit %d:", ran.Label, ran.Exit)
	p.quote("", "$ "+ran.Command+"\n"+text)
}

func (p *page) reviewer(it *flow.Item) {
	if it.Kind == view.Feature {
		p.standing("split")
	} else {
		p.standing("reviewer")
	}
	p.where(it)
	if typed := it.Asked(); len(typed) > 0 {
		p.heading("What the person typed, oldest first")
		for _, text := range typed {
			p.quote("", text)
		}
	} else {
		p.line("What the person typed is not known; the request below is in the author's words.")
	}
	if it.Kind == view.Feature {
		p.heading("The spec")
		p.quote("json", string(doc.Pretty(it.Spec.Canonical)))
		p.heading("The split")
		p.quote("json", string(doc.Pretty(it.Decompose.Canonical)))
	} else {
		p.plan(it)
	}
	if last := event.Last[event.Reviewed](it.Log); last != nil && last.Data.Review.Verdict == doc.Revise {
		var asked []string
		for _, remark := range last.Data.Review.Findings {
			asked = append(asked, strings.TrimSpace(remark.Source+" "+remark.Text))
		}
		p.list("What the last review asked of an earlier version", asked)
	}
	p.heading("Your verdict")
	p.standing("review-verdict")
}

func (p *page) verifier(items []*flow.Item) {
	p.standing("verifier")
	p.where(items[0])
	for _, it := range items {
		p.plan(it)
		if len(it.Provable()) > 0 {
			p.line("\nReplay it with `gd red %s --replay`.", it.ID)
		}
		p.heading("Its diff")
		diff := string(p.Kept(it.LastVerified().Patch))
		if len(diff) > mostDiff {
			diff = strings.ToValidUTF8(diff[:mostDiff], "") + "\n[cut here: read the rest in the files]"
		}
		p.quote("diff", diff)
		p.heading("What gd ran")
		for _, ran := range it.Runs() {
			p.output(ran)
		}
	}
	p.heading("Your verdict")
	p.standing("verify-verdict")
}
