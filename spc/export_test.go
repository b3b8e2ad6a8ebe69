package spc

import (
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"golang.org/x/text/encoding/unicode"
)

const (
	plainLine = `{"id":"a","sha256":"3f","at":"2026-03-02T09:00:00Z","tier":"medium","disputed":false,"stations":{"plan":"pass"}}`
	fullLine  = `{"id":"é","sha256":"9a","at":"2026-03-02T09:00:00+01:00","tier":"explore","disputed":true,` +
		`"stations":{"plan":"pass","verify":"fail"},"model":"m","prototype":true,"abandoned":true,` +
		`"verified_at":"2026-03-03T09:00:00Z","version":2,"times":{"plan":{"seconds":2.5,"waiting":1}}}`
	twoLines = plainLine + "\n" + fullLine + "\n"
)

func written(t *testing.T, units []Unit) string {
	t.Helper()
	var out strings.Builder
	if err := WriteUnits(&out, units); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestReadFilesAsPeopleSaveThem(t *testing.T) {
	crlf := strings.ReplaceAll(twoLines, "\n", "\r\n")
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	for name, text := range map[string]string{
		"clean":            twoLines,
		"no last newline":  strings.TrimSpace(twoLines),
		"BOM and CRLF":     "\ufeff" + crlf,
		"joined with cat":  "\ufeff" + plainLine + "\n\ufeff" + fullLine,
		"blank lines":      "\n" + plainLine + "\n \t\r\n\n" + fullLine,
		"UTF-16LE":         utf16(unicode.LittleEndian),
		"UTF-16BE":         utf16(unicode.BigEndian),
		"a long new field": strings.Replace(twoLines, `{`, `{"new":["`+strings.Repeat("x", 1<<17)+`"],`, 1),
	} {
		units, err := ReadUnits(name, strings.NewReader(text))
		if got := written(t, units); err != nil || got != twoLines {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}

func TestABadLineIsLocated(t *testing.T) {
	with := func(from, to string) string { return strings.Replace(plainLine, from, to, 1) }
	for bad, cause := range map[string]string{
		"<<<<<<< HEAD":              "not a JSON object",
		"null":                      "not a JSON object",
		plainLine[:40]:              "not a unit in JSON",
		plainLine + plainLine:       "not a unit in JSON",
		with(`"id"`, `"x"`):         `"id" is missing`,
		with(`"at"`, `"x"`):         `"at" is missing`,
		with(`"stations"`, `"x"`):   `"stations" is missing`,
		with(`false`, `"no"`):       `"disputed" cannot hold a JSON string`,
		with(`T09:00:00Z`, ``):      `"2026-03-02" is not a time`,
		with(`"pass"`, `"ok"`):      `station "plan" has the outcome "ok"`,
		with(`{`, `{"version":-1,`): `"version" is negative`,
		with(`{`, `{"doubts":[{"raised":1,"changed":2}],`): `more changed than raised`,
		with(`{`, `{"times":{"ci":{"seconds":-1}},`):       `the time at "ci" is negative`,
	} {
		units, err := ReadUnits("team.jsonl", strings.NewReader(plainLine+"\n\n"+bad+"\n"+plainLine))
		if err == nil || units != nil {
			t.Errorf("%s: read %d units", bad, len(units))
			continue
		}
		for _, want := range []string{"team.jsonl:3: ", cause, "gd export"} {
			if !strings.Contains(err.Error(), want) {
				t.Errorf("%s: no %q in %q", bad, want, err)
			}
		}
	}
}

func TestAFailedReadIsNoShortFile(t *testing.T) {
	fault := errors.New("disk fault")
	for _, text := range []string{twoLines, twoLines[:150]} {
		if _, err := ReadUnits("f", io.MultiReader(strings.NewReader(text), iotest.ErrReader(fault))); !errors.Is(err, fault) {
			t.Errorf("after %d bytes: got %v", len(text), err)
		}
	}
}

func TestPoolKeepsTheCopyThatGotFurthest(t *testing.T) {
	sameHash := func(u *Unit) { u.SHA256 = "same" }
	noHash := func(u *Unit) { u.SHA256 = "" }
	waited := func(seconds float64) func(*Unit) {
		return func(u *Unit) { u.Times = map[string]Span{"review": {Seconds: seconds}} }
	}
	want := []Unit{
		unit("landed", 0, "...++++.+"),
		unit("wronged", 1, "...-", disputed),
		unit("dropped", 2, "...++", abandoned),
		unit("slow", 3, "...+", waited(20)),
		unit("cites", 4, "...-", sameHash),
		unit("cites", 5, "...+", sameHash),
		unit("broken", 6, "...-", noHash),
		unit("broken", 7, "...-", noHash),
		unit("shared", 8, "...+", sameHash),
		unit("tie", 9, "...+++-"),
		unit("tie", 10, "...+++-", func(u *Unit) { u.Model = "b" }),
	}
	all := slices.Concat(want, want, []Unit{
		unit("landed", 0, "...++"),
		unit("wronged", 1, "...-"),
		unit("dropped", 2, "...++"),
		unit("slow", 3, "...+", waited(10)),
		unit("shared", 20, "...+", sameHash),
		unit("tie", 10, "...+++-", func(u *Unit) { u.Model = "a" }),
	})
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		cut := random.IntN(len(all))
		if got := written(t, Pool(Pool(all[:cut]), all[cut:])); got != written(t, want) {
			t.Fatalf("got\n%swant\n%s", got, written(t, want))
		}
	}
}

func TestAnExportGivesTheSameBoard(t *testing.T) {
	read, err := ReadUnits("f", strings.NewReader(written(t, history())))
	if err != nil {
		t.Fatal(err)
	}
	o := Options{Subgroup: 2}
	if got, want := marshal(t, Compute(Pool(read, read), nil, o)), marshal(t, Compute(history(), nil, o)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// Whatever is read can be charted, written, and read back unchanged.
func FuzzReadUnits(f *testing.F) {
	f.Add(twoLines)
	f.Add("\xff\xfe{\x00}\x00")
	f.Add(strings.Replace(fullLine, "2.5", "1.7e308", 1))
	f.Add(strings.Replace(fullLine, "+01:00", "+24:00", 1))
	f.Add(strings.Replace(fullLine, "03T09:00:00Z", "03T09:00:00+24:00", 1))
	f.Fuzz(func(t *testing.T, text string) {
		units, err := ReadUnits("f", strings.NewReader(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "f:") {
				t.Fatalf("no place in %q", err)
			}
			return
		}
		marshal(t, Compute(Pool(units), nil, Options{Now: time.Unix(0, 0), Subgroup: 1}))
		once := written(t, units)
		if again, err := ReadUnits("f", strings.NewReader(once)); err != nil || written(t, again) != once {
			t.Fatalf("%s came back as %v, %v", once, again, err)
		}
	})
}
