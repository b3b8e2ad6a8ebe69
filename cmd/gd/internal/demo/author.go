package demo

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gated-downshift/gd/gate"
)

// object is any JSON object. The scripted author writes documents as a model does: as JSON, with no help from gd.
type object = map[string]any

func encode(value any) string {
	text, err := json.Marshal(value, json.Deterministic(true), jsontext.Multiline(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		panic(err) // only the demo's own values come here
	}
	return string(text) + "\n"
}

func planFile(id gate.ID) string { return ".planning/plans/" + string(id) + ".json" }

// draft writes a part's next version, and has the gate judge it.
func (d *Demo) draft(ctx context.Context, p *part) error {
	p.drafted++
	return d.handIn(ctx, p.id, p.drafts[p.drafted-1])
}

func (d *Demo) handIn(ctx context.Context, id gate.ID, documents files) error {
	if err := d.host.conductor().apply(ctx, documents.edit()); err != nil {
		return err
	}
	_, err := d.line.Check(ctx, id)
	return err
}

// amend writes the next scripted draft. With none left, it is the person who has sent the item back, and since a
// script cannot understand their note, it records the note where the next agent will read it.
func (d *Demo) amend(ctx context.Context, p *part, step gate.Step) error {
	if p.drafted < len(p.drafts) {
		return d.draft(ctx, p)
	}
	if len(step.Findings) == 0 || step.Findings[0].Rule != "GO_MISSING" {
		return errNoScript
	}
	text, err := os.ReadFile(step.File)
	if err != nil {
		return err
	}
	var document object
	if json.Unmarshal(text, &document) != nil {
		return errNoScript
	}
	note := "Noted by the scripted author: " + step.Findings[0].Message
	field, entry := "constraints", any(note)
	switch filepath.Base(step.File) {
	case "spec.json":
		field = "out_of_scope"
	case "decompose.json":
		tasks, _ := document["tasks"].([]any)
		field, entry = "tasks", d.noteTask(p.id, len(tasks)+1, note)
	}
	list, _ := document[field].([]any)
	document[field] = append(list, entry)
	name, err := filepath.Rel(d.Root(), step.File)
	if err != nil {
		return err
	}
	return d.handIn(ctx, p.id, files{name: encode(document)})
}

// noteTask scripts one more task for a feature that was sent back at merge: to write the note down.
func (d *Demo) noteTask(feature gate.ID, n int, note string) object {
	const title = "Write down the note from the merge card"
	task, id := fmt.Sprint("T", n), gate.ID(fmt.Sprintf("%s-t%d", feature, n))
	file := "docs/notes/" + string(id) + ".md"
	plan := object{
		"plan_id": id, "feature": feature, "task_id": task, "request": title, "complexity": "trivial", "claim": file + " holds the note.",
		"grounds":          []object{{"fact": "The shop keeps its decisions under docs.", "source": "docs/adr/0001-money-in-cents.md:1"}},
		"warrant":          "A new page changes no behaviour.",
		"warrant_strength": "strong", "warrant_evidence": "docs/adr/0001-money-in-cents.md:1",
		"rebuttal": "The note may ask for code, which a script cannot write.", "failure_path": "Delete the page.",
		"file_manifest": []object{{"path": file, "action": "create", "change": "Quote the note."}},
		"acceptance_criteria": []object{{
			"id": "A1", "covers": []string{"C2"}, "statement": "The page quotes the note.", "verify_command": "cat " + file, "expected": "Noted by",
		}},
	}
	d.parts[id] = &part{id: id, drafts: []files{{planFile(id): encode(plan)}}, tries: []edit{files{file: note + "\n"}.edit()}}
	return object{"id": task, "title": title, "covers": []string{"C2"}, "depends_on": []string{}, "priority": 3, "verify_command": "cat " + file}
}

// planTask follows `gd new plan ID --feature FEATURE --task TASK`. A task whose plan was canceled gets a new id, under
// which the same script is played again.
func (d *Demo) planTask(ctx context.Context, step gate.Step) error {
	draft := gate.Draft{Kind: gate.KindPlan, ID: step.Plan, Feature: step.ID, Task: step.Task}
	first := d.parts[draft.Feature+"-"+gate.ID(strings.ToLower(draft.Task))]
	if first == nil {
		return errNoScript
	}
	plan := strings.Replace(first.drafts[0][planFile(first.id)], `"`+string(first.id)+`"`, `"`+string(draft.ID)+`"`, 1)
	p := &part{id: draft.ID, drafts: []files{{planFile(draft.ID): plan}}, tests: first.tests, tries: first.tries}
	if _, err := d.line.New(ctx, draft); err != nil {
		return err
	}
	d.parts[p.id] = p
	return d.draft(ctx, p)
}
