package wire

import (
	"encoding/json"
	"fmt"
	"io"
)

// MaxSystemMessage is how many characters of a message the host shows.
const MaxSystemMessage = 10_000

// Answer is a hook's reply. The zero value passes: it says nothing, and the
// host goes on as if there were no hook. Start from it, or from Deny, Ask,
// Allow, SendBack or Wake, and set the fields that the event takes.
type Answer struct {
	Input      Update   // PreToolUse: runs in place of the call's input; approves nothing
	Context    string   // for the model
	Message    string   // for the person; not shown from inside a subagent
	WatchPaths []string // SessionStart and CwdChanged: what raises FileChanged

	verdict verdict
	reason  string
}

type verdict string

const (
	deny  verdict = "deny"
	ask   verdict = "ask"
	allow verdict = "allow"
	block verdict = "block"
	wake  verdict = "wake"
)

// Deny refuses a tool call and tells the model why.
func Deny(reason string) Answer { return Answer{verdict: deny, reason: reason} }

// Ask puts a tool call to the person. Under -p it is a denial.
func Ask(reason string) Answer { return Answer{verdict: ask, reason: reason} }

// Allow runs a tool call without a permission prompt. The user's own deny rules
// still hold.
func Allow(reason string) Answer { return Answer{verdict: allow, reason: reason} }

// SendBack answers SubagentStop: the agent reads the reason and continues. It
// does nothing once the agent has handed back; deny the hand-back instead.
func SendBack(reason string) Answer { return Answer{verdict: block, reason: reason} }

// Wake gives an idle session the text, from a hook marked asyncRewake. The host
// reads nothing else of such an answer.
func Wake(text string) Answer { return Answer{verdict: wake, reason: text} }

type output struct {
	Decision verdict   `json:"decision,omitempty"`
	Reason   string    `json:"reason,omitempty"`
	Message  string    `json:"systemMessage,omitempty"`
	Specific *specific `json:"hookSpecificOutput,omitempty"`
}

type specific struct {
	Event      Event    `json:"hookEventName"`
	Decision   verdict  `json:"permissionDecision,omitempty"`
	Reason     string   `json:"permissionDecisionReason,omitempty"`
	Input      object   `json:"updatedInput,omitempty"`
	Context    string   `json:"additionalContext,omitempty"`
	WatchPaths []string `json:"watchPaths,omitempty"`
}

// Write sends the answer to the given event and returns the exit status: 2 for
// a deny or a wake, 1 if any other answer could not be sent, else 0.
//
// Nothing else may write to stdout: a stray line makes the host skip the JSON.
func (a Answer) Write(event Event, stdout, stderr io.Writer) int {
	if a.verdict == wake {
		fmt.Fprintln(stderr, a.reason)
		return 2
	}
	var err error
	if out := a.output(event); out != (output{}) {
		enc := json.NewEncoder(stdout)
		enc.SetEscapeHTML(false)
		err = enc.Encode(out)
	}
	switch {
	case a.verdict == deny && err != nil:
		fmt.Fprintln(stderr, a.reason)
		return 2
	case a.verdict == deny:
		return 2
	case err != nil:
		fmt.Fprintln(stderr, "gd-hook: write the answer:", err)
		return 1
	}
	return 0
}

func (a Answer) output(event Event) output {
	out := output{Message: a.Message}
	s := specific{Event: event, Input: a.Input.fields, Context: a.Context, WatchPaths: a.WatchPaths}
	if a.verdict == block {
		out.Decision, out.Reason = a.verdict, a.reason
	} else {
		s.Decision, s.Reason = a.verdict, a.reason
	}
	// Not every event defines this part, so it is sent only when needed.
	if s.Decision != "" || s.Input != nil || s.Context != "" || len(s.WatchPaths) > 0 {
		out.Specific = &s
	}
	return out
}
