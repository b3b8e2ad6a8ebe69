package flow

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

const (
	// AttemptsPerGo is the number of executors that one spend go pays for.
	AttemptsPerGo = 3
	// stallAfter is longer than the ten minutes that the host allows one command.
	stallAfter = 15 * time.Minute
)

func isGrant(s event.Spawned) bool { return s.Grant != nil }

func (it *Item) stopped(spawn event.SpawnID) *event.Record[event.Stopped] {
	return event.Last(it.Log, func(s event.Stopped) bool { return s.Spawn == spawn })
}

// started is a condition on spawns: the host did start the agent, and nothing else cut it short.
func (it *Item) started(s event.Spawned) bool {
	stop := it.stopped(s.Spawn)
	return stop == nil || stop.Data.Ending != event.NeverStarted && stop.Data.Ending != event.Interrupted
}

// lastRun is the newest executor that was given the plan as it is now.
func (it *Item) lastRun() *event.Record[event.Spawned] {
	return event.Last(it.Log, isGrant, it.started, func(s event.Spawned) bool { return s.Subject == it.Plan.Hash })
}

// Executor is the model that last worked on the plan.
func (it *Item) Executor() route.Model {
	last := event.Last(it.Log, isGrant, it.started)
	if last == nil {
		return it.Route.Executor
	}
	if stop := it.stopped(last.Data.Spawn); stop != nil && stop.Data.Model != "" {
		return stop.Data.Model
	}
	return last.Data.Model
}

// Grant is the one live grant on a plan, or nil. A stop, a newer spawn, a lapse or finished work ends it.
func (w World) Grant(it *Item) *event.Record[event.Spawned] {
	g := event.Last(it.trusted(), isGrant)
	if g == nil || it.Damage != nil || Ended(it.Log) || it.stopped(g.Data.Spawn) != nil || !it.Plan.OK() || g.Data.Grant.Binding != w.Binding(it) {
		return nil
	}
	since := it.Log.After(g.Seq)
	if event.Last(since, isGreen) != nil || event.Last[event.Rejected](since) != nil || event.Last[event.Branched](since) != nil {
		return nil
	}
	return g
}

// attemptsUsed counts the executors that have started under the current go.
func (w World) attemptsUsed(it *Item) int {
	binding := w.Binding(it)
	given, _ := it.approval(view.SpendCard, binding)
	if given == nil {
		return 0
	}
	return len(event.All(it.Log.After(given.Seq), isGrant, it.started, func(s event.Spawned) bool {
		stop := it.stopped(s.Spawn)
		return s.Grant.Binding == binding && (stop == nil || stop.Data.Ending != Faulted && stop.Data.Ending != event.GaveUp)
	}))
}

// atWork is the position of an item on which an agent is at work, or nil.
func (w World) atWork(it *Item, station rule.Station, role event.Role, subject doc.Hash, doing string) *Position {
	s := event.Last(it.Log, func(s event.Spawned) bool { return s.Role == role && s.Subject == subject })
	if s == nil || it.stopped(s.Data.Spawn) != nil || it.gaveVerdict(s.Data.Spawn) {
		return nil
	}
	alive := w.Now.Sub(s.At) < stallAfter || w.Now.Sub(w.LastAlive(it.ID)) < stallAfter
	if s.Data.Unattended != nil {
		var action string
		if action, alive = w.AgentDoing(s.Data.Spawn); action != "" {
			doing += " · " + action
		}
	}
	if alive {
		return running(it, station, s.Data.Model.Family()+" · "+doing, "the "+string(role)+" is at work")
	}
	step := w.spawn(it, role)
	step.Text = "the " + string(role) + " has gone silent; to replace it, " + step.Text
	p := ready(station, "stalled: no sign of the "+string(role), step)
	p.Stalled = true
	return p
}

// gaveVerdict reports whether a judge has given its verdict.
func (it *Item) gaveVerdict(spawn event.SpawnID) bool {
	return event.Last(it.Log, func(r event.Reviewed) bool { return r.Spawn == spawn }) != nil ||
		event.Last(it.Log, func(j event.Judged) bool { return j.Spawn == spawn }) != nil
}

// work holds a plan until it has passed gd's own verification.
func (w World) work(it *Item) *Position {
	if w.Grant(it) != nil {
		p := w.atWork(it, rule.Execute, event.Executor, it.Plan.Hash, it.phase())
		if held := w.canStartExecutor(it); p.Stalled && held != nil {
			held.Stalled = true
			return held
		}
		return p
	}
	last, reopened, red := it.lastRun(), event.Last[event.Reopened](it.Log), event.Last[event.Red](it.Log)
	v := event.Last(it.Log, func(v event.Verified) bool { return v.Hash == it.Plan.Hash })
	switch cut := it.Interrupted(); {
	case cut.Order() > v.Order():
		return w.execute(it, "its executor was interrupted", cut.Data.Unattended.Setbacks...)
	case last == nil && v == nil:
		return w.execute(it, "ready for "+string(w.nextExecutor(it)))
	case it.Route.Prototype:
		return &Position{Station: rule.Execute, State: view.Done, Summary: "prototype: graduate it or cancel it", Findings: []rule.Finding{cannotMerge(it)}}
	case event.Last(it.Log, isAllowance).Order() > max(last.Order(), v.Order()):
		return w.execute(it, "ready to go on with the files that you allowed")
	case reopened.Order() > max(last.Order(), v.Order()) && IsSentBack(reopened.Data):
		return w.execute(it, "sent back: "+reopened.Data.Why, sentBack(it, reopened.Data.Why))
	case reopened.Order() > max(last.Order(), v.Order()):
		return w.execute(it, "reopened: "+reopened.Data.Why, rule.CINotGreen.At("", reopened.Data.Why,
			"spawn the executor; if the fault is not this task's, `"+CommandLine("verify", it.ID)+"` and `"+CommandLine("merge", it.ID)+"` close it again"))
	case v.Order() < last.Order() && it.lastGaveUp() != nil:
		return w.execute(it, "ready for an executor")
	case v.Order() < last.Order() && red.Order() > last.Order() && len(it.Unproven()) > 0:
		p := w.execute(it, "executor stopped before RED", red.Data.Failures...)
		p.Steps[0].Text = "if the executor found the plan wrong, amend it; otherwise " + p.Steps[0].Text
		return p
	case v.Order() < last.Order():
		return ready(rule.Verify, "executor finished", job(it, view.VerifyJob, "check the executor's work"))
	case !w.current(it, v):
		return ready(rule.Verify, "changed since it was verified", job(it, view.VerifyJob, "verify it again"))
	case len(v.Data.Failures) > 0:
		return w.failed(it, v)
	case len(it.Unproven()) > 0:
		return w.execute(it, "the replay was not RED", red.Data.Failures...)
	}
	return nil
}

// Interrupted is the newest executor, if it was cut short on the plan as it is now.
func (it *Item) Interrupted() *event.Record[event.Spawned] {
	s := event.Last(it.Log, isGrant)
	if s == nil || s.Data.Unattended == nil || s.Data.Subject != it.Plan.Hash {
		return nil
	}
	if stop := it.stopped(s.Data.Spawn); stop == nil || stop.Data.Ending != event.Interrupted {
		return nil
	}
	return s
}

// Repeats reports whether the last two executors under this go have ended with the same diff and the same failures.
func (it *Item) Repeats() bool {
	since := it.Log.After(max(event.Last[event.Go](it.Log).Order(), event.Last[event.Rejected](it.Log).Order()))
	last := event.Last(since, isGrant, it.started)
	if last == nil {
		return false
	}
	before, after := event.Last[event.Verified](it.Log[since[0].Seq-1:last.Seq]), event.Last[event.Verified](since.After(last.Seq))
	return before != nil && after != nil && before.Data.Content() == after.Data.Content() && rule.Names(before.Data.Failures) == rule.Names(after.Data.Failures)
}

// nextExecutor is the model of the next attempt. The last that a go pays for is a stronger one, if its card said so.
func (w World) nextExecutor(it *Item) route.Model {
	if given, _ := it.approval(view.SpendCard, w.Binding(it)); given != nil && w.attemptsUsed(it) == AttemptsPerGo-1 {
		return cmp.Or(given.Data.LastModel, it.Route.Executor)
	}
	return it.Route.Executor
}

func cannotMerge(it *Item) rule.Finding {
	return rule.NotReady.At("", string(it.ID)+" is a prototype: it runs no commands and never merges",
		"graduate it with `gd new plan ID --from "+string(it.ID)+"`, or have a person run `"+CommandLine("cancel", it.ID)+"`")
}

// execute is the position of a plan that needs an executor, for the reasons given.
func (w World) execute(it *Item, summary string, reasons ...rule.Finding) *Position {
	p := w.canStartExecutor(it)
	if p == nil {
		p = ready(rule.Execute, summary, w.spawn(it, event.Executor))
	}
	p.Findings = append(p.Findings, reasons...)
	p.Steps[0].Findings = p.Findings
	return p
}

// canStartExecutor holds a plan for which no further executor can start.
func (w World) canStartExecutor(it *Item) *Position {
	return firstOf(it, w.unworkable, w.OutOfAttempts, w.overlap)
}

// OutOfAttempts holds a plan whose go has paid for all the attempts that it allows.
func (w World) OutOfAttempts(it *Item) *Position {
	if it.Route.Prototype || w.attemptsUsed(it) < AttemptsPerGo {
		return nil
	}
	return waiting(it, rule.Execute, view.SpendCard, rule.AttemptsSpent,
		fmt.Sprintf("%s has used the %d attempts that its go paid for", it.ID, AttemptsPerGo)).saying("needs your go: 3 more attempts")
}

// lastGaveUp is the last executor's report that the plan cannot be done, unless a test has been corrected or a file
// allowed since.
func (it *Item) lastGaveUp() *event.Record[event.Stopped] {
	last := it.lastRun()
	if last == nil {
		return nil
	}
	stop := it.stopped(last.Data.Spawn)
	if stop == nil || stop.Data.Ending != event.GaveUp || max(event.Last(it.Log, hasProofs).Order(), event.Last(it.Log, isAllowance).Order()) > stop.Seq {
		return nil
	}
	return stop
}

func hasProofs(red event.Red) bool { return len(red.Proofs) > 0 }

// GaveUp is that report until a fresh go answers it, or is nil.
func (it *Item) GaveUp() *event.Stopped {
	if stop := it.lastGaveUp(); stop != nil && event.Last[event.Go](it.Log.After(stop.Seq)) == nil {
		return &stop.Data
	}
	return nil
}

func (w World) unworkable(it *Item) *Position {
	stop := it.GaveUp()
	if stop == nil {
		return nil
	}
	if len(w.Wanted(it)) > 0 {
		return waiting(it, rule.Execute, view.FileCard, rule.PlanUnworkable, "the executor says: "+stop.Report)
	}
	step := w.write(it, PlanFile(it.ID), "amend what the executor found cannot be done")
	return blocked(rule.Execute, step, rule.PlanUnworkable.At("", "the executor says: "+stop.Report,
		fmt.Sprintf("amend the plan; if only a locked test is wrong, correct it and run `gd red %[1]s --replay`; if the executor is wrong, a person runs `gd go %[1]s`", it.ID))).saying("the executor says that it cannot be done")
}

func isAllowance(e event.Excused) bool { return e.Allowed }

// Wanted lists the files outside the manifest that the last executor was refused, and that a person can allow.
func (w World) Wanted(it *Item) (paths []string) {
	last := it.lastRun()
	if last == nil || it.Route.Prototype || Ended(it.Log) {
		return nil
	}
	for _, r := range event.All[event.Refused](it.Log.After(max(last.Seq, event.Last[event.Rejected](it.Log).Order()))) {
		f := r.Data.Failures[0]
		taken := slices.ContainsFunc(w.Neighbours(it), func(other *Item) bool { return other.Held().Covers(f.Path) })
		if f.Rule == rule.OutOfManifest.Name && filepath.IsLocal(f.Path) && !doc.Protected(f.Path) && !taken && !it.MayEdit(f.Path) {
			paths = lists.AppendNew(paths, f.Path)
		}
	}
	return paths
}

// MayEdit reports whether a file is in the manifest, or has been taken into the change by a person.
func (it *Item) MayEdit(path string) bool {
	return it.Plan.Value.Covers(path) || slices.Contains(it.Excusals().Included, path)
}

func (w World) overlap(it *Item) *Position {
	for _, other := range w.Neighbours(it) {
		path, overlaps := it.Plan.Value.Overlap(other.Held())
		if !overlaps || other.isAtRest() {
			continue
		}
		fix := queuedBehind(it, other)
		step := view.Step{ID: it.ID, Action: view.Wait, Text: fix}
		if _, mutual := other.Plan.Value.Overlap(it.Held()); mutual && !it.isAtRest() || w.IsRed(it) { // each would wait for the other
			step = w.write(it, PlanFile(it.ID), "leave "+path+" to "+string(other.ID)+" or to a later plan")
			fix = step.Text
		}
		return blocked(rule.Execute, step, rule.ManifestOverlap.At(path, string(other.ID)+" has unfinished work in "+path, fix)).saying("queued behind " + string(other.ID))
	}
	return nil
}

// isAtRest reports whether a task has been reopened, and nothing has been done about that yet.
func (it *Item) isAtRest() bool {
	return event.Last[event.Reopened](it.Log).Order() > max(it.lastWork(), event.Last[event.Verified](it.Log).Order())
}

// queuedBehind says what to do about a plan that needs another's files.
func queuedBehind(it, other *Item) string {
	fix := "wait until " + string(other.ID) + " has landed or is canceled"
	if other.Route.Prototype {
		fix = cannotMerge(other).Fix
	}
	if !it.IsTask() {
		fix += ", or run `" + CommandLine("branch", it.ID) + "` for a worktree of its own"
	}
	return fix
}

// IsRed reports whether a plan may have left failing tests in its checkout on purpose.
func (w World) IsRed(it *Item) bool {
	since := it.Log.After(event.Last(it.Log, isGrant, it.started).Order())
	if v := event.Last[event.Verified](since); v != nil {
		return LeavesRed(it, v.Data)
	}
	return it.hasFailingTest() && (w.Grant(it) != nil || len(it.Locks()) > 0)
}

// IsUnfinished reports whether a plan's work may fail the commands of the others in its checkout.
func (w World) IsUnfinished(it *Item) bool { return w.IsRed(it) || w.Grant(it) != nil }

// LeavesRed reports whether a verification found the plan's failing tests still failing.
func LeavesRed(it *Item, v event.Verified) bool {
	return it.hasFailingTest() && rule.Has(v.Failures, rule.CriterionFailed)
}

func (it *Item) hasFailingTest() bool {
	return slices.ContainsFunc(it.Provable(), func(c doc.Criterion) bool { return c.FailingTest != nil })
}

// Setbacks says why the plan needs an executor again. It is empty before the first one.
func (w World) Setbacks(it *Item) []rule.Finding {
	p := firstOf(it, w.work, w.verifier, w.unlanded, w.ci, w.merge)
	if p.Station != rule.Execute && p.State != view.Blocked {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.Findings), func(f rule.Finding) bool {
		return f.Rule == rule.AttemptsSpent.Name || f.Rule == rule.ManifestOverlap.Name
	})
}
