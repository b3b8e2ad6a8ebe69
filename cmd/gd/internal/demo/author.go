package demo

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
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

// noted begins what the scripted author writes down.
const noted = "Noted by the scripted author: "

// plan gives a part's next draft. With none left, it is the person who has sent the plan back, and since a script
// cannot understand their note, it records the note where the next agent will read it.
func (d *Demo) plan(ctx context.Context, p *part) (string, error) {
	if p.drafted++; p.drafted <= len(p.drafts) {
		return p.drafts[p.drafted-1][planFile(p.id)], nil
	}
	plan, err := d.readPlan(p.id)
	log, unread := d.line.Log(ctx, p.id)
	if err := cmp.Or(err, unread); err != nil {
		return "", err
	}
	for _, entry := range slices.Backward(log) {
		if entry.Type == "rejected" {
			add(plan, "constraints", noted+entry.Text)
			break
		}
	}
	return fenced(plan), nil
}

func (d *Demo) readPlan(id gate.ID) (plan object, err error) {
	text, err := os.ReadFile(filepath.Join(d.Root(), planFile(id)))
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(text, &plan)
	return plan, err
}

func add(document object, field string, entry any) {
	list, _ := document[field].([]any)
	document[field] = append(list, entry)
}

// partFor finds an item's script. A task whose plan was canceled gets a new id, under which the same script is played
// again. A request of the person's own is written down.
func (d *Demo) partFor(id gate.ID) (*part, error) {
	if p := d.part(id); p != nil {
		return p, nil
	}
	plan, err := d.readPlan(id)
	if err != nil {
		return nil, err
	}
	p := notePart(id, fmt.Sprint(noted, plan["request"]))
	if first := d.part(gate.ID(strings.ToLower(fmt.Sprint(plan["feature"], "-", plan["task_id"])))); first != nil {
		p = &part{id: id, drafts: []files{{planFile(id): first.drafts[0][planFile(first.id)]}}, tests: first.tests, tries: first.tries}
	}
	d.cast(p)
	return p, nil
}

func noteFile(id gate.ID) string { return "docs/notes/" + string(id) + ".md" }

// notePart scripts a plan that only writes a note down.
func notePart(id gate.ID, note string) *part {
	file := noteFile(id)
	plan := object{
		"plan_id": id, "request": note, "complexity": "trivial", "claim": file + " holds the note.",
		"grounds":          []object{{"fact": "The shop keeps its decisions under docs.", "source": "docs/adr/0001-money-in-cents.md:1"}},
		"warrant":          "A new page changes no behaviour.",
		"warrant_strength": "strong", "warrant_evidence": "docs/adr/0001-money-in-cents.md:1",
		"rebuttal": "The note may ask for code, which a script cannot write.", "failure_path": "Delete the page.",
		"file_manifest": []object{{"path": file, "action": "create", "change": "Quote the note."}},
		"acceptance_criteria": []object{{
			"id": "A1", "statement": "The page quotes the note.", "verify_command": "cat " + file, "expected": "Noted by",
		}},
	}
	return &part{id: id, drafts: []files{{planFile(id): encode(plan)}}, tries: []edit{files{file: note + "\n"}.edit()}}
}
