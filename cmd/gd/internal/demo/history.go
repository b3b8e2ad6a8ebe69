package demo

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate"
)

// The shop's past is a row added to each of five shell tables, eight times over. Forty plans are two points of the
// control chart, and a shell script is tested in a millisecond.
var (
	products  = []string{"teapot", "mug", "kettle", "tray", "whisk", "jug", "caddy", "strainer"}
	countries = []string{"canada", "japan", "norway", "chile", "kenya", "india", "peru", "fiji"}
	tables    = []struct {
		name string
		keys []string
	}{{"price", products}, {"postage", countries}, {"weight", products}, {"stock", products}, {"duty", countries}}
)

// A mishap is what goes wrong with one of those plans.
type mishap int

const (
	none       mishap = iota
	miscited          // the plan gate blocks its first draft
	patternless       // so it does here, and the block is disputed
	untested          // the reviewer says REVISE
	mistyped          // a plan that names no break paths fails verification
	hasty             // a plan that names none, and gets away with it
	meddling          // the verifier says FAIL
)

var mishaps = map[string]mishap{
	"price-mug": miscited, "stock-tray": miscited, "duty-india": miscited,
	"weight-kettle": patternless,
	"duty-japan":    untested, "price-whisk": untested, "stock-caddy": untested,
	"postage-canada": mistyped, "postage-norway": mistyped, "postage-india": mistyped,
	"weight-jug": hasty, "price-tray": hasty,
	"duty-chile": meddling,
}

func (d *Demo) playHistory(ctx context.Context, progress func(string)) error {
	for round := range products {
		progress(fmt.Sprintf("the shop's past: %d of %d plans", round*len(tables), len(products)*len(tables)))
		var parts []*part
		for i, table := range tables {
			r := row{table: table.name, key: table.keys[round], value: 350 + 125*round + 40*i}
			id := r.table + "-" + r.key
			parts = append(parts, r.part(gate.ID(id), fmt.Sprintf("add %s to the %s table", r.key, r.table), mishaps[id]))
		}
		if err := d.land(ctx, parts...); err != nil {
			return err
		}
	}
	progress("the shop's past: an incident, and its fix")
	if err := d.decide(ctx, "weight-kettle", gate.CardDispute, gate.VerbDispute, "scripted: one row in a table needs no design pattern"); err != nil {
		return err
	}
	if _, err := d.line.Incident(ctx, "postage-japan", "scripted: parcels to Japan cost 640, so each one lost money", gate.ChannelTerminal); err != nil {
		return err
	}
	fix := row{table: "postage", key: "japan", value: 640}.part("postage-japan-fix", "charge what a parcel to Japan costs", hasty)
	if _, err := d.line.New(ctx, gate.Draft{Kind: gate.KindPlan, ID: fix.id, Fixes: "postage-japan"}); err != nil {
		return err
	}
	if err := d.land(ctx, fix); err != nil {
		return err
	}
	// The edit gate records a change that no plan covers.
	remark := edit{"ci.sh": func(old string) string { return old + "echo the tables are sound\n" }}
	if err := d.host.conductor().apply(ctx, remark); err != nil {
		return err
	}
	return run(ctx, d.Root(), "git", "commit", "--quiet", "--message", "Say when CI passes", "ci.sh")
}

// land takes plans that share no file down the line abreast.
func (d *Demo) land(ctx context.Context, parts ...*part) error {
	const mostSteps = 20
	var ids []gate.ID
	for _, p := range parts {
		d.parts[p.id], ids = p, append(ids, p.id)
		if err := d.draft(ctx, p); err != nil {
			return err
		}
	}
	var steps []gate.Step
	for range mostSteps {
		var err error
		if steps, err = d.line.Next(ctx, ids...); err != nil || len(steps) == 0 {
			return err
		}
		for _, step := range steps {
			if err := d.takeAsAnyone(ctx, step); err != nil {
				return fmt.Errorf("%s: %s: %w", step.ID, step.Text, err)
			}
		}
	}
	return fmt.Errorf("%s does not land: %s %v", steps[0].ID, steps[0].Text, steps[0].Findings)
}

// A row is one line of a table.
type row struct {
	table, key string
	value      int
}

func (r row) file() string { return "tables/" + r.table + ".sh" }

// set puts the row in its table with some value, in place of any that it had.
func (r row) set(value string) edit {
	return edit{r.file(): func(old string) string {
		lines := slices.DeleteFunc(strings.Split(old, "\n"), func(line string) bool { return strings.HasPrefix(line, r.key+")") })
		return strings.Join(slices.Insert(lines, 3, r.key+") echo "+value+" ;;"), "\n")
	}}
}

func (r row) part(id gate.ID, request string, m mishap) *part {
	p, plan, value := &part{id: id}, r.plan(id, request), fmt.Sprint(r.value)
	draft := func() { p.drafts = append(p.drafts, files{planFile(id): encode(plan)}) }
	switch m {
	case miscited:
		plan["warrant_evidence"] = r.file() + ":90"
		draft()
		plan["warrant_evidence"] = r.file() + ":2"
	case untested:
		draft()
		p.revise, plan["break_paths"] = "The plan does not say what a key that is not in the table gives.", []string{"an unknown key, which must still fail"}
	case meddling:
		plan["warrant_strength"] = "weak"
		p.fail, p.tries = "The row also prints a remark that nobody asked for.", []edit{r.set(value + "; echo roughly")}
	case patternless, mistyped, hasty:
		p.tests = r.testFirst(id, plan)
		if m == patternless {
			draft()
			plan["break_paths"] = []string{"a key that another row matches first"}
		}
		if plan["design_patterns"] = []string{"lookup table"}; m == mistyped {
			p.tries = []edit{r.set(fmt.Sprint(r.value / 10))}
		}
	case none:
	}
	draft()
	p.tries = append(p.tries, r.set(value))
	return p
}

func (r row) plan(id gate.ID, request string) object {
	claim, source := fmt.Sprintf("The %s table gives %d for %s.", r.table, r.value, r.key), r.file()+":2"
	plan := object{
		"plan_id": id, "request": request, "complexity": "trivial", "claim": claim,
		"grounds":          []object{{"fact": "The table is one case statement.", "source": source}},
		"warrant":          "A branch for one key changes the answer for no other.",
		"warrant_strength": "strong", "warrant_evidence": source,
		"rebuttal": "An earlier branch might match the key first.", "failure_path": "If one does, stop and report it; reverting the table undoes the change.",
		"file_manifest": []object{{"path": r.file(), "action": "modify", "change": "Set the row."}},
		"acceptance_criteria": []object{{
			"id": "A1", "statement": claim, "verify_command": "sh " + r.file() + " " + r.key, "expected": fmt.Sprint(r.value),
		}},
	}
	if r.table != "stock" {
		plan["grounded_by"] = map[bool]string{true: "grep", false: "lsp"}[slices.Contains(countries, r.key)]
	}
	return plan
}

// testFirst makes a plan one of the medium tier, and gives its failing test.
func (r row) testFirst(id gate.ID, plan object) files {
	test := "tests/" + string(id) + ".sh"
	plan["complexity"] = "medium"
	plan["file_manifest"] = append(plan["file_manifest"].([]object), object{"path": test, "action": "create", "change": "Test the row."})
	plan["acceptance_criteria"] = []object{{
		"id": "A1", "statement": plan["claim"], "verify_command": "sh " + test, "expected": "right",
		"failing_test": object{"files": []string{test}, "fails_with": "wrong"},
	}}
	return files{test: fmt.Sprintf("got=$(sh %s %s)\n[ \"$got\" = %d ] || { echo \"wrong: $got\"; exit 1; }\necho right\n", r.file(), r.key, r.value)}
}
