package receipt_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	. "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/receipt"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/spc"
)

func TestTheSchemaDescribesEveryField(t *testing.T) {
	text, _ := doc.Schema(doc.KindReceipt)
	var schema jsonschema.Schema
	if err := json.Unmarshal(text, &schema); err != nil {
		t.Fatal(err)
	}
	sameFields(t, &schema, reflect.TypeFor[receipt.Receipt]())

	l := Play(Green)
	r := receipt.ForPlan(l.World, l.It, spc.Prices{})
	r.Files[0].After = event.OID(strings.Repeat("a", 40))
	data, _ := receipt.Encode(r)
	var instance any
	resolved, err := schema.Resolve(nil)
	if err == nil && json.Unmarshal(data, &instance) == nil {
		err = resolved.Validate(instance)
	}
	if _, unread := receipt.Parse(l.It.ID, data); err != nil || unread != nil {
		t.Errorf("a receipt as gd writes it: %v, %v\n%s", err, unread, data)
	}
}

func sameFields(t *testing.T, schema *jsonschema.Schema, typ reflect.Type) {
	if typ.Kind() == reflect.Slice {
		schema = schema.Items
	}
	if typ.Kind() == reflect.Slice || typ.Kind() == reflect.Pointer {
		typ = typ.Elem()
	}
	if schema.Properties == nil {
		return
	}
	fields := lists.Filter(reflect.VisibleFields(typ), func(f reflect.StructField) bool { return !f.Anonymous })
	if len(fields) != len(schema.Properties) {
		t.Errorf("%s has %d fields, and its schema %d", typ, len(fields), len(schema.Properties))
	}
	for _, field := range fields {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if schema.Properties[name] == nil {
			t.Errorf("the schema lacks %s.%s", typ, name)
		} else {
			sameFields(t, schema.Properties[name], field.Type)
		}
	}
}

func TestWhatIsNoReceipt(t *testing.T) {
	const head = `{"version":1,"id":"a","kind":"plan","sha256":"00"`
	const unit = `{"id":"a","at":"2026-01-01T00:00:00Z","stations":{"plan":"pass"}}`
	for text, want := range map[string]string{
		head + `}`: "",
		"\ufeff" + head + ",\r\n\"later\":1}\r\n":                           "",
		head + `,"units":[` + unit + `]}`:                                   "",
		head + `,"units":[` + strings.Replace(unit, `"a"`, `"b"`, 1) + `]}`: `a unit of "b"`,
		head + `,"units":[` + strings.Replace(unit, "pass", "ok", 1) + `]}`: `outcome "ok"`,
		head + `,"runs":[{"id":"a","output":-5}]}`:                          "fewer than no tokens",
		head + `,"runs":[{"id":"b"}]}`:                                      "another item's",
		head + `,"id":"a"}`:                                                 "duplicate",
		head:                                                                "EOF",
		`<<<<<<< HEAD`:                                                      "invalid character",
		`{"version":2,"files":7}`:                                           "newer gd",
		`{"id":"a"}`:                                                        `"version" is missing`,
		`{"version":1,"id":"a","kind":"task"}`:                              "neither",
	} {
		if _, err := receipt.Parse("a", []byte(text)); (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestHowADoubtEnded(t *testing.T) {
	raised := func(messages ...string) event.Verified {
		return event.Verified{Doubts: lists.Map(messages, func(m string) view.Doubt { return view.Doubt{Message: m, Line: len(messages)} })}
	}
	passed := event.Judged{Content: event.Verified{}.Content(), Model: "sonnet", Executor: "haiku", Verification: doc.Verification{Verdict: doc.Pass}}
	for want, after := range map[string]After{
		"x stands":            {Logged(raised("x"))},
		"x changed":           {Logged(raised("x")), Logged(raised())},
		"x changed, y stands": {Logged(raised("x", "y")), Logged(raised("y"))},
		"x cleared":           {Logged(raised("x")), Logged(passed)},
	} {
		l := Play(after...)
		got := lists.Map(receipt.ForPlan(l.World, l.It, spc.Prices{}).Doubts, func(d receipt.Doubt) string { return d.Message + " " + string(d.Ending) })
		if strings.Join(got, ", ") != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestCommitsThatShareAPlanAreOneChange(t *testing.T) {
	for commits, want := range map[string]string{
		"a b": "[[0] [1]]", "a a": "[[0 1]]", "a b a": "[[1] [0 2]]", "a b a,b": "[[0 1 2]]", "a,b c": "[[0] [1]]",
	} {
		plans := lists.Map(strings.Fields(commits), func(ids string) []doc.ID {
			return lists.Map(strings.Split(ids, ","), func(id string) doc.ID { return doc.ID(id) })
		})
		if got := fmt.Sprint(receipt.Group(plans)); got != want {
			t.Errorf("%s: got %s, want %s", commits, got, want)
		}
	}
}

// Each pair of letters is a blob before and after: first the receipts', with the one that is judged first, then git's.
func TestHowAFileFitsItsReceipt(t *testing.T) {
	for pairs, want := range map[string]receipt.Fit{
		"ab ab": receipt.Same, "ab ac": receipt.Altered, "ab aa": receipt.Altered, "ab xy": receipt.Rebased, "ab xb": receipt.Rebased,
		"ab bc ac": receipt.Followed, "bc ab ac": receipt.Same, "bc ab ad": receipt.Altered, "ab bc xy": receipt.Rebased,
	} {
		all := lists.Map(strings.Fields(pairs), func(p string) receipt.File { return receipt.File{Before: event.OID(p[:1]), After: event.OID(p[1:])} })
		git := all[len(all)-1]
		if got := receipt.FitOf(all[0], all[:len(all)-1], git.Before, git.After); got != want {
			t.Errorf("%s: got %d, want %d", pairs, got, want)
		}
	}
}

func TestWhichSurvivorsMakeAReceiptFalse(t *testing.T) {
	empty := view.Doubt{Kind: "empty_test", Path: "test"}
	for _, c := range []struct {
		said  receipt.Receipt
		found event.Verified
		want  bool
	}{
		{receipt.Receipt{}, event.Verified{}, false},
		{receipt.Receipt{}, event.Verified{Probe: &event.Probe{Survived: 1}}, true},
		{receipt.Receipt{}, event.Verified{Probe: &event.Probe{Caught: 1, Survived: 3}}, true},
		{receipt.Receipt{}, event.Verified{Probe: &event.Probe{Caught: 2, Survived: 1}, Doubts: []view.Doubt{{Path: "code"}}}, false},
		{receipt.Receipt{}, event.Verified{Probe: &event.Probe{Caught: 2, Survived: 1}, Doubts: []view.Doubt{empty}}, true},
		{receipt.Receipt{}, event.Verified{Probe: &event.Probe{Caught: 2}, Doubts: []view.Doubt{empty}}, false},
		{receipt.Receipt{Mutants: &receipt.Mutants{Survived: 3}}, event.Verified{Probe: &event.Probe{Survived: 3}}, false},
		{receipt.Receipt{Doubts: []receipt.Doubt{{Doubt: empty, Ending: receipt.Stands}}}, event.Verified{Probe: &event.Probe{Caught: 2, Survived: 1}, Doubts: []view.Doubt{empty}}, false},
	} {
		if got := c.said.HidesHollowTests(c.found, func(path string) bool { return path == "test" }); got != c.want {
			t.Errorf("said %+v, found %+v: got %v", c.said, c.found, got)
		}
	}
}

func TestALedgerHearsEachIncidentOnce(t *testing.T) {
	record := func(closed bool, keys ...string) receipt.Record {
		r := receipt.Record{Incidents: lists.Map(keys, func(key string) receipt.Incident { return receipt.Incident{Key: key, Note: key} })}
		if closed {
			r.Closed = &receipt.Closing{Note: "fine"}
		}
		return r
	}
	own := event.Incident{By: event.By{Note: "mine"}}
	told := *receipt.Tell(&flow.Item{}, own, time.Time{})
	for _, c := range []struct {
		name    string
		log     []event.Data
		reverts []string
		records []receipt.Record
		want    string
	}{
		{"a new one", nil, nil, []receipt.Record{record(false, "x")}, "x"},
		{"its own, come back", []event.Data{own}, nil, []receipt.Record{told}, ""},
		{"its own, closed by another", []event.Data{own}, nil, []receipt.Record{told, record(true, told.Incidents[0].Key)}, "closed"},
		{"one closed and one open", nil, nil, []receipt.Record{record(false, "y"), record(true, "x"), record(false, "x")}, "x closed y"},
		{"another's closing leaves its own open", []event.Data{own}, nil, []receipt.Record{record(true, "x")}, "x"},
		{"two closings together", []event.Data{event.Incident{Key: "x"}, event.Incident{Key: "y"}}, nil, []receipt.Record{record(true, "x"), record(true, "y")}, "closed"},
		{"closed here already", []event.Data{event.Incident{Key: "x"}, event.Closed{}}, nil, []receipt.Record{record(false, "x")}, ""},
		{"a revert", nil, []string{"abc"}, nil, "reverted by abc"},
		{"a known revert", []event.Data{event.Incident{Revert: "abc"}}, []string{"abc"}, nil, ""},
		{"a revert that has been closed", nil, []string{"abc"}, []receipt.Record{record(true, "abc")}, "abc closed"},
	} {
		log := lists.Map(c.log, func(data event.Data) event.Event { return event.Event{Data: data} })
		for i := range log {
			log[i].Seq = i + 1
		}
		got := lists.Map(receipt.News(log, c.reverts, c.records), func(data event.Data) string {
			if incident, ok := data.(event.Incident); ok {
				return incident.Note
			}
			return data.Type()
		})
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
