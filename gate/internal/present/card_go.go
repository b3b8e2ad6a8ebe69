package present

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

func spendCard(w flow.World, it *flow.Item) view.Card {
	var r rows
	plan := it.Plan.Value
	r.asked(it)
	r.say("Claim", view.Plain, plan.Claim)
	r.add("Chain", chainWords(w, it)...)
	r.add("Reviewer says", lists.Map(Advice(w, it), remarkWords)...)
	for _, q := range plan.Questions {
		answer, _ := it.Answer(q)
		r.say("Answer", view.Plain, q.Question+" → "+answer)
	}
	r.add("Executor", executorWords(w, it)...)
	r.say("Verifier", view.Plain, verifierWords(w, it))
	budget := w.Allowance()
	r.say("At most", view.Plain, fmt.Sprintf("%s under `gd run`: what is left of its budget, for all open work and all roles. A session's own agents have no limit", plain.Dollars(budget.Left(), 2)))
	r.say("May edit", view.Code, lists.Map(plan.Manifest, entryWords)...)
	if spike := event.First[event.Inherited](it.Log); spike != nil {
		whose := "the spike " + string(spike.Data.From)
		if spike.Data.From == it.ID {
			whose = "its executors, before its ledger was repaired,"
		}
		r.say("Takes over", view.Warning, "the code that "+whose+" wrote")
	}
	r.say("gd runs", view.Code, w.Commands(it)...)
	r.say("Probe", view.Muted, probePlanWords(w, it))
	r.say("Pushes", view.Warning, pushWords(w, it), w.Mirrors(it))
	if it.Base() == nil && w.IsCheckout(w.Dir(it)) && (!w.NeedsBranch(it) || it.Branched() != nil) {
		dirty := slices.DeleteFunc(w.Dirty(w.Dir(it)), func(path string) bool { return !plan.Covers(path) })
		r.say("Careful", view.Warning, lists.Map(dirty, func(path string) string { return path + " has uncommitted edits, which would land with this change" })...)
	}
	if stop := it.GaveUp(); stop != nil {
		r.say("So far", view.Bad, "the executor says that it cannot be done: "+stop.Report)
	} else if w.OutOfAttempts(it) != nil {
		r.say("So far", view.Bad, append([]string{"3 attempts are spent"}, lists.Map(w.Setbacks(it), findingWords)...)...)
	} else if it.Repeats() {
		r.say("So far", view.Bad, append([]string{"two attempts have ended the same way"}, lists.Map(w.Setbacks(it), findingWords)...)...)
	}
	changes := changesSince(w, it, view.SpendCard, &r)
	return view.Card{Rows: r, Changes: changes}
}

func scopeCard(w flow.World, it *flow.Item) view.Card {
	var r rows
	spec := it.Spec.Value
	r.asked(it)
	r.say("Goal", view.Plain, spec.Goal)
	r.say("Criteria", view.Plain, lists.Map(spec.Criteria, func(c doc.SpecCriterion) string { return c.ID + " " + c.Statement })...)
	r.say("Invariants", view.Plain, lists.Map(spec.Invariants, invariantWords)...)
	r.say("Not in it", view.Muted, spec.OutOfScope...)
	r.say("Tasks", view.Plain, lists.Map(it.Decompose.Value.Tasks, taskWords)...)
	r.say("Design", view.Plain, designWords(it.Design.Value)...)
	r.say("ADRs", view.Code, it.Design.Value.ADRs...)
	r.add("Chain", chainWords(w, it)...)
	r.add("Reviewer says", lists.Map(Advice(w, it), remarkWords)...)
	r.say("Works on", view.Plain, "branch "+it.BranchName()+", in a worktree of its own; each task needs a spend go")
	if w.Settings.Setup == "" {
		r.say("No setup", view.Muted, "the worktree will lack what git ignores, such as .venv or node_modules, unless gd.json has a setup")
	}
	r.say("gd runs", view.Code, w.Commands(it)...)
	r.say("Pushes", view.Warning, pushWords(w, it), w.Mirrors(it))
	changes := changesSince(w, it, view.ScopeCard, &r)
	return view.Card{Rows: r, Changes: changes}
}

func designWords(d doc.Design) []string {
	words := []string{"its author says that it leaves the architecture as it is"}
	if d.ArchitecturalSurface {
		words[0] = "it changes the architecture"
	}
	if len(d.DomainTerms) > 0 {
		words = append(words, "terms: "+plain.Join(d.DomainTerms, ", "))
	}
	return words
}

// asked shows the request. It is only called the person's where the transcript has them typing it.
func (r *rows) asked(it *flow.Item) {
	request := it.Plan.Value.Request + it.Spec.Value.Request
	if from := doc.ImportOf(it.Plan.Value, it.Spec.Value); from.From != "" {
		r.say("Imported", view.Warning, "from "+from.From)
	}
	typed := it.Asked()
	if at := slices.IndexFunc(typed, func(t string) bool { return strings.Contains(bare(t), bare(request)) }); at >= 0 && len(typed[at]) <= len(request)+300 {
		r.say("You asked", view.Plain, strings.TrimSpace(typed[at]))
		return
	}
	if len(typed) > 0 && !it.IsTask() {
		r.say("You typed", view.Muted, plain.Clip(typed[len(typed)-1], 300))
	}
	r.say("Request", view.Plain, request)
}

// bare is a text's words, without their case or punctuation.
func bare(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) }), " ")
}

func chainWords(w flow.World, it *flow.Item) []view.Text {
	passed, subject := "plan passes the gate", "review"
	if it.Kind == view.Feature {
		passed, subject = "spec, split and design pass the gate", "split"
	} else if feature, task := it.Feature(); feature != "" {
		passed += fmt.Sprintf(", as task %s of %s", task, feature)
	}
	texts := []view.Text{{Text: passed, Tone: view.Good}}
	if shadow := w.Judge(it).Shadow; len(shadow) > 0 {
		texts = append(texts, view.Text{Text: "in shadow: " + rule.Names(shadow), Tone: view.Warning})
	}
	switch verdict, override := w.ReviewVerdict(it), it.Override(); {
	case verdict != nil && verdict.Data.Review.Verdict == doc.Approve:
		return append(texts, judgeWords(subject+": APPROVE", verdict.Data.Model, "author", verdict.Data.Author))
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

// executorWords names everything that the go lets carry out the plan.
func executorWords(w flow.World, it *flow.Item) []view.Text {
	if w.IsStaged(it) {
		return toned(view.Plain, fmt.Sprintf("a session that claims it as coder, up to %d times", flow.AttemptsPerGo),
			fmt.Sprintf("under `gd run`: %s codes, %s debugs and %s reviews", w.PostModel(it, view.Coder), w.PostModel(it, view.Debugger), w.PostModel(it, view.Reviewer)))
	}
	words := fmt.Sprintf("%s, up to %d attempts", it.Route.Executor, flow.AttemptsPerGo)
	if it.Route.Stronger != "" {
		words += ", the last on " + string(it.Route.Stronger)
	}
	if like, ok := w.Similar(it); ok {
		low, high := plain.Dollars(like.Low, 2), plain.Dollars(like.High, 2)
		if high != low {
			low += " to " + high
		}
		words += fmt.Sprintf(" · %s cost %s", plain.Count(like.Plans, "similar plan"), low)
	}
	if !w.IsInstalled("codex") {
		return toned(view.Plain, words)
	}
	return []view.Text{{Text: words}, {Text: "or Codex, on your account, by `gd lane codex run`", Tone: view.Muted}}
}

func verifierWords(w flow.World, it *flow.Item) string {
	switch verifier := string(it.Route.Verifier(it.Route.Executor)); {
	case w.IsStaged(it) || verifier == "":
		return ""
	case w.NeedsVerifier(it):
		return verifier + " reads the result"
	default:
		return verifier + ", only if gd has a doubt"
	}
}

// batchWords says which staged tasks one go for them all lets work at once.
func batchWords(w flow.World, items []*flow.Item) string {
	alone := func(it *flow.Item) bool {
		return !w.IsStaged(it) || !slices.ContainsFunc(items, func(other *flow.Item) bool { return other != it && w.Owner(other) == w.Owner(it) })
	}
	batch := slices.DeleteFunc(slices.Clone(items), alone)
	if len(batch) == 0 {
		return ""
	}
	return plain.Join(lists.Map(batch, func(it *flow.Item) doc.ID { return it.ID }), ", ") + " may be in flight together"
}

func pushWords(w flow.World, it *flow.Item) string {
	if w.Pushes(it) == "" {
		return ""
	}
	return fmt.Sprintf("%s to %s, once it is verified, and opens a pull request for CI", it.BranchName(), w.Remote())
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
	words := t.ID + " " + t.Title + " · covers " + plain.Join(t.Covers, ", ")
	if len(t.DependsOn) > 0 {
		words += " · after " + plain.Join(t.DependsOn, ", ")
	}
	return words
}
