package flow

import (
	"cmp"
	"slices"
	"time"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// Main is the main checkout, as the ledger names it.
const Main = "."

// Branched is the item's own branch, or nil if it has none.
func (it *Item) Branched() *event.Branched {
	if b := event.Last[event.Branched](it.Log); b != nil {
		return &b.Data
	}
	return nil
}

// Base is what the plan's change is measured against, or nil before any work on it.
func (it *Item) Base() *event.Base {
	if r := event.Last[event.Rebased](it.Log); r != nil && r.Data.Tree != "" {
		return &r.Data.Base
	}
	if i := event.First[event.Inherited](it.Log); i != nil {
		return &i.Data.Base
	}
	if g := event.First(it.Log, isGrant); g != nil {
		return &g.Data.Grant.Base
	}
	return nil
}

// BeganAt is when the first executor started on the plan.
func (it *Item) BeganAt() time.Time {
	if g := event.First(it.Log, isGrant); g != nil {
		return g.At
	}
	return time.Time{}
}

// MayReopen reports whether the item is a finished task of a feature that is not finished.
func (w World) MayReopen(it *Item) bool {
	return w.Owner(it) != it && !Ended(w.Owner(it).Log) && Landed(it.Log) != nil
}

// Held is the manifest that a started plan keeps others out of: the last one that it was granted.
func (it *Item) Held() doc.Plan {
	if g := event.Last(it.Log, isGrant); g != nil {
		return doc.Plan{Manifest: g.Data.Grant.Manifest}
	}
	if i := event.First[event.Inherited](it.Log); i != nil {
		return doc.Plan{Manifest: i.Data.Manifest}
	}
	return doc.Plan{}
}

// CommittedPaths lists the files that gd has committed for the plan on a branch.
func (it *Item) CommittedPaths() []string {
	var paths []string
	for _, c := range event.All[event.Committed](it.Log) {
		paths = append(paths, c.Data.Paths...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Checkpointed reports whether gd has committed a file for this task on its feature's branch.
func (it *Item) Checkpointed(path string) bool {
	return it.IsTask() && slices.Contains(it.CommittedPaths(), path)
}

// Owner is the item whose branch holds this one's work: a task's feature, or else the item itself.
func (w World) Owner(it *Item) *Item {
	if id, _ := it.Feature(); id != "" && id != it.ID {
		if feature := w.Item(id); feature.Kind == view.Feature {
			return feature
		}
	}
	return it
}

// Dir is the checkout in which the item's work is done.
func (w World) Dir(it *Item) string {
	owner := w.Owner(it)
	if b := owner.Branched(); b != nil {
		return b.Dir
	}
	if base := it.Base(); base != nil {
		return base.Dir
	}
	if owner.Kind == view.Feature {
		return Main
	}
	if c := event.Last[event.Checked](it.Log); c != nil && w.From == "" && w.IsCheckout(c.Data.Dir) {
		return cmp.Or(c.Data.Dir, Main)
	}
	return cmp.Or(w.From, Main)
}

// Neighbours lists the other unfinished plans that have work in a checkout.
func (w World) Neighbours(it *Item) []*Item {
	var others []*Item
	dir := w.Dir(it)
	for _, id := range w.Begun() {
		if other := w.Item(id); id != it.ID && !Ended(other.Log) && other.Base() != nil && other.Base().Dir == dir {
			others = append(others, other)
		}
	}
	return others
}

// Landing is how the item reaches its target.
func (w World) Landing(it *Item) doc.Land {
	if it.Kind == view.Feature || it.Branched() != nil {
		return cmp.Or(w.Settings.Land, doc.LandBranch)
	}
	return cmp.Or(w.Settings.Land, doc.LandCommit)
}

// NeedsBranch reports whether the item cannot be worked on without a branch of its own.
func (w World) NeedsBranch(it *Item) bool {
	return it.Kind == view.Feature || !it.IsTask() && !it.Route.Prototype && w.Landing(it) != doc.LandCommit
}

// BranchName is the branch that gd makes for an item.
func BranchName(id doc.ID) string { return "gd/" + string(id) }

// BranchName is the item's own branch, or the one that it will get.
func (it *Item) BranchName() string {
	if b := it.Branched(); b != nil {
		return b.Branch
	}
	return BranchName(it.ID)
}

// Target is the branch that the item lands on. It is empty for a detached HEAD.
func (w World) Target(it *Item) string {
	if b := it.Branched(); b != nil {
		return b.Target
	}
	return w.Branch(w.Dir(it))
}

// Remote is where the line pushes.
func (w World) Remote() string { return cmp.Or(w.Settings.CI.Remote, "origin") }
