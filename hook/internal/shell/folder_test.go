package shell

import (
	"strings"
	"testing"
)

func TestWhereGitActs(t *testing.T) {
	t.Setenv("TMPDIR", "/t")
	const fresh, notKnown = "/t/tmp.XXXXXXXXXX", ""
	for line, want := range map[string]string{
		`git commit`:                  "/project",
		`git -C /t/x commit`:          "/t/x",
		`git -C "$TMPDIR/x" commit`:   "/t/x",
		`cd /t/x && git commit`:       "/t/x",
		`cd /t && cd x && git commit`: "/t/x",

		`cd "$(mktemp -d)" && git init && git commit`:         fresh,
		"d=$(mktemp -d)\ncd $d\ngit init\ngit commit":         fresh,
		"d=$(mktemp -d) && cd $d && git init\ngit commit":     fresh,
		`d=$(mktemp -d); git -C "$d" commit`:                  fresh,
		`cd "$(mktemp -d -p .)" && git commit`:                "/project/tmp.XXXXXXXXXX",
		`cd "$(mktemp -d x.XXX)" && git commit`:               "/project/x.XXX",
		"rm -rf /t/x && mkdir -p /t/x && cd /t/x\ngit commit": "/t/x",
		`git init -b main /t/x; cd /t/x; git commit`:          "/t/x",
		`cd /t/x || exit 1; git commit`:                       "/t/x",
		`set -eu; cd /t/x; git commit`:                        "/t/x",
		`(cd /t/x && git init); git commit`:                   "/project",
		`cd /t/x && cd ../../project && git commit`:           "/project",
		`cp -r data /t/x && git -C /t/x commit`:               "/t/x",

		`git -C /t/x --git-dir=/project/.git commit`: "/t/x /project/.git",
		`git -C /t/x --work-tree ../y reset --hard`:  "/t/x /t/y",
		`GIT_DIR=$PWD/.git git -C /t/x commit`:       "/t/x /project/.git",

		`git -C "$dir" commit`:                            notKnown,
		`git -C /t/$name commit`:                          notKnown,
		`export GIT_DIR=$d; git -C /t/x commit`:           notKnown,
		`git -C /t/x push`:                                notKnown,
		`cd /t/x; git commit`:                             notKnown,
		`cd /t/x; git -C y commit`:                        notKnown,
		`cd /t/x; true && git commit`:                     notKnown,
		`cd /t/x || git commit`:                           notKnown,
		`! cd /t/x && git commit`:                         notKnown,
		`cd /t/x && git init; git commit`:                 notKnown,
		`cd /t/x && git init || git commit`:               notKnown,
		`make || cd /t/x && git commit`:                   notKnown,
		`make && cd $(mktemp -d); git commit`:             notKnown,
		`if a; then cd $(mktemp -d); fi; git commit`:      notKnown,
		`if a; then cd $(mktemp -d); else git commit; fi`: notKnown,
		`for a in $b; do cd $(mktemp -d); done; git am`:   notKnown,
		`pushd /t/a && pushd /t/b && popd && git commit`:  notKnown,
		`cd /t/x && f() { git commit; }`:                  notKnown,
		`f() { cd /p; }; cd /t/x && f && git commit`:      notKnown,
		`cp -a . /t/x && git -C /t/x stash`:               notKnown,
		`ln -s /p /t/x && git -C /t/x stash`:              notKnown,
	} {
		calls := Scan(line, "/project").Git
		if got := strings.Join(calls[len(calls)-1].Dirs, " "); got != want {
			t.Errorf("%s\n\tacts in %q, want %q", line, got, want)
		}
	}
}
