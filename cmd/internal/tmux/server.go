// Package tmux lets a test use terminal programs as a person does, through a
// tmux server of its own. Every method fails the test if tmux does.
package tmux

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// A pane outlives its program, so that a crash can be read.
const config = `set -g remain-on-exit on
set -g status off
set -g escape-time 0
set -g focus-events on
set -g default-terminal screen-256color
`

// Server is a private tmux server. It ends with the test, and so do its panes.
type Server struct {
	t      testing.TB
	binary string
	dir    string
}

// Program is what a pane runs. No shell reads Args.
type Program struct {
	Args []string
	Dir  string
	Env  []string // the whole environment, but for a default TERM and LANG
}

// New prepares a server, which starts with its first window. Without tmux the
// test is skipped, or fails under GD_TEST_REQUIRE=1.
func New(t testing.TB) *Server {
	t.Helper()
	binary, err := exec.LookPath("tmux")
	if err != nil {
		if os.Getenv("GD_TEST_REQUIRE") == "1" {
			t.Fatal("this test needs tmux:", err)
		}
		t.Skip("this test needs tmux:", err)
	}
	// Not t.TempDir: a socket's path holds about 100 bytes.
	dir, err := os.MkdirTemp("", "tmux")
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{t, binary, dir}
	t.Cleanup(s.stop)
	if err := os.WriteFile(filepath.Join(dir, "config"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	return s
}

// Open starts the program in a new window of the given size.
func (s *Server) Open(width, height int, p Program) *Pane {
	s.t.Helper()
	return s.start(p, "new-session", "-x", strconv.Itoa(width), "-y", strconv.Itoa(height))
}

func (s *Server) start(p Program, command ...string) *Pane {
	s.t.Helper()
	// tmux would expand # in its own -c, so a shell changes directory.
	command = append(command, "-d", "-P", "-F", "#{pane_id}", "sh", "-c", `cd "$0" && exec env -i "$@"`, absolute(s.t, p.Dir))
	command = append(command, "TERM=xterm-256color", "LANG=C.UTF-8")
	command = append(append(command, p.Env...), p.Args...)
	return &Pane{server: s, id: strings.TrimSpace(s.run("", command...)), Timeout: 30 * time.Second}
}

func absolute(t testing.TB, dir string) string {
	t.Helper()
	dir, err := filepath.Abs(dir)
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func (s *Server) command(args ...string) *exec.Cmd {
	cmd := exec.Command(s.binary, "-u", "-S", filepath.Join(s.dir, "socket"), "-f", filepath.Join(s.dir, "config"))
	for _, arg := range args {
		if cut, ok := strings.CutSuffix(arg, ";"); ok { // else it would end tmux's command
			arg = cut + `\;`
		}
		cmd.Args = append(cmd.Args, arg)
	}
	cmd.Env = []string{"PATH=/usr/bin:/bin", "LANG=C.UTF-8", "HOME=" + s.dir}
	return cmd
}

func (s *Server) run(stdin string, args ...string) string {
	s.t.Helper()
	var stderr bytes.Buffer
	cmd := s.command(args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		s.t.Fatalf("tmux %s: %v: %s", args[0], err, &stderr)
	}
	return string(out)
}

// stop hangs up on the panes and waits for their programs, which could else
// write to folders that the test is removing.
func (s *Server) stop() {
	// Both fail when no window was ever opened.
	pids, _ := s.command("list-panes", "-a", "-F", "#{?pane_dead,,#{pane_pid}}").Output()
	_ = s.command("kill-server").Run()
	for field := range strings.FieldsSeq(string(pids)) {
		if pid, err := strconv.Atoi(field); err == nil {
			reap(pid)
		}
	}
	os.RemoveAll(s.dir)
}

// reap gives a program five seconds to end before it kills it.
func reap(pid int) {
	process, err := os.FindProcess(pid)
	if err != nil {
		return
	}
	defer func() { _ = process.Release() }()
	for deadline := time.Now().Add(5 * time.Second); time.Now().Before(deadline); time.Sleep(pollEvery) {
		state, err := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output()
		if err != nil || bytes.Contains(state, []byte("Z")) {
			break
		}
	}
	_ = process.Kill() // fails if it has ended
}
