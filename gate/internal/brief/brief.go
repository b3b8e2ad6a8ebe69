// Package brief writes the prompt that replaces whatever an agent was spawned with. It holds the documents and
// gd's own evidence, and nothing that the conductor or another agent chose to say.
package brief

import (
	"embed"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gated-downshift/gd/assets"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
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
	case event.Planner:
		p.planner(it)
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

func (p *page) standing(name string) { p.WriteString(builtIn(assets.Briefs, "briefs/"+name+".md")) }

// The sections of the plan author's skill that briefs quote.
const (
	advice    = "What makes a plan good"
	catalogue = "Patterns and anti-patterns"
)

// fromSkill quotes a section of the plan author's skill, so that every plan is written and judged by the same words.
// It is no file of its own because the host would ask the person before it let the author read one.
func (p *page) fromSkill(title string) {
	_, text, _ := strings.Cut(builtIn(assets.Plugin, "plugin/skills/plan-author/SKILL.md"), "## "+title+"\n\n")
	text, _, _ = strings.Cut(text, "\n## ")
	p.heading(title)
	p.WriteString(text)
}

func builtIn(files embed.FS, name string) string {
	text, err := files.ReadFile(name)
	if err != nil {
		panic(err)
	}
	return string(text)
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
	p.imported(it)
	text := doc.Pretty(it.Plan.Canonical)
	if ordered, err := json.Marshal(it.Plan.Value, jsontext.WithIndent(" ")); err == nil && it.Plan.OK() {
		text = ordered // from the request to the criteria, as it was argued
	}
	p.quote("json", string(text))
	var answers []string
	for _, q := range it.Plan.Value.Questions {
		if answer, ok := it.Answer(q); ok {
			answers = append(answers, q.Question+" "+answer)
		}
	}
	p.list("The person's answers", answers)
	if feature := p.Owner(it); feature != it {
		p.heading(fmt.Sprintf("It is task %s of the feature %s", it.Plan.Value.TaskID, feature.ID))
		p.imported(feature)
		p.quote("json", string(doc.Pretty(feature.Spec.Canonical)))
		p.design(feature, it)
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

// Unattended ends the brief of an agent that can run commands, and has nobody to ask.
func Unattended() string {
	p := &page{}
	p.heading("Nobody is watching")
	p.standing("unattended")
	return p.String()
}
