package codex

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/gated-downshift/gd/gate/internal/doc"
)

// The scripted API takes any schema, so the rules of strict mode are held here.
func TestSchemasKeepToStrictMode(t *testing.T) {
	var check func(path string, s map[string]any)
	check = func(path string, s map[string]any) {
		for key := range s {
			if !slices.Contains(strings.Fields("type description enum items properties required additionalProperties anyOf"), key) {
				t.Errorf("%s has %s", path, key)
			}
		}
		if choices, ok := s["anyOf"].([]any); ok {
			s = choices[0].(map[string]any)
			check(path, s)
			return
		}
		switch s["type"] {
		case nil:
			t.Errorf("%s has no type", path)
		case "array":
			check(path+"[]", s["items"].(map[string]any))
		case "object":
			properties := s["properties"].(map[string]any)
			if s["additionalProperties"] != false || len(s["required"].([]any)) != len(properties) {
				t.Errorf("%s is open, or requires only %v", path, s["required"])
			}
			for name := range maps.Keys(properties) {
				check(path+"/"+name, properties[name].(map[string]any))
			}
		}
	}
	for kind, want := range map[doc.Kind]string{doc.KindPlan: `"required":["plan_id","feature","task_id","request",`, doc.KindReview: `"required":["pass","evidence"]`} {
		schema, _ := doc.Schema(kind)
		text, err := strict(schema)
		var root map[string]any
		if err = errors.Join(err, json.Unmarshal(text, &root)); err != nil {
			t.Fatal(err)
		}
		if check(string(kind), root); !strings.Contains(string(text), want) {
			t.Errorf("no %s in %s", want, text)
		}
	}
}

func TestASandboxThatFailsHalfWayIsAFault(t *testing.T) {
	const command = `{"type":"item.completed","item":{"type":"command_execution","aggregated_output":"bwrap: loopback: Failed RTM_NEWADDR\n","status":"failed"}}`
	const end = "\n" + `{"type":"turn.completed","usage":{"input_tokens":10,"cached_input_tokens":4,"output_tokens":1}}`
	if result, fault := read([]byte(command + end)); !errors.Is(fault, ErrSandbox) || result.Usage[0].Tokens.Input != 6 {
		t.Errorf("got %+v, %v", result, fault)
	}
	// A file that Codex reads may start the same way.
	if _, fault := read([]byte(strings.Replace(command, "failed", "completed", 1) + end)); fault != nil {
		t.Error(fault)
	}
}
