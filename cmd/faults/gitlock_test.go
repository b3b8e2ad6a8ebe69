//go:build linux

package faults

import "testing"

// git holds a lock so briefly that few kills leave one, so here each is put in the way of the steps that take it.
func TestALockLeftByAKilledGitIsNamedAndLosesNothing(t *testing.T) {
	t.Parallel()
	locks := map[string][]string{
		"merge by commit": {"index", "HEAD", "refs/heads/main", "packed-refs"},
		"merge by branch": {"index", "refs/heads/main", "refs/heads/gd/a", "worktrees/a/index"},
		"replay":          {"packed-refs"},
		"branch":          {"refs/heads/gd/a"},
		"cancel":          {"refs/gd/a/canceled"},
		"cancel a branch": {"refs/heads/gd/a"},
	}
	for _, s := range steps() {
		if locks[s.name] == nil {
			continue
		}
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			start := s.prepared(t)
			for _, lock := range locks[s.name] {
				t.Run(lock, func(t *testing.T) {
					p := start.copyFor(t)
					p.write(".git/"+lock+".lock", "")
					if r := p.run(s.command(p)); r.exit != s.exit {
						r.is(r.exit, lock+".lock")
					}
					s.resume(p)
				})
			}
		})
	}
}
