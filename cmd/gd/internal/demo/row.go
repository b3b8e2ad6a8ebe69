package demo

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate"
)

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
	case badCitation:
		plan["warrant_evidence"] = r.file() + ":90"
		draft()
		plan["warrant_evidence"] = r.file() + ":2"
	case sentBack:
		draft()
		p.revise, plan["break_paths"] = "The plan does not say what a key that is not in the table gives.", []string{"an unknown key, which must still fail"}
	case extraOutput:
		plan["warrant_strength"] = "weak"
		p.fail, p.tries = "The row also prints a remark that nobody asked for.", []edit{r.set(value + "; echo roughly")}
	case disputedBlock, wrongValue, noBreakPaths:
		p.tests = r.testFirst(id, plan)
		if m == disputedBlock {
			draft()
			plan["break_paths"] = []string{"a key that another row matches first"}
		}
		if plan["design_patterns"] = []string{"lookup table"}; m == wrongValue {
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
