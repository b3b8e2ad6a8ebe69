// Package flowtest is a line in memory, for the tests of the packages that decide or show where an item stands. A
// test lists what has happened, as acts, and then asks the line's World. Nothing here uses git, a process or the disk.
package flowtest

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/spc"
)

// A Line is a repository in memory.
type Line struct {
	flow.World
	// It is the item that the next act happens to.
	It *flow.Item
	// OnBranch is the branch of every checkout, and Gone lists the checkouts that have been removed.
	OnBranch string
	Gone     []string
	// Dead lists the unattended agents whose process is gone.
	Dead []event.SpawnID

	items map[doc.ID]*state
	kept  map[doc.Hash][]byte
}

// A state is an item, with what is known of it outside its ledger.
type state struct {
	item *flow.Item
	// written holds its documents, which the item itself loses when it ends.
	written flow.Item
	faults  map[rule.Station]rule.Result
	edits   int
	doing   string
	alive   time.Time
}

// An Act is one thing that happens on a line.
type Act func(*Line)

// After is a story: these things happened, in this order.
type After []Act

var routing = sync.OnceValue(doc.DefaultRouting)

// Play writes the plan "cart" on an empty line, and then lets the acts happen.
func Play(acts ...Act) *Line {
	l := &Line{OnBranch: "main", items: map[doc.ID]*state{}, kept: map[doc.Hash][]byte{}}
	l.World = flow.World{Source: source{l}, Now: time.Date(2026, 1, 1, 9, 0, 0, 0, time.UTC)}
	return l.Then(Plan("cart")).Then(acts...)
}

// Then lets more acts happen. After each, the items are as package load would read them.
func (l *Line) Then(acts ...Act) *Line {
	for _, act := range acts {
		act(l)
		for _, s := range l.items {
			it, from := s.item, s.written
			if flow.Ended(it.Log) {
				from = flow.Item{}
			}
			it.Plan, it.Spec, it.Decompose, it.Design = from.Plan, from.Spec, from.Decompose, from.Design
			if it.Route = it.RouteBy(routing(), l.Settings); it.Kind == view.Feature {
				it.Route = route.ForFeature(it.Spec.Value, routing())
			}
		}
	}
	return l
}

// Append adds events to the ledgers of their items.
func (l *Line) Append(writes ...flow.Write) {
	for _, w := range writes {
		it := l.state(w.ID).item
		it.Log = append(it.Log, event.Event{Seq: len(it.Log) + 1, At: l.Now, Data: w.Data})
	}
}

func (l *Line) state(id doc.ID) *state {
	if l.items[id] == nil {
		l.items[id] = &state{item: &flow.Item{ID: id}, faults: map[rule.Station]rule.Result{}}
	}
	return l.items[id]
}

type source struct{ l *Line }

func (s source) Item(id doc.ID) *flow.Item { return s.l.state(id).item }

func (s source) Open() []doc.ID {
	return lists.Filter(slices.Sorted(maps.Keys(s.l.items)), func(id doc.ID) bool {
		it := s.Item(id)
		return it.Kind != "" && !it.Elsewhere && (it.Damage != nil || !flow.Closed(it.Log))
	})
}

func (s source) JudgePlan(it *flow.Item) rule.Result {
	if !it.Plan.OK() {
		return rule.Result{Failures: rule.Findings(it.Plan)}
	}
	return s.l.state(it.ID).faults[rule.Plan]
}

func (s source) JudgeFeature(it *flow.Item) rule.FeatureResult {
	faults := s.l.state(it.ID).faults
	return rule.FeatureResult{Spec: faults[rule.Spec], Decompose: faults[rule.Decompose], Design: faults[rule.Design]}
}

// Tree has one file, cart.go, of one line.
func (s source) Tree(*flow.Item) rule.Tree { return oneFile{} }

type oneFile struct{ rule.Tree }

func (oneFile) Read(path string) ([]byte, error) {
	if path != "cart.go" {
		return nil, fs.ErrNotExist
	}
	return []byte("package cart\n"), nil
}

func (s source) Intact(it *flow.Item, v event.Verified) bool { return v.Head == s.l.head(it) }
func (s source) Begun() []doc.ID                             { return s.Open() }
func (s source) IsCheckout(dir string) bool                  { return !slices.Contains(s.l.Gone, dir) }
func (source) WorkSoFar(*flow.Item) string                   { return "" }
func (source) Remarks(doc.ID) []view.Remark                  { return nil }
func (source) IsInstalled(string) bool                       { return false }
func (s source) Branch(string) string                        { return s.l.OnBranch }
func (s source) Abs(dir string) string                       { return path.Join("/repo", dir) }
func (s source) IsCommittable(string) bool                   { return true }
func (s source) AgentDoing(spawn event.SpawnID) (string, bool) {
	return "reading", !slices.Contains(s.l.Dead, spawn)
}
func (s source) Allowance() view.Budget               { return view.Budget{Limit: 5} }
func (s source) Dirty(string) []string                { return nil }
func (s source) Doing(id doc.ID) string               { return s.l.state(id).doing }
func (s source) LastAlive(id doc.ID) time.Time        { return s.l.state(id).alive }
func (s source) Kept(hash doc.Hash) []byte            { return s.l.kept[hash] }
func (s source) Similar(*flow.Item) (spc.Range, bool) { return spc.Range{}, false }

// IDs lists the ids of some items, with spaces between them.
func IDs(items []*flow.Item) string {
	return plain.Join(lists.Map(items, func(it *flow.Item) doc.ID { return it.ID }), " ")
}
