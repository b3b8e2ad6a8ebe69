package gate

import (
	"os"
	"testing"
)

func TestAReopenedTaskTakesEveryStageAgain(t *testing.T) {
	t.Parallel()
	s := stagedStory(t, `"ci":{"command":"echo src/a.sh is wrong; exit 1"}`)
	s.approved("b", asTask("b")...)
	s.finish("a")
	s.finish("b")
	s.gives(s.job(JobVerify, "f"))
	s.gives(s.job(JobCI, "f"), "CI_NOT_GREEN")
	s.move(claimOf("a", "coder", coder), "Coding")
	s.move(doneOf("a", coder), "Debugger Ready")
	s.debug("a")
	s.move(claimOf("a", "reviewer", reviewer), "Reviewing")
	s.move(doneOf("a", reviewer), "Done")
}

func TestAStagedTaskGetsPastAHookThatRefusesItsSubject(t *testing.T) {
	t.Parallel()
	s := stagedStory(t, "")
	s.code("a")
	s.put(".git/hooks/commit-msg", "#!/bin/sh\ngrep -q '^fix: ' \"$1\"\n")
	s.ok(os.Chmod(s.Root()+"/.git/hooks/commit-msg", 0o755))
	s.move(claimOf("a", "debugger", debugger), "Debugging")
	s.put(s.dir("a")+"/src/a.sh", "echo new, mended\n")
	done := doneOf("a", debugger)
	s.has(s.move(done, "Debugging", "LAND_REFUSED").Failures[0].Fix, "`gd stage done a -m MESSAGE`")
	done.Subject = "fix: say new"
	s.move(done, "Review Ready")
}
