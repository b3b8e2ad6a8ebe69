// Package flow makes the line's decisions: where an item stands, what moves it on, what an agent may do, and what
// a person's answer means. It is pure. All that it knows comes through a Source, and all that it changes goes back
// to the caller as events to write.
package flow

import (
	"cmp"
	"time"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/spc"
)

// An Item is a plan or a feature: its ledger, and its documents as they are now. A closed item has no documents.
type Item struct {
	ID doc.ID
	// Kind is empty if there is no such item.
	Kind view.Kind
	Log  event.Log
	// Damage says why the rest of the ledger cannot be trusted.
	Damage error
	// Elsewhere marks an item with no ledger here whose documents came in with the commit that landed it.
	Elsewhere bool

	Plan      doc.File[doc.Plan]
	Spec      doc.File[doc.Spec]
	Decompose doc.File[doc.Decompose]
	Design    doc.File[doc.Design]
	Route     route.Route
}

// A Source answers questions about the repository. It reads no more than it is asked for.
type Source interface {
	// Item never returns nil.
	Item(id doc.ID) *Item
	// Open lists the items that are not closed.
	Open() []doc.ID
	// Begun is Open, but may leave out drafts that have no ledger, which are slow to find.
	Begun() []doc.ID
	JudgePlan(it *Item) rule.Result
	JudgeFeature(it *Item) rule.FeatureResult
	// Tree is the files that an item's plan and its review may cite.
	Tree(it *Item) rule.Tree
	// Intact reports whether the item's files are still as they were verified.
	Intact(it *Item, v event.Verified) bool
	// IsCheckout reports whether a checkout is there, Branch names its branch, and Abs gives its path.
	IsCheckout(dir string) bool
	Branch(dir string) string
	Abs(dir string) string
	// Dirty lists the files in a checkout that differ from its HEAD.
	Dirty(dir string) []string
	// WorkSoFar is the diff of what a plan's executors have done, verified or not.
	WorkSoFar(it *Item) string
	// Remarks lists those that a person has written on a change, and has not sent yet.
	Remarks(id doc.ID) []view.Remark
	IsInstalled(program string) bool
	// IsCommittable reports whether git would take a file into a commit.
	IsCommittable(file string) bool
	// Doing says what a job is doing for the item, if one is at work.
	Doing(id doc.ID) string
	// AgentDoing says what an agent that gd started is doing. It is false if its process is gone.
	AgentDoing(spawn event.SpawnID) (string, bool)
	// LastAlive is when the item's agent last gave a sign of life.
	LastAlive(id doc.ID) time.Time
	// Kept reads a kept document or output. One that is lost reads as nothing.
	Kept(hash doc.Hash) []byte
	// Allowance is the budget of gd run, as it stands.
	Allowance() view.Budget
	// Similar is what plans like this one have cost to execute.
	Similar(it *Item) (spc.Range, bool)
}

// A World is the line at one moment.
type World struct {
	Source
	Settings     doc.Settings
	SettingsHash doc.Hash
	// Problems are the faults of the settings files. While there are any, nothing passes.
	Problems []rule.Finding
	Now      time.Time
	// From is the checkout of a caller whom a plan follows until it has a base. It is empty for other callers.
	From string
}

// A Write is an event that a decision wants appended.
type Write struct {
	ID   doc.ID
	Data event.Data
}

// Shadow reports whether the whole line only records.
func (w World) Shadow() bool { return w.Settings.Mode == doc.Shadow }

// RouteBy routes a plan. A version that has had a go keeps its tier, so that a change in what counts as a test cannot
// pick another executor and lapse the go.
func (it *Item) RouteBy(routing doc.Routing, settings doc.Settings) route.Route {
	given := event.Last(it.Log, func(g event.Go) bool { return g.Hash == it.Plan.Hash })
	if c := event.Last(it.Log, func(c event.Checked) bool { return given != nil && c.Hash == it.Plan.Hash && c.Tier != "" }); c != nil {
		return route.At(c.Data.Tier, it.Plan.Value, routing, settings)
	}
	return route.For(it.Plan.Value, routing, settings)
}

// Docs names the version of a feature's documents. It is nil for a plan.
func (it *Item) Docs() *event.Docs {
	if it.Kind != view.Feature {
		return nil
	}
	return &event.Docs{Spec: it.Spec.Hash, Decompose: it.Decompose.Hash, Design: it.Design.Hash}
}

// Hash names the version of the item's documents.
func (it *Item) Hash() doc.Hash {
	if docs := it.Docs(); docs != nil {
		return doc.HashOf(docs)
	}
	return it.Plan.Hash
}

// Feature names the feature that the item is a task of, and the task. They outlast a broken or missing plan.
func (it *Item) Feature() (doc.ID, string) {
	if it.Plan.OK() && it.Plan.Hash != "" {
		return it.Plan.Value.Feature, it.Plan.Value.TaskID
	}
	if c := event.Last(it.Log, func(c event.Checked) bool { return c.Title != "" }); c != nil {
		return c.Data.Feature, c.Data.Task
	}
	return "", ""
}

// IsTask reports whether the item is a plan within a feature.
func (it *Item) IsTask() bool {
	feature, _ := it.Feature()
	return feature != ""
}

// Author is the model that wrote the item's documents, or empty if that is not known.
func (it *Item) Author() route.Model {
	if d := event.Last(it.Log, func(d event.Drafted) bool { return d.Author != "" }); d != nil {
		return d.Data.Author
	}
	return ""
}

// Session is the host's session that last worked on the item.
func (it *Item) Session() string {
	session := ""
	for _, e := range it.Log {
		switch d := e.Data.(type) {
		case event.Drafted:
			session = cmp.Or(d.Session, session)
		case event.Spawned:
			session = cmp.Or(d.Session, session)
		}
	}
	return session
}

// Landed is the item's landing, unless it has been reopened since.
func Landed(log event.Log) *event.Record[event.Landed] {
	return event.Last[event.Landed](log.After(event.Last[event.Reopened](log).Order()))
}

// IsForeign reports whether another clone has landed the item. If it has a ledger here, that holds only incidents.
func (it *Item) IsForeign() bool {
	landed := Landed(it.Log)
	return it.Elsewhere || landed != nil && landed.Data.Elsewhere
}

// Incidents lists the incidents that are open against an item.
func Incidents(log event.Log) []event.Record[event.Incident] {
	return event.All[event.Incident](log.After(event.Last[event.Closed](log).Order()))
}

// Ended reports whether the item has landed, been canceled, or passed its code on. Its documents no longer matter.
func Ended(log event.Log) bool {
	return Landed(log) != nil || event.Last[event.Canceled](log) != nil || event.Last[event.Graduated](log) != nil
}

// Pending is the step that was begun and has not been settled.
func Pending(log event.Log) *event.Record[event.Intent] {
	return event.Last[event.Intent](log.After(event.Last[event.Settled](log).Order()))
}

// Closed reports whether nobody needs to read the item again.
func Closed(log event.Log) bool {
	return Ended(log) && len(Incidents(log)) == 0 && Pending(log) == nil
}

// trusted is the part of the log in which a go or a grant counts.
func (it *Item) trusted() event.Log { return it.Log.After(event.Last[event.Repaired](it.Log).Order()) }

// AsItEnded gives a finished item the documents with which it was last judged.
func (w World) AsItEnded(it *Item) *Item {
	ended := *it
	c := event.Last(it.Log, func(c event.Checked) bool { return c.Title != "" })
	switch {
	case c == nil:
	case c.Data.Docs == nil:
		ended.Plan = keptFile[doc.Plan](w, c.Data.Hash)
	default:
		ended.Spec = keptFile[doc.Spec](w, c.Data.Docs.Spec)
		ended.Decompose = keptFile[doc.Decompose](w, c.Data.Docs.Decompose)
		ended.Design = keptFile[doc.Design](w, c.Data.Docs.Design)
	}
	return &ended
}

func keptFile[T any](w World, hash doc.Hash) doc.File[T] {
	value, _ := doc.Trusted[T](w.Kept(hash)) // a lost document shows as an empty one
	return doc.File[T]{Hash: hash, Value: value}
}
