//go:build unix

package git

import (
	"fmt"
	"testing"
)

const makeHuge = "dd if=/dev/null of=dump bs=1048576 seek=33 2>/dev/null"

func TestSnapshotSees(t *testing.T) {
	const nested = "git init -q sub; git -C sub -c user.name=T -c user.email=t@example.com commit -q --allow-empty -m x"
	for _, c := range []struct {
		name, script string
		want         []string
	}{
		{"nothing in a clean tree", "touch a.txt", nil},
		{"edits, additions and deletions", "echo x >a.txt; rm b.txt; echo n >d/n", []string{"a.txt", "b.txt", "d/n"}},
		{"modes and links", "chmod +x a.txt; ln -s nowhere link", []string{"a.txt", "link"}},
		{"the disk, not what is staged", "echo x >a.txt; git add a.txt; echo a >a.txt; git rm -q --cached b.txt", nil},
		{"an intent to add", "echo n >n; touch e; git add -N n e", []string{"e", "n"}},
		{"no ignored file unless tracked", "touch x.log y.log; git add -f y.log", []string{"y.log"}},
		{"a nested .planning", "mkdir d/.planning; touch d/.planning/p .planning-x", []string{".planning-x", "d/.planning/p"}},
		{"no nested repository", "git init -q empty; touch empty/f; " + nested, nil},
		{"a submodule's commit", nested + "; git add sub 2>&1; git commit -qm s; " + nested + "2", []string{"sub"}},
		{"mixed line endings under safecrlf", `git config core.autocrlf true; git config core.safecrlf true; printf 'a\r\nb\n' >n`, []string{"n"}},
		{"no change in CRLF under autocrlf", `git config core.autocrlf true; printf 'a\r\n' >a.txt`, nil},
		{"through assume-unchanged", "git update-index --assume-unchanged a.txt; echo x >a.txt", []string{"a.txt"}},
		{"through skip-worktree", "git update-index --skip-worktree a.txt b.txt; echo x >a.txt; rm b.txt", []string{"a.txt", "b.txt"}},
		{"through both bits", "git update-index --skip-worktree a.txt; git update-index --assume-unchanged a.txt; echo x >a.txt", []string{"a.txt"}},
		{"no deletion in a sparse checkout", "git sparse-checkout set --sparse-index e; test ! -e d; mkdir z; touch z/n", []string{"z/n"}},
		{"with a split index", "git config core.splitIndex true; git update-index --split-index; echo x >a.txt", []string{"a.txt"}},
		{"a file become a folder", "rm a.txt; mkdir a.txt; touch a.txt/n", []string{"a.txt", "a.txt/n"}},
		{"a folder become a link", "mv d e; ln -s e d", []string{"d", "d/c.txt", "e/c.txt"}},
		{"a conflicted file", "echo 1 >a.txt; git stash -q; echo 2 >a.txt; git commit -qam 2; git stash pop || true", []string{"a.txt"}},
		{"past a held index lock", "echo x >a.txt; touch .git/index.lock", []string{"a.txt"}},
		{"an edit of the same size in the index's second", `git config core.trustctime false; git config core.checkStat minimal
			touch -t 202001010000 a.txt; git add a.txt; echo x >a.txt; touch -t 202001010000 a.txt .git/index`, []string{"a.txt"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := seeded(t)
			f.sh(c.script)
			before := f.sh("cksum .git/*index*")
			f.changed(c.want...)
			f.prints("cksum .git/*index*", before)
		})
	}
}

func TestSnapshotLeavesOutGdsFolders(t *testing.T) {
	f := seeded(t)
	clean := f.snapshot()
	f.commit("mkdir -p .planning .claude/worktrees/w; touch .planning/old .claude/worktrees/w/old")
	f.sh("echo x | tee .planning/old .planning/new .claude/worktrees/w/new")
	equal(t, f.snapshot(), clean)
	f.changed()
	equal(t, must(f.Patch(t.Context(), "HEAD", clean)), "")
}

func TestSnapshotStandsInForAHugeFile(t *testing.T) {
	f := seeded(t)
	f.sh(makeHuge)
	first := f.files("dump")
	if size := len(must(f.ReadBlob(t.Context(), first[0].Blob))); size > 200 {
		t.Errorf("stored %d bytes", size)
	}
	equal(t, f.files("dump"), first)
	check(t, f.Restore(t.Context(), first, nil, ""))

	refused(t, errOf(f.Commit(t.Context(), CommitRequest{Parent: f.head(), Files: first, Message: "m"})), TooLarge, "dump")
	f.sh("echo more >>dump")
	if f.files("dump")[0] == first[0] {
		t.Error("an edit went unseen")
	}
	f.sh("rm dump")
	refused(t, f.Restore(t.Context(), first, nil, ""), TooLarge, "dump")
}

func TestPinSurvivesGC(t *testing.T) {
	f := seeded(t)
	f.put("n", "new")
	tree := f.snapshot()
	check(t, f.Pin(t.Context(), "plan/base", tree))
	f.prints("git gc -q --prune=now; git cat-file blob "+string(tree)+":n", "new")
	check(t, f.Unpin(t.Context(), "plan/base"))
	check(t, f.Unpin(t.Context(), "plan/base"))
	f.sh("git gc -q --prune=now; ! git cat-file -e " + string(tree))
}

func TestInheritedEnvironmentIsIgnored(t *testing.T) {
	f, other := unborn(t), unborn(t)
	head := f.commit("touch mine")
	other.commit("touch theirs")
	t.Setenv("GIT_DIR", other.abs(".git"))
	t.Setenv("GIT_WORK_TREE", other.Dir)
	t.Setenv("GIT_INDEX_FILE", other.abs(".git/index"))
	t.Setenv("GIT_LITERAL_PATHSPECS", "1")
	f.put("new", "")
	equal(t, f.head(), head)
	f.changed("new")
	equal(t, must(f.Dirty(t.Context(), []string{"mine", "new"})), []string{"new"})
}

// BenchmarkSnapshot sets a snapshot beside git status on 50,000 files, clean and with one edit and one new file.
func BenchmarkSnapshot(b *testing.B) {
	f := unborn(b)
	for i := range 50_000 {
		f.put(fmt.Sprintf("p%d/q%d/f%d.txt", i%50, i%1000, i), fmt.Sprint(i%100))
	}
	f.put(".planning/gd.json", "{}")
	f.commit("git config gc.auto 0; sleep 1")
	for _, state := range []string{"clean", "edited"} {
		b.Run(state+"/status", func(b *testing.B) {
			for b.Loop() {
				must(f.run(b.Context(), "status", "--porcelain"))
			}
		})
		b.Run(state+"/snapshot", func(b *testing.B) {
			for b.Loop() {
				f.snapshot()
			}
		})
		f.put("p0/q0/f0.txt", "edited")
		f.put("new.txt", "")
	}
}
