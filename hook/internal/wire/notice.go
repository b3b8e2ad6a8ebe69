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
