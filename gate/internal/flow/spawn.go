package flow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// A Launch is an agent that the host is about to start.
type Launch struct {
	Role event.Role
	// Visual marks the verifier that looks at a running page.
	Visual bool
	// Dir is the checkout that the agent will start in.
	Dir string
	// On is the model of a runtime that gd does not route, or is empty.
	On route.Model
}

// Admit says why an agent may not start on an item, or gives nothing if it may.
func (w World) Admit(l Launch, it *Item) []rule.Finding {
	p := w.Taken(it)
	if p != nil {
		return p.Refusal(it)
	}
	switch l.Role {
	case event.Executor:
		if findings := w.Chain(it); len(findings) > 0 {
			return findings
		}
		p = firstOf(it, w.unstaged, w.idle, w.worktree, w.canStartExecutor, w.inside(l))
	case event.Reviewer:
		p = firstOf(it, w.Standing, w.reviewable, w.unreviewed, w.requireOtherModel(l))
	case event.Verifier:
		if findings := w.runnable(it); len(findings) > 0 {
			return findings
		}
		p = firstOf(it, w.unstaged, w.idle, w.worktree, w.work, w.unjudged(l), w.inside(l))
	default:
		p = firstOf(it, w.Standing, planOnly, w.draftable)
	}
	if p != nil {
		return p.Refusal(it)
	}
	return nil
}

// Briefable says why an item has no brief for a role, or gives nothing if it has.
func (w World) Briefable(role event.Role, it *Item) []rule.Finding {
	stages := []stage{w.Standing, planOnly, w.planGate}
	switch role {
	case event.Reviewer:
		stages = []stage{w.Standing, w.reviewable}
	case event.Planner:
		stages = []stage{w.Standing, planOnly, w.draftable}
	}
	if p := firstOf(it, stages...); p != nil {
		return p.Refusal(it)
	}
	return nil
}

// Taken holds an item on which an agent that gd started is at work. No other may replace it.
func (w World) Taken(it *Item) *Position {
	s := event.Last(it.Log, func(s event.Spawned) bool { return s.Unattended != nil })
	if s == nil || !it.Awaits(s.Data.Spawn) {
		return nil
	}
	if _, alive := w.AgentDoing(s.Data.Spawn); !alive {
		return nil
	}
	who := s.Data.Model.Family() + " is at work on it already"
	return running(it, roleStation(s.Data.Role), who, who)
}

// idle holds an item whose files gd itself is working on, or has left half way.
func (w World) idle(it *Item) *Position {
	if doing := w.Doing(it.ID); doing != "" {
		return running(it, rule.Verify, doing, "gd is at work on it")
	}
	if Pending(it.Log) != nil {
		return interrupted(it)
	}
	return nil
}

func (w World) inside(l Launch) stage {
	return func(it *Item) *Position {
		dir := w.Dir(it)
		if dir == l.Dir {
			return nil
		}
		step := w.spawn(it, l.Role)
		return blocked(rule.Execute, step, rule.WrongTree.At("", fmt.Sprintf("%s lives in %s, and the %s would start in %s", it.ID, w.Abs(dir), l.Role, w.Abs(l.Dir)),
			fmt.Sprintf("run `cd %s`, spawn it again, and cd back", Quoted(w.Abs(dir)))))
	}
}

// requireOtherModel holds a review whose approval could not count, before anything is spent on it.
func (w World) requireOtherModel(l Launch) stage {
	return func(it *Item) *Position {
		if w.independent(l.On, it.Author()) {
			return nil
		}
		step := w.spawn(it, event.Reviewer)
		return blocked(rule.Review, step, rule.ReviewSameModel.At("", fmt.Sprintf("%s wrote %s, so it cannot review it", l.On, it.ID),
			step.Text+", or have a person set allow_same_model in gd.json"))
	}
}

func (w World) reviewable(it *Item) *Position {
	if it.Kind == view.Feature {
		return firstOf(it, w.document(rule.Spec), w.document(rule.Decompose))
	}
	return firstOf(it, w.planGate, w.upstream)
}

func (w World) unreviewed(it *Item) *Position {
	if p := w.review(it); p != nil && p.Card == view.EscalationCard {
		return p
	}
	step := run(it, CommandLine("next", it.ID), "see what comes next")
	if len(it.Route.Reviewers) == 0 {
		return blocked(rule.Review, step, rule.NotReady.At("", string(it.ID)+" has no review at its tier", step.Text))
	}
	if verdict := w.ReviewVerdict(it); verdict != nil {
		return blocked(rule.Review, step, rule.VerdictStands.At("",
			fmt.Sprintf("%s has said %s on this version of %s", verdict.Data.Model.Family(), verdict.Data.Review.Verdict, it.ID), step.Text))
	}
	return nil
}

func (w World) unjudged(l Launch) stage {
	return func(it *Item) *Position {
		if j := w.VerifierVerdict(it, it.LastVerified().Content()); j != nil {
			step := run(it, CommandLine("next", it.ID), "see what comes next")
			return blocked(rule.Verify, step, rule.VerdictStands.At("",
				fmt.Sprintf("%s has said %s on this content of %s", j.Data.Model.Family(), j.Data.Verification.Verdict, it.ID), step.Text))
		}
		if it.Route.Visual && !l.Visual {
			step := w.spawn(it, event.Verifier)
			return blocked(rule.Verify, step, rule.NotReady.At("/ui_surface", string(it.ID)+" has a ui_surface, which only the visual verifier looks at", step.Text))
		}
		return nil
	}
}

// Spawned fills in the event for an agent that starts on an item. An executor's grant still lacks its base.
func (w World) Spawned(s event.Spawned, it *Item) event.Spawned {
	s.Model = w.ModelFor(s.Role, it)
	switch s.Role {
	case event.Executor:
		s.Subject, s.Asked = it.Plan.Hash, nil
		manifest := lists.Map(it.Plan.Value.Manifest, func(e doc.Entry) doc.Entry { e.Change = ""; return e })
		s.Grant = &event.Grant{Binding: w.Binding(it), Manifest: manifest, Settings: w.SettingsHash}
	case event.Reviewer:
		s.Subject, s.Shares, s.Maker = it.ReviewedHash(), it.shares(""), it.Author()
		s.Asked = lists.Map(s.Asked, func(typed string) string { return plain.Clip(typed, 4000) })
	case event.Verifier:
		s.Subject, s.Maker, s.Asked = it.LastVerified().Content(), it.Executor(), nil
	case event.Planner:
		s.Subject, s.Asked = it.Plan.Hash, nil
	}
	return s
}

// ModelFor is the model that an agent runs on. A batch's verifier is the first that differs from all its executors.
func (w World) ModelFor(role event.Role, items ...*Item) route.Model {
	first := items[0]
	switch role {
	case event.Executor:
		return w.nextExecutor(first)
	case event.Reviewer:
		return first.Route.Reviewer(first.Author())
	}
	for _, it := range items {
		for _, model := range it.Route.Verifiers {
			if !slices.ContainsFunc(items, func(other *Item) bool { return route.Same(model, other.Executor()) }) {
				return model
			}
		}
	}
	return first.Route.Verifier(first.Executor())
}

// Authored gives the event that notes who is writing an item's documents, if that is news.
func Authored(it *Item, author route.Model, session string) []Write {
	var news event.Drafted
	if author != it.Author() {
		news.Author = author
	}
	if session != it.Session() {
		news.Session = session
	}
	if news == (event.Drafted{}) || it.Damage != nil || Ended(it.Log) || it.Elsewhere {
		return nil
	}
	return []Write{{it.ID, news}}
}

// Refuse gives the event that notes a refusal, unless it would only repeat the last one.
func (w World) Refuse(it *Item, role event.Role, findings []rule.Finding, shadow bool) []Write {
	if it.Kind == "" || it.Damage != nil || Ended(it.Log) || it.Elsewhere || len(w.Problems) > 0 {
		return nil
	}
	refused := event.Refused{Role: role, Failures: findings[:min(len(findings), mostRecorded)], Shadow: shadow}
	if n := len(it.Log); n > 0 {
		if last, ok := it.Log[n-1].Data.(event.Refused); ok && doc.HashOf(last) == doc.HashOf(refused) {
			return nil
		}
	}
	return []Write{{it.ID, refused}}
}

// Quoted writes a word so that a POSIX shell takes it as it is.
func Quoted(word string) string {
	safe := func(r rune) bool {
		return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune("/._-:+@", r)
	}
	if word != "" && !strings.ContainsFunc(word, func(r rune) bool { return !safe(r) }) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
