package event

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"testing"

	"github.com/go-json-experiment/json"
)

// storedLines gives every ledger line that testdata/stored holds.
func storedLines(t testing.TB) (lines [][]byte) {
	t.Helper()
	files, _ := filepath.Glob("../../../testdata/stored/*/.planning/ledger/*.jsonl")
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range bytes.Lines(text) {
			lines = append(lines, line)
		}
	}
	return lines
}

// Decode passes over unknown fields, so a renamed one would be lost in silence.
func TestEveryTypeIsStoredAndEveryStoredFieldIsRead(t *testing.T) {
	stored := map[string]bool{}
	for _, text := range storedLines(t) {
		e, err := Decode(text)
		if err != nil {
			t.Fatalf("%v: %s", err, text)
		}
		stored[e.Data.Type()] = true
		again, err := Encode(e)
		var was, is struct {
			Data any `json:"data"`
		}
		if err := errors.Join(err, json.Unmarshal(text, &was), json.Unmarshal(again, &is)); err != nil || !holds(is.Data, was.Data) {
			t.Errorf("%s is read as\n%s, %v", text, again, err)
		}
	}
	source, err := os.ReadFile("names.go")
	names := regexp.MustCompile(`Type\(\) string +{ return "(\w+)" }`).FindAllSubmatch(source, -1)
	if err != nil || len(names) < len(stored) || len(names) == 0 {
		t.Fatalf("names.go gives %d types: %v", len(names), err)
	}
	for _, name := range names {
		if !stored[string(name[1])] {
			t.Errorf("testdata/stored has no %s event; its README says how to add a line that has", name[1])
		}
	}
}

// holds reports whether a JSON value has all that another has. Its objects may have more fields.
func holds(value, part any) bool {
	switch part := part.(type) {
	case map[string]any:
		object, _ := value.(map[string]any)
		for name := range part {
			if !holds(object[name], part[name]) {
				return false
			}
		}
		return true
	case []any:
		list, _ := value.([]any)
		for i := range part {
			if len(list) != len(part) || !holds(list[i], part[i]) {
				return false
			}
		}
		return true
	}
	return value == part
}

func FuzzDecode(f *testing.F) {
	seeded := map[string]bool{}
	for _, text := range storedLines(f) {
		if e, err := Decode(text); err == nil && !seeded[e.Data.Type()] {
			seeded[e.Data.Type()] = true
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		e, err := Decode(text)
		if err != nil || e.At.UTC().Year() < 0 || e.At.UTC().Year() > 9999 {
			return
		}
		once, errOnce := Encode(e)
		e, err = Decode(once)
		if err := errors.Join(errOnce, err); err != nil {
			t.Fatal(err)
		}
		if twice, err := Encode(e); err != nil || !bytes.Equal(once, twice) || bytes.Contains(once, []byte("\n")) {
			t.Fatalf("%s became %s, %v", once, twice, err)
		}
	})
}

func TestAnEmptyPartOfAnEventIsNotLost(t *testing.T) {
	for _, data := range []Data{Spawned{Unattended: &Unattended{}}, Verified{Probe: &Probe{}}} {
		line, err := Encode(Event{Seq: 1, Data: data})
		if err != nil {
			t.Fatal(err)
		}
		if back, err := Decode(line); err != nil || !reflect.DeepEqual(back.Data, data) {
			t.Errorf("%s reads as %+v, %v", line, back.Data, err)
		}
	}
}
