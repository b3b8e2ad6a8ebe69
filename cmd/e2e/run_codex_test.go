package e2e

import (
	"testing"

	"github.com/gated-downshift/gd/testdata/mockcodex"
)

func TestRunHasCodexExecute(t *testing.T) {
	if t.Parallel(); !mockcodex.Enter(t) {
		return
	}
	s := newCodexShop(t, "")
	s.approvedGreeting()
	s.Play(mockcodex.Write("test/greet.sh", helloTest), mockcodex.Say("tests written"), mockcodex.Shell("echo 'echo hello' > greet.sh"), mockcodex.Say("code written"))
	s.exits(0, "run --executor codex", "executor started on codex", "RED proven", "needs your go: merge")
}
