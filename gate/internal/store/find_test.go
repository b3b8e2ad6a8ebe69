//go:build unix

package store

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// made runs a script in a new folder, where `repo DIR` makes a repository with a commit and `arm DIR` gives it a line.
func made(t *testing.T, script string) string {
	t.Helper()
	dir := Resolve(t.TempDir())
	cmd := exec.Command("sh", "-ec", `
git() { command git -c user.name=Test -c user.email=test@example.com -c protocol.file.allow=always "$@"; }
repo() { git init -q -b main "$1"; git -C "$1" commit -q --allow-empty -m Start; }
arm() { mkdir -p "$1/.planning"; echo {} >"$1/.planning/gd.json"; }
`+script)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return dir
}

func TestFind(t *testing.T) {
	dir := made(t, `
repo top; arm top; repo lib; repo plain; repo top/clone; mkdir -p top/a/b; ln -s top/a link
git -C top worktree add -q ../linked; git -C top worktree add -q .planning/worktrees/w; arm linked
git -C top submodule add -q ../lib sub; git -C top submodule add -q ../lib own; arm top/own
git -C plain submodule add -q ../lib sub
git init -q --separate-git-dir apart.git apart; git -C apart commit -q --allow-empty -m Start; git -C apart worktree add -q .claude/worktrees/w
cp -a top copy; mkdir .git top/a/.git
git clone -q --bare lib hub/.bare; echo 'gitdir: ./.bare' >hub/.git; git -C hub worktree add -q main; git -C hub/main worktree add -q .planning/worktrees/w
git clone -q --bare lib dot/.git; git -C dot worktree add -q main`)
	for from, want := range map[string]Store{
		"top":                            {"top", "top", "top/.git"},
		"top/a/b":                        {"top", "top", "top/.git"},
		"top/a/not/there":                {"top", "top", "top/.git"},
		"link/b":                         {"top", "top", "top/.git"},
		"linked":                         {"top", "linked", "top/.git"},
		"top/.planning/worktrees/w":      {"top", "top/.planning/worktrees/w", "top/.git"},
		"top/sub":                        {"top", "top", "top/.git"},
		"top/own":                        {"top/own", "top/own", "top/.git/modules/own"},
		"top/clone":                      {"top/clone", "top/clone", "top/clone/.git"},
		"plain/sub":                      {"plain/sub", "plain/sub", "plain/.git/modules/sub"},
		"apart":                          {"apart", "apart", "apart.git"},
		"apart/.claude/worktrees/w":      {"apart", "apart/.claude/worktrees/w", "apart.git"},
		"copy/.planning/worktrees/w":     {"copy", "copy/.planning/worktrees/w", "copy/.git"},
		"hub/main":                       {"hub/main", "hub/main", "hub/.bare"},
		"hub/main/.planning/worktrees/w": {"hub/main", "hub/main/.planning/worktrees/w", "hub/.bare"},
		"dot/main":                       {"dot/main", "dot/main", "dot/.git"},
	} {
		want = Store{filepath.Join(dir, want.Root), filepath.Join(dir, want.Checkout), filepath.Join(dir, want.Common)}
		if got, err := Find(filepath.Join(dir, from)); err != nil || got != want {
			t.Errorf("from %s: %+v, %v; want %+v", from, got, err, want)
		}
	}
	for _, from := range []string{".", "hub", "dot"} {
		if _, err := Find(filepath.Join(dir, from)); !errors.Is(err, ErrNoRepository) {
			t.Errorf("from %s: %v", from, err)
		}
	}
}

func TestBranch(t *testing.T) {
	s := Store{Root: made(t, "repo .; git worktree add -q -b gd/x x; git worktree add -q --detach y")}
	for dir, want := range map[string]string{".": "main", "x": "gd/x", "y": ""} {
		if got, ok := s.Branch(dir); !ok || got != want {
			t.Errorf("%s is on %q, %t", dir, got, ok)
		}
	}
}

func TestResolve(t *testing.T) {
	dir := made(t, `mkdir -p real/deep; ln -s real/deep link; ln -s "$PWD/real/new" dangling; ln -s link/../x indirect; ln -s loop loop`)
	for path, want := range map[string]string{
		"link":          "real/deep",
		"link/":         "real/deep",
		"link/new/file": "real/deep/new/file",
		"link/../file":  "real/file",
		"dangling":      "real/new",
		"dangling/file": "real/new/file",
		"indirect":      "real/x",
		"loop/file":     "loop/file",
	} {
		if got := Resolve(dir + "/" + path); got != filepath.Join(dir, want) {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
}
