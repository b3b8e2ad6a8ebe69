package spc

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, math.MaxInt)
	var units []Unit
	for n := 1; lines.Scan(); n++ {
		// Files joined with cat have their byte order marks at the start of later lines.
		text := bytes.Trim(lines.Bytes(), "\ufeff \t\r")
		if len(text) == 0 {
			continue
		}
		u, err := parseUnit(text)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w; remove the line, or write the file again with `gd export`", name, n, err)
		}
		units = append(units, u)
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("reading %s: %w", name, err)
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
		return u, fmt.Errorf("%q is not a time like 2026-01-31T09:30:00Z", e.Value)
	}
	if err != nil {
		return u, fmt.Errorf("the line is not a unit in JSON (%w)", err)
	}
	return u, u.check()
}

func (u *Unit) check() error {
	switch {
	case u.ID == "":
		return errors.New(`"id" is missing`)
	case u.At.IsZero():
		return errors.New(`"at" is missing`)
	case u.Stations == nil:
		return errors.New(`"stations" is missing`)
	case u.Version < 0:
		return errors.New(`"version" is negative`)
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
