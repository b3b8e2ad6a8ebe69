//go:build unix

package git

import (
	"testing"
)

func TestAHalfMadeWorktreeIsMadeAgain(t *testing.T) {
	for name, crash := range map[string]string{
		"during the checkout": "rm w/x/a.txt .git/worktrees/x/index; echo initializing >.git/worktrees/x/locked",
		"during git's record": ": >.git/worktrees/x/commondir",
		"before git's record": "rm -r .git/worktrees/x",
	} {
		t.Run(name, func(t *testing.T) {
			f := seeded(t)
			f.sh("git worktree add -q -b x w/x; mkdir w/.x.unfinished; " + crash)
			check(t, f.AddWorktree(t.Context(), f.abs("w/x"), "x", f.head()))
			f.prints("cat w/x/a.txt; git -C w/x status --porcelain; ls -A w; ls .git/worktrees", "a\nx\nx")
		})
	}
}

func TestAHalfRemovedWorktreeIsRemoved(t *testing.T) {
	f := seeded(t)
	f.sh("git worktree add -q -b x w/x; git worktree add -q -b y w/y; mv w/x w/.x.gone; rm w/.x.gone/a.txt")
	check(t, f.RemoveWorktree(t.Context(), f.abs("w/x")))
	f.prints("ls -A w; ls .git/worktrees", "y\ny")
}

func TestAFolderThatIsNoWorktreeIsNeverDropped(t *testing.T) {
	f := seeded(t)
	f.sh("git worktree add -q -b x w/x; rm w/x/.git; echo mine >w/x/work")
	for range 2 {
		if f.AddWorktree(t.Context(), f.abs("w/x"), "x", f.head()) == nil {
			t.Error("a worktree was made over somebody's files")
		}
	}
	check(t, f.DiscardWorktree(t.Context(), f.Dir, "HEAD"))
	f.prints("cat w/x/work a.txt", "mine\na")
}

func TestADeadGitsLockDoesNotHoldAPin(t *testing.T) {
	f := seeded(t)
	f.put(".git/refs/gd/a/base.lock", "")
	check(t, f.Pin(t.Context(), "a/base", f.head()))
	f.prints("git rev-parse refs/gd/a/base", string(f.head()))
}

// The filter fails half way through the checkout, as a full disk would.
func TestARestoreThatFailsLeavesEachFileWhole(t *testing.T) {
	f := seeded(t)
	was := f.files("a.txt", "b.txt")
	f.sh(`echo mine >a.txt; echo mine >b.txt; echo 'b.txt filter=full' >.gitattributes
git config filter.full.clean cat; git config filter.full.smudge false; git config filter.full.required true`)
	if f.Restore(t.Context(), was, nil, "") == nil {
		t.Fatal("the restore did not fail")
	}
	f.prints("cat a.txt b.txt", "mine\nmine")
}
