package store

import (
	"os"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gated-downshift/gd/gate/internal/doc"
)

// scratch holds what is no record of what happened and may be lost.
const scratch = Ledgers + "/sessions"

// SessionFile names the note on one session of the host. The host's id is data, so it is not used as a name.
func SessionFile(session string) Name { return scratch.In(string(Sum([]byte(session))[:32])) }

// ReadingFile holds what a person has marked and written while they read an item's change.
func ReadingFile(id doc.ID) Name { return (scratch + "/reading").In(string(id)) }

// Turns holds a note for each session, on the tokens that it has used.
const Turns = scratch + "/turns"

// TurnsFile names one session's.
func TurnsFile(session string) Name { return Turns.In(string(Sum([]byte(session))[:32])) }

// The other notes.
const (
	// LastSession names the session that used gd last.
	LastSession = scratch + "/attending"
	// LastClosed lists the items that closed last.
	LastClosed = scratch + "/lately"
	// AwaitingCI lists the landed items whose CI is still to be read.
	AwaitingCI = scratch + "/awaiting-ci"
	// Cursor holds the commit up to which history has been searched for reverts and incidents.
	Cursor = scratch + "/cursor"
	// Reverted holds the blob of each receipt that a revert has taken out of the tree.
	Reverted = scratch + "/reverted"
)

// ReadNote reads a note. One that is missing or unreadable is the zero value.
func ReadNote[T any](s Store, name Name) T {
	var note T
	data, err := os.ReadFile(s.Path(name))
	if err != nil || json.Unmarshal(data, &note) != nil {
		return *new(T)
	}
	return note
}

// WriteNote writes what Recall reads.
func WriteNote[T any](s Store, name Name, note T) error {
	data, err := json.Marshal(note, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return s.WriteUnsynced(name, data)
}

// WakeSessions changes the file that sessions watch.
func (s Store) WakeSessions(at time.Time) error {
	return os.WriteFile(s.WakePath(), []byte(strconv.FormatInt(at.UnixNano(), 10)+"\n"), 0o644)
}

// NoteAlive notes a sign of life from an item's agent, as the time of the item's marker.
func (s Store) NoteAlive(id doc.ID, at time.Time) {
	_ = os.Chtimes(s.Path(open.In(string(id))), at, at) // at worst the agent is shown as stalled
}

// LastAlive is when an item's agent last gave a sign of life.
func (s Store) LastAlive(id doc.ID) time.Time {
	info, err := os.Stat(s.Path(open.In(string(id))))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
