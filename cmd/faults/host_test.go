//go:build linux

package faults

import (
	"strings"
	"testing"

	"github.com/gated-downshift/gd/cmd/internal/rig"
)

// The real Claude Code runs the plugin's hooks.json, with a plan that has its go.
func TestAHookThatCannotStartStopsOnlySpawns(t *testing.T) {
	for name, harm := range map[string]string{"missing": "rm", "not executable": "chmod a-x"} {
		t.Run(name, func(t *testing.T) {
			if t.Parallel(); !rig.Enter(t) {
				return
			}
			p, plugin := newProject(t, ""), t.TempDir()+"/plugin"
			p.approve("a")
			play := func(turns ...rig.Turn) string {
				spawn := rig.Call("Agent", rig.Input{"subagent_type": "gated-downshift:executor", "description": "Do it", "prompt": "GD-PLAN: a", "run_in_background": false})
				r := rig.New(t, rig.Options{Project: p.dir, Plugins: []string{plugin}, Scripts: []rig.Script{
					{Name: "main", When: rig.Main, Turns: append([]rig.Turn{spawn}, turns...)},
					{Name: "agent", When: rig.Briefed(""), Turns: []rig.Turn{rig.Write(p.path("test/a.sh"), "written"), rig.Report("Done.")}},
				}})
				r.Print("begin")
				p.awaitQuiet()
				return r.Results("main")[0].Text
			}
			p.gd("install", "--dir", plugin).is(0)
			p.sh(harm+` "$0/bin/gd-hook"`, plugin)
			refusal := play(rig.Write(p.path("edited"), "mine"), rig.Bash("touch ran"))
			p.equal("the files", p.sh("git status --porcelain"), "?? edited\n?? ran\n")
			p.equal("whether this names the hook: "+refusal, strings.Contains(refusal, "gd-hook"), true)

			p.gd("install", "--dir", plugin).is(0)
			play()
			p.equal("the executor's file after a new install", p.read("test/a.sh"), "written")
		})
	}
}
