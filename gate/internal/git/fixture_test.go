//go:build unix

package git

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	for name := range strings.FieldsSeq(inherited + " EMAIL GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL") {
		os.Unsetenv(name)
	}
	os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	m.Run()
}

// oddNames are what a shell, an option parser, a pathspec or a line reader would get wrong.
var oddNames = []string{"*.txt", "-n", ":(top)x", "[ab].txt", "a b/c\td", "new\nline", `q"\`, "é/日本"}

// A fixture is a repository in which a test plays the user.
type fixture struct {
	Repo
	t testing.TB
}

// unborn makes a repository with no commit.
func unborn(t testing.TB, initFlags ...string) fixture {
	f := fixture{Repo{Dir: t.TempDir()}, t}
	f.sh("git init -q -b main " + strings.Join(initFlags, " ") + " && git config user.name Test && git config user.email test@example.com")
	return f
}

// seeded makes the test parallel, and a repository with one commit.
func seeded(t *testing.T) fixture {
	t.Parallel()
	f := unborn(t)
	f.commit("echo a >a.txt; echo b >b.txt; mkdir d; seq 20 >d/c.txt; echo '*.log' >.gitignore")
	return f
}

func (f fixture) sh(script string) string {
	f.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = f.Dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		f.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimRight(string(out), "\n")
}

func (f fixture) prints(script, want string) {
	f.t.Helper()
	if got := f.sh(script); got != want {
		f.t.Errorf("%s\n got %q\nwant %q", script, got, want)
	}
}

func (f fixture) commit(script string) OID {
	f.t.Helper()
	return OID(f.sh(script + "\ngit add -A; git commit -qm change; git rev-parse HEAD"))
}

func (f fixture) put(name, content string) {
	f.t.Helper()
	check(f.t, os.MkdirAll(filepath.Dir(f.abs(name)), 0o755))
	check(f.t, os.WriteFile(f.abs(name), []byte(content), 0o644))
}

func (f fixture) hook(name, script string) {
	f.put(".git/hooks/"+name, "#!/bin/sh\n"+script+"\n")
	f.sh("chmod +x .git/hooks/" + name)
}

func (f fixture) head() OID { return must(f.Head(f.t.Context())) }

func (f fixture) snapshot() OID { return must(f.Snapshot(f.t.Context())) }

// files gives the working state of paths.
func (f fixture) files(paths ...string) []File {
	return must(f.Lookup(f.t.Context(), f.snapshot(), paths))
}

// changed expects the working files to differ from HEAD at exactly these paths.
func (f fixture) changed(want ...string) {
	f.t.Helper()
	var got []string
	for _, c := range must(f.Diff(f.t.Context(), f.head(), f.snapshot())) {
		got = append(got, c.Path())
	}
	equal(f.t, got, want)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errOf[T any](_ T, err error) error { return err }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %#v\nwant %#v", got, want)
	}
}

func refused(t testing.TB, err error, kind Kind, paths ...string) {
	t.Helper()
	refusal, ok := errors.AsType[*Refusal](err)
	if !ok || refusal.Kind != kind || refusal.Fix == "" {
		t.Fatalf("want a refusal of kind %s, got %v", kind, err)
	}
	equal(t, refusal.Paths, paths)
}
