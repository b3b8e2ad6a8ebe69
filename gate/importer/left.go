package importer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/specs"
	"github.com/gated-downshift/gd/gate/plain"
)

// manySteps is more than a story of an ordinary spec has.
const manySteps = 25

// left lists what the source does not state, and whatever else the gate will hold against the documents.
func left(f specs.Feature, tasks []doc.Task, judged rule.FeatureResult) []string {
	var all []string
	say := func(when bool, format string, args ...any) {
		if when {
			all = append(all, fmt.Sprintf(format, args...))
		}
	}
	those := func(is func(doc.Task) bool) string {
		return strings.Join(lists.Map(lists.Filter(tasks, is), func(t doc.Task) string { return t.ID }), ", ")
	}
	for _, question := range f.Questions {
		say(true, `settle this, and take it out of "open_questions" in spec.json: %s`, doc.Quote(question))
	}
	say(f.Goal == "", "no goal was found: write one in spec.json")
	say(len(f.Criteria) == 0, `no requirement was found: write the criteria in spec.json, copy them to decompose.json, and add each to a task's "covers"`)
	say(len(tasks) == 0, "no step was found: write the tasks in decompose.json, so that they cover every criterion")

	var uncovered []string
	for _, c := range f.Criteria {
		if len(tasks) > 0 && those(func(t doc.Task) bool { return slices.Contains(t.Covers, c.ID) }) == "" {
			uncovered = append(uncovered, c.ID)
		}
	}
	say(len(uncovered) > 0, `no task is said to cover %s: add each to a task's "covers": %s`, criteria(len(uncovered)), some(uncovered))
	say(len(tasks) > 1 && those(func(t doc.Task) bool { return len(t.DependsOn) > 0 }) == "",
		`no dependency was found, so all tasks are planned at once: set "depends_on" where one builds on another`)
	say(len(tasks) < len(f.Tasks), "%d tasks are more than a complex feature may have, so the smallest neighbours are joined: see that each is one change", len(f.Tasks))
	large := lists.Filter(judged.Decompose.Shadow, func(f rule.Finding) bool { return f.Rule == "TASK_TOO_LARGE" })
	say(len(large) > 0, "%s may cover too many criteria for one plan: see TASK_TOO_LARGE in `gd check`", plain.Count(len(large), "task"))
	long := those(func(t doc.Task) bool { return len(t.Steps) > manySteps })
	say(long != "", "more than %d steps may be too many for one plan: think of splitting %s", manySteps, long)
	without := those(func(t doc.Task) bool { return t.VerifyCommand == "" })
	say(without != "", `no command is stated for %s: a "verify_command" is optional, and each task's plan names its own files and tests`, without)
	for _, t := range tasks {
		say(t.VerifyCommand != "", "read the command of %s, which gd runs only after your go: %s", t.ID, t.VerifyCommand)
	}
	say(f.Ticked > 0, "the source calls %s done, which gd does not take for proof: take out what is built", plain.Count(f.Ticked, "step"))
	say(true, `say in design.json whether the architecture changes, and replace the TODO in "adrs" and "domain_terms", or make each []`)

	said := []rule.Name{"SPEC_OPEN_QUESTION", "CRITERION_UNCOVERED"}
	for _, finding := range slices.Concat(judged.Spec.Failures, judged.Decompose.Failures) {
		isHint := finding.Rule == "PLACEHOLDER" && strings.HasPrefix(finding.Message, `"TODO: `)
		say(!isHint && !slices.Contains(said, finding.Rule), "%s: %s: %s", finding.Rule, finding.Message, finding.Fix)
	}
	return all
}

func criteria(n int) string {
	if n == 1 {
		return "1 criterion"
	}
	return fmt.Sprintf("%d criteria", n)
}

// some lists the first of many ids. gd check names the others.
func some(ids []string) string {
	const most = 12
	if len(ids) > most {
		ids = append(ids[:most:most], "…")
	}
	return strings.Join(ids, ", ")
}
