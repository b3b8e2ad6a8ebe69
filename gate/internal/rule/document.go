package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
)

// Package doc finds what these two rules report.
var (
	DocUnreadable = Rule{
		Name: "DOC_UNREADABLE", Station: Plan, Always: true,
		Why: "A document that is missing, too large or not JSON cannot be judged, and what cannot be judged does not pass.",
	}
	SchemaInvalid = Rule{
		Name: "SCHEMA_INVALID", Station: Plan, Always: true,
		Why: "A misspelt or mistyped field would be ignored, and the document would mean less than it says.",
	}
)

var anyDocumentRules = []Rule{placeholder, idMismatch, IDDuplicate, PathUnsafe, commandInvalid}

var idMismatch = Rule{
	Name: "ID_MISMATCH", Station: Plan, Always: true,
	Why: "Verdicts and decisions are filed by id, so a document must carry the id that it is filed under.",
	check: func(p *pass) {
		field, written := "feature", p.design.Feature
		switch p.station {
		case Plan:
			field, written = "plan_id", p.plan.ID
		case Spec:
			written = p.spec.Feature
		case Decompose:
			written = p.decompose.Feature
		}
		if written != p.id {
			p.report(at(field), fmt.Sprintf("%s calls itself %q, but is filed under %q", p.file, written, p.id),
				fmt.Sprintf("set %q to %q", field, p.id))
		}
	},
}

// IDDuplicate is applied to other clones' receipts too.
var IDDuplicate = Rule{
	Name: "ID_DUPLICATE", Station: Plan,
	Why: "An id that names two things makes every reference to it ambiguous.",
	check: func(p *pass) {
		switch p.station {
		case Plan:
			if p.duplicate {
				p.report("/plan_id", fmt.Sprintf("a feature is also called %q", p.id), `rename the plan's file and its "plan_id"`)
			}
			unique(p, "acceptance_criteria", "id", p.plan.Criteria, func(c doc.Criterion) string { return c.ID })
			unique(p, "open_questions", "id", p.plan.Questions, func(q doc.Question) string { return q.ID })
			unique(p, "file_manifest", "path", p.plan.Manifest, func(e doc.Entry) string { return e.Path })
			unique(p, "file_manifest", "to", p.plan.Manifest, func(e doc.Entry) string { return e.To })
		case Spec:
			if p.duplicate {
				p.report("/feature", fmt.Sprintf("a plan is also called %q", p.id), `rename that plan's file and its "plan_id"`)
			}
			unique(p, "criteria", "id", p.spec.Criteria, func(c doc.SpecCriterion) string { return c.ID })
		case Decompose:
			unique(p, "spec_criteria", "id", p.decompose.SpecCriteria, func(c doc.SpecCriterion) string { return c.ID })
			unique(p, "tasks", "id", p.decompose.Tasks, func(t doc.Task) string { return t.ID })
		}
	},
}

func unique[T any](p *pass, list, field string, items []T, key func(T) string) {
	first := make(map[string]int, len(items))
	for i, item := range items {
		k := key(item)
		if j, repeated := first[k]; !repeated {
			first[k] = i
		} else if k != "" {
			p.report(at(list, i, field), fmt.Sprintf("%s is already the %q of %s", doc.Quote(k), field, at(list, j)),
				"change one of the two, or merge them into one entry")
		}
	}
}

var placeholder = Rule{
	Name: "PLACEHOLDER", Station: Plan,
	Why: `A value that is only "TODO" or the like leaves the decision to the cheap executor.`,
	check: func(p *pass) {
		for pointer, text := range doc.Texts(p.canonical) {
			if p.isPlaceholder(fieldOf(pointer), strings.TrimSpace(text)) {
				p.report(pointer, doc.Quote(text)+" is a placeholder", "write the real value, or remove it if it is optional")
			}
		}
	},
}

func (p *pass) isPlaceholder(field, text string) bool {
	markers := []string{"TODO", "TBD", "TBC", "FIXME", "XXX", "PLACEHOLDER"}
	head, _, labelled := strings.Cut(text, ":")
	marked := labelled && slices.Contains(markers, head)
	switch field {
	case "plan_id", "feature", "id", "task_id", "depends_on":
		return false
	case "path", "to", "files", "adrs":
		// Some projects keep a file called TODO.
		return marked || slices.Contains(markers, text) && p.inspect(text).node != File
	case "request", "expected", "fails_with", "expect", "domain_terms", "options", "recommended":
		// These quote a person or a program, who may well say "todo", "..." or "TODO: buy milk".
		return slices.Contains(markers, text) || marked && doc.IsHint(text)
	}
	bare := strings.ToUpper(strings.Trim(text, " .!?…-_*<>[]()"))
	return marked || text != "" && bare == "" || slices.Contains(markers, bare) ||
		slices.Contains([]string{"N/A", "TO DO", "TO BE DETERMINED", "FILL IN", "FILL ME IN", "LOREM IPSUM"}, bare)
}

// fieldOf names the field that holds a value, or holds the list that it is in.
func fieldOf(pointer string) string {
	pointer = strings.TrimRight(pointer, "/0123456789")
	return pointer[strings.LastIndexByte(pointer, '/')+1:]
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }
