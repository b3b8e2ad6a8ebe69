package doc

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"
)

// A violation is one schema keyword that one value fails.
type violation struct {
	kind    Kind
	at      jsontext.Pointer
	value   any
	keyword string
	// schema holds the keyword. declared is the value's own schema, which differs under an if or an allOf.
	schema, declared map[string]any
}

// findViolations lists what is wrong with a document that the validator has refused, sorted by place. The validator
// stops at its first error and does not say where that is, so it is asked again about each value and keyword.
func findViolations(k Kind, instance any) []violation {
	s := search{kind: k, compiled: map[jsontext.Pointer]*jsonschema.Resolved{}}
	data, _ := Schema(k)
	_ = json.Unmarshal(data, &s.root) // the validator has read it already
	s.visit("", "", "", instance)
	slices.SortFunc(s.found, func(a, b violation) int {
		return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.keyword, b.keyword))
	})
	return s.found
}

// A search pairs each value of a document with the parts of the schema that apply to it.
type search struct {
	kind     Kind
	root     any
	compiled map[jsontext.Pointer]*jsonschema.Resolved // by the place of the keyword in the schema
	found    []violation
}

// visit checks the value at one place in the document. part and declared are places in the schema.
func (s *search) visit(part, declared, at jsontext.Pointer, value any) {
	schema, ok := lookUp(s.root, part).(map[string]any)
	if !ok {
		return
	}
	report := func(keyword string) {
		own, _ := lookUp(s.root, declared).(map[string]any)
		s.found = append(s.found, violation{s.kind, at, value, keyword, schema, own})
	}
	if types, ok := schema["type"]; ok && !s.accepts(part.AppendToken("type"), map[string]any{"type": types}, value) {
		report("type") // and nothing else, which would only repeat it
		return
	}
	for keyword, argument := range schema {
		here := part.AppendToken(keyword)
		switch keyword {
		case "type", "then", "else", "properties", "additionalProperties", "items": // handled elsewhere in this function
		case "description", "definitions": // these ask nothing of the value
		case "$ref":
			target := jsontext.Pointer(strings.TrimPrefix(argument.(string), "#"))
			s.visit(target, target, at, value)
		case "allOf":
			for i := range argument.([]any) {
				s.visit(here.AppendToken(strconv.Itoa(i)), declared, at, value)
			}
		case "if":
			branch := "else"
			if s.accepts(here, argument, value) {
				branch = "then"
			}
			s.visit(part.AppendToken(branch), declared, at, value)
		default:
			if !s.accepts(here, map[string]any{keyword: argument}, value) {
				report(keyword)
			}
		}
	}
	if hasUnknown := s.visitChildren(part, at, value); hasUnknown {
		report("additionalProperties")
	}
}

// visitChildren visits a list's entries or an object's fields, and reports whether the schema forbids one of the fields.
func (s *search) visitChildren(part, at jsontext.Pointer, value any) (hasUnknown bool) {
	list, _ := value.([]any)
	for i, entry := range list {
		items := part.AppendToken("items")
		s.visit(items, items, at.AppendToken(strconv.Itoa(i)), entry)
	}
	object, _ := value.(map[string]any)
	for name, member := range object {
		field := part.AppendToken("properties").AppendToken(name)
		if lookUp(s.root, field) == nil {
			field = part.AppendToken("additionalProperties")
		}
		hasUnknown = hasUnknown || lookUp(s.root, field) == false
		s.visit(field, field, at.AppendToken(name), member)
	}
	return hasUnknown
}

// accepts asks the validator about one piece of the schema, which is compiled once for each place.
func (s *search) accepts(place jsontext.Pointer, piece, value any) bool {
	if s.compiled[place] == nil {
		data, _ := json.Marshal(piece) // it was read from JSON
		s.compiled[place] = mustCompile(data)
	}
	return s.compiled[place].Validate(value) == nil
}
