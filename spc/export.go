package spc

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/gated-downshift/gd/gate/plain"
)

// WriteUnits writes units as JSON Lines.
func WriteUnits(w io.Writer, units []Unit) error {
	out := bufio.NewWriter(w)
	enc := json.NewEncoder(out)
	for _, u := range units {
		if u.Stations == nil {
			u.Stations = map[string]Outcome{}
		}
		if err := enc.Encode(u); err != nil {
			return fmt.Errorf("writing unit %q: %w", u.ID, err)
		}
	}
	return out.Flush()
}

// ReadUnits reads what [WriteUnits] wrote, also with a byte order mark, as UTF-16, with CRLF or with blank lines.
// Fields and stations that it does not know count for nothing, so a newer gd's export can be read.
// The first bad line is an error, which gives name and the line's number.
func ReadUnits(name string, r io.Reader) ([]Unit, error) {
	all, err := io.ReadAll(r)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", name, err)
	}
	var units []Unit
	for i, text := range bytes.Split(plain.Decode(all), []byte("\n")) {
		// Files joined with cat have their byte order marks at the start of later lines.
		text = bytes.TrimSpace(plain.Decode(text))
		if len(text) == 0 {
			continue
		}
		u, err := parseUnit(text)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w; remove the line, or write the file again with `gd export`", name, i+1, err)
		}
		units = append(units, u)
	}
	return units, nil
}

func parseUnit(text []byte) (Unit, error) {
	var u Unit
	if text[0] != '{' {
		return u, errors.New("the line is not a JSON object")
	}
	err := json.Unmarshal(text, &u)
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return u, fmt.Errorf("%q cannot hold a JSON %s", e.Field, e.Value)
	}
	if e, ok := errors.AsType[*time.ParseError](err); ok {
		return u, notATime(e.Value)
	}
	if err != nil {
		return u, fmt.Errorf("the line is not a unit in JSON (%w)", err)
	}
	return u, u.Validate()
}

func notATime(text string) error {
	return fmt.Errorf("%q is not a time like 2026-01-31T09:30:00Z", text)
}

// Validate says what is wrong with a unit that came from elsewhere.
func (u *Unit) Validate() error {
	switch {
	case u.ID == "":
		return errors.New(`"id" is missing`)
	case u.At.IsZero():
		return errors.New(`"at" is missing`)
	case u.Stations == nil:
		return errors.New(`"stations" is missing`)
	case u.Version < 0:
		return errors.New(`"version" is negative`)
	case slices.ContainsFunc(u.Doubts, func(d DoubtCount) bool { return d.Changed < 0 || d.Changed > d.Raised }):
		return errors.New(`a count in "doubts" is negative, or has more changed than raised`)
	}
	for _, t := range []time.Time{u.At, u.VerifiedAt} {
		if _, err := t.MarshalJSON(); err != nil { // Go reads some time zones that it cannot write
			return notATime(t.Format(time.RFC3339))
		}
	}
	for _, name := range line {
		if o, ok := u.Stations[name]; ok && o != Pass && o != Fail {
			return fmt.Errorf("station %q has the outcome %q, not %q or %q", name, o, Pass, Fail)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(u.Times)) {
		if s := u.Times[name]; s.Seconds < 0 || s.Waiting < 0 {
			return fmt.Errorf("the time at %q is negative", name)
		}
	}
	return nil
}
