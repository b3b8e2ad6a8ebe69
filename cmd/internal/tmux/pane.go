package tmux

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

const pollEvery = 50 * time.Millisecond

// Pane is one program's terminal.
type Pane struct {
	Timeout time.Duration // of each wait; 30 s unless changed

	server *Server
	id     string
}

func (p *Pane) run(command string, args ...string) string {
	p.server.t.Helper()
	return p.server.run("", append([]string{command, "-t", p.id}, args...)...)
}

// Split starts the program in a new pane of the given width, to the right.
func (p *Pane) Split(width int, program Program) *Pane {
	p.server.t.Helper()
	return p.server.start(program, "split-window", "-h", "-t", p.id, "-l", strconv.Itoa(width))
}

// Resize sets the size of the pane's window, which its panes share.
func (p *Pane) Resize(width, height int) {
	p.server.t.Helper()
	p.run("resize-window", "-x", strconv.Itoa(width), "-y", strconv.Itoa(height))
}

// Type sends text as keystrokes, with no Enter after it.
func (p *Pane) Type(text string) {
	p.server.t.Helper()
	p.run("send-keys", "-l", "--", text)
}

// Press sends keys by their tmux names, such as Enter, Escape, Down, BTab or C-c.
func (p *Pane) Press(keys ...string) {
	p.server.t.Helper()
	p.run("send-keys", append([]string{"--"}, keys...)...)
}

// Paste sends text as a paste: bracketed, if the program asked for that.
func (p *Pane) Paste(text string) {
	p.server.t.Helper()
	p.server.run(text, "load-buffer", "-b", p.id, "-")
	p.run("paste-buffer", "-p", "-d", "-b", p.id)
}

// Screen returns the visible text.
func (p *Pane) Screen() string {
	p.server.t.Helper()
	return p.run("capture-pane", "-p")
}

// ANSI returns the visible text with its colours and attributes.
func (p *Pane) ANSI() string {
	p.server.t.Helper()
	return p.run("capture-pane", "-p", "-e")
}

// Wait returns the first screen that matches the pattern, in which ^ and $ match
// at each line.
func (p *Pane) Wait(pattern string) string {
	p.server.t.Helper()
	return p.Until("the screen to match "+pattern, regexp.MustCompile("(?m)"+pattern).MatchString)
}

// WaitGone returns the first screen that does not match the pattern.
func (p *Pane) WaitGone(pattern string) string {
	p.server.t.Helper()
	re := regexp.MustCompile("(?m)" + pattern)
	return p.Until("the screen to lose "+pattern, func(screen string) bool { return !re.MatchString(screen) })
}

// WaitExit returns the program's exit status, or -1 if a signal ended it.
func (p *Pane) WaitExit() int {
	p.server.t.Helper()
	var state string
	p.Until("the program to exit", func(string) bool {
		// tmux 3.3 sometimes misses a pane's SIGCHLD, and reaps it only with its next child.
		p.run("run-shell", "true")
		state = strings.TrimSpace(p.run("display-message", "-p", "#{?pane_dead_signal,-1,#{pane_dead_status}}"))
		return state != ""
	})
	status, err := strconv.Atoi(state)
	if err != nil {
		p.server.t.Fatal(err)
	}
	return status
}

// Until returns the first screen that done accepts. On a timeout it fails the
// test with what it was waiting for and the last screen.
func (p *Pane) Until(what string, done func(screen string) bool) string {
	p.server.t.Helper()
	for deadline := time.Now().Add(p.Timeout); ; time.Sleep(pollEvery) {
		screen := p.Screen()
		if done(screen) {
			return screen
		}
		if time.Now().After(deadline) {
			p.server.t.Fatalf("waited %v for %s; it shows:\n%s", p.Timeout, what, strings.TrimRight(screen, "\n"))
		}
	}
}
