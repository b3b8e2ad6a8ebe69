package guard

import (
	"fmt"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

const stopAndReport = "stop now, and report that you were refused; the conductor asks `gd next`"

// Granted says why an executor may not write or run anything, or gives nothing if it may. The item is the one that
// gd started it on, and nil if gd never did.
func Granted(w flow.World, it *flow.Item, id event.SpawnID) []rule.Finding {
	no := func(why string) []rule.Finding { return []rule.Finding{rule.NoGrant.At("", why, stopAndReport)} }
	if it == nil {
		return no("gd did not start this executor, or its plan is finished")
	}
	if p := w.Standing(it); p != nil {
		return append(no(string(it.ID)+" cannot be worked on"), p.Findings...)
	}
	switch grant, spawn := w.Grant(it), it.SpawnOf(id); {
	case grant != nil && grant.Data.Spawn == id && (!grant.Data.Grant.Unapproved || w.Shadow()):
		return nil
	case spawn != nil && PostOf(spawn.Data) != "":
		if move := it.LastMove(); move != nil && move.Data.Who.Name == RunnerAs(PostOf(spawn.Data)) && flow.IsHeld(w.Stage(it)) && it.Awaits(id) {
			return nil
		}
		return no("this agent no longer holds " + string(it.ID))
	case spawn == nil || spawn.Data.Grant == nil:
		return no("gd did not start this agent as an executor")
	case !it.Plan.OK() || spawn.Data.Grant.Binding != w.Binding(it):
		return no(fmt.Sprintf("%s, or something else that its go covered, has changed since this executor started", it.ID))
	}
	return no(fmt.Sprintf("this executor's grant on %s has ended", it.ID))
}

// RunnerAs is the name under which gd run holds a post. One agent can take over from another under it.
func RunnerAs(post view.Post) string { return "gd run's " + string(post) }

// PostOf is the post of a staged task for which gd run started an agent, or is empty.
func PostOf(s event.Spawned) view.Post {
	if s.Unattended == nil {
		return ""
	}
	return s.Unattended.Post
}

// MayEdit judges a granted executor's edit of a path in the plan's checkout.
func MayEdit(w flow.World, it *flow.Item, path string) []rule.Finding {
	_, locked := it.Locks()[path]
	switch generated := doc.MatchAny(w.Settings.Generated, path) && !doc.Protected(path); {
	case !it.MayEdit(path) && !generated:
		return []rule.Finding{Outside(w, it, path)}
	case locked && !it.MayAddToTests():
		return []rule.Finding{rule.TestLocked.At(path, path+" has been locked since it was proven RED",
			"make it pass by changing production code; if the test itself is wrong, stop, and start your report with `CANNOT BE DONE:` and what is wrong with it")}
	case !generated && !it.IsTestSide(path) && !it.IsInline(path) && len(it.Unproven()) > 0:
		first := "write the failing tests"
		if it.Unproven()[0].FailingTest == nil {
			first = "leave production code as it is"
		}
		return []rule.Finding{rule.RedFirst.At(path, path+" is production code, and gd has not yet run the tests without the change",
			first+", run `"+flow.CommandLine("red", it.ID)+"`, and then edit it")}
	}
	return nil
}

// Outside is the finding against an executor's edit of a file that its plan does not list.
func Outside(w flow.World, it *flow.Item, path string) rule.Finding {
	return rule.OutOfManifest.At(path, fmt.Sprintf("%s is not in the manifest of %s", doc.Quote(path), it.ID),
		fmt.Sprintf("edit only these, under %s: %s; if the plan cannot work without it, do the rest, and start your report with `CANNOT BE DONE:` and why. The person can then allow it",
			w.Abs(w.Dir(it)), plain.Clip(plain.Join(it.Plan.Value.Paths(), ", "), 600)))
}

// MayReplay judges an executor's `gd red --replay`, which would relock a test that it has changed.
func MayReplay(it *flow.Item) []rule.Finding {
	if len(it.Locks()) == 0 {
		return nil
	}
	return []rule.Finding{rule.TestLocked.At("", "a replay locks the tests afresh, which an executor may not do once they are RED",
		"if a test is wrong, stop and report what is wrong with it")}
}

// Unplanned judges an edit that no executor makes, in a repository that has asked for the edit gate. Only prose is
// free, since tests and configuration are how a check gets weakened.
func Unplanned(w flow.World, dir, path string) []rule.Finding {
	files := route.Files{Tests: w.Settings.Tests}
	if route.IsProse(path) && !files.IsTest(path) || doc.Protected(path) || doc.MatchAny(w.Settings.Generated, path) {
		return nil
	}
	for _, id := range w.Open() {
		if it := w.Item(id); it.MayEdit(path) && w.Dir(it) == dir && w.Standing(it) == nil && w.NeedsSpendGo(it) == nil {
			return nil
		}
	}
	if !files.IsProduction(path) && !w.IsCommittable(path) { // such as .env, which no plan could land
		return nil
	}
	return []rule.Finding{rule.EditUnplanned.At(path, "no plan with a go covers "+doc.Quote(path),
		"plan the change with `gd new plan ID`, or have a person delete .planning/ENFORCE_EDITS")}
}
