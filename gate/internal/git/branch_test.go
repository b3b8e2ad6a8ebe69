//go:build unix

package git

import (
	"strings"
	"testing"
)

// ahead commits script on a new branch, side, and returns to main.
func ahead(f fixture, script string) (from, to OID) {
	from, to = f.head(), f.commit("git checkout -qb side; "+script)
	f.sh("git checkout -q main")
	return from, to
}

func TestFastForwardKeepsOtherWork(t *testing.T) {
	f := seeded(t)
	from, to := ahead(f, "echo new >a.txt; rm -r d; mkdir .planning; for p in same edited absent; do echo landed >.planning/$p; done")
	f.sh(`echo staged >b.txt; git add b.txt; echo dirty >b.txt; touch loose
		mkdir .planning; echo landed >.planning/same; echo mine >.planning/edited`)
	f.hook("post-merge", "echo merged >>.git/seen")
	for range 2 {
		check(t, f.FastForward(t.Context(), "main", from, to))
	}
	equal(t, f.head(), to)
	f.prints("git status --short", " M .planning/edited\nMM b.txt\n?? loose")
	f.prints("cat a.txt .planning/edited .planning/absent .git/seen; git show :b.txt", "new\nmine\nlanded\nmerged\nstaged")
}

func TestFastForwardRefusesToOverwrite(t *testing.T) {
	for script, path := range map[string]string{
		"echo mine >a.txt": "a.txt",
		"echo mine >a.txt; git add a.txt; echo a >a.txt": "a.txt",
		"echo mine >n.log": "n.log",
		"echo mine >b.txt": "b.txt",
	} {
		t.Run(path, func(t *testing.T) {
			f := seeded(t)
			from, to := ahead(f, "echo new >a.txt; rm b.txt; touch n.log other; git add -f n.log")
			const state = "git rev-parse HEAD; git status --short --ignored; git diff HEAD"
			before := f.sh(script + ";" + state)
			refused(t, f.FastForward(t.Context(), "main", from, to), Uncommitted, path)
			f.prints(state, before)
		})
	}
}

func TestFastForwardFinishesAfterACrash(t *testing.T) {
	f := seeded(t)
	from, to := ahead(f, "echo new | tee a.txt b.txt n >/dev/null")
	f.sh("git read-tree side; echo new >a.txt; rm b.txt")
	check(t, f.FastForward(t.Context(), "main", from, to))
	f.prints("git status --short; git rev-parse HEAD", string(to))
}

func TestFastForwardOfAnotherBranch(t *testing.T) {
	f, ctx := seeded(t), t.Context()
	from, to := ahead(f, "echo new >a.txt")
	f.sh("git branch idle")
	check(t, f.FastForward(ctx, "idle", from, to))
	f.prints("git rev-parse idle; cat a.txt", string(to)+"\na")

	dir := t.TempDir()
	check(t, f.AddWorktree(ctx, dir, "linked", from))
	check(t, f.FastForward(ctx, "linked", from, to))
	fixture{Repo{Dir: dir}, t}.prints("git status --short; cat a.txt", "new")

	theirs := f.commit("touch theirs")
	refused(t, f.FastForward(ctx, "main", from, to), HeadMoved)
	refused(t, f.FastForward(ctx, "main", theirs, to), NotFastForward)
}

func TestRebaseCarriesEdits(t *testing.T) {
	f := seeded(t)
	_, onto := ahead(f, "seq 21 >d/c.txt; touch upstream")
	f.commit("echo mine >a.txt")
	f.sh("git branch stacked; git config rebase.updateRefs true; seq 0 20 >d/c.txt; echo staged >b.txt; git add b.txt; touch loose")
	stacked := f.head()
	rebased := must(f.Rebase(t.Context(), onto))
	equal(t, must(f.Rebase(t.Context(), onto)), rebased)
	f.prints("git rev-parse main main~ stacked", strings.Join([]string{string(rebased), string(onto), string(stacked)}, "\n"))
	f.prints("git status --short; git stash list", "M  b.txt\n M d/c.txt\n?? loose")
	f.prints("cat a.txt upstream d/c.txt", f.sh("echo mine; seq 0 21"))
	equal(t, len(must(f.worktrees(t.Context()))), 1)
}

func TestRebaseRefusesCleanly(t *testing.T) {
	for script, kind := range map[string]Kind{
		"echo mine >a.txt; git commit -qam mine":          Conflict,
		"echo mine >a.txt":                                Conflict,
		"echo one >a.txt; git add a.txt; echo two >a.txt": Uncommitted,
	} {
		t.Run(string(kind), func(t *testing.T) {
			f := seeded(t)
			_, onto := ahead(f, "echo theirs >a.txt")
			const state = "git status; git diff HEAD; git worktree list"
			before := f.sh("echo dirty >b.txt; " + script + ";" + state)
			refused(t, errOf(f.Rebase(t.Context(), onto)), kind, "a.txt")
			f.prints(state, before)
		})
	}
}

func TestRebaseClearsAKilledOne(t *testing.T) {
	f := seeded(t)
	_, onto := ahead(f, "touch upstream")
	must(f.scratchTree(t.Context(), f.head()))
	f.sh("git -C .git/gd-rebase rebase --root --exec false || true")
	equal(t, must(f.Rebase(t.Context(), onto)), onto)
}

func TestWorktreeLife(t *testing.T) {
	f, ctx := seeded(t), t.Context()
	const dir = ".planning/worktrees/a b"
	for range 2 {
		check(t, f.AddWorktree(ctx, dir, "gd/x", f.head()))
	}
	w := fixture{Repo{Dir: f.abs(dir)}, t}
	work := w.commit("touch work")
	f.sh("rm -r .planning")
	check(t, f.AddWorktree(ctx, dir, "gd/x", f.head()))
	equal(t, w.head(), work)

	w.sh("git config status.showUntrackedFiles no; touch loose; git update-index --assume-unchanged a.txt; echo x >a.txt")
	w.changed("a.txt", "loose")
	refused(t, f.RemoveWorktree(ctx, dir), Uncommitted, "a.txt", "loose")
	if f.DeleteBranch(ctx, "gd/x") == nil {
		t.Error("deleted a branch that is checked out")
	}
	w.sh("rm loose; echo a >a.txt; touch build.log")
	for range 2 {
		check(t, f.RemoveWorktree(ctx, w.Dir))
		check(t, f.DeleteBranch(ctx, "gd/x"))
	}
	f.prints("ls .planning/worktrees; git branch", "* main")
}

func TestPushForcesOnlyOverItsOwn(t *testing.T) {
	f, ctx := seeded(t), t.Context()
	fetch, push, err := f.RemoteURLs(ctx, "origin")
	check(t, err)
	equal(t, fetch+push, "")
	bare := unborn(t, "--bare")
	f.sh("git remote add origin " + bare.Dir)
	equal(t, must(f.RemoteHead(ctx, "origin", "topic")), "")

	base, first := ahead(f, "touch first")
	equal(t, must(f.PushedTo(ctx, base, "origin/main")), "")
	check(t, f.Push(ctx, "origin", first, "topic"))
	f.sh("for ref in fork/main origin/trunk; do git update-ref refs/remotes/$ref " + string(first) + "; done")
	for preferred, want := range map[Tracking]Tracking{"origin/main": "origin/topic", "origin/trunk": "origin/trunk", "other/main": "fork/main"} {
		equal(t, must(f.PushedTo(ctx, base, preferred)), want)
	}
	rewritten := f.commit("touch rewritten")
	for range 2 {
		check(t, f.Push(ctx, "origin", rewritten, "topic"))
	}
	equal(t, must(f.RemoteHead(ctx, "origin", "topic")), rewritten)

	theirs := OID(bare.sh("c=$(git commit-tree -p topic -m theirs topic^{tree}); git branch -f topic $c; echo $c"))
	equal(t, must(f.Fetch(ctx, "origin", "topic")), theirs)
	refused(t, f.Push(ctx, "origin", first, "topic"), PushRejected)
	if f.Push(ctx, "origin", "", "topic") == nil {
		t.Error("pushed no commit")
	}
	f.hook("pre-push", "echo tests are red; exit 1")
	err = f.Push(ctx, "origin", first, "other")
	refused(t, err, PushRejected)
	if !strings.Contains(err.Error(), "tests are red") {
		t.Errorf("the hook is not quoted: %v", err)
	}
	bare.prints("git for-each-ref --format='%(objectname)'", string(theirs))
}
