// Package load reads the line from disk for one decision, and appends what was decided. It is flow's Source.
package load

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/receipt"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/store"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// A Loader reads one repository's line. It is safe for concurrent use.
type Loader struct {
	Store store.Store
	Now   func() time.Time

	files   memo[pathIn, git.File]
	blobs   memo[git.OID, []byte]
	commits memo[git.OID, *committed]
	// receipts holds those that were read last.
	receipts atomic.Pointer[Receipts]
}

// A Reader loads the line for one decision, each part when it is first asked for. It is flow's Source.
type Reader struct {
	Ctx     context.Context
	loader  *Loader
	Store   store.Store
	World   flow.World
	Routing doc.Routing
	// configure loads the routing and the world's settings, once.
	configure func()
	// validSettings is a version of gd.json that a signed grant shows to be valid.
	validSettings doc.Hash
	Key           store.Key
	// Drafts makes the reader look for documents that have no ledger, which takes a listing of all there are.
	Drafts bool
	// Err is the first fault of the machine. Whatever was concluded after it must not be acted on.
	Err error

	open     []doc.ID
	items    map[doc.ID]*flow.Item
	ledgers  map[doc.ID]*store.Ledger
	plans    map[doc.ID]rule.Result
	features map[doc.ID]rule.FeatureResult
	head     *committed
}

// Read starts a reader that sees only items with a ledger and those asked for by name, so its work does not grow
// with history.
func (l *Loader) Read(ctx context.Context) *Reader {
	r := l.begin(ctx)
	r.configure()
	return r
}

// begin is read, except that the settings are not there until configure returns.
func (l *Loader) begin(ctx context.Context) *Reader {
	r := &Reader{Ctx: ctx, loader: l, Store: l.Store, items: map[doc.ID]*flow.Item{}, ledgers: map[doc.ID]*store.Ledger{}}
	r.Forget()
	r.World = flow.World{Source: r, Now: l.Now()}
	r.configure = sync.OnceFunc(func() {
		settings := readFile[doc.Settings](l.Store, store.Settings, r.validSettings)
		routing := doc.ReadRouting(l.Store.Path(store.Routing), string(store.Routing))
		r.Routing, r.World.Settings, r.World.SettingsHash = routing.Value, settings.Value, settings.Hash
		r.World.Problems = slices.Concat(rule.JudgeSettings(settings), rule.Findings(routing))
	})
	r.Key, r.Err = l.Store.Key()
	return r
}

// ReadSpawn starts a reader and finds an agent's items. Each of an agent's calls waits for this, so the settings are
// Read after the ledger, whose grant can spare them their schema.
func (l *Loader) ReadSpawn(ctx context.Context, spawn event.SpawnID) (*Reader, []*flow.Item) {
	r := l.begin(ctx)
	items := r.SpawnedFor(spawn)
	r.configure()
	return r, items
}

// ReadAll starts a reader that also sees drafts.
func (l *Loader) ReadAll(ctx context.Context) *Reader {
	r := l.Read(ctx)
	r.Drafts = true
	return r
}

// Forget drops the judgements that a new event can outdate.
func (r *Reader) Forget() {
	r.plans, r.features = map[doc.ID]rule.Result{}, map[doc.ID]rule.FeatureResult{}
}

// Fail keeps the first error that reading meets.
func (r *Reader) Fail(err error) { r.Err = cmp.Or(r.Err, err) }

// Open implements flow.Source.
func (r *Reader) Open() []doc.ID {
	if r.open != nil {
		return r.open
	}
	open, err := r.Store.Open()
	r.Fail(err)
	if r.Drafts {
		open = append(open, slices.DeleteFunc(r.Unrecorded(), r.LandedElsewhere)...)
		slices.Sort(open)
	}
	r.open = r.unclosed(slices.Compact(open))
	return r.open
}

// Begun implements flow.Source.
func (r *Reader) Begun() []doc.ID {
	if r.open != nil || !r.Drafts {
		return r.Open()
	}
	marked, err := r.Store.Open()
	r.Fail(err)
	return r.unclosed(marked)
}

// unclosed never gives nil.
func (r *Reader) unclosed(ids []doc.ID) []doc.ID {
	return slices.DeleteFunc(append([]doc.ID{}, ids...), func(id doc.ID) bool {
		it := r.Item(id)
		return it.Kind == "" || it.Elsewhere || it.Damage == nil && flow.Closed(it.Log)
	})
}

// Item implements flow.Source.
func (r *Reader) Item(id doc.ID) *flow.Item {
	if it, ok := r.items[id]; ok {
		return it
	}
	if _, err := doc.ParseID(string(id)); err != nil { // so that no caller's id is ever taken for a path
		return &flow.Item{ID: id}
	}
	return r.adopt(r.Store.Read(r.Key, id))
}

func (r *Reader) adopt(ledger *store.Ledger) *flow.Item {
	it := &flow.Item{ID: ledger.ID, Log: ledger.Log, Damage: ledger.Damage}
	r.items[it.ID], r.ledgers[it.ID] = it, ledger
	it.Kind = r.Kind(it)
	it.Elsewhere = it.Kind != "" && len(it.Log) == 0 && it.Damage == nil &&
		(r.Drafts || r.Store.Has(store.Name(receipt.Path(it.ID)))) && r.LandedElsewhere(it.ID)
	if !flow.Ended(it.Log) && !it.Elsewhere {
		r.LoadDocuments(it)
	}
	return it
}

// Kind goes by the ledger, so that a file that turns up later under the same id cannot change what an item is.
func (r *Reader) Kind(it *flow.Item) view.Kind {
	c := event.First[event.Checked](it.Log)
	switch {
	case c != nil && c.Data.Docs != nil:
		return view.Feature
	case c != nil, r.Store.Has(store.PlanFile(it.ID)):
		return view.Plan
	case r.isFeature(it.ID):
		return view.Feature
	case it.Damage != nil, it.Base() != nil, flow.Ended(it.Log):
		return view.Plan
	}
	return ""
}

func (r *Reader) isFeature(id doc.ID) bool {
	return slices.ContainsFunc([]doc.Kind{doc.KindSpec, doc.KindDecompose, doc.KindDesign}, func(kind doc.Kind) bool {
		return r.Store.Has(store.FeatureFile(id, kind))
	})
}

// LoadDocuments reads an item's plan, or its feature's three documents.
func (r *Reader) LoadDocuments(it *flow.Item) {
	plan, docs := passed(it.Log)
	switch it.Kind {
	case view.Plan:
		it.Plan = readFile[doc.Plan](r.Store, store.PlanFile(it.ID), plan)
		if s := event.Last(it.Log, func(s event.Spawned) bool { return s.Grant != nil }); s != nil {
			r.validSettings = s.Data.Grant.Settings
		}
		r.configure()
		it.Route = it.RouteBy(r.Routing, r.World.Settings)
	case view.Feature:
		it.Spec = readFile[doc.Spec](r.Store, store.FeatureFile(it.ID, doc.KindSpec), docs.Spec)
		it.Decompose = readFile[doc.Decompose](r.Store, store.FeatureFile(it.ID, doc.KindDecompose), docs.Decompose)
		it.Design = readFile[doc.Design](r.Store, store.FeatureFile(it.ID, doc.KindDesign), docs.Design)
		r.configure()
		it.Route = route.ForFeature(it.Spec.Value, r.Routing)
	}
}

// passed names the last version that the signed ledger shows to have passed the gate, and so its schema.
func passed(log event.Log) (plan doc.Hash, feature event.Docs) {
	switch c := event.Last(log, func(c event.Checked) bool { return len(c.Failures) == 0 }); {
	case c == nil:
	case c.Data.Docs != nil:
		feature = *c.Data.Docs
	default:
		plan = c.Data.Hash
	}
	return plan, feature
}

func readFile[T doc.Document](s store.Store, name store.Name, valid doc.Hash) doc.File[T] {
	return doc.Reread[T](s.Path(name), string(name), valid)
}

// SpawnedFor finds the open items that an agent was started on. It parses only the ledgers that name the spawn.
func (r *Reader) SpawnedFor(spawn event.SpawnID) []*flow.Item {
	open, err := r.Store.Open()
	r.Fail(err)
	var items []*flow.Item
	for _, id := range open {
		if spawn != "" && r.Store.Mentions(id, string(spawn)) {
			if it := r.Item(id); it.SpawnOf(spawn) != nil || it.Damage != nil {
				items = append(items, it)
			}
		}
	}
	return items
}

// OpenAmong makes the reader take these items, less those that are closed, for all that are open.
func (r *Reader) OpenAmong(ids []doc.ID) { r.open = r.unclosed(ids) }

// Reload brings an item's log up to date. Its documents stay as they were read.
func (r *Reader) Reload(id doc.ID) {
	it := r.Item(id)
	r.Key, _ = r.Store.Key() // made by the first write; without it the ledger reads as damaged
	ledger := r.Store.Read(r.Key, id)
	it.Log, it.Damage = ledger.Log, ledger.Damage
}
