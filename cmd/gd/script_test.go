//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/testscript"
)

// TestScripts tells the stories in testdata/script with the real gd, gd-hook and git. Run one with
// `go test ./cmd/gd -run Scripts/NAME`.
//
// A story has an empty HOME, and a PATH without claude, codex or gh. $TESTDATA is the repository's testdata, and
// $WORK holds the story's own files. Beside testscript's commands there are:
//
//	exits N CMD...              run a program, or person or bash, and require exactly this status
//	shop                        commit a copy of testdata/shop in $WORK/shop, on main, and go there
//	repo                        make the current folder a repository on main, and commit what is in it
//	[!] person [-say TEXT]... gd ARG...
//	                            run gd with a terminal as its input, and answer y to every question, or else
//	                            the given lines. Cards and questions are in stderr. Negated, it must exit 1
//
// The rest play Claude Code's part through gd-hook, in a session whose own model is opus. NAME is any word for an
// agent, and "main" is the session itself. An agent stays in the folder where it was spawned. Negated, a command
// must be refused, and leaves the reason in stdout. A FILE is looked for in the current folder, then in $WORK.
//
//	[!] spawn [-model ID] NAME ROLE [ID...]
//	                            spawn gated-downshift:ROLE, and leave its brief in stdout. It runs on the model
//	                            that gd routes it to, unless -model names another
//	[!] edit NAME PATH FILE     Write the content of FILE to PATH, if the hook allows it
//	[!] bash NAME LINE          run a shell line, if the hook allows it; it must exit 0
//	[!] finish NAME [FILE]      end the agent, with FILE as its last message. It has used 100 input, 7 output,
//	                            300 cache-read and 20 cache-write tokens
//	approve ID                  spawn a reviewer, and finish it with an APPROVE
//
// These take the plans a and b of testdata/words a long way at once:
//
//	words                       copy testdata/words to $WORK, and go to its project
//	allow ID                    approve it, and give the spend go
//	red ID                      spawn the executor ID, which writes the test and runs gd red
//	green ID                    let that executor write the code, and finish
func TestScripts(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	testdata, err := filepath.Abs("../../testdata")
	if err != nil {
		t.Fatal(err)
	}
	caches, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	plugin, tools := build(t), linkTools(t)
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join(testdata, "script"),
		Setup: func(env *testscript.Env) error {
			outside := t.TempDir() // so that a repository in $WORK holds only the story's files
			env.Vars = append(env.Vars,
				"TESTDATA="+testdata, "PATH="+filepath.Join(plugin, "bin")+":"+tools, "HOME="+outside, "TMPDIR="+outside, "TZ=UTC",
				"GOCACHE="+strings.TrimSpace(string(caches)), "GOFLAGS=-vet=off", "GOTOOLCHAIN=local", "GOPROXY=off",
				"GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES="+filepath.Dir(env.WorkDir))
			env.Values[sessionKey{}] = &session{dir: t.TempDir(), plugin: plugin, agents: map[string]*agent{}}
			// Go's telemetry would go on writing to HOME after the story has ended.
			return errors.Join(
				write(filepath.Join(outside, ".config/go/telemetry/mode"), "off"),
				write(filepath.Join(outside, ".gitconfig"), gitConfig))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": cmdExits, "shop": cmdShop, "repo": cmdRepo, "person": cmdPerson,
			"spawn": cmdSpawn, "edit": cmdEdit, "bash": cmdBash, "finish": cmdFinish, "approve": cmdApprove,
			"words": cmdWords, "allow": cmdAllow, "red": cmdRed, "green": cmdGreen,
		},
	})
}

const gitConfig = `[user]
	name = Test
	email = test@example.com
[init]
	defaultBranch = main
[gc]
	auto = 0
`

// build gives a folder laid out like an installed plugin, with gd and gd-hook in bin.
func build(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", filepath.Join(dir, "bin")+"/", "../...").CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
	return dir
}

// linkTools gives a folder with a link to every program on PATH but those that a story must not reach.
func linkTools(t *testing.T) string {
	t.Helper()
	dir, hidden := t.TempDir(), []string{"claude", "codex", "gh", "gd", "gd-hook", "gated-downshift"}
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if !slices.Contains(hidden, entry.Name()) {
				_ = os.Symlink(filepath.Join(folder, entry.Name()), filepath.Join(dir, entry.Name())) // the first of a name stands
			}
		}
	}
	return dir
}

func write(path, text string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
}

func need(ts *testscript.TestScript, ok bool, usage string) {
	if !ok {
		ts.Fatalf("usage: %s", usage)
	}
}

// status runs a program and gives its exit status.
func status(ts *testscript.TestScript, args ...string) int {
	err := ts.Exec(args[0], args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	ts.Check(err)
	return 0
}

// statusFrom is status with a file as the program's input.
func statusFrom(ts *testscript.TestScript, input string, args ...string) int {
	return status(ts, append([]string{"sh", "-c", `exec "$@" <"$0"`, input}, args...)...)
}

func wantStatus(ts *testscript.TestScript, got, want int) {
	if got != want {
		ts.Fatalf("exit status %d, want %d", got, want)
	}
}

func cmdExits(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) >= 2, "exits N CMD...")
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	switch args[1] {
	case "person":
		wantStatus(ts, person(ts, args[2:]), want)
	case "bash":
		wantStatus(ts, bash(ts, false, args[2:]), want)
	default:
		wantStatus(ts, status(ts, args[1:]...), want)
	}
}

func cmdShop(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) == 0, "shop")
	dir := filepath.Join(ts.Getenv("WORK"), "shop")
	ts.Check(os.CopyFS(dir, os.DirFS(filepath.Join(ts.Getenv("TESTDATA"), "shop"))))
	ts.Check(ts.Chdir(dir))
	wantStatus(ts, status(ts, "sh", "-c", "git init -q && gd init"), 0)
	cmdRepo(ts, false, nil)
}

func cmdRepo(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) == 0, "repo")
	wantStatus(ts, status(ts, "sh", "-c", "git init -q && git add -A && git commit -q --allow-empty -m Start"), 0)
}

func cmdPerson(ts *testscript.TestScript, neg bool, args []string) {
	want := 0
	if neg {
		want = 1
	}
	wantStatus(ts, person(ts, args), want)
}

func person(ts *testscript.TestScript, args []string) int {
	said := ""
	for ; len(args) > 2 && args[0] == "-say"; args = args[2:] {
		said += args[1] + "\n"
	}
	need(ts, len(args) > 0, "person [-say TEXT]... gd ARG...")
	if said == "" {
		said = strings.Repeat("y\n", 10)
	}
	keyboard, terminal, err := pty.Open()
	ts.Check(err)
	defer keyboard.Close()
	defer terminal.Close()
	// Each Ctrl-D answers one question too many with the end of input, so that no story can hang.
	_, err = fmt.Fprint(keyboard, said+strings.Repeat("\x04", 10))
	ts.Check(err)
	return statusFrom(ts, terminal.Name(), args...)
}
