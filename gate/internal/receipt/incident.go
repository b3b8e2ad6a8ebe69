package receipt

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	strict "github.com/go-json-experiment/json"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/plain"
)

// Incidents is the folder of the records.
const Incidents = ".planning/incidents"

// mostNote caps the words of a record that go into the ledger.
const mostNote = 8000

// A Record tells other clones of some incidents against one item, and may say that they are closed. It is written
// once, under a name of its own, so two records never conflict.
type Record struct {
	Version   int        `json:"version"`
	ID        doc.ID     `json:"id"`
	Incidents []Incident `json:"incidents"`
	Closed    *Closing   `json:"closed,omitempty"`
}

// An Incident is one escape. Key is the same in every clone.
type Incident struct {
	Key  string    `json:"key"`
	At   time.Time `json:"at"`
	Note string    `json:"note"`
}

// A Closing is a person's reason, or the plan that landed as the fix.
type Closing struct {
	Note string `json:"note,omitempty"`
	Fix  doc.ID `json:"fix,omitempty"`
}

// Path names the record's file.
func (r Record) Path() string {
	if r.Closed != nil && r.Closed.Fix != "" {
		return FixPath(r.Closed.Fix)
	}
	return Incidents + "/" + string(r.ID) + "." + string(doc.HashOf(r)[:12]) + ".json"
}

// FixPath names the record that lands with a fix.
func FixPath(fix doc.ID) string { return Incidents + "/" + string(fix) + ".fix.json" }

// IsRecord reports whether a path is one that a record can have.
func IsRecord(name string) bool { return path.Dir(name) == Incidents && path.Ext(name) == ".json" }

// ParseRecord reads a record.
func ParseRecord(name string, data []byte) (r Record, err error) {
	err = strict.Unmarshal(plain.Decode(data), &r)
	_, badID := doc.ParseID(string(r.ID))
	if err = cmp.Or(checkVersion(r.Version, err), badID); err == nil && slices.ContainsFunc(r.Incidents, func(i Incident) bool { return i.Key == "" }) {
		err = errors.New(`an incident has no "key"`)
	}
	if err != nil {
		return Record{}, fmt.Errorf("%s is no record of an incident that gd can read: %w", name, err)
	}
	return r, nil
}

func incidentOf(i event.Record[event.Incident]) Incident {
	key := cmp.Or(i.Data.Key, string(i.Data.Revert), string(doc.HashOf(fmt.Sprint(i.At.UnixMilli(), i.Data.Note))[:12]))
	return Incident{Key: key, At: i.At.UTC().Truncate(time.Millisecond), Note: i.Data.Note}
}

// Tell gives the record that tells other clones of an event, which is about to be added to an item's log. It is nil
// for what they learn otherwise: a revert from git, and a fix from its commit.
func Tell(it *flow.Item, data event.Data, at time.Time) *Record {
	switch d := data.(type) {
	case event.Incident:
		if d.Key == "" && d.Revert == "" {
			return &Record{Version: version, ID: it.ID, Incidents: []Incident{incidentOf(event.Record[event.Incident]{At: at, Data: d})}}
		}
	case event.Closed:
		if d.Fix == "" && !d.Reported {
			return closing(it, Closing{Note: d.Note})
		}
	}
	return nil
}

// Fixed gives the record that lands with a plan which fixes an incident, or nil.
func Fixed(w flow.World, fix *flow.Item) *Record {
	d := event.Last(fix.Log, func(d event.Drafted) bool { return d.Fixes != "" })
	if d == nil || len(flow.Incidents(w.Item(d.Data.Fixes).Log)) == 0 {
		return nil
	}
	return closing(w.Item(d.Data.Fixes), Closing{Fix: fix.ID})
}

func closing(it *flow.Item, how Closing) *Record {
	return &Record{Version: version, ID: it.ID, Incidents: lists.Map(flow.Incidents(it.Log), incidentOf), Closed: &how}
}

// News gives the events by which an item's log lags behind its records, and behind the commits that revert it.
func News[Commit ~string](log event.Log, reverts []Commit, records []Record) (news []event.Data) {
	key := func(i event.Record[event.Incident]) string { return incidentOf(i).Key }
	known, open := lists.Map(event.All[event.Incident](log), key), lists.Map(flow.Incidents(log), key)
	closings := lists.Filter(records, func(r Record) bool { return r.Closed != nil })
	closedBy := func(key string) int {
		return slices.IndexFunc(closings, func(r Record) bool {
			return slices.ContainsFunc(r.Incidents, func(i Incident) bool { return i.Key == key })
		})
	}
	learn := func(records []Record) {
		for _, r := range records {
			for _, i := range r.Incidents {
				if !slices.Contains(known, i.Key) {
					known, open = append(known, i.Key), append(open, i.Key)
					news = append(news, event.Incident{Key: i.Key, By: event.By{Note: plain.Clip(i.Note, mostNote)}})
				}
			}
		}
	}
	// The ledger closes all that is open at once, so those that are closed go first.
	if learn(closings); len(open) > 0 && !slices.ContainsFunc(open, func(key string) bool { return closedBy(key) < 0 }) {
		how := closings[closedBy(open[len(open)-1])].Closed
		fix, _ := doc.ParseID(string(how.Fix))
		news = append(news, event.Closed{Fix: fix, Reported: true, By: event.By{Note: plain.Clip(how.Note, mostNote)}})
	}
	learn(records)
	for _, revert := range lists.Filter(reverts, func(c Commit) bool { return !slices.Contains(known, string(c)) }) {
		news = append(news, event.Incident{Revert: event.OID(revert), By: event.By{Note: "reverted by " + event.OID(revert).Short()}})
	}
	return news
}
