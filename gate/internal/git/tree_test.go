//go:build unix

package git

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestOddNamesFromUnbornToCommitted(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			f, ctx := unborn(t, "--object-format="+format), t.Context()
			equal(t, f.head(), "")
			equal(t, must(f.Branch(ctx)), "main")
			equal(t, f.snapshot(), must(f.TreeOf(ctx, "")))
			for _, name := range oddNames {
				f.put(name, name)
			}
			f.changed(oddNames...)
			files := f.files(oddNames...)
			equal(t, must(f.List(ctx, f.snapshot())), files)

			f.sh("echo bystander >a.txt; git add a.txt")
			equal(t, must(f.Dirty(ctx, oddNames)), oddNames)
			commit := must(f.Commit(ctx, CommitRequest{Files: files, Message: "First"}))
			check(t, f.Advance(ctx, commit, "", oddNames))
			f.prints("git status --short", "A  a.txt")

			var absent []File
			for _, name := range oddNames {
				absent = append(absent, File{Path: name})
			}
			equal(t, must(f.Overlay(ctx, commit, absent)), must(f.TreeOf(ctx, "")))
			check(t, f.Restore(ctx, absent, nil, ""))
			f.prints("ls", "a.txt")
			check(t, f.Restore(ctx, files, nil, ""))
			f.prints("git status --short", "A  a.txt")
		})
	}
}

func TestLookup(t *testing.T) {
	f := seeded(t)
	asked := []string{"d/c.txt", "nope", "d", "./a.txt", "d/", "../a.txt", "/etc", "*.txt", "", "a.txt/x"}
	var got []string
	for i, file := range must(f.Lookup(t.Context(), "HEAD", asked)) {
		equal(t, file.Path, asked[i])
		got = append(got, file.Mode)
	}
	equal(t, got, []string{ModeFile, "", ModeDir, ModeFile, ModeDir, "", "", "", "", ""})

	many := make([]string, 3*maxPathArgs)
	for i := range many {
		many[i] = fmt.Sprint("missing", i)
	}
	equal(t, f.files(append(many, "b.txt")...)[len(many)].Blob, OID(f.sh("git rev-parse HEAD:b.txt")))
}

func TestDiffHasNoRenames(t *testing.T) {
	f := seeded(t)
	old := f.files("a.txt")[0]
	f.sh("git config diff.renames true; mv a.txt z.txt")
	equal(t, must(f.Diff(t.Context(), "HEAD", f.snapshot())), []Change{
		{old, File{Path: "a.txt"}},
		{File{Path: "z.txt"}, File{"z.txt", ModeFile, old.Blob}},
	})
}

func TestPatchIsPlainAndWhole(t *testing.T) {
	f := seeded(t)
	f.sh(`git config color.ui always; git config diff.external false; git config diff.x.textconv rev; git config diff.noprefix true
		echo '* diff=x' >.git/info/attributes; echo edited >a.txt; echo star >'*.txt'; seq 400000 >é`)
	tree := f.snapshot()
	patch := must(f.Patch(t.Context(), "HEAD", tree))
	if !strings.Contains(patch, "+++ b/*.txt\n@@ -0,0 +1 @@\n+star\n") || !strings.Contains(patch, "+++ b/é") || !strings.HasSuffix(patch, "+400000\n") {
		t.Errorf("%d bytes, starting %.500q", len(patch), patch)
	}
}

func TestStoreAppliesAttributes(t *testing.T) {
	f := seeded(t)
	f.sh("echo '*.json text' >.gitattributes; git config core.safecrlf true")
	file := must(f.Store(t.Context(), ".planning/p.json", []byte("{}\r\n")))
	equal(t, string(must(f.ReadBlob(t.Context(), file.Blob))), "{}\n")
}

func TestIgnoredAndDirty(t *testing.T) {
	f := seeded(t)
	f.commit("touch kept.log; git add -f kept.log; ln -s d link")
	asked := []string{"x.log", "a.txt", "kept.log", "*.log", ":y.log", "../z.log", "link/z.log"}
	equal(t, must(f.Ignored(t.Context(), asked)), []string{"x.log", "*.log", ":y.log"})
	equal(t, must(f.Ignored(t.Context(), nil)), nil)

	f.sh("git config status.showUntrackedFiles no; echo x >a.txt; git mv b.txt e.txt; touch d/new")
	equal(t, must(f.Dirty(t.Context(), []string{"d", "b.txt", "kept.log", "../x"})), []string{"b.txt", "d/new"})
	equal(t, must(f.Dirty(t.Context(), nil)), nil)
}

func TestRevisions(t *testing.T) {
	f, ctx := seeded(t), t.Context()
	base := f.head()
	left := f.commit("git tag -a -m tag main; touch left")
	right := f.commit("git checkout -q --detach HEAD~; touch right")
	equal(t, must(f.Branch(ctx)), "")
	equal(t, must(f.BranchHead(ctx, "main")), left)
	equal(t, must(f.Resolve(ctx, "tags/main")), base)
	equal(t, must(f.Resolve(ctx, left.Short())), left)
	equal(t, must(f.MergeBase(ctx, left, right)), base)
	equal(t, must(f.IsAncestor(ctx, base, left)), true)
	equal(t, must(f.IsAncestor(ctx, right, left)), false)
	for _, rev := range []string{"nope", "", "--all", strings.Repeat("1", 40)} {
		if id, err := f.Resolve(ctx, rev); !errors.Is(err, ErrUnknownRevision) {
			t.Errorf("%q: %q, %v", rev, id, err)
		}
	}
	equal(t, "git version "+must(f.Version(ctx)), f.sh("git version"))
	if head, err := (Repo{Dir: t.TempDir()}).Head(ctx); err == nil {
		t.Errorf("outside a repository, HEAD is %q", head)
	}
}

func TestLogAndReverts(t *testing.T) {
	f, ctx := seeded(t), t.Context()
	base := f.head()
	one, two := f.commit("touch one"), f.commit("touch two")
	undoOne := OID(f.sh("git revert --no-edit HEAD~ >/dev/null; git rev-parse HEAD"))
	undoTwo := OID(f.sh("git revert --no-edit --reference HEAD~ >/dev/null; git rev-parse HEAD"))
	f.sh("git commit -q --allow-empty -m Stray -m 'This reverts commit 1111111.'; git commit -q --allow-empty --allow-empty-message -m ''")
	equal(t, must(f.Reverts(ctx, base, "HEAD")), []Revert{{undoTwo, two}, {undoOne, one}})
	equal(t, len(must(f.Log(ctx, "", "HEAD"))), 7)

	log := must(f.Log(ctx, base, "HEAD", "one"))
	equal(t, []OID{log[0].ID, log[1].ID}, []OID{undoOne, one})
	equal(t, log[0].Subject, `Revert "change"`)
	equal(t, log[0].Message, log[0].Subject+"\n\nThis reverts commit "+string(one)+".")
	f.prints("git log -1 --format=%ct "+string(undoOne), fmt.Sprint(log[0].At.Unix()))
}
