// Package detect reads a project's own files to suggest its checks, and the setup of a new worktree. It runs nothing.
package detect

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
)

// A role is what a command is for. All but setup are the names of checks.
type role string

const (
	build     role = "build"
	lint      role = "lint"
	test      role = "test"
	typecheck role = "typecheck"
	setup     role = "setup"
)

// A command is one that the project's files call for.
type command struct {
	role role
	run  string
	// needs is the program that it cannot run without. It is empty if the project brings all that it needs.
	needs string
}

// plainCommand is a command that needs the program with which it starts.
func plainCommand(r role, run string) command { return command{r, run, strings.Fields(run)[0]} }

func (c command) runnable() bool { return c.needs == "" || installed(c.needs) }

// ecosystems are in the order in which their setups run.
var ecosystems = []struct {
	name     string
	commands func(project) []command
}{
	{"node", project.node},
	{"python", project.python},
	{"ruby", project.ruby},
	{"php", project.php},
	{"go", project.golang},
	{"rust", project.rust},
	{"jvm", project.jvm},
	{"dotnet", project.dotnet},
	{"cmake", project.cmake},
}

// Settings suggests the first gd.json of the project in root. Each gap names a program that is missing, and what was
// left out for want of it.
//
// The Makefile's word goes for each role that it has a target for, since that is how the project's own people run
// it. A role that several ecosystems fill is named for each.
func Settings(root string) (settings doc.Settings, gaps []string) {
	p, lacking := project(root), map[string][]string{}
	usable := func(c command) bool {
		if !c.runnable() {
			lacking[c.needs] = append(lacking[c.needs], fmt.Sprintf("%s `%s`", c.role, c.run))
		}
		return c.runnable()
	}
	settings.Version = 1
	made := map[role]bool{}
	for _, c := range p.makefile() {
		if made[c.role] = usable(c); made[c.role] {
			settings.Checks = append(settings.Checks, doc.Check{Name: string(c.role), Run: c.run})
		}
	}
	var steps []string
	filled := map[role]doc.Checks{}
	for _, e := range ecosystems {
		for _, c := range e.commands(p) {
			switch {
			case made[c.role] || !usable(c):
			case c.role == setup:
				steps = append(steps, c.run)
			default:
				filled[c.role] = append(filled[c.role], doc.Check{Name: string(c.role) + "-" + e.name, Run: c.run})
			}
		}
	}
	for r, checks := range filled {
		if len(checks) == 1 {
			checks[0].Name = string(r)
		}
		settings.Checks = append(settings.Checks, checks...)
	}
	slices.SortFunc(settings.Checks, func(a, b doc.Check) int { return strings.Compare(a.Name, b.Name) })
	settings.Setup = strings.Join(steps, " && ")
	for _, program := range slices.Sorted(maps.Keys(lacking)) {
		gaps = append(gaps, program+" is not on PATH, so gd left out "+strings.Join(lacking[program], ", "))
	}
	return settings, gaps
}
