package doc

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/gated-downshift/gd/assets"
)

func saved(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "f.json")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestSettings(t *testing.T) {
	f := Parse[Settings]("gd.json", []byte(`{"version": 1.0, "timeout_seconds": 9e1,
		"checks": {"web": {"run": "npm test", "cwd": "web", "paths": ["web/**"]}, "lint": "go vet"}}`))
	want := Checks{{Name: "lint", Run: "go vet"}, {Name: "web", Run: "npm test", Cwd: "web", Paths: []string{"web/**"}}}
	if !reflect.DeepEqual(f.Value.Checks, want) || f.Value.Timeout() != 90*time.Second || (Settings{}).Timeout() != 10*time.Minute {
		t.Errorf("%+v", f)
	}
	written, err := json.Marshal(f.Value)
	if again := Parse[Settings]("gd.json", written); err != nil || again.Hash != f.Hash {
		t.Errorf("written back as %s: %v", written, err)
	}
	for text, want := range map[string]string{
		`{"version": 2, "future": true}`:        "upgrade gd",
		`{"version": "1"}`:                      `write 1, without the quotes`,
		`{}`:                                    `"version" is missing`,
		`{"version": 1, "timeout_seconds": 0}`:  "from 1 to 86400",
		`{"version": 1, "checks": {"a b": ""}}`: `"a b" is blank`,
		`{"version": 1, "checks": {"a": {"run": "x", "cd": ""}}}`: `did you mean "cwd"?`,
	} {
		if got := Parse[Settings]("gd.json", []byte(text)).Problems; len(got) != 1 || !strings.Contains(fmt.Sprint(got), want) {
			t.Errorf("%s: %v, want %s", text, got, want)
		}
	}
}

func TestDefaultsObeyTheirSchemas(t *testing.T) {
	pricing, _ := assets.Defaults.ReadFile("defaults/pricing.json")
	targets, _ := assets.Defaults.ReadFile("defaults/targets.json")
	routing, _ := assets.Defaults.ReadFile("defaults/routing.json")
	for _, problems := range [][]Problem{
		Parse[Pricing]("pricing", pricing).Problems, Parse[Targets]("targets", targets).Problems, Parse[Routing]("routing", routing).Problems,
	} {
		if len(problems) > 0 {
			t.Error(problems)
		}
	}
}

func TestAFileIsMergedOverTheDefaults(t *testing.T) {
	want := DefaultRouting()
	if f := ReadRouting(filepath.Join(t.TempDir(), "none"), "routing.json"); !f.OK() || !f.Missing || !reflect.DeepEqual(f.Value, want) {
		t.Errorf("missing: %+v", f)
	}
	if f := ReadRouting(saved(t, `{"tiers": {"medium": {"executor": "sonet"}}}`), "routing.json"); !strings.Contains(fmt.Sprint(f.Problems), `did you mean "sonnet"`) || !reflect.DeepEqual(f.Value, want) {
		t.Errorf("invalid: %+v", f)
	}
	medium := want.Tiers[Medium]
	medium.Reviewers, medium.MaxTasks = []string{"fable"}, 12
	want.Tiers[Medium] = medium
	if f := ReadRouting(saved(t, `{"tiers": {"medium": {"reviewer": ["fable"], "max_tasks": 12}}}`), "routing.json"); !f.OK() || !reflect.DeepEqual(f.Value, want) {
		t.Errorf("partial: %+v", f)
	}
	if got := ReadTargets(saved(t, `{"false_positive_rate_max": 0}`), "targets.json").Value; got != (Targets{FalseNegativeRateMax: 0.2}) {
		t.Errorf("targets: %+v", got)
	}
}

func TestPricing(t *testing.T) {
	f := ReadPricing(saved(t, `{"models": {"claude-haiku-5-5": {"input": 0.3}}}`), "pricing.json")
	if haiku := f.Value.Models[f.Value.Aliases["haiku"]]; haiku.Input != 0.3 || haiku.Output != 0.5 || haiku.LongPrompt.Multiplier != 5 {
		t.Errorf("one rate over the defaults: %+v", haiku)
	}
	if opus := f.Value.Models["claude-opus-5"]; opus.Input != 5 {
		t.Errorf("another model's rates were lost: %+v", opus)
	}
	f = ReadPricing(saved(t, `{"models": {"new": {"input": 1, "output": 2, "cache_read": 0}}}`), "pricing.json")
	if _, priced := f.Value.Models["new"]; priced || !strings.Contains(fmt.Sprint(f.Problems), "lacks cache_write_5m, cache_write_1h") {
		t.Errorf("a new model with rates left out: %v", f.Problems)
	}
	f = ReadPricing(saved(t, `{"models": {"claude-opus-5": {"long_prompt": {"over_tokens": 200000, "multiplier": 2}}}}`), "pricing.json")
	if len(f.Problems) != 1 || !strings.Contains(f.Problems[0].Fix, "100000") {
		t.Errorf("a size that gd cannot price by: %v", f.Problems)
	}
}
