package flow

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// A Position is where an item is, and why it has got no further. Each stage of the line is a function that
// gives a position, or nil to let the item by.
type Position struct {
	Station rule.Station
	State   view.State
	Summary string
	// Card is the decision that is open here. An item that was sent back has one without waiting for it.
	Card view.CardKind
	// Findings say why a step further down the line is refused.
	Findings []rule.Finding
	Steps    []view.Step
	Stalled  bool
}

type stage func(*Item) *Position

func firstOf(it *Item, stages ...stage) *Position {
	for _, s := range stages {
		if p := s(it); p != nil {
			return p
		}
	}
	return nil
}

// Locate says where an item stands. A job at work on it shows as running.
func (w World) Locate(it *Item) Position {
	p := w.locateIdle(it)
	if Closed(it.Log) && it.Damage == nil {
		return p
	}
	if doing := w.Doing(it.ID); doing != "" {
		return *running(it, p.Station, doing, "gd is at work on it")
	}
	if Pending(it.Log) != nil && it.Damage == nil {
		return *interrupted(it)
	}
	return p
}

// locateIdle is where an item stands when no job is at work on it.
func (w World) locateIdle(it *Item) Position {
	if p := w.Standing(it); p != nil {
		return *p
	}
	if it.Kind == view.Feature {
		return *firstOf(it, w.scope, w.worktree, w.tasks, w.featureVerified, w.unlanded, w.ci, w.merge)
	}
	return *firstOf(it, w.BouncedOut, w.Planning, w.planGate, w.upstream, w.review, w.questions, w.NeedsSpendGo,
		w.worktree, w.stagedTask, w.work, w.verifier, w.doubted, w.unlanded, w.ci, w.merge)
}

// Standing holds an item that cannot be judged, or need not be.
func (w World) Standing(it *Item) *Position {
	return firstOf(it, Unknown, damaged, w.ended, w.misconfigured)
}

// Unknown holds an id that names no item.
func Unknown(it *Item) *Position {
	if it.Kind != "" {
		return nil
	}
	create := CommandLine("new plan", it.ID)
	return blocked(rule.Plan, run(it, create, "write its plan"), rule.DocUnreadable.At(PlanFile(it.ID),
		PlanFile(it.ID)+" does not exist, and no feature is called "+string(it.ID),
		"see `gd status` for the ids, or start it with `"+create+"`"))
}

func damaged(it *Item) *Position {
	if it.Damage == nil {
		return nil
	}
	file := ".planning/ledger/" + string(it.ID) + ".jsonl"
	step := view.Step{
		ID: it.ID, Action: view.Decide, Command: "gd doctor --repair",
		Text: "a person runs `gd doctor --repair`, which keeps the valid part, sets the rest aside and asks for a fresh go",
	}
	if errors.Is(it.Damage, event.ErrNewer) {
		step.Command, step.Text = "", "upgrade gd"
	} else if errors.Is(it.Damage, event.ErrLost) {
		step.Text = "if a stash holds it, a person runs `git stash pop`; or else `gd doctor --repair`, which brings back its documents and its work, and asks for a fresh review and go"
	}
	return blocked(rule.Plan, step, rule.LedgerDamaged.At(file, file+": "+it.Damage.Error(), step.Text))
}

func interrupted(it *Item) *Position {
	step := run(it, CommandLine("status", it.ID), "finish the step that was interrupted")
	return blocked(rule.Verify, step, rule.NotReady.At("", "a step on "+string(it.ID)+" is not finished", step.Text))
}

func (w World) misconfigured(it *Item) *Position {
	if len(w.Problems) == 0 {
		return nil
	}
	step := view.Step{ID: it.ID, Action: view.Decide, Command: "gd doctor", Text: "a person mends gd's settings: " + w.Problems[0].Fix}
	return blocked(rule.Plan, step, w.Problems...)
}

func (w World) ended(it *Item) *Position {
	over := func(station rule.Station, state view.State, summary string) *Position {
		return &Position{Station: station, State: state, Summary: summary, Findings: []rule.Finding{
			rule.PlanUnbound.At("", fmt.Sprintf("%s is %s: %s", it.ID, state, summary), "start a follow-up with `gd new plan ID`"),
		}}
	}
	landed := Landed(it.Log)
	switch graduated := event.Last[event.Graduated](it.Log); {
	case it.IsForeign() && len(Incidents(it.Log)) == 0:
		return over(rule.OnCall, view.Done, "landed from another clone")
	case event.Last[event.Canceled](it.Log) != nil:
		return over(reached(it.Log), view.Canceled, "canceled by a person")
	case graduated != nil:
		return over(rule.Execute, view.Done, "prototype, graduated to "+string(graduated.Data.To))
	case landed == nil:
		return nil
	case len(Incidents(it.Log)) > 0:
		return w.onCall(it)
	case it.IsTask():
		return over(rule.Merge, view.Done, "committed as "+landed.Data.Commit.Short()+" on its feature's branch")
	case landed.Data.ByHand:
		return over(rule.OnCall, view.Done, "landed by hand as "+landed.Data.Commit.Short())
	}
	return over(rule.OnCall, view.Done, "landed as "+landed.Data.Commit.Short())
}

func blocked(station rule.Station, step view.Step, findings ...rule.Finding) *Position {
	step.Findings = findings
	return &Position{Station: station, State: view.Blocked, Summary: rule.Names(findings), Findings: findings, Steps: []view.Step{step}}
}

func ready(station rule.Station, summary string, step view.Step, findings ...rule.Finding) *Position {
	return &Position{Station: station, State: view.Ready, Summary: summary, Findings: findings, Steps: []view.Step{step}}
}

func running(it *Item, station rule.Station, summary, who string) *Position {
	step := view.Step{ID: it.ID, Action: view.Wait, Text: "wait: " + who}
	return &Position{Station: station, State: view.Running, Summary: summary, Steps: []view.Step{step}}
}

// waiting makes the position of an item that needs a person. The finding is completed with its remedy.
func waiting(it *Item, station rule.Station, card view.CardKind, r rule.Rule, message string) *Position {
	verb, need := "go", "your go: "+string(card)
	switch card {
	case view.QuestionCard:
		verb, need = "answer", "your answer"
	case view.EscalationCard:
		verb, need = "resolve", "you: review is stuck"
	case view.DriftCard:
		verb, need = "excuse", "you: files outside the plan"
	case view.FileCard:
		verb, need = "excuse", "you: the executor asks for a file"
	case view.ExcuseCard:
		verb, need = "excuse", "you: a check was red before"
	}
	cmd := CommandLine(verb, it.ID)
	fix := fmt.Sprintf("a person decides the %s card in `gd tui`, or with `%s` in their own terminal", card, cmd)
	return &Position{
		Station: station, State: view.Waiting, Summary: "needs " + need, Card: card,
		Findings: []rule.Finding{r.At("", message, fix)},
		Steps:    []view.Step{{ID: it.ID, Action: view.Decide, Text: fix, Command: cmd}},
	}
}

// Refusal is why nothing beyond this position can be done yet.
func (p Position) Refusal(it *Item) []rule.Finding {
	if len(p.Findings) > 0 {
		return p.Findings
	}
	fix := "see `" + CommandLine("next", it.ID) + "`"
	if len(p.Steps) > 0 {
		fix = p.Steps[0].Text
	}
	return []rule.Finding{rule.NotReady.At("", fmt.Sprintf("%s is at %s: %s", it.ID, p.Station, p.Summary), fix)}
}

func (p *Position) saying(summary string) *Position {
	p.Summary = cmp.Or(summary, p.Summary)
	return p
}

// PlanFile is a plan's path from the repository's root.
func PlanFile(id doc.ID) string { return ".planning/plans/" + string(id) + ".json" }

// FeatureFile is the path of a feature's document for a station.
func FeatureFile(id doc.ID, station rule.Station) string {
	return ".planning/features/" + string(id) + "/" + string(station) + ".json"
}

// DocumentsOf names every file that can be a document of an item.
func DocumentsOf(id doc.ID) []string {
	if _, err := doc.ParseID(string(id)); err != nil {
		return nil
	}
	return []string{PlanFile(id), FeatureFile(id, rule.Spec), FeatureFile(id, rule.Decompose), FeatureFile(id, rule.Design)}
}
