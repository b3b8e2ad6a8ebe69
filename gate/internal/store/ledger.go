package store

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/go-json-experiment/json"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
)

const (
	keySize  = 32
	macField = `,"mac":"`
	// tailSize is the length of what follows a line's last other field.
	tailSize = len(macField) + 2*sha256.Size + len(`"}`)
)

// A Key signs ledger lines. It is nil where there is none.
type Key []byte

// A Ledger is one item's events, as far as they can be trusted.
type Ledger struct {
	ID  doc.ID
	Log event.Log
	// Damage says why the events after Log cannot be read.
	Damage error

	mac  []byte // of the last good line, in hex
	size int64  // of the good lines
}

// LedgerFile names an item's ledger.
func LedgerFile(id doc.ID) Name { return Ledgers.In(string(id) + ".jsonl") }

// Recorded lists every item that has a ledger.
func (s Store) Recorded() ([]doc.ID, error) { return s.IDs(Ledgers, ".jsonl") }

// Open lists the items that have a ledger and are not finished. It is an index, so that nobody who wants these
// has to read the rest.
func (s Store) Open() ([]doc.ID, error) { return s.IDs(open, "") }

// Key reads the ledger's key.
func (s Store) Key() (Key, error) {
	text, err := os.ReadFile(s.KeyPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	key, err := hex.DecodeString(string(bytes.TrimSpace(text)))
	if err != nil || len(key) != keySize {
		return nil, fmt.Errorf("%s holds no key: restore it, or delete it and run `gd doctor --repair`", s.KeyPath())
	}
	return key, nil
}

// Mentions reports whether an item's ledger holds text anywhere. It is far cheaper than Read, and proves nothing.
func (s Store) Mentions(id doc.ID, text string) bool {
	data, _ := os.ReadFile(s.Path(LedgerFile(id)))
	return bytes.Contains(data, []byte(text))
}

// Read reads an item's ledger. One that does not exist is empty.
func (s Store) Read(key Key, id doc.ID) *Ledger {
	data, err := os.ReadFile(s.Path(LedgerFile(id)))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return &Ledger{ID: id, Damage: err}
	}
	if err != nil && s.HasSpare(id) {
		return &Ledger{ID: id, Damage: event.ErrLost}
	}
	return parse(key, id, data)
}

// parse passes over an unterminated last line: its writer died before anyone was told of it.
func parse(key Key, id doc.ID, data []byte) *Ledger {
	l := &Ledger{ID: id}
	for line := range bytes.Lines(data) {
		if !bytes.HasSuffix(line, []byte("\n")) {
			break
		}
		if err := l.take(key, bytes.TrimRight(line, "\r\n")); err != nil {
			l.Damage = fmt.Errorf("line %d: %w", len(l.Log)+1, err)
			break
		}
		l.size += int64(len(line))
	}
	return l
}

func (l *Ledger) take(key Key, line []byte) error {
	e, err := event.Decode(line)
	body := len(line) - tailSize
	// An unknown type is believed only under a good MAC, or a slip of the hand would ask for an upgrade for ever.
	newer := errors.Is(err, event.ErrNewer)
	switch {
	case newer && version(line) > event.Version:
		return err
	case err != nil && !newer || body < 0:
		return errors.New("it is not an event")
	case key == nil:
		return errors.New("this clone has no key, so the ledger comes from another or the key was deleted")
	}
	mac := l.sign(key, line[:body])
	if !hmac.Equal(line[body:], tail(mac)) {
		return errors.New("its MAC is wrong, so the line was edited, moved, or written in another clone or with another key")
	}
	if newer {
		return err
	}
	l.Log, l.mac = append(l.Log, e), mac
	return nil
}

func version(line []byte) int {
	var head struct {
		V int `json:"v"`
	}
	_ = json.Unmarshal(line, &head) // what names none is of none
	return head.V
}

// sign chains a line to its item and to the line before, so that it is good in one place only.
func (l *Ledger) sign(key Key, body []byte) []byte {
	h := hmac.New(sha256.New, key)
	h.Write([]byte(l.ID + "\n"))
	h.Write(l.mac)
	h.Write([]byte("\n"))
	h.Write(body)
	return hex.AppendEncode(nil, h.Sum(nil))
}

func tail(mac []byte) []byte { return []byte(macField + string(mac) + `"}`) }
