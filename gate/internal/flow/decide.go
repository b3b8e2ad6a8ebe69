package flow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/dispute"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// mostNote caps a person's words in the ledger.
const mostNote = 8000

// Decide gives the events that a decision means for one of its subjects, or says why it does not count.
func (w World) Decide(d view.Decision, subject view.Subject) ([]Write, []rule.Finding) {
	it := w.Item(subject.ID)
	if findings := w.admissible(d, it, subject.Digest); len(findings) > 0 {
		return nil, findings
	}
	by := event.By{Channel: d.Channel, Note: strings.TrimSpace(d.Note)}
	// The documents that were decided on are recorded first, so that they are kept.
	writes := w.Record(it)
	add := func(data event.Data) ([]Write, []rule.Finding) { return append(writes, Write{it.ID, data}), nil }
	switch d.Verb {
	case view.Go:
		given := event.Go{Seen: w.Seen(it, d.Card), By: by}
		if d.Card == view.ScopeCard {
			given.Shares = it.shares(it.Design.Hash)
		}
		if len(d.Subjects) > 1 {
			given.Batch = lists.Map(d.Subjects, func(s view.Subject) doc.ID { return s.ID })
		}
		return add(given)
	case view.Reject:
		return add(event.Rejected{Seen: w.Seen(it, d.Card), By: by})
	case view.Answer:
		answers, findings := answer(it, d.Answers, by)
		return append(writes, answers...), findings
	case view.Override, view.Revise, view.Simplify:
		return add(event.Resolved{Verb: d.Verb, Hash: it.ReviewedHash(), Shares: it.shares(""), By: by})
	case view.LeaveOut, view.Include:
		paths, findings := w.narrow(it, d)
		return append(writes, Write{it.ID, event.Excused{Paths: paths, Include: d.Verb == view.Include, Allowed: d.Card == view.FileCard, By: by}}), findings
	case view.Excuse:
		if v := it.LastVerified(); len(v.RedAnyway) > 0 {
			return add(event.Excused{Checks: v.RedAnyway, By: by})
		}
		return add(event.Excused{CI: it.LastVerified().Content(), By: by})
	case view.Close:
		return add(event.Closed{By: by})
	case view.Dispute:
		disputed, findings := dispute.Against(w.Disputable(it), d.Station, by)
		return append(writes, Write{it.ID, disputed}), findings
	}
	return append(writes, w.cancel(it, event.Canceled{Restored: d.Verb == view.Restore, By: by})...), nil
}

func (w World) admissible(d view.Decision, it *Item, digest doc.Hash) []rule.Finding {
	no := func(r rule.Rule, message, fix string) []rule.Finding { return []rule.Finding{r.At("", message, fix)} }
	person := slices.Contains([]view.Channel{view.Dashboard, view.Terminal, view.Typed}, d.Channel)
	if !person && (d.Channel != view.Agent || d.Verb != view.Dispute) {
		return no(rule.HumanOnly, "only a person makes this decision", "ask them to decide it in `gd tui`")
	}
	p := w.Locate(it)
	if now := w.Cards(it, p)[d.Card]; now == "" || now != digest {
		return no(rule.CardStale, fmt.Sprintf("%s has moved on since its %s card was shown; it is at %s (%s)", it.ID, d.Card, p.Station, p.Summary),
			"open the card again, if it is still there")
	}
	choices := w.Choices(it, d.Card)
	i := slices.IndexFunc(choices, func(c view.Choice) bool { return c.Verb == d.Verb })
	switch {
	case i < 0:
		return no(rule.NotReady, fmt.Sprintf("the %s card takes no %q", d.Card, d.Verb), "choose one of: "+plain.Join(lists.Map(choices, func(c view.Choice) view.Verb { return c.Verb }), ", "))
	case choices[i].NeedsNote && strings.TrimSpace(d.Note) == "":
		return no(rule.NotReady, "this decision needs a note", "say why, in a few words")
	case len(d.Note) > mostNote:
		return no(rule.NotReady, fmt.Sprintf("the note is over %d bytes", mostNote), "shorten it")
	}
	return nil
}

// IsGo reports whether a card asks for one of the three gos.
func IsGo(kind view.CardKind) bool {
	return kind == view.ScopeCard || kind == view.SpendCard || kind == view.MergeCard
}

func answer(it *Item, answers map[string]string, by event.By) ([]Write, []rule.Finding) {
	var writes []Write
	open := it.OpenQuestions()
	for _, q := range open {
		if text := strings.TrimSpace(answers[q.ID]); text != "" {
			writes = append(writes, Write{it.ID, event.Answered{ID: q.ID, Question: doc.HashOf(q), Answer: plain.Clip(text, mostNote), By: by}})
		}
	}
	if len(writes) == 0 || len(writes) < len(answers) {
		return nil, []rule.Finding{rule.QuestionOpen.At("/open_questions", "an answer is empty, or is to no open question",
			"answer one of: "+plain.Join(lists.Map(open, func(q doc.Question) string { return q.ID }), ", "))}
	}
	return writes, nil
}

func (w World) narrow(it *Item, d view.Decision) ([]string, []rule.Finding) {
	listed := it.LastVerified().Drift
	if d.Card == view.FileCard {
		listed = w.Wanted(it)
	}
	if len(d.Paths) == 0 {
		return listed, nil
	}
	for _, path := range d.Paths {
		if !slices.Contains(listed, path) {
			return nil, []rule.Finding{rule.NotReady.At(path, doc.Quote(path)+" is not on the "+string(d.Card)+" card", "name some of: "+plain.Join(listed, ", "))}
		}
	}
	return d.Paths, nil
}

func (w World) cancel(it *Item, canceled event.Canceled) []Write {
	var writes []Write
	if it.Kind == view.Feature {
		for _, task := range w.TaskPlans(it) {
			writes = append(append(writes, w.Record(task)...), Write{task.ID, canceled})
		}
	}
	return append(writes, Write{it.ID, canceled})
}

// LeaveCheckout tells the other plans in a checkout that a plan is leaving it, so that its files do not become their drift.
func (w World) LeaveCheckout(it *Item, left []event.File) []Write {
	if len(left) == 0 {
		return nil
	}
	var writes []Write
	for _, other := range w.Neighbours(it) {
		if other.Damage == nil {
			writes = append(writes, Write{other.ID, event.Excused{Left: left, LeftBy: it.ID}})
		}
	}
	return writes
}

// JobDue is the job that a decision has made due, which the person should not have to ask for.
func (w World) JobDue(it *Item) *view.Job {
	p := w.Locate(it)
	if p.State != view.Ready || p.Steps[0].Job == nil || p.Steps[0].Job.Kind == view.CIJob {
		return nil
	}
	due := *p.Steps[0].Job
	due.Wake, due.IfDue = true, true
	return &due
}

// Incident gives the event that records an escape against a landed item.
func (w World) Incident(it *Item, incident event.Incident) ([]Write, []rule.Finding) {
	if it.Kind == "" {
		return nil, []rule.Finding{rule.DocUnreadable.At("", string(it.ID)+" is no item, and no commit that gd landed",
			"see `gd status --all` for the ids, and pull if another clone has landed it")}
	} else if p := damaged(it); p != nil {
		return nil, p.Findings
	}
	if Landed(it.Log) == nil {
		return nil, []rule.Finding{rule.NotReady.At("", string(it.ID)+" has not landed, so nothing has escaped",
			"name a landed item or its commit; to stop unfinished work, a person sends it back or cancels it")}
	}
	incident.Note = plain.Clip(incident.Note, mostNote)
	return []Write{{it.ID, incident}}, nil
}
