package brief

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/plain"
)

// ParsePlan reads the plan that ends a planner's report, and gives it as a file. What the item is, and what was asked
// of it, is not the planner's to change. The error is worded for the planner.
func ParsePlan(it *flow.Item, report string) ([]byte, error) {
	sendBack := func(why string) error { return &doc.BadReport{Wanted: "plan", Why: why} }
	text := planText(report)
	if text == "" {
		return nil, sendBack("the report holds no plan")
	}
	file := doc.Parse[doc.Plan]("plan", []byte(text))
	if !file.OK() {
		return nil, sendBack(plain.Join(lists.Map(rule.Findings(file), func(f rule.Finding) string { return f.Message + " (" + f.Fix + ")" }), "; "))
	}
	plan, asked := file.Value, it.Plan.Value
	if plan.Complexity == doc.Explore && asked.Complexity != doc.Explore {
		return nil, sendBack(`the tier "explore" runs without review or a go, so a planner may not choose it`)
	}
	plan.ID, plan.Feature, plan.TaskID, plan.Request = it.ID, asked.Feature, asked.TaskID, asked.Request
	if plan.Imported = asked.Imported; asked.Imported.From != "" { // its request is too long for a commit's subject
		plan.Title = cmp.Or(plan.Title, asked.Title)
	}
	data, err := json.Marshal(plan, jsontext.WithIndent("  "))
	if err != nil {
		return nil, err
	}
	for _, text := range doc.Texts(data) {
		if doc.IsHint(text) {
			return nil, sendBack("the plan still holds the hint " + doc.Quote(text))
		}
	}
	return append(data, '\n'), nil
}

// planText finds the report's last JSON block, or else all between its outer braces. No JSON string holds a line's
// end, so a fence inside the plan cannot be taken for the block's.
func planText(report string) string {
	for _, block := range slices.Backward(strings.Split("\n"+report, "\n```")[1:]) {
		if _, body, _ := strings.Cut(block, "\n"); strings.HasPrefix(strings.TrimSpace(body), "{") {
			return body
		}
	}
	start, end := strings.Index(report, "{"), strings.LastIndex(report, "}")
	if start < 0 || end < start {
		return ""
	}
	return report[start : end+1]
}
