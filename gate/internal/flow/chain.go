package flow

import (
	"fmt"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// Chain judges everything that must hold before a plan's executor writes or its commands run. It gives all the
// reasons at once, so that nobody finds them out one refusal at a time.
func (w World) Chain(it *Item) []rule.Finding {
	if p := firstOf(it, w.Standing, planOnly, w.planGate); p != nil {
		return p.Refusal(it)
	}
	var findings []rule.Finding
	for _, s := range []stage{w.upstream, w.review, w.questions, w.NeedsSpendGo} {
		if p := s(it); p != nil {
			findings = append(findings, p.Refusal(it)...)
		}
	}
	return findings
}

func planOnly(it *Item) *Position {
	if it.Kind == view.Plan {
		return nil
	}
	step := run(it, CommandLine("next", it.ID), "see which of its tasks is next")
	return blocked(rule.Execute, step, rule.PlanUnbound.At("", string(it.ID)+" is a feature, not a plan", step.Text))
}

func (w World) planGate(it *Item) *Position {
	result := w.JudgePlan(it)
	if result.Pass() {
		return nil
	}
	if it.Untouched() {
		return ready(rule.Plan, "being written", w.write(it, PlanFile(it.ID), "fill in the skeleton"), result.Failures...)
	}
	step := w.write(it, PlanFile(it.ID), "mend "+rule.Names(result.Failures))
	if c := event.Last(it.Log, func(c event.Checked) bool { return c.Hash != "" }); c != nil && it.Plan.Missing {
		step.Text = fmt.Sprintf("copy .planning/ledger/kept/%s back to %s, or have a person run `%s`", c.Data.Hash, PlanFile(it.ID), CommandLine("cancel", it.ID))
	}
	return blocked(rule.Plan, step, result.Failures...)
}

// Untouched reports whether the item is a skeleton that nobody has asked the gate about yet.
func (it *Item) Untouched() bool {
	return doc.IsHint(it.Plan.Value.Claim+it.Spec.Value.Goal) && event.Last[event.Checked](it.Log) == nil
}

// Answer finds the person's answer to a question as it is worded now.
func (it *Item) Answer(q doc.Question) (string, bool) {
	asked := doc.HashOf(q)
	if a := event.Last(it.Log, func(a event.Answered) bool { return a.Question == asked }); a != nil {
		return a.Data.Answer, true
	}
	return "", false
}

// OpenQuestions lists the plan's questions that the person has not answered.
func (it *Item) OpenQuestions() []doc.Question {
	return slices.DeleteFunc(slices.Clone(it.Plan.Value.Questions), func(q doc.Question) bool {
		_, answered := it.Answer(q)
		return answered
	})
}

func (w World) questions(it *Item) *Position {
	open := it.OpenQuestions()
	if len(open) == 0 {
		return nil
	}
	return waiting(it, rule.Execute, view.QuestionCard, rule.QuestionOpen,
		fmt.Sprintf("%s has %s open, the first being %s", it.ID, plain.Count(len(open), "question"), doc.Quote(open[0].Question)))
}

// Commands lists everything that gd will run for an item.
func (w World) Commands(it *Item) []string {
	if it.Route.Prototype {
		return nil
	}
	commands := it.Plan.Value.Commands()
	for _, task := range it.Decompose.Value.Tasks {
		commands = append(commands, task.VerifyCommand)
	}
	if it.Kind == view.Plan {
		commands = append(commands, w.TaskCommand(it), w.Settings.Format)
	}
	for _, check := range w.Settings.Checks {
		commands = append(commands, CheckLine(check))
	}
	if !it.IsTask() {
		commands = append(commands, w.Settings.CI.Command)
	}
	if w.NeedsBranch(it) && (it.Kind == view.Feature || w.Settings.Land != "") {
		commands = append(commands, w.Settings.Setup)
	}
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(commands, func(c string) bool {
		again := seen[c]
		seen[c] = true
		return again
	})
}

// CheckLine is a check as a person is shown it.
func CheckLine(check doc.Check) string {
	if check.Cwd == "" {
		return check.Run
	}
	return "(in " + check.Cwd + ") " + check.Run
}

// Pushes names the remote to which gd will push the item's branch, or is empty.
func (w World) Pushes(it *Item) string {
	if w.Settings.Land != doc.LandPR || it.IsTask() {
		return ""
	}
	return w.Remote()
}

// Binding is the digest of all that the go before the work covers: the spend go of a plan, the scope go of a feature.
func (w World) Binding(it *Item) doc.Hash {
	var answers []string
	for _, q := range it.Plan.Value.Questions {
		answer, _ := it.Answer(q)
		answers = append(answers, answer)
	}
	var upstream doc.Hash
	if feature := w.Owner(it); feature != it {
		upstream = feature.scopeShare(it.Plan.Value.TaskID)
	}
	return doc.HashOf(struct {
		Hash, Upstream    doc.Hash
		Executor, Pushes  string
		Commands, Answers []string
	}{it.Hash(), upstream, string(it.Route.Executor), w.Pushes(it) + w.Mirrors(it), w.Commands(it), answers})
}

// approval finds the go that covers a card's content, or else the note with which it was sent back.
func (it *Item) approval(card view.CardKind, digest doc.Hash) (*event.Record[event.Go], *event.Record[event.Rejected]) {
	given := event.Last(it.trusted(), func(g event.Go) bool { return g.Card == card && g.Digest == digest })
	back := event.Last(it.Log.After(given.Order()), func(r event.Rejected) bool { return r.Card == card && r.Digest == digest })
	if back != nil {
		return nil, back
	}
	return given, nil
}

// NeedsSpendGo holds a plan until the person has given its spend go.
func (w World) NeedsSpendGo(it *Item) *Position {
	if it.Route.Prototype {
		return nil
	}
	return w.requireApproval(it, rule.Execute, view.SpendCard, PlanFile(it.ID))
}

// requireApproval holds an item until a person has given the go that comes before any work on it.
func (w World) requireApproval(it *Item, station rule.Station, card view.CardKind, file string) *Position {
	given, back := it.approval(card, w.Binding(it))
	switch {
	case given != nil:
		return nil
	case back != nil:
		step := w.write(it, file, "answer the person's note "+doc.Quote(back.Data.Note))
		p := blocked(station, step, rule.GoMissing.At("", "the person sent "+string(it.ID)+" back: "+back.Data.Note, step.Text))
		p.Card = card
		return p.saying("sent back: " + back.Data.Note)
	case event.Last(it.Log, func(g event.Go) bool { return g.Card == card }) != nil:
		return waiting(it, station, card, rule.GoMissing, fmt.Sprintf("the %s go on %s has lapsed, because something that it covered has changed", card, it.ID))
	}
	return waiting(it, station, card, rule.GoMissing, fmt.Sprintf("%s has no %s go", it.ID, card))
}

// worktree holds an item whose branch has to be made, or whose worktree is gone.
func (w World) worktree(it *Item) *Position {
	owner := w.Owner(it)
	if b := owner.Branched(); b == nil && w.NeedsBranch(owner) || b != nil && !w.IsCheckout(b.Dir) {
		step := job(owner, view.BranchJob, "make its branch and worktree")
		return ready(rule.Execute, "needs its worktree", step, rule.WrongTree.At("", string(owner.ID)+" has no worktree", step.Text))
	}
	if dir := w.Dir(it); !w.IsCheckout(dir) {
		step := view.Step{ID: it.ID, Action: view.Decide, Command: CommandLine("cancel", it.ID)}
		step.Text = "a person brings that checkout back, with `git worktree repair` if it was moved, or runs `" + step.Command + "`"
		return blocked(rule.Execute, step, rule.WrongTree.At(dir, "the checkout in which "+string(it.ID)+" was started is gone", step.Text))
	}
	return nil
}
