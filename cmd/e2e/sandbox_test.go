package e2e

import (
	"strings"
	"testing"

	"github.com/gated-downshift/gd/cmd/internal/rig"
)

const sandboxOn = `{"sandbox": {"enabled": true, "failIfUnavailable": true, "allowUnsandboxedCommands": false}}`

// The sandbox mounts /dev/null over dotfiles, tracked ones too. It also keeps git's records of worktrees read-only, so
// it is the person's go that makes a worktree and lands it.
func TestAChangeLandsWithTheSandboxOn(t *testing.T) {
	t.Parallel()
	for _, land := range []string{"commit", "branch"} {
		t.Run(land, func(t *testing.T) {
			if t.Parallel(); !rig.Enter(t) {
				return
			}
			const id = "a"
			s := newShop(t)
			s.write(".planning/gd.json", `{"version": 1, "land": "`+land+`", "checks": {"sandboxed": "test -c .zshrc || test -c ../../../.zshrc"}}`)
			s.write(".bash_profile", "# tracked\n")
			s.gd("init")
			s.write("src/a.sh", "echo old\n")
			s.git("add", "-A")
			s.git("commit", "-qm", "Dotfiles")
			s.write(".planning/plans/a.json", s.example("../words/project/.planning/plans/a.json"))
			s.review(id)
			s.giveGo(id)
			byPerson := land == "branch"

			checkout := s.dir
			if land == "branch" {
				checkout = s.path(".planning/worktrees/" + id)
			}
			r := s.claude(rig.Options{Settings: sandboxOn, Scripts: []rig.Script{
				{Name: "try", When: func(r rig.Request) bool { return strings.Contains(r.Prompt(), "try it yourself") }, Turns: []rig.Turn{rig.Bash("gd branch " + id)}},
				{Name: "main", When: rig.Main, Then: s.conductor(nil)},
				{Name: "executor", When: executorOf(id), Turns: []rig.Turn{
					rig.Write(checkout+"/test/a.sh", s.example("../words/test-a.sh")), rig.Bash("gd red " + id),
					overwrite(checkout+"/src/a.sh", "echo new\n"), rig.Report("It says new."),
				}},
			}})
			if byPerson {
				r.Print("try it yourself")
				s.holds(r.Results("try")[0].Text, "WRONG_TREE", "own terminal")
				s.gd("branch", id)
			}
			r.Print("renew a", "--max-turns", "20")
			if s.giveGo(id); byPerson {
				s.gd("merge", id)
			}
			r.Print("go on", "--max-turns", "20")

			if failed := append(refusals(r, "main"), refusals(r, "executor")...); len(failed) > 0 {
				t.Errorf("these calls failed: %+v", failed)
			}
			if files := s.git("show", "--name-only", "--format="); files != ".planning/plans/a.json\n.planning/receipts/a.json\nsrc/a.sh\ntest/a.sh\n" {
				t.Errorf("the commit holds:\n%s", files)
			}
			if left := s.uncommitted() + s.git("branch", "--list", "gd/*"); strings.TrimSpace(left) != "" || s.read(".bash_profile") != "# tracked\n" {
				t.Errorf("this is left:\n%s", left)
			}
		})
	}
}
