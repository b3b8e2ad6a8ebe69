package doc

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// explain turns the validator's error about a document into problems, each with its place and its remedy.
func explain(k Kind, instance any, err error) []Problem {
	found := findViolations(k, instance)
	var problems []Problem
	for _, v := range found[:min(len(found), maxProblems)] {
		problems = append(problems, v.problems()...)
	}
	if len(problems) == 0 { // the document is invalid all the same
		return []Problem{{Message: err.Error(), Fix: k.seeSchema()}}
	}
	return problems
}

func lookUp(v any, p jsontext.Pointer) any {
	for token := range p.Tokens() {
		switch holder := v.(type) {
		case map[string]any:
			v = holder[token]
		case []any:
			i, err := strconv.Atoi(token)
			if err != nil || i < 0 || i >= len(holder) {
				return nil
			}
			v = holder[i]
		default:
			return nil
		}
	}
	return v
}

func (v violation) problems() []Problem {
	name, value := subject(v.at), show(v.value)
	message, fix := name+" is "+value, v.kind.seeSchema()
	switch v.keyword {
	case "additionalProperties":
		return v.unknownFields()
	case "required":
		return v.missingFields()
	case "type":
		message, fix = v.wrongType()
	case "enum":
		allowed := words(v.schema["enum"])
		fix = "use " + orList(allowed)
		if text, ok := v.value.(string); ok {
			if near, ok := Nearest(text, allowed); ok {
				fix = fmt.Sprintf("did you mean %q? Else %s", near, fix)
			}
			if slices.Contains(allowed, text) {
				fix = "write " + text + ", without the quotes"
			}
		}
	case "pattern":
		fix = described("correct it", v.schema)
		if text, _ := v.value.(string); strings.TrimSpace(text) == "" {
			message, fix = name+" is blank", described("fill it in", v.schema)
		}
	case "minItems":
		message, fix = name+" is empty", described("add at least one entry", v.schema)
	case "minimum", "maximum":
		fix = fmt.Sprintf("use a number from %s to %s", show(v.schema["minimum"]), show(v.schema["maximum"]))
	case "not":
		message, fix = name+" does not belong here", fmt.Sprint(v.schema["description"])
	}
	return []Problem{{Path: string(v.at), Message: message, Fix: fix}}
}

func (v violation) wrongType() (message, fix string) {
	names := map[string]string{
		"string": "text in double quotes", "array": "a list", "object": "an object",
		"boolean": "true or false", "integer": "a whole number", "number": "a number",
	}
	var wanted []string
	for _, t := range words(v.schema["type"]) {
		wanted = append(wanted, names[t])
	}
	want := strings.Join(wanted, " or ")
	message = fmt.Sprintf("%s is %s, but must be %s", subject(v.at), show(v.value), want)
	text, isText := v.value.(string)
	switch {
	case v.value == nil:
		return message, "give it a value, or leave it out"
	case isText && lookUp(v.schema, "/items") != nil && lookUp(v.schema, "/items/type") != "object":
		return message, "write [" + Quote(text) + "]"
	case isText && want != names["object"] && want != names["array"] && jsontext.Value(text).IsValid():
		return message, "write " + want + ", without the quotes"
	case v.schema["properties"] != nil:
		return message, "write " + want + " with " + strings.Join(v.fields(), ", ")
	}
	return message, described("write "+want, v.schema)
}

// absent lists the fields that the object could have and does not: what a misspelt one may have meant.
func (v violation) absent() []string {
	object, _ := v.value.(map[string]any)
	return slices.DeleteFunc(v.fields(), func(name string) bool { _, ok := object[name]; return ok })
}

func (v violation) fields() []string {
	known, _ := v.declared["properties"].(map[string]any)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(known)), func(name string) bool { return name == "$schema" })
}

func (v violation) unknown() []string {
	object, _ := v.value.(map[string]any)
	fields := v.fields()
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(object)), func(name string) bool { return slices.Contains(fields, name) })
	return names[:min(len(names), maxProblems)]
}

func (v violation) unknownFields() []Problem {
	var problems []Problem
	for _, name := range v.unknown() {
		fix := "remove it; the fields here are " + strings.Join(v.fields(), ", ")
		if near, ok := Nearest(name, v.absent()); ok {
			fix = fmt.Sprintf("did you mean %q?", near)
		}
		problems = append(problems, Problem{Path: string(v.at.AppendToken(name)), Message: "unknown field " + Quote(name), Fix: fix})
	}
	return problems
}

// missingFields leaves out a field that is there but misspelt: one typo should give one problem.
func (v violation) missingFields() []Problem {
	absent := v.absent()
	var misspelt []string
	for _, name := range v.unknown() {
		if near, ok := Nearest(name, absent); ok {
			misspelt = append(misspelt, near)
		}
	}
	var problems []Problem
	for _, name := range words(v.schema["required"]) {
		if slices.Contains(absent, name) && !slices.Contains(misspelt, name) {
			field, _ := lookUp(v.declared, jsontext.Pointer("/properties").AppendToken(name)).(map[string]any)
			problems = append(problems, Problem{
				Path:    string(v.at.AppendToken(name)),
				Message: Quote(name) + " is missing",
				Fix:     described("add "+Quote(name), field),
			})
		}
	}
	return problems
}

func described(fix string, schema map[string]any) string {
	if description, ok := schema["description"].(string); ok {
		return fix + " (" + description + ")"
	}
	return fix
}

// subject names the value at a pointer in a sentence.
func subject(p jsontext.Pointer) string {
	if p == "" {
		return "the document"
	}
	if _, err := strconv.Atoi(p.LastToken()); err == nil && p.Parent() != "" {
		return "an entry of " + Quote(p.Parent().LastToken())
	}
	return Quote(p.LastToken())
}

func show(v any) string {
	switch v := v.(type) {
	case nil:
		return "null"
	case string:
		return Quote(v)
	case []any:
		return "a list"
	case map[string]any:
		return "an object"
	}
	text, _ := json.Marshal(v)
	return string(text)
}

// words reads a keyword that holds one value or a list of them.
func words(v any) []string {
	list, ok := v.([]any)
	if !ok {
		list = []any{v}
	}
	out := make([]string, len(list))
	for i, item := range list {
		out[i] = fmt.Sprint(item)
	}
	return out
}

func orList(items []string) string {
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " or " + items[last]
}
