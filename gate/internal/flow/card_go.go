package flow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/view"
)

func goChoices(label string) []view.Choice {
	return []view.Choice{{Verb: view.Go, Label: label}, {Verb: view.Reject, Label: "send back with a note", NeedsNote: true}}
}

func (w World) spendCard(it *Item) view.Card {
	var r rows
	plan := it.Plan.Value
	r.asked(it)
	r.say("Claim", view.Plain, plan.Claim)
	r.add("Chain", w.chainWords(it)...)
	for _, q := range plan.Questions {
		answer, _ := it.Answer(q)
		r.say("Answer", view.Plain, q.Question+" → "+answer)
	}
	r.say("Executor", view.Plain, w.executorWords(it))
	r.say("May edit", view.Code, each(plan.Manifest, entryWords)...)
	if spike := event.First[event.Inherited](it.Log); spike != nil {
		r.say("Takes over", view.Warning, "the code that the spike "+string(spike.Data.From)+" wrote")
	}
	r.say("gd runs", view.Code, w.Commands(it)...)
	r.say("Pushes", view.Warning, w.pushWords(it))
	if it.Base() == nil && w.IsCheckout(w.Dir(it)) && (!w.NeedsBranch(it) || it.Branched() != nil) {
		dirty := slices.DeleteFunc(w.Dirty(w.Dir(it)), func(path string) bool { return !plan.Covers(path) })
		r.say("Careful", view.Warning, each(dirty, func(path string) string { return path + " has uncommitted edits, which would land with this change" })...)
	}
	if w.attempts(it) != nil {
		r.say("So far", view.Bad, append([]string{"3 attempts are spent"}, each(w.Setbacks(it), findingWords)...)...)
	}
	changes := w.changes(it, view.SpendCard, &r)
	return view.Card{Rows: r, Changes: changes, Choices: goChoices("go")}
}

func (w World) scopeCard(it *Item) view.Card {
	var r rows
	spec := it.Spec.Value
	r.asked(it)
	r.say("Goal", view.Plain, spec.Goal)
	r.say("Criteria", view.Plain, each(spec.Criteria, func(c doc.SpecCriterion) string { return c.ID + " " + c.Statement })...)
	r.say("Invariants", view.Plain, each(spec.Invariants, invariantWords)...)
	r.say("Not in it", view.Muted, spec.OutOfScope...)
	r.say("Tasks", view.Plain, each(it.Decompose.Value.Tasks, taskWords)...)
	r.add("Chain", w.chainWords(it)...)
	r.say("Works on", view.Plain, "branch "+it.branch()+", in a worktree of its own; each task needs a spend go")
	if w.Settings.Setup == "" {
		r.say("No setup", view.Muted, "the worktree will lack what git ignores, such as .venv or node_modules, unless gd.json has a setup")
	}
	r.say("gd runs", view.Code, w.Commands(it)...)
	r.say("Pushes", view.Warning, w.pushWords(it), w.mirrors(it))
	changes := w.changes(it, view.ScopeCard, &r)
	return view.Card{Rows: r, Changes: changes, Choices: goChoices("go")}
}

func (w World) mergeCard(it *Item) view.Card {
	var r rows
	v := it.LastVerified()
	r.asked(it)
	r.say("Claim", view.Plain, it.Plan.Value.Claim+it.Spec.Value.Goal)
	r.add("Evidence", w.evidenceWords(it)...)
	r.say("Read the test", view.Warning, w.thinProofs(it)...)
	r.add("CI", w.ciWords(it))
	if back := event.Last(it.Log, func(r event.Rejected) bool { return r.Card == view.MergeCard }); back != nil {
		r.say("Your note", view.Plain, back.Data.Note)
	}
	if it.relocked() {
		r.say("Careful", view.Warning, "a test was changed after it was first RED, and was proven again by a replay")
	}
	r.say("Executor says", view.Muted, w.accounts(it)...)
	r.say("Left out", view.Warning, appendNew(it.Excusals().LeftOut, Paths(it.Excusals().Left)...)...)
	files := each(v.Files, func(f event.File) string {
		if f.Blob == "" {
			return "- " + f.Path
		}
		return "  " + f.Path
	})
	if it.Kind == view.Plan {
		files = append(files, "  "+planFile(it.ID))
	}
	r.say("Lands", view.Code, each(files, strings.TrimSpace)...)
	r.say("How", view.Plain, w.landingWords(it))

	card := view.Card{Diff: string(w.Kept(v.Patch)), Choices: goChoices("merge")}
	if seen := it.lastSeen(view.MergeCard); seen != nil && seen.Patch != v.Patch {
		r.say("Changed", view.Warning, "the diff is not the one that you last saw")
		card.Changes = udiff.Unified("the diff that you last saw", "the diff now", string(w.Kept(seen.Patch)), card.Diff)
	}
	card.Rows = r
	return card
}

// asked shows the request. It is only called the person's where the transcript has them typing it.
func (r *rows) asked(it *Item) {
	request := it.Plan.Value.Request + it.Spec.Value.Request
	typed := it.Asked()
	if slices.ContainsFunc(typed, func(t string) bool { return strings.EqualFold(strings.TrimSpace(t), request) }) {
		r.say("You asked", view.Plain, request)
		return
	}
	if len(typed) > 0 && !it.IsTask() {
		r.say("You typed", view.Muted, clip(typed[len(typed)-1], 300))
	}
	r.say("Request", view.Plain, request)
}

// Asked is what the person had last typed when the item was first reviewed, and before later reviews.
func (it *Item) Asked() []string {
	var typed []string
	for _, s := range event.All[event.Spawned](it.Log) {
		typed = appendNew(typed, s.Data.Asked...)
	}
	return typed
}

func clip(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}

func (w World) chainWords(it *Item) []view.Text {
	passed, subject := "plan passes the gate", "review"
	if it.Kind == view.Feature {
		passed, subject = "spec, split and design pass the gate", "split"
	} else if feature, task := it.Feature(); feature != "" {
		passed += fmt.Sprintf(", as task %s of %s", task, feature)
	}
	texts := []view.Text{{Text: passed, Tone: view.Good}}
	if shadow := w.Judge(it).Shadow; len(shadow) > 0 {
		texts = append(texts, view.Text{Text: "in shadow: " + ruleNames(shadow), Tone: view.Warning})
	}
	switch seal, override := w.Seal(it), it.override(); {
	case seal != nil && seal.Data.Review.Verdict == doc.Approve:
		return append(texts, judgeWords(subject+": APPROVE", seal.Data.Model, "author", seal.Data.Author))
	case override != nil:
		return append(texts, view.Text{Text: subject + ": overridden by a person: " + override.Data.Note, Tone: view.Warning})
	}
	return append(texts, view.Text{Text: subject + ": skipped", Tone: view.Warning})
}

func judgeWords(verdict string, judge route.Model, role string, maker route.Model) view.Text {
	if judge == "" { // a staged reviewer, whose model gd does not see
		return view.Text{Text: verdict, Tone: view.Good}
	}
	text := fmt.Sprintf("%s by %s (%s: %s)", verdict, judge.Family(), role, cmp.Or(maker.Family(), "unknown"))
	if route.Same(judge, maker) {
		return view.Text{Text: text + "; one model, so lower confidence", Tone: view.Warning}
	}
	return view.Text{Text: text, Tone: view.Good}
}

func (w World) executorWords(it *Item) string {
	if w.IsStaged(it) {
		return fmt.Sprintf("a session that claims it as coder, up to %d times", attemptsPerGo)
	}
	words := fmt.Sprintf("%s, up to %d attempts", it.Route.Executor, attemptsPerGo)
	if like, ok := w.Similar(it); ok {
		low, high := dollars(like.Low), dollars(like.High)
		if high != low {
			low += " to " + high
		}
		words += fmt.Sprintf(" · %s cost %s", count(like.Plans, "similar plan"), low)
	}
	return words
}

func dollars(usd float64) string {
	if usd < 0.01 {
		return "<$0.01"
	}
	return fmt.Sprintf("$%.2f", usd)
}

func (w World) pushWords(it *Item) string {
	if w.pushes(it) == "" {
		return ""
	}
	return fmt.Sprintf("%s to %s, once it is verified, and opens a pull request for CI", it.branch(), w.Remote())
}

func (w World) landingWords(it *Item) string {
	target := cmp.Or(w.Target(it), "the detached HEAD")
	switch w.Landing(it) {
	case doc.LandPR:
		return fmt.Sprintf("pushes %s to %s and merges its pull request into %s", it.branch(), w.Remote(), target)
	case doc.LandBranch:
		return fmt.Sprintf("fast-forwards %s to %s; nothing is pushed", target, it.branch())
	}
	return fmt.Sprintf("one commit on %s, %q; nothing is pushed", target, it.Subject())
}

func (w World) evidenceWords(it *Item) []view.Text {
	var texts []view.Text
	for _, ran := range it.Runs() {
		text := view.Text{Text: ran.Label + ": " + ran.Command, Tone: view.Good}
		if !ran.OK {
			text = view.Text{Text: ran.Label + " failed, and a person excused it: " + ran.Command, Tone: view.Warning}
		}
		texts = append(texts, text)
	}
	if len(w.Settings.Checks) == 0 {
		texts = append(texts, view.Text{Text: "not checked: gd.json has no checks", Tone: view.Warning})
	}
	if j := w.Judgement(it, it.LastVerified().Content()); j != nil {
		texts = append(texts, judgeWords("verifier: "+string(j.Data.Verification.Verdict), j.Data.Model, "executor", j.Data.Executor))
	} else if len(it.Route.VerifyReasons) > 0 {
		texts = append(texts, view.Text{Text: "verifier: waived by the reviewer", Tone: view.Muted})
	}
	return texts
}

// plans lists a plan by itself, or the finished plans of a feature.
func (w World) plans(it *Item) []*Item {
	if it.Kind == view.Plan {
		return []*Item{it}
	}
	var ids []doc.ID
	for _, done := range event.All[event.TaskDone](it.Log) {
		ids = appendNew(ids, done.Data.Plan)
	}
	return each(ids, func(id doc.ID) *Item { return w.asItEnded(w.Item(id)) })
}

// accounts gives the last word of each plan's executor, which holds what it decided by itself.
func (w World) accounts(it *Item) []string {
	var texts []string
	for _, plan := range w.plans(it) {
		stop := event.Last(plan.Log, func(s event.Stopped) bool { return s.Report != "" })
		switch {
		case stop == nil:
		case plan == it:
			texts = append(texts, stop.Data.Report)
		default:
			texts = append(texts, string(plan.ID)+": "+stop.Data.Report)
		}
	}
	return texts
}

// thinProofs names the plans, of a feature or by itself, whose tests only a person can now vouch for.
func (w World) thinProofs(it *Item) []string {
	var texts []string
	for _, plan := range w.plans(it) {
		if plan.ThinlyRed() && w.Judgement(plan, plan.LastVerified().Content()) == nil {
			texts = appendNew(texts, "the RED of "+string(plan.ID)+" was only a missing name, which a test that asserts nothing shows too, and no verifier has read it")
		}
	}
	return texts
}

// Runs lists the commands behind the item's state: the newest RED of each criterion, then the last verification.
func (it *Item) Runs() []event.Ran {
	var runs []event.Ran
	for _, red := range event.All[event.Red](it.Log) {
		for _, ran := range red.Data.Runs {
			runs = append(slices.DeleteFunc(runs, func(r event.Ran) bool { return r.Label == ran.Label }), ran)
		}
	}
	verified := it.LastVerified().Runs
	runs = slices.DeleteFunc(runs, func(r event.Ran) bool {
		stale := len(verified) > 0 && !r.OK
		return stale || slices.ContainsFunc(verified, func(v event.Ran) bool { return v.Label == r.Label })
	})
	return append(runs, verified...)
}

func entryWords(e doc.Entry) string {
	switch e.Action {
	case doc.Create:
		return "+ " + e.Path
	case doc.Delete:
		return "- " + e.Path
	case doc.Rename:
		return "> " + e.Path + " to " + e.To
	}
	return "~ " + e.Path
}

func invariantWords(i doc.Invariant) string { return i.Statement + " (" + i.Limit + ")" }

func taskWords(t doc.Task) string {
	words := t.ID + " " + t.Title + " · covers " + join(t.Covers, ", ")
	if len(t.DependsOn) > 0 {
		words += " · after " + join(t.DependsOn, ", ")
	}
	return words
}
