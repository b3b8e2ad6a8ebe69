package gate

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The tests in this file set a repository up as people have theirs.

func replayOf(id ID) Job { return Job{Kind: JobRed, IDs: []ID{id}, Replay: true} }

// alsoChanges adds an entry to a plan's manifest.
func alsoChanges(action, path string) []string {
	return []string{`"file_manifest":[`, `"file_manifest":[{"path":"` + path + `","action":"` + action + `","change":"As it says."},`}
}

func (s *story) gitHook(name, script string) {
	s.put(".git/hooks/"+name, "#!/bin/sh\n"+script+"\n")
	s.ok(os.Chmod(s.Root()+"/.git/hooks/"+name, 0o755))
}

func TestWorkKeepsTheBytesThatGitWouldNotStore(t *testing.T) {
	slow(t)
	const code = "echo new\n# a notebook's output\n"
	s := newStory(t, "")
	s.git("config", "filter.strip.clean", "sed /output/d")
	s.put(".git/info/attributes", "src/* filter=strip eol=crlf\n")
	s.approved("a")
	s.execute("a", "a", code)
	s.ok(os.Chmod(s.Root()+"/src/a.sh", 0o600))
	s.gives(s.job(JobVerify, "a"))
	for _, job := range []Job{replayOf("a"), {Kind: JobBranch, IDs: []ID{"a"}}} {
		s.at("a", "merge waiting merge")
		s.gives(s.do(job))
		s.equal(s.get(s.dir("a")+"/src/a.sh"), code)
		info, err := os.Stat(s.dir("a") + "/src/a.sh")
		s.ok(err)
		s.equal(info.Mode().String(), "-rw-------")
	}
}

func TestAFileThatTheChangeStopsTrackingStaysOnDisk(t *testing.T) {
	slow(t)
	s := newStory(t, "")
	s.put(".git/info/exclude", "notes.md\n")
	s.approved("a", alsoChanges("delete", "notes.md")...)
	s.execute("a", "a", "echo new\n")
	s.git("rm", "-q", "--cached", "notes.md")
	s.put("notes.md", "private\n")
	s.gives(s.do(replayOf("a")))
	s.equal(s.get("notes.md"), "private\n")
	s.gives(s.job(JobVerify, "a"))
	s.say(VerbGo, CardMerge, "a")
	s.equal(s.git("ls-tree", "HEAD", "notes.md")+s.get("notes.md"), "private\n")
}

func TestAReplayIsNotFooledByPythonsBytecode(t *testing.T) {
	slow(t)
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("python3 is not installed")
	}
	s := newStory(t, "")
	s.put(".git/info/exclude", "__pycache__\n")
	s.put("src/word.py", "WORD = 'old'\n")
	s.approved("a", `"file_manifest":[`,
		`"file_manifest":[{"path":"src/pkg/__init__.py","action":"create","change":"Add it."},{"path":"src/word.py","action":"modify","change":"Say new."},`)
	s.execute("a", "a", "echo new\n")
	s.put("src/word.py", "WORD = 'new'\n")
	s.put("src/pkg/__init__.py", "\n")
	s.put("test/a.sh", `cd src && python3 -E -S -c '
import sys, word
try: import pkg
except ImportError: sys.exit("not " + {"old": "new", "new": "old"}[word.WORD])
print("passed" if word.WORD == "new" else "stale")'`)
	s.gives(s.job(JobVerify, "a"), "TEST_CHANGED") // and has compiled the change
	s.gives(s.do(replayOf("a")))
	s.gives(s.job(JobVerify, "a"))
}

func TestACancelThatCannotPutFilesBackJamsNothing(t *testing.T) {
	slow(t)
	s := newStory(t, "")
	s.approved("a")
	s.start(RoleExecutor, "a")
	s.ok(os.Remove(s.Root() + "/src/a.sh"))
	s.put("src/a.sh/mine", "")
	card := s.card(CardCancel, "a")
	_, err := s.Decide(t.Context(), Decision{Card: card.Kind, Subjects: card.Subjects, Verb: VerbRestore, Channel: ChannelDashboard})
	if err == nil {
		t.Fatal("a file was put back over a folder")
	}
	_, err = s.Settle(t.Context())
	s.ok(err)
	s.say(VerbCancel, CardCancel, "a")
}

func TestACommitHookInAWorktreeMayFormatThePlan(t *testing.T) {
	slow(t)
	s := newStory(t, `"land":"branch"`)
	s.gitHook("pre-commit", `p=.planning/plans/a.json; test -f $p || exit 1; test -z "$(tail -c1 $p)" || { echo >>$p; git add $p; }`)
	s.verified("a")
	s.gives(s.answer(s.card(CardMerge, "a"), VerbGo))
	s.gives(s.job(JobMerge, "a"))
	s.equal(s.git("cat-file", "-s", "HEAD:.planning/plans/a.json"), fmt.Sprint(len(planText("a", "a")+"\n")))
	s.equal(s.git("diff", "--name-only"), ".planning/plans/a.json")
	s.git("restore", ".planning/plans/a.json")
	s.at("a", "oncall done")
}

func TestALandingLeavesALinkedWorktreeClean(t *testing.T) {
	slow(t)
	s := newStory(t, "")
	side := filepath.Join(s.Root(), ".claude", "worktrees", "side")
	s.git("worktree", "add", "-q", side)
	s.approved("a")
	call, err := s.Spawn(t.Context(), Spawn{Role: RoleExecutor, ID: "toolu_side", Dir: side, Prompt: "GD-PLAN: a"})
	s.ok(err)
	s.gives(Outcome{Pass: call.Pass, Failures: call.Failures})
	s.execute("a", "a", "echo new\n")
	s.gives(s.job(JobVerify, "a"))
	s.say(VerbGo, CardMerge, "a")
	s.equal(s.git("show", "side:src/a.sh"), "echo new")
	s.equal(s.git("-C", side, "status", "--short"), "")
}

// A project that is a submodule is laid out so too.
func TestABranchLandsWhereGitsFolderLiesApart(t *testing.T) {
	slow(t)
	s := newStory(t, `"land":"branch"`)
	s.git("init", "-q", "--separate-git-dir", filepath.Join(t.TempDir(), "apart"))
	var err error
	s.Line, err = Open(s.Root())
	s.ok(err)
	s.verified("a")
	there, err := Open(s.dir("a"))
	s.ok(err)
	s.say(VerbGo, CardMerge, "a")
	s.equal(s.get("src/a.sh"), "echo new\n")
	s.equal(there.Root(), s.Root())
}

func TestRewrittenHistoryJamsNothing(t *testing.T) {
	slow(t)
	s := newStory(t, "")
	s.verified("a")
	old := s.git("rev-parse", "HEAD")
	s.git("commit", "-q", "--amend", "-m", "rewritten")
	s.ok(os.Remove(s.Root() + "/.git/objects/" + old[:2] + "/" + old[2:]))
	s.gives(s.answer(s.card(CardMerge, "a"), VerbGo))
	s.gives(s.job(JobMerge, "a"), "BASE_MOVED")
	for _, kind := range []JobKind{JobRebase, JobVerify, JobMerge} {
		s.gives(s.job(kind, "a"))
	}
}

func TestACommandThatCannotStartIsTheChangesFaultOnlyIfTheChangeIsWhy(t *testing.T) {
	slow(t)
	for name, c := range map[string]struct{ command, code, at string }{
		"a missing tool":                   {"tools/lint src/a.sh", "echo new\n", "verify blocked"},
		"a script that is not executable":  {"src/a.sh", "echo new\n", "execute ready"},
		"a command that the change breaks": {". ./src/a.sh 2>/dev/null", "echo new; misspelt\n", "execute ready"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newStory(t, "")
			s.put(".git/info/exclude", "tools/\n")
			s.approved("a", `"acceptance_criteria":[`, `"acceptance_criteria":[{"id":"A0","statement":"It runs.","verify_command":"`+c.command+`"},`)
			s.execute("a", "a", c.code)
			s.gives(s.job(JobVerify, "a"), "CRITERION_FAILED")
			s.at("a", c.at)
			if !strings.HasPrefix(c.at, "verify") {
				return
			}
			s.put("tools/lint", "#!/bin/sh\n")
			s.ok(os.Chmod(s.Root()+"/tools/lint", 0o755))
			s.gives(s.job(JobVerify, "a"))
			history, err := s.History(t.Context())
			s.ok(err)
			s.equal(string(history.Plans[0].Stations["verify"]), "pass")
		})
	}
}

func TestACheckInAFolderThatTheChangeMakesIsTheChanges(t *testing.T) {
	slow(t)
	s := newStory(t, `"checks":{"new":{"run":"false","cwd":"test"}}`)
	s.approved("a")
	s.execute("a", "a", "echo new\n")
	s.gives(s.job(JobVerify, "a"), "CHECK_FAILED")
	s.at("a", "execute ready")
}
