package gate

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/store"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// A reader loads the line for one decision, each part when it is first asked for. It is flow's Source.
type reader struct {
	ctx     context.Context
	line    *Line
	store   store.Store
	world   flow.World
	routing doc.Routing
	// configure loads the routing and the world's settings, once.
	configure func()
	// validSettings is a version of gd.json that a signed grant shows to be valid.
	validSettings Hash
	key           store.Key
	// drafts makes the reader look for documents that have no ledger, which takes a listing of all there are.
	drafts bool
	// err is the first fault of the machine. Whatever was concluded after it must not be acted on.
	err error

	open     []ID
	items    map[ID]*flow.Item
	ledgers  map[ID]*store.Ledger
	plans    map[ID]rule.Result
	features map[ID]rule.FeatureResult
	landed   map[ID]bool
}

// read starts a reader that sees only items with a ledger and those asked for by name, so its work does not grow
// with history.
func (l *Line) read(ctx context.Context) *reader {
	r := l.begin(ctx)
	r.configure()
	return r
}

// begin is read, except that the settings are not there until configure returns.
func (l *Line) begin(ctx context.Context) *reader {
	r := &reader{ctx: ctx, line: l, store: l.store, items: map[ID]*flow.Item{}, ledgers: map[ID]*store.Ledger{}}
	r.forget()
	r.world = flow.World{Source: r, Now: l.now()}
	r.configure = sync.OnceFunc(func() {
		settings := readFile[doc.Settings](l.store, store.Settings, r.validSettings)
		routing := doc.ReadRouting(l.store.Path(store.Routing), string(store.Routing))
		r.routing, r.world.Settings, r.world.SettingsHash = routing.Value, settings.Value, settings.Hash
		r.world.Problems = slices.Concat(rule.JudgeSettings(settings), rule.Findings(routing))
	})
	r.key, r.err = l.store.Key()
	return r
}

// readSpawn starts a reader and finds an agent's items. Each of an agent's calls waits for this, so the settings are
// read after the ledger, whose grant can spare them their schema.
func (l *Line) readSpawn(ctx context.Context, spawn event.SpawnID) (*reader, []*flow.Item) {
	r := l.begin(ctx)
	items := r.spawnedFor(spawn)
	r.configure()
	return r, items
}

// readAll starts a reader that also sees drafts.
func (l *Line) readAll(ctx context.Context) *reader {
	r := l.read(ctx)
	r.drafts = true
	return r
}

// forget drops the judgements that a new event can outdate.
func (r *reader) forget() {
	r.plans, r.features = map[ID]rule.Result{}, map[ID]rule.FeatureResult{}
}

func (r *reader) fail(err error) { r.err = cmp.Or(r.err, err) }

// Open implements flow.Source.
func (r *reader) Open() []ID {
	if r.open != nil {
		return r.open
	}
	open, err := r.store.Open()
	r.fail(err)
	if r.drafts {
		open = append(open, slices.DeleteFunc(r.unrecorded(), r.landedElsewhere)...)
		slices.Sort(open)
	}
	r.open = r.unclosed(slices.Compact(open))
	return r.open
}

// Begun implements flow.Source.
func (r *reader) Begun() []ID {
	if r.open != nil || !r.drafts {
		return r.Open()
	}
	marked, err := r.store.Open()
	r.fail(err)
	return r.unclosed(marked)
}

// unclosed never gives nil.
func (r *reader) unclosed(ids []ID) []ID {
	return slices.DeleteFunc(append([]ID{}, ids...), func(id ID) bool {
		it := r.Item(id)
		return it.Kind == "" || it.Elsewhere || it.Damage == nil && flow.Closed(it.Log)
	})
}

// Item implements flow.Source.
func (r *reader) Item(id ID) *flow.Item {
	if it, ok := r.items[id]; ok {
		return it
	}
	if _, err := doc.ParseID(string(id)); err != nil { // so that no caller's id is ever taken for a path
		return &flow.Item{ID: id}
	}
	return r.adopt(r.store.Read(r.key, id))
}

func (r *reader) adopt(ledger *store.Ledger) *flow.Item {
	it := &flow.Item{ID: ledger.ID, Log: ledger.Log, Damage: ledger.Damage}
	r.items[it.ID], r.ledgers[it.ID] = it, ledger
	it.Kind = r.kind(it)
	it.Elsewhere = it.Kind != "" && r.drafts && len(it.Log) == 0 && it.Damage == nil && r.landedElsewhere(it.ID)
	if !flow.Ended(it.Log) && !it.Elsewhere {
		r.loadDocuments(it)
	}
	return it
}

// kind goes by the ledger, so that a file that turns up later under the same id cannot change what an item is.
func (r *reader) kind(it *flow.Item) view.Kind {
	c := event.First[event.Checked](it.Log)
	switch {
	case c != nil && c.Data.Docs != nil:
		return view.Feature
	case c != nil, r.store.Has(store.PlanFile(it.ID)):
		return view.Plan
	case r.isFeature(it.ID):
		return view.Feature
	case it.Damage != nil, it.Base() != nil, flow.Ended(it.Log):
		return view.Plan
	}
	return ""
}

func (r *reader) isFeature(id ID) bool {
	return slices.ContainsFunc([]doc.Kind{doc.KindSpec, doc.KindDecompose, doc.KindDesign}, func(kind doc.Kind) bool {
		return r.store.Has(store.FeatureFile(id, kind))
	})
}

func (r *reader) loadDocuments(it *flow.Item) {
	plan, docs := passed(it.Log)
	switch it.Kind {
	case view.Plan:
		it.Plan = readFile[doc.Plan](r.store, store.PlanFile(it.ID), plan)
		if s := event.Last(it.Log, func(s event.Spawned) bool { return s.Grant != nil }); s != nil {
			r.validSettings = s.Data.Grant.Settings
		}
		r.configure()
		it.Route = route.For(it.Plan.Value, r.routing, r.world.Settings)
	case view.Feature:
		it.Spec = readFile[doc.Spec](r.store, store.FeatureFile(it.ID, doc.KindSpec), docs.Spec)
		it.Decompose = readFile[doc.Decompose](r.store, store.FeatureFile(it.ID, doc.KindDecompose), docs.Decompose)
		it.Design = readFile[doc.Design](r.store, store.FeatureFile(it.ID, doc.KindDesign), docs.Design)
		r.configure()
		it.Route = route.ForFeature(it.Spec.Value, r.routing)
	}
}

// passed names the last version that the signed ledger shows to have passed the gate, and so its schema.
func passed(log event.Log) (plan Hash, feature event.Docs) {
	switch c := event.Last(log, func(c event.Checked) bool { return len(c.Failures) == 0 }); {
	case c == nil:
	case c.Data.Docs != nil:
		feature = *c.Data.Docs
	default:
		plan = c.Data.Hash
	}
	return plan, feature
}

func readFile[T doc.Document](s store.Store, name store.Name, valid Hash) doc.File[T] {
	return doc.Reread[T](s.Path(name), string(name), valid)
}

// spawnedFor finds the open items that an agent was started on. It parses only the ledgers that name the spawn.
func (r *reader) spawnedFor(spawn event.SpawnID) []*flow.Item {
	open, err := r.store.Open()
	r.fail(err)
	var items []*flow.Item
	for _, id := range open {
		if spawn != "" && r.store.Mentions(id, string(spawn)) {
			if it := r.Item(id); it.SpawnOf(spawn) != nil || it.Damage != nil {
				items = append(items, it)
			}
		}
	}
	return items
}
