//go:build unix

package git

import (
	"errors"
	"strings"
	"testing"
)

// editA makes a request to commit an edit of a.txt.
func editA(f fixture) CommitRequest {
	f.put("a.txt", "verified\n")
	return CommitRequest{Parent: f.head(), Files: f.files("a.txt"), Message: "Edit a"}
}

func TestCommitTakesOnlyItsFiles(t *testing.T) {
	f, ctx := seeded(t), t.Context()
	f.sh("echo staged >b.txt; git add b.txt; echo dirty >b.txt; touch loose; rm d/c.txt; git config commit.cleanup strip")
	req := editA(f)
	req.Files = f.files("a.txt", "d/c.txt")
	f.put(".planning/p.json", "{}")
	req.Extra = []File{must(f.Store(ctx, ".planning/p.json", []byte("{}")))}
	req.Message = "#12 `x` $(y)\n\n# not a comment\n\nRefs: p"
	f.hook("pre-commit", "git diff --cached --name-only -- '*.txt' >>.git/seen; git diff-files --name-only >>.git/seen")
	f.hook("prepare-commit-msg", `echo "$2" >>.git/seen`)
	f.hook("commit-msg", `echo Change-Id: 1 >>"$1"`)
	f.hook("post-commit", "echo post >>.git/seen")

	commit := must(f.Commit(ctx, req))
	equal(t, f.head(), req.Parent)
	for range 2 {
		check(t, f.Advance(ctx, commit, req.Parent, []string{"a.txt", "d/c.txt", ".planning/p.json"}))
	}
	f.prints("git show --format= --name-status", "A\t.planning/p.json\nM\ta.txt\nD\td/c.txt")
	f.prints("git log -1 --format=%B", req.Message+"\nChange-Id: 1")
	f.prints("git status --short; git show :b.txt", "MM b.txt\n?? loose\nstaged")
	f.prints("cat .git/seen", "a.txt\nd/c.txt\nb.txt\nmessage\npost")
}

func TestCommitRefuses(t *testing.T) {
	for _, c := range []struct {
		name, script, hook, hookScript string
		kind                           Kind
		paths                          []string
	}{
		{name: "a later edit", script: "echo later >a.txt", kind: DiskDiffers, paths: []string{"a.txt"}},
		{name: "a later mode", script: "chmod +x a.txt", kind: DiskDiffers, paths: []string{"a.txt"}},
		{name: "a moved HEAD", script: "git commit -q --allow-empty -m x", kind: HeadMoved},
		{name: "a merge", script: "git merge -q --no-ff --no-commit $(git commit-tree -p HEAD -m x HEAD^{tree})", kind: InProgress},
		{name: "a rebase", script: "git rebase --autostash --root --exec false || true", kind: InProgress},
		{name: "no identity", script: "git config --unset user.email; git config user.useConfigOnly true", kind: NoIdentity},
		{name: "a failed signature", script: "git config commit.gpgsign yes; git config gpg.program false", kind: SigningFailed},
		{name: "pre-commit", hook: "pre-commit", hookScript: "echo lint says no; exit 1", kind: HookFailed},
		{name: "commit-msg", hook: "commit-msg", hookScript: "echo lint says no; exit 1", kind: HookFailed},
		{name: "core.hooksPath", script: "mv .git/hooks h; git config core.hooksPath h", hook: "pre-commit", hookScript: "echo lint says no; exit 1", kind: HookFailed},
		{name: "a rewrite", hook: "pre-commit", hookScript: "echo x >a.txt", kind: HookRewrote, paths: []string{"a.txt"}},
		{name: "a rewrite that fails", hook: "pre-commit", hookScript: "echo x >a.txt; exit 1", kind: HookRewrote, paths: []string{"a.txt"}},
		{name: "a hook that stages more", hook: "pre-commit", hookScript: "touch n; git add n", kind: HookRewrote, paths: []string{"n"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := seeded(t)
			req := editA(f)
			if c.hook != "" {
				f.hook(c.hook, c.hookScript)
			}
			f.sh(c.script)
			const state = "git rev-parse HEAD; cksum .git/index"
			before := f.sh(state)
			_, err := f.Commit(t.Context(), req)
			refused(t, err, c.kind, c.paths...)
			if c.kind == HookFailed && !strings.Contains(err.Error(), "lint says no") {
				t.Errorf("the hook is not quoted: %v", err)
			}
			f.prints(state, before)
		})
	}
}

func TestCommitIsSigned(t *testing.T) {
	f := seeded(t)
	f.hook("signer", `cat >/dev/null; printf '\n[GNUPG:] SIG_CREATED \n' >&2; echo SIGNATURE`)
	f.sh("git config commit.gpgsign true; git config gpg.program .git/hooks/signer")
	f.prints("git cat-file commit "+string(must(f.Commit(t.Context(), editA(f))))+" | grep gpgsig", "gpgsig SIGNATURE")
}

func TestCommitAgreesWithSnapshot(t *testing.T) {
	f := seeded(t)
	f.commit(`printf 'a\r\n' >a.txt; chmod +x a.txt`)
	f.sh(`git config core.autocrlf true; git config core.fileMode false; chmod -x a.txt; printf 'b\r\n' >>a.txt`)
	commit := must(f.Commit(t.Context(), CommitRequest{Parent: f.head(), Files: f.files("a.txt"), Message: "m"}))
	f.prints("git diff --numstat --summary HEAD "+string(commit), "1\t0\ta.txt")
}

func TestAdvanceFinishesAfterAStuckIndex(t *testing.T) {
	f := seeded(t)
	req := editA(f)
	commit := must(f.Commit(t.Context(), req))
	f.hook("post-commit", "echo post >>.git/seen")
	f.sh("touch .git/index.lock")
	err := f.Advance(t.Context(), commit, req.Parent, []string{"a.txt"})
	if _, isRefusal := errors.AsType[*Refusal](err); err == nil || isRefusal {
		t.Fatalf("want a plain error, got %v", err)
	}
	f.sh("rm .git/index.lock")
	check(t, f.Advance(t.Context(), commit, req.Parent, []string{"a.txt"}))
	f.prints("git status --short; cat .git/seen", "post")

	later := f.commit("echo later >a.txt")
	check(t, f.Advance(t.Context(), commit, req.Parent, []string{"a.txt"}))
	f.prints("git status --short; git rev-parse HEAD", string(later))
}

func TestAdvanceRefusesAMovedHead(t *testing.T) {
	f := seeded(t)
	req := editA(f)
	commit := must(f.Commit(t.Context(), req))
	theirs := f.commit("touch theirs")
	refused(t, f.Advance(t.Context(), commit, req.Parent, nil), HeadMoved)
	refused(t, f.Advance(t.Context(), commit, "", nil), HeadMoved)
	equal(t, f.head(), theirs)
}

func TestSquash(t *testing.T) {
	f := seeded(t)
	base, middle, head := f.head(), f.commit("touch one"), f.commit("touch two")
	squashed := must(f.Squash(t.Context(), head, base, "# Both"))
	f.prints("git show --format='%P %s' --name-only "+string(squashed), string(base)+" # Both\n\none\ntwo")
	refused(t, errOf(f.Squash(t.Context(), squashed, middle, "m")), NotFastForward)
}

func TestCommitOfARenameInCaseOnly(t *testing.T) {
	f := seeded(t)
	f.sh("git mv a.txt A.txt")
	req := CommitRequest{Parent: f.head(), Files: f.files("a.txt", "A.txt"), Message: "m"}
	f.sh("test -e a.txt || ln A.txt a.txt") // what a disk that ignores case shows
	commit := must(f.Commit(t.Context(), req))
	f.prints("git diff --name-status HEAD "+string(commit), "R100\ta.txt\tA.txt")
}

func TestAPartialCloneFetchesNothing(t *testing.T) {
	origin := seeded(t)
	origin.sh("git config uploadpack.allowFilter true")
	f := fixture{Repo{Dir: t.TempDir()}, t}
	f.sh("git clone -q --filter=blob:none --sparse -c user.name=T -c user.email=t@example.com file://" + origin.Dir + " .; git remote set-url origin nowhere")
	req := editA(f)
	check(t, f.Advance(t.Context(), must(f.Commit(t.Context(), req)), req.Parent, []string{"a.txt"}))
	f.prints("git status --short; git diff --name-only HEAD~", "a.txt")
}
