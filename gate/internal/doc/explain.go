package doc

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v5"
)

// A breach is one schema keyword that one value fails. The validator's own messages come in random order and name
// no remedy, so only its two locations are used.
type breach struct {
	kind    Kind
	at      jsontext.Pointer
	value   any
	keyword string
	// schema holds the keyword. declared is the value's own schema, which differs under an if.
	schema, declared map[string]any
}

func explain(k Kind, instance any, err error) []Problem {
	var root map[string]any
	data, _ := Schema(k)
	failure, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok || json.Unmarshal(data, &root) != nil {
		return []Problem{{Message: err.Error(), Fix: k.seeSchema()}}
	}
	found := leaves(nil, failure)
	slices.SortFunc(found, func(a, b *jsonschema.ValidationError) int {
		return cmp.Or(cmp.Compare(a.InstanceLocation, b.InstanceLocation), cmp.Compare(a.KeywordLocation, b.KeywordLocation))
	})
	var problems []Problem
	for _, leaf := range found[:min(len(found), maxProblems)] {
		_, location, _ := strings.Cut(leaf.AbsoluteKeywordLocation, "#")
		at, _ := url.PathUnescape(leaf.InstanceLocation)
		b := breach{kind: k, at: jsontext.Pointer(at), keyword: jsontext.Pointer(location).LastToken()}
		b.value = lookUp(instance, b.at)
		holder := jsontext.Pointer(location).Parent()
		b.schema, _ = lookUp(root, holder).(map[string]any)
		for slices.Contains([]string{"then", "else"}, holder.LastToken()) {
			if holder = holder.Parent(); holder.Parent().LastToken() == "allOf" {
				holder = holder.Parent().Parent()
			}
		}
		b.declared, _ = lookUp(root, holder).(map[string]any)
		problems = append(problems, b.problems()...)
	}
	return problems
}

func leaves(found []*jsonschema.ValidationError, e *jsonschema.ValidationError) []*jsonschema.ValidationError {
	if len(e.Causes) == 0 {
		return append(found, e)
	}
	for _, cause := range e.Causes {
		found = leaves(found, cause)
	}
	return found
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

func (b breach) problems() []Problem {
	name, value := subject(b.at), show(b.value)
	message, fix := name+" is "+value, b.kind.seeSchema()
	switch b.keyword {
	case "additionalProperties":
		return b.unknownFields()
	case "required":
		return b.missingFields()
	case "type":
		message, fix = b.wrongType()
	case "enum":
		allowed := words(b.schema["enum"])
		fix = "use " + orList(allowed)
		if text, ok := b.value.(string); ok {
			if near, ok := Nearest(text, allowed); ok {
				fix = fmt.Sprintf("did you mean %q? Else %s", near, fix)
			}
			if slices.Contains(allowed, text) {
				fix = "write " + text + ", without the quotes"
			}
		}
	case "pattern":
		fix = described("correct it", b.schema)
		if text, _ := b.value.(string); strings.TrimSpace(text) == "" {
			message, fix = name+" is blank", described("fill it in", b.schema)
		}
	case "minItems":
		message, fix = name+" is empty", described("add at least one entry", b.schema)
	case "minimum", "maximum":
		fix = fmt.Sprintf("use a number from %s to %s", show(b.schema["minimum"]), show(b.schema["maximum"]))
	case "not":
		message, fix = name+" does not belong here", fmt.Sprint(b.schema["description"])
	}
	return []Problem{{Path: string(b.at), Message: message, Fix: fix}}
}

func (b breach) wrongType() (message, fix string) {
	names := map[string]string{
		"string": "text in double quotes", "array": "a list", "object": "an object",
		"boolean": "true or false", "integer": "a whole number", "number": "a number",
	}
	var wanted []string
	for _, t := range words(b.schema["type"]) {
		wanted = append(wanted, names[t])
	}
	want := strings.Join(wanted, " or ")
	message = fmt.Sprintf("%s is %s, but must be %s", subject(b.at), show(b.value), want)
	text, isText := b.value.(string)
	switch {
	case b.value == nil:
		return message, "give it a value, or leave it out"
	case isText && lookUp(b.schema, "/items") != nil && lookUp(b.schema, "/items/type") != "object":
		return message, "write [" + Quote(text) + "]"
	case isText && want != names["object"] && want != names["array"] && jsontext.Value(text).IsValid():
		return message, "write " + want + ", without the quotes"
	case b.schema["properties"] != nil:
		return message, "write " + want + " with " + strings.Join(b.fields(), ", ")
	}
	return message, described("write "+want, b.schema)
}

// absent lists the fields that the object could have and does not: what a misspelt one may have meant.
func (b breach) absent() []string {
	object, _ := b.value.(map[string]any)
	return slices.DeleteFunc(b.fields(), func(name string) bool { _, ok := object[name]; return ok })
}

func (b breach) fields() []string {
	known, _ := b.declared["properties"].(map[string]any)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(known)), func(name string) bool { return name == "$schema" })
}

func (b breach) unknown() []string {
	object, _ := b.value.(map[string]any)
	fields := b.fields()
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(object)), func(name string) bool { return slices.Contains(fields, name) })
	return names[:min(len(names), maxProblems)]
}

func (b breach) unknownFields() []Problem {
	var problems []Problem
	for _, name := range b.unknown() {
		fix := "remove it; the fields here are " + strings.Join(b.fields(), ", ")
		if near, ok := Nearest(name, b.absent()); ok {
			fix = fmt.Sprintf("did you mean %q?", near)
		}
		problems = append(problems, Problem{Path: string(b.at.AppendToken(name)), Message: "unknown field " + Quote(name), Fix: fix})
	}
	return problems
}

// missingFields leaves out a field that is there but misspelt: one slip is one problem.
func (b breach) missingFields() []Problem {
	absent := b.absent()
	var misspelt []string
	for _, name := range b.unknown() {
		if near, ok := Nearest(name, absent); ok {
			misspelt = append(misspelt, near)
		}
	}
	var problems []Problem
	for _, name := range words(b.schema["required"]) {
		if slices.Contains(absent, name) && !slices.Contains(misspelt, name) {
			field, _ := lookUp(b.declared, jsontext.Pointer("/properties").AppendToken(name)).(map[string]any)
			problems = append(problems, Problem{
				Path:    string(b.at.AppendToken(name)),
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
