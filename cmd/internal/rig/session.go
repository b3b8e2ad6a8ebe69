package rig

import (
	"regexp"
	"strings"
	"time"

	"github.com/gated-downshift/gd/cmd/internal/tmux"
)

// emptyInput matches the input box under its top rule, blank or with its hint.
const emptyInput = `─\n❯[ \x{a0}]*(Try ".*|Press up to edit.*)?$`

// Session is Claude Code in a terminal, where every spawn is in the background.
type Session struct{ *tmux.Pane }

// Start opens a session in a window of the given size, and waits until it takes
// input. Split the pane to run another program beside it.
func (r *Rig) Start(width, height int, args ...string) Session {
	r.t.Helper()
	pane := tmux.New(r.t).Open(width, height, tmux.Program{
		Args: append([]string{r.binary}, r.sessionArgs(args)...),
		Dir:  r.Project,
		Env:  r.Env(),
	})
	pane.Timeout = timeout / 2
	pane.Wait(emptyInput)
	return Session{pane}
}

// Send types one line into the empty input box and submits it.
func (s Session) Send(line string) {
	s.Wait(emptyInput)
	s.Type(line)
	// An Enter that arrives with the text would be taken as part of a paste.
	s.WaitGone(emptyInput)
	s.pressUntil("Enter", "the prompt to be sent", regexp.MustCompile("(?m)"+emptyInput).MatchString)
}

// Withdraw takes back the one line that is queued behind a reply, and discards it.
func (s Session) Withdraw() {
	s.pressUntil("Up", "the queued line to come back", func(screen string) bool { return !strings.Contains(screen, "Press up to edit") })
	s.pressUntil("C-u", "the input box to empty", regexp.MustCompile("(?m)"+emptyInput).MatchString)
}

// Approve waits for a permission dialog and answers yes. In auto mode, whose
// server-side check the scripted API lacks, a spawn raises one, the first time
// after a notice; Approve stays in auto mode.
func (s Session) Approve() {
	const notice, question = "nter to stay in auto mode", "Do you want to" // versions differ in the case of "Enter"
	without := func(text string) func(string) bool {
		return func(screen string) bool { return !strings.Contains(screen, text) }
	}
	s.Wait(notice + "|" + question)
	s.pressUntil("Enter", "the notice to close", without(notice))
	s.Wait(question)
	s.pressUntil("Down", "Yes to be chosen", regexp.MustCompile(`(?m)❯ (\d\. )?Yes$`).MatchString)
	s.pressUntil("Enter", "the dialog to close", without(question))
}

// pressUntil paces and repeats the key as a person would. The host acts on a key
// that follows a redraw too closely as if the redraw had not happened, and a
// dialog ignores keys just after it opens.
func (s Session) pressUntil(key, what string, done func(screen string) bool) {
	next := time.Now().Add(400 * time.Millisecond)
	s.Until(what, func(screen string) bool {
		if done(screen) {
			return true
		}
		if time.Now().After(next) {
			s.Press(key)
			next = time.Now().Add(2 * time.Second)
		}
		return false
	})
}
