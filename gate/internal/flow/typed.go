package flow

import (
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
)

// ParseGo reports whether a prompt is just "go", "go ahead" or "go ID", and gives the id if it has one.
func ParseGo(prompt string) (id doc.ID, ok bool) {
	words := strings.Fields(strings.ToLower(prompt))
	switch {
	case len(words) == 0 || len(words) > 2 || words[0] != "go":
		return "", false
	case len(words) == 1 || words[1] == "ahead":
		return "", true
	}
	id, err := doc.ParseID(words[1])
	return id, err == nil
}

// Abandon gives the events that end the agents which a session has left at work on an item.
func Abandon(it *Item, session string) []Write {
	var writes []Write
	for _, s := range event.All(it.Log, func(s event.Spawned) bool { return s.Session == session }) {
		writes = append(writes, Stop(it, s.Data.Spawn, event.Killed, "")...)
	}
	return writes
}
