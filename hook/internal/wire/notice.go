package wire

import "strings"

// Notice is the host's message that a background task has ended. It arrives as a prompt.
type Notice struct {
	TaskID string // an agent's id, if the task is an agent
	Status string // completed, failed or killed
}

// Notices lists those that a prompt consists of. It is empty for any other prompt.
func Notices(prompt string) []Notice {
	const opening = "<task-notification>"
	rest, ok := strings.CutPrefix(strings.TrimSpace(prompt), opening)
	if !ok {
		return nil
	}
	var notices []Notice
	for text := range strings.SplitSeq(rest, opening) {
		field := func(name string) string {
			_, value, _ := strings.Cut(text, "<"+name+">")
			value, _, _ = strings.Cut(value, "<")
			return value
		}
		notices = append(notices, Notice{TaskID: field("task-id"), Status: field("status")})
	}
	return notices
}

// HandedBack gives the notice of the agent whose report a prompt is. That is how reports arrive in auto mode.
func HandedBack(prompt string) []Notice {
	rest, ok := strings.CutPrefix(prompt, `<agent-message from="`)
	if !ok {
		return nil
	}
	id, _, _ := strings.Cut(rest, `"`)
	return []Notice{{TaskID: id, Status: "completed"}}
}
