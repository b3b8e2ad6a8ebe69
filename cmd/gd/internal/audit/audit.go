// Package audit proves, from a Claude Code agent's definition, that the agent cannot write. It allows only tools on a
// fixed list, so an unknown tool fails. The package is outside gate so that gd-hook does not link a YAML parser.
package audit

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gated-downshift/gd/assets"
	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
)

// readOnly are the host's tools that can change no file and start no program or agent.
var readOnly = []string{"Read", "Grep", "Glob", "WebFetch", "WebSearch"}

const remedy = "give it `tools: Read, Grep, Glob` between two lines of --- at the top of the file"

// Shipped audits gd's own planner and reviewer.
func Shipped() []gate.Outcome {
	var outcomes []gate.Outcome
	for _, role := range []gate.Role{gate.RolePlanner, gate.RoleReviewer} {
		text, err := assets.Plugin.ReadFile("plugin/agents/" + string(role) + ".md")
		outcomes = append(outcomes, judge(gate.Plugin+":"+string(role), text, err))
	}
	return outcomes
}

// Files audits the agents that some files define.
func Files(paths ...string) []gate.Outcome {
	var outcomes []gate.Outcome
	for _, path := range paths {
		text, err := os.ReadFile(path)
		outcomes = append(outcomes, judge(path, text, err))
	}
	return outcomes
}

// A definition is the part of an agent's front matter that says what it can do.
type definition struct {
	Tools      yaml.Node `yaml:"tools"`
	Memory     yaml.Node `yaml:"memory"`
	Hooks      yaml.Node `yaml:"hooks"`
	MCPServers yaml.Node `yaml:"mcpServers"`
}

func judge(name string, text []byte, err error) gate.Outcome {
	var agent definition
	var tools []string
	if err == nil {
		agent, err = frontMatter(text)
	}
	if err == nil {
		tools, err = agent.tools()
	}
	outcome := gate.Outcome{ID: gate.ID(name)}
	if err != nil {
		outcome.Failures = []gate.Finding{{Rule: "DOC_UNREADABLE", Path: name, Message: err.Error(), Fix: remedy}}
		return outcome
	}
	exceeds := func(path, message, fix string) {
		outcome.Failures = append(outcome.Failures, gate.Finding{Rule: "ROLE_EXCEEDED", Path: path, Message: message, Fix: fix})
	}
	for _, tool := range tools {
		if !slices.Contains(readOnly, tool) {
			exceeds("/tools", fmt.Sprintf("%q is not known to be read-only", tool), "remove it; the read-only tools are "+strings.Join(readOnly, ", "))
		}
	}
	for _, setting := range []struct {
		node        yaml.Node
		key, effect string
	}{
		{agent.Memory, "memory", "gives it Write and Edit, whatever its tools"},
		{agent.Hooks, "hooks", "runs commands for it"},
		{agent.MCPServers, "mcpServers", "starts programs for it"},
	} {
		if !setting.node.IsZero() {
			exceeds("/"+setting.key, setting.key+" "+setting.effect, "remove "+setting.key)
		}
	}
	if outcome.Pass = len(outcome.Failures) == 0; outcome.Pass {
		outcome.Notes = []string{"it has only " + strings.Join(tools, ", ")}
	}
	return outcome
}

func frontMatter(text []byte) (agent definition, err error) {
	lines := slices.Collect(bytes.Lines(plain.Decode(text)))
	isFence := func(line []byte) bool { return string(bytes.TrimRight(line, " \t\r\n")) == "---" }
	if len(lines) == 0 || !isFence(lines[0]) {
		return agent, errors.New("it has no front matter, so it has every tool")
	}
	end := slices.IndexFunc(lines[1:], isFence)
	if end < 0 {
		return agent, errors.New("its front matter never ends")
	}
	header := bytes.Join(lines[:end+1], nil) // with the first fence, so that a fault's line number is the file's
	if err := yaml.Unmarshal(header, &agent); err != nil {
		return agent, fmt.Errorf("its front matter cannot be read: %w", err)
	}
	// Some parsers end the front matter at the first --- anywhere in a line, and would then miss the tools.
	if early := slices.IndexFunc(lines[1:end+1], func(line []byte) bool { return bytes.Contains(line, []byte("---")) }); early >= 0 {
		return agent, fmt.Errorf("line %d holds ---, which may be taken for the end of its front matter", early+2)
	}
	return agent, nil
}

func (d definition) tools() ([]string, error) {
	var list []string
	if d.Tools.Kind == yaml.ScalarNode && d.Tools.Tag == "!!str" {
		list = []string{d.Tools.Value}
	} else if !d.Tools.IsZero() && d.Tools.Decode(&list) != nil {
		return nil, errors.New("its tools are neither a list of names nor a string")
	}
	names := strings.FieldsFunc(strings.Join(list, ","), func(r rune) bool { return strings.ContainsRune(", \t\r\n", r) })
	if len(names) == 0 {
		return nil, errors.New("it lists no tools, so it may have every one")
	}
	return names, nil
}
