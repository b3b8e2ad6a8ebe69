package transcript

import (
	"encoding/json"
	"slices"
	"strings"
	"time"
)

// Source is how a prompt reached the session.
type Source int

// The sources of a Prompt. Scheduled prompts, notifications and other agents'
// messages are not prompts at all.
const (
	Typed    Source = iota + 1 // by a person: when idle, during a reply or during a tool call
	Command                    // a slash command that a person typed
	Headless                   // by whatever started claude -p, which may be a program
	indirect                   // by a person, but not typed by them, such as an accepted suggestion
)

// Prompt is something that the session was asked.
type Prompt struct {
	Text   string
	Source Source
}

// Prompts returns up to the last n prompts, oldest first. Any that lie more
// than 4 MiB back are not found.
func Prompts(path string, n int) ([]Prompt, error) {
	if n <= 0 {
		return nil, nil
	}
	var prompts []Prompt
	err := backward(path, 0, func(line []byte) bool {
		if p, ok := parsePrompt(line); ok && p.Source != indirect && p.Text != "" {
			prompts = append(prompts, p)
		}
		return len(prompts) < n
	})
	slices.Reverse(prompts)
	return prompts, err
}

// Confirmation is what the transcript says of a prompt that a hook was told of.
type Confirmation int

const (
	// Unseen means that no person has written since. The prompt was scheduled,
	// came from -p or was withdrawn, or it is still queued.
	Unseen Confirmation = iota
	// Confirmed means that a person typed it, and nothing after it.
	Confirmed
	// Superseded means that the person's latest message is something else.
	Superseded
)

// Confirm reports whether a person typed text after offset, which is the Offset
// taken during UserPromptSubmit. That event looks the same for a prompt that the
// model scheduled for itself, and its line is not on disk until a later hook, so
// Confirm polls for up to wait while the answer is Unseen.
func Confirm(path string, offset int64, text string, wait time.Duration) (answer Confirmation, err error) {
	pollUntil(wait, func() bool {
		err = backward(path, offset, func(line []byte) bool {
			switch p, ok := parsePrompt(line); {
			case !ok || p.Source == Headless:
			case p.Source == Typed && p.Text == strings.TrimSpace(text):
				answer = Confirmed
			default:
				answer = Superseded
			}
			return answer == Unseen
		})
		return err != nil || answer != Unseen
	})
	return answer, err
}

func parsePrompt(line []byte) (Prompt, bool) {
	if !mentions(line, `human"`, `sdk"`) {
		return Prompt{}, false
	}
	e, ok := parse(line)
	if !ok || e.Sidechain || e.Meta {
		return Prompt{}, false
	}
	source := e.source()
	if source == 0 {
		return Prompt{}, false
	}
	text := promptText(line)
	if source == indirect && e.PromptSource == "" {
		if name := between(text, "<command-name>", "</command-name>"); name != "" {
			source, text = Command, name+" "+between(text, "<command-args>", "</command-args>")
		}
	}
	return Prompt{strings.TrimSpace(text), source}, true
}

// source is zero for an entry that is no prompt.
func (e *entry) source() Source {
	typed := func(promptSource string) bool { return promptSource == "typed" || promptSource == "queued" }
	switch a := e.Attachment; {
	case e.Type == "user" && e.Origin.Kind == "human":
		if typed(e.PromptSource) {
			return Typed
		}
		return indirect
	case e.Type == "user" && e.Origin.Kind == "" && e.PromptSource == "sdk":
		return Headless
	case e.Type == "attachment" && a.Type == "queued_command" && a.Origin.Kind == "human":
		if a.PromptSource == "" || typed(a.PromptSource) {
			return Typed
		}
		return indirect
	}
	return 0
}

// content is a message's text. Beside an image it comes as a list of blocks.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(c))
	}
	var blocks []struct{ Type, Text string }
	err := json.Unmarshal(data, &blocks)
	var texts []string
	for _, b := range blocks {
		if b.Type == "text" {
			texts = append(texts, b.Text)
		}
	}
	*c = content(strings.Join(texts, "\n"))
	return err
}

func promptText(line []byte) string {
	var e struct {
		Message    struct{ Content content }
		Attachment struct{ Prompt content }
	}
	if json.Unmarshal(line, &e) != nil {
		return ""
	}
	return string(e.Message.Content + e.Attachment.Prompt)
}

func between(s, opening, closing string) string {
	_, s, _ = strings.Cut(s, opening)
	s, _, _ = strings.Cut(s, closing)
	return s
}

// LastPrompt is the offset of the newest prompt, or of the oldest line that is still looked at.
func LastPrompt(path string) int64 {
	end, _ := Offset(path)
	at := end + 1
	_ = backward(path, 0, func(line []byte) bool { // what cannot be read holds no tokens either
		at -= int64(len(line)) + 1
		_, isPrompt := parsePrompt(line)
		return !isPrompt
	})
	return min(max(at, 0), end)
}
