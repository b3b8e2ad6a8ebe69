// Package event defines what the ledger stores. Every name and JSON field here is a stored format: add to them,
// and never change one.
package event

import (
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Version is the format of the lines that this gd writes, and the newest that it reads.
const Version = 1

// ErrNewer marks a line that only a later gd understands.
var ErrNewer = errors.New("it was written by a newer gd")

// ErrLost is the damage of an unfinished item whose ledger is gone.
var ErrLost = errors.New("it is gone, as after `git clean -x`, though the item was not finished")

// Data is what one event says.
type Data interface {
	// Type is the event's name in the ledger.
	Type() string
}

// An Event is one line of an item's ledger.
type Event struct {
	// Seq counts an item's events from 1.
	Seq  int
	At   time.Time
	Data Data
}

type line struct {
	V    int            `json:"v"`
	Seq  int            `json:"seq"`
	At   time.Time      `json:"at"`
	Type string         `json:"type"`
	Data jsontext.Value `json:"data"`
}

// Encode gives the event as one JSON object, without its MAC.
func Encode(e Event) ([]byte, error) {
	data, err := json.Marshal(e.Data, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	if err != nil {
		return nil, fmt.Errorf("encoding a %s event: %w", e.Data.Type(), err)
	}
	return json.Marshal(line{V: Version, Seq: e.Seq, At: e.At.UTC(), Type: e.Data.Type(), Data: data})
}

// Decode reads what Encode wrote. Fields that it does not know, such as the MAC, are passed over.
func Decode(text []byte) (Event, error) {
	var l line
	err := json.Unmarshal(text, &l)
	if l.V > Version {
		return Event{}, ErrNewer
	}
	if err != nil {
		return Event{}, err
	}
	decode := decoder(l.Type)
	if decode == nil {
		return Event{}, ErrNewer
	}
	data, err := decode(l.Data)
	return Event{Seq: l.Seq, At: l.At, Data: data}, err
}

func decodeAs[T Data](text []byte) (Data, error) {
	var data T
	err := json.Unmarshal(text, &data)
	return data, err
}
