package wire

import (
	"encoding/json"
	"errors"
	"maps"
	"time"
)

// MaxTimeout is the longest that the host lets a Bash call run in the foreground.
const MaxTimeout = 10 * time.Minute

// ErrClipped means that an input cannot be sent back, as part of it was not kept.
var ErrClipped = errors.New("the tool's input holds a string over 1 MiB, so gd cannot rewrite it")

// Update is a whole tool input. The host replaces the call's input with it, so
// it carries every field that came, known to gd or not.
type Update struct{ fields object }

// IsZero reports whether it leaves the input as it came.
func (u Update) IsZero() bool { return u.fields == nil }

// Change sets or drops one field of a tool's input.
type Change struct {
	key   string
	value json.RawMessage // nil drops the field
}

// SetPrompt replaces a spawn's prompt.
func SetPrompt(prompt string) Change { return set("prompt", prompt) }

// SetModel pins a spawn's model. The host takes only an alias, such as haiku.
func SetModel(alias string) Change { return set("model", alias) }

// DropIsolation keeps a spawned agent in its caller's tree.
func DropIsolation() Change { return Change{key: "isolation"} }

// DropName keeps a spawned agent from becoming a teammate, whose calls would
// carry that name in place of its type.
func DropName() Change { return Change{key: "name"} }

// SetCommand replaces a shell call's line.
func SetCommand(line string) Change { return set("command", line) }

// SetTimeout sets a Bash call's time limit, up to MaxTimeout.
func SetTimeout(d time.Duration) Change { return set("timeout", min(d, MaxTimeout).Milliseconds()) }

func set[T string | int64](key string, value T) Change {
	raw, _ := json.Marshal(value) // strings and integers always encode
	return Change{key, raw}
}

// Update returns the call's input with the changes made, for Answer.Input.
func (p Payload) Update(changes ...Change) (Update, error) {
	if p.Clipped {
		return Update{}, ErrClipped
	}
	fields := object{}
	maps.Copy(fields, p.fields)
	for _, c := range changes {
		if c.value == nil {
			delete(fields, c.key)
		} else {
			fields[c.key] = c.value
		}
	}
	return Update{fields}, nil
}
