package flow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// Subject finds the plan that a move is for. Given a feature, a claim gets the oldest task that its post can take.
func (w World) Subject(m view.Move) *Item {
	it := w.Item(m.ID)
	if it.Kind != view.Feature || m.Kind != view.ClaimMove {
		return it
	}
	for _, task := range w.Graph(it) {
		if plan := w.Item(task.Plan); task.Plan != "" {
			stage := w.Stage(plan)
			if post, free, _ := postFor(stage); post == m.Post && stage == free && w.Locate(plan).State == view.Ready {
				return plan
			}
		}
	}
	return it
}

// Move gives the event for a move, or says why it cannot be made. A done still has to pass gd's verification.
func (w World) Move(m view.Move, it *Item) (event.Moved, []rule.Finding) {
	no := func(message, fix string) (event.Moved, []rule.Finding) {
		return event.Moved{}, []rule.Finding{rule.OutOfTurn.At("", message, fix)}
	}
	switch {
	case m.Kind != view.ClaimMove && m.Kind != view.DoneMove && m.Kind != view.BounceMove:
		return no("there is no move called "+doc.Quote(string(m.Kind)), "choose claim, done or bounce")
	case w.Standing(it) != nil:
		return event.Moved{}, w.Chain(it)
	case !w.IsStaged(it):
		return no(string(it.ID)+" belongs to no staged feature", `set "profile": "staged" in a feature's spec, or follow `+"`gd next`")
	case it.Kind == view.Feature:
		return no(fmt.Sprintf("no task of %s is ready for that", it.ID), "see `gd stage status`, and name a task's plan")
	case m.Who == view.Identity{}:
		return no("gd cannot tell which session this is", "declare it with `gd stage "+string(m.Kind)+" --name NAME`")
	}
	if findings := w.Chain(it); len(findings) > 0 {
		return event.Moved{}, findings
	}
	if p := firstOf(it, w.BouncedOut, w.worktree, w.dependent); p != nil {
		return event.Moved{}, p.Refusal(it)
	}
	stage := w.Stage(it)
	post, _, held := postFor(stage)
	moved := event.Moved{Kind: m.Kind, Hash: it.Plan.Hash, Post: post, Who: m.Who, To: held}
	switch last := it.LastMove(); {
	case post == "", m.Kind == view.ClaimMove && m.Post != post, m.Kind != view.ClaimMove && stage != held:
		return no(fmt.Sprintf("%s is %s, and no stage is skipped", it.ID, stage), w.locateIdle(it).Steps[0].Text)
	case m.Kind == view.ClaimMove:
		return w.claim(m, it, moved)
	case !last.Data.Who.Is(m.Who):
		return no(fmt.Sprintf("%s holds %s, and only they hand it on", last.Data.Who, it.ID), fmt.Sprintf("take it over with `gd stage claim %s --as %s`", it.ID, post))
	case m.Kind == view.BounceMove:
		return bounce(m.Bounce, moved)
	default:
		if moved.SelfReview = last.Data.SelfReview; post == view.Reviewer && !moved.SelfReview {
			if findings := it.madeBy(m.Who); len(findings) > 0 { // who may have taken the holder's name
				return moved, findings
			}
		}
		return handOn(m.Sweep, moved)
	}
}

func (w World) claim(m view.Move, it *Item, moved event.Moved) (event.Moved, []rule.Finding) {
	if p := w.turn(it); moved.Post == view.Coder && p != nil {
		return moved, p.Refusal(it)
	}
	findings := it.madeBy(m.Who)
	if moved.SelfReview = moved.Post == view.Reviewer && len(findings) > 0; moved.SelfReview && !m.SelfReview {
		return moved, findings
	}
	return moved, nil
}

// madeBy is the finding against a reviewer who has been one of the task's makers.
func (it *Item) madeBy(who view.Identity) []rule.Finding {
	maker := event.Last(it.Log, func(made event.Moved) bool { return made.Post != view.Reviewer && made.Who.Is(who) })
	if maker == nil {
		return nil
	}
	return []rule.Finding{rule.ReviewSameModel.At("", fmt.Sprintf("%s was the %s of %s, and a maker does not review", who, maker.Data.Post, it.ID),
		"review it from another session, or with lower confidence by `gd stage claim "+string(it.ID)+" --as reviewer --self-review`")}
}

// lacking is the finding against a move that leaves out some of its flags. Each pair is a flag and its text.
func lacking(what string, pairs ...string) []rule.Finding {
	var missing []string
	for pair := range slices.Chunk(pairs, 2) {
		if text := strings.TrimSpace(pair[1]); text == "" || len(text) > mostNote {
			missing = append(missing, "--"+pair[0])
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return []rule.Finding{rule.HandoverIncomplete.At("", what+" lacks "+plain.Join(missing, ", "), fmt.Sprintf("give each, in at most %d bytes", mostNote))}
}

func bounce(b view.Bounce, moved event.Moved) (event.Moved, []rule.Finding) {
	moved.Bounce, moved.To = &b, view.AgentReady
	findings := lacking("the bounce", "wrong", b.Wrong, "evidence", b.Evidence, "change", b.Change, "rerun", b.Rerun)
	switch {
	case moved.Post == view.Coder:
		return moved, []rule.Finding{rule.OutOfTurn.At("", "a coder has nobody to bounce to", "if the task cannot be built, amend its plan, which takes it back to Planned")}
	case moved.Post == view.Debugger:
		b.Class = ""
	case b.Class == view.Correctness:
		moved.To = view.DebuggerReady
	case b.Class == view.Unbuildable:
		moved.To = view.Planned
	case b.Class != view.Scope && b.Class != view.Tests:
		findings = append(findings, rule.HandoverIncomplete.At("", "a reviewer's bounce needs a class", "give --class as correctness, scope, tests or unbuildable"))
	}
	return moved, findings
}

func handOn(s view.Sweep, moved event.Moved) (event.Moved, []rule.Finding) {
	switch moved.Post {
	case view.Coder:
		moved.To = view.DebuggerReady
	case view.Reviewer:
		moved.To = view.StageDone
	default:
		moved.To, moved.Sweep = view.ReviewReady, &s
		return moved, lacking("the debugger's report",
			"failing-tests", s.FailingTests, "static-errors", s.StaticErrors, "broken-invariants", s.BrokenInvariants, "weak-tests", s.WeakTests,
			"odd-input", s.OddInput, "failing-dependencies", s.FailingDependencies, "races-and-crashes", s.RacesAndCrashes, "permissions", s.Permissions)
	}
	return moved, nil
}

// ChangedSinceHandover says why a reviewer cannot pass what gd has just verified: it is not what the debugger handed on.
func ChangedSinceHandover(it *Item) []rule.Finding {
	handed := event.Last(it.Log, func(m event.Moved) bool { return m.To == view.ReviewReady })
	if handed != nil && handed.Data.Content == it.LastVerified().Content() {
		return nil
	}
	return []rule.Finding{rule.RoleExceeded.At("", string(it.ID)+" has changed since the debugger handed it on, and a reviewer changes nothing",
		"undo that, or send it back with `gd stage bounce "+string(it.ID)+" --class correctness`")}
}

// Unrelated gives the finding against a file that has been committed since a staged task began, unless it is the
// task's own or another task's. gd verify takes any commit for the person's, but a staged session can commit too.
func (w World) Unrelated(it *Item, path string, blob event.OID) []rule.Finding {
	feature := w.Owner(it)
	open := slices.ContainsFunc(w.TaskPlans(feature), func(task *Item) bool {
		return task.Held().Covers(path) || slices.Contains(task.CommittedPaths(), path) || slices.Contains(task.Excusals().Included, path)
	})
	done := event.Last(feature.Log, func(d event.TaskDone) bool {
		return slices.ContainsFunc(w.Item(d.Plan).LastVerified().Files, func(f event.File) bool { return f.Path == path && f.Blob == blob })
	})
	if open || done != nil || doc.MatchAny(w.Settings.Generated, path) {
		return nil
	}
	return []rule.Finding{rule.Drift.At(path, "a commit has changed "+path+", which is not in the manifest",
		"if a session of this task made it, undo that in another commit; otherwise `"+CommandLine("rebase", it.ID)+"` builds on it")}
}

// MoveEvents gives the events of a move: a coder's claim is an executor's grant, and a reviewer's done a verifier's
// verdict. base is for a coder's claim.
func (w World) MoveEvents(it *Item, moved event.Moved, base event.Base) []Write {
	writes, spawn := w.Record(it), event.SpawnID(fmt.Sprintf("stage-%s-%d", it.ID, len(it.Log)))
	if moved.Kind == view.DoneMove {
		moved.Content = it.LastVerified().Content()
	}
	switch moved.To {
	case view.Coding:
		granted := w.Spawned(event.Spawned{Spawn: spawn, Role: event.Executor, Session: moved.Who.Session}, it)
		granted.Model, granted.Grant.Base = "", base // gd does not choose a session's model
		writes = append(writes, Write{it.ID, granted})
	case view.StageDone:
		verdict := doc.Verification{Verdict: doc.Pass, Evidence: "passed by the reviewer " + moved.Who.String()}
		if moved.SelfReview {
			verdict.Evidence += ", who was also a maker, so lower confidence"
		}
		writes = append(writes, Write{it.ID, event.Judged{Spawn: spawn, Content: moved.Content, Verification: verdict}})
	}
	return append(writes, Write{it.ID, moved})
}

// Blocked gives the event that records why a move failed.
func Blocked(it *Item, m view.Move, blocker rule.Finding) []Write {
	if it.Kind != view.Plan || !it.IsTask() || it.Damage != nil || Ended(it.Log) || len(it.Log) == 0 {
		return nil
	}
	return []Write{{it.ID, event.Unmoved{Kind: m.Kind, Who: m.Who, Blocker: blocker}}}
}
