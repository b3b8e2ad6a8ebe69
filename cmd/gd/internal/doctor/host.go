// Package doctor examines what surrounds gd: Claude Code's set-up and the person's shell. It only reads files, and
// runs neither.
package doctor

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/assets"
	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
)

const pluginID = gate.Plugin + "@" + gate.Plugin

// settings are the parts of one of the host's settings files that affect gd.
type settings struct {
	file            string
	DisableAllHooks *bool
	EnabledPlugins  map[string]json.RawMessage
	Env             map[string]json.RawMessage
}

// Host examines the Claude Code whose configuration folder is config, as it would run in project.
func Host(config, project string) []gate.Diagnosis {
	var found []gate.Diagnosis
	var layers []settings // the one that wins comes first
	for _, file := range slices.Compact([]string{
		filepath.Join(project, ".claude", "settings.local.json"), filepath.Join(project, ".claude", "settings.json"), filepath.Join(config, "settings.json"),
	}) {
		layer := settings{file: file}
		if err := read(file, &layer); err != nil {
			found = append(found, warning("claude code", err.Error(), "fix the file; what it sets is not checked here"))
			continue
		}
		layers = append(layers, layer)
	}
	return slices.Concat(found, []gate.Diagnosis{plugin(config, layers), hooks(layers)}, models(layers))
}

// read leaves value as it is if there is no such file.
func read(file string, value any) error {
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		err = json.Unmarshal(plain.Decode(data), value)
	}
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", file, err)
	}
	return nil
}

func plugin(config string, layers []settings) gate.Diagnosis {
	type install struct{ Scope, Version string }
	var installed struct{ Plugins map[string][]install }
	if err := read(filepath.Join(config, "plugins", "installed_plugins.json"), &installed); err != nil {
		return warning("plugin", err.Error(), "look at it with `claude plugin list`")
	}
	copies := installed.Plugins[pluginID]
	if len(copies) == 0 {
		return warning("plugin", "not installed in "+config, "run `gd install`, unless you start Claude Code with --plugin-dir")
	}
	version := copies[max(slices.IndexFunc(copies, func(c install) bool { return c.Scope == "user" }), 0)].Version
	if version != assets.Version() {
		return fault("plugin", fmt.Sprintf("it is at %s, and this gd at %s", version, assets.Version()), "run `gd install` with the newer gd, and restart Claude Code")
	}
	i := slices.IndexFunc(layers, func(s settings) bool { return s.EnabledPlugins[pluginID] != nil })
	if i < 0 {
		return fault("plugin", "installed, but not enabled", "run `gd install`")
	}
	if string(layers[i].EnabledPlugins[pluginID]) == "false" {
		return fault("plugin", "disabled in "+layers[i].file, fmt.Sprintf("set %q to true there", pluginID))
	}
	return healthy("plugin", version)
}

func hooks(layers []settings) gate.Diagnosis {
	i := slices.IndexFunc(layers, func(s settings) bool { return s.DisableAllHooks != nil })
	if i >= 0 && *layers[i].DisableAllHooks {
		return fault("hooks", layers[i].file+" turns all hooks off, so no agent is gated", `remove "disableAllHooks" there`)
	}
	return healthy("hooks", "not disabled")
}

// models leaves out CLAUDE_CODE_SUBAGENT_MODEL on its own, since the model that gd sets on a spawn outranks it.
func models(layers []settings) []gate.Diagnosis {
	lookup := func(name string) (value, fix string) {
		for _, layer := range layers {
			if raw, ok := layer.Env[name]; ok {
				return strings.Trim(string(raw), `"`), `remove it from "env" in ` + layer.file
			}
		}
		return os.Getenv(name), "unset it before you start Claude Code"
	}
	var found []gate.Diagnosis
	const force = "CLAUDE_CODE_SUBAGENT_MODEL_FORCE"
	if value, fix := lookup(force); !slices.Contains([]string{"", "0", "false"}, value) {
		forced, _ := lookup("CLAUDE_CODE_SUBAGENT_MODEL")
		found = append(found, fault("models", force+" puts every agent on "+cmp.Or(forced, "the session's model")+", whatever gd routes", fix))
	}
	for _, alias := range []string{"haiku", "sonnet", "opus", "fable"} {
		name := "ANTHROPIC_DEFAULT_" + strings.ToUpper(alias) + "_MODEL"
		if value, fix := lookup(name); value != "" && !strings.Contains(value, alias) {
			found = append(found, warning("models", fmt.Sprintf("%s makes %s mean %s", name, alias, value), "if you do not mean that, "+fix))
		}
	}
	if len(found) == 0 {
		return []gate.Diagnosis{healthy("models", "no override")}
	}
	return found
}

func healthy(part, message string) gate.Diagnosis {
	return gate.Diagnosis{Part: part, Health: gate.HealthOK, Message: message}
}

func warning(part, message, fix string) gate.Diagnosis {
	return gate.Diagnosis{Part: part, Health: gate.HealthWarning, Message: message, Fix: fix}
}

func fault(part, message, fix string) gate.Diagnosis {
	return gate.Diagnosis{Part: part, Health: gate.HealthFault, Message: message, Fix: fix}
}
