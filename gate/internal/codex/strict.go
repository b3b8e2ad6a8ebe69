package codex

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A shape is the part of JSON Schema that every provider's strict mode takes. gd checks the rest on the reply.
type shape struct {
	Type        any              `json:"type,omitempty"`
	Description string           `json:"description,omitempty"`
	Enum        []any            `json:"enum,omitempty"`
	Items       *shape           `json:"items,omitempty"`
	Properties  fields           `json:"properties,omitzero"`
	Required    []string         `json:"required,omitempty"`
	Additional  *bool            `json:"additionalProperties,omitempty"`
	AnyOf       []shape          `json:"anyOf,omitempty"`
	Ref         string           `json:"$ref,omitempty"`
	Definitions map[string]shape `json:"definitions,omitempty"`
}

// fields keep their order, because a model writes them in it: grounds before the warrant that rests on them.
type fields []field

type field struct {
	name  string
	shape shape
}

func (fs *fields) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	_, err := in.ReadToken()
	for err == nil && in.PeekKind() != '}' {
		var f field
		if err = json.UnmarshalDecode(in, &f.name); err == nil {
			err = json.UnmarshalDecode(in, &f.shape)
		}
		*fs = append(*fs, f)
	}
	if err == nil {
		_, err = in.ReadToken()
	}
	return err
}

func (fs fields) MarshalJSONTo(out *jsontext.Encoder) error {
	err := out.WriteToken(jsontext.BeginObject)
	for _, f := range fs {
		if err == nil {
			err = out.WriteToken(jsontext.String(f.name))
		}
		if err == nil {
			err = json.MarshalEncode(out, f.shape)
		}
	}
	if err != nil {
		return err
	}
	return out.WriteToken(jsontext.EndObject)
}

// strict rewrites one of gd's schemas for strict mode, in which every field is required and an optional one may be null.
func strict(schema []byte) ([]byte, error) {
	var root shape
	if err := json.Unmarshal(schema, &root); err != nil {
		return nil, err
	}
	return json.Marshal(root.strict(root.Definitions))
}

func (s shape) strict(definitions map[string]shape) shape {
	if name, ok := strings.CutPrefix(s.Ref, "#/definitions/"); ok {
		s = definitions[name]
	}
	out := shape{Type: s.Type, Description: s.Description, Enum: s.Enum}
	if s.Enum != nil {
		out.Type = "string"
	}
	if s.Items != nil {
		out.Items = new(s.Items.strict(definitions))
	}
	for _, f := range s.Properties {
		if f.name == "$schema" {
			continue
		}
		if f.shape = f.shape.strict(definitions); !slices.Contains(s.Required, f.name) {
			f.shape = shape{AnyOf: []shape{f.shape, {Type: "null"}}}
		}
		out.Properties, out.Required, out.Additional = append(out.Properties, f), append(out.Required, f.name), new(false)
	}
	return out
}

// withoutNulls drops the fields that strict mode made a reply spell out. What is not JSON comes back as it is.
func withoutNulls(reply string) string {
	var value any
	if json.Unmarshal([]byte(reply), &value) != nil {
		return reply
	}
	dropNulls(value)
	text, _ := json.Marshal(value, json.Deterministic(true)) // it has just been read
	return string(text)
}

func dropNulls(value any) {
	switch v := value.(type) {
	case []any:
		for _, element := range v {
			dropNulls(element)
		}
	case map[string]any:
		for name, member := range v {
			if dropNulls(member); member == nil {
				delete(v, name)
			}
		}
	}
}
