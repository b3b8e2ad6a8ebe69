package gate

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/evidence"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/present"
	"github.com/gated-downshift/gd/gate/internal/review"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// Card makes the card of one kind for an item, or the one that it stands at if kind is empty. A spend card can
// cover several. If there is no such card, the error is a *Refusal.
func (l *Line) Card(ctx context.Context, kind CardKind, ids ...ID) (Card, error) {
	if len(ids) == 0 {
		return Card{}, errors.New("a card needs an id")
	}
	r := l.load.ReadAll(ctx)
	var items []*flow.Item
	for _, id := range ids {
		if it := r.Item(id); !slices.Contains(items, it) {
			items = append(items, it)
		}
	}
	card, findings := present.Card(r.World, kind, items...)
	if r.Err != nil || len(findings) > 0 {
		return Card{}, cmp.Or[error](r.Err, &Refusal{findings})
	}
	return card, nil
}

// Decide records a person's decision, for all of the card's subjects or for none, provided that each is still as
// the card showed it. It runs nothing: an outcome's Then is for the caller to Run.
func (l *Line) Decide(ctx context.Context, d Decision) ([]Outcome, error) {
	if len(d.Subjects) == 0 {
		return nil, errors.New("a decision needs the subjects of the card that it answers")
	}
	switch d.Verb {
	case VerbRestore:
		return l.cancelAndRestore(ctx, d)
	case VerbCancel:
		return l.cancel(ctx, d)
	}
	return l.decide(ctx, d)
}

// cancel touches no file, so it waits for no job.
func (l *Line) cancel(ctx context.Context, d Decision) ([]Outcome, error) {
	id, work := d.Subjects[0].ID, evidence.Work{World: l.load.Read(ctx).World}
	left, _ := work.Leave(ctx, work.Item(id), false) // at worst its files are drift for others, and git's trouble must not bar the way out
	outcomes, err := l.decide(ctx, d, left...)
	if err == nil && outcomes[0].Pass {
		j := l.newJob(ctx, Job{})
		it, events := j.Item(id), len(j.Item(id).Log)
		outcomes[0].Notes = slices.Concat(outcomes[0].Notes, j.Withdraw(ctx, it), j.Tidy(ctx, it), evidence.KeptSince(it, events))
	}
	return outcomes, err
}

func (l *Line) decide(ctx context.Context, d Decision, before ...flow.Write) (outcomes []Outcome, err error) {
	err = l.load.Change(ctx, func(c *load.Change) error {
		c.Drafts = d.Verb == VerbCancel || d.Verb == VerbRestore // a feature takes its tasks' drafts with it
		writes, refused, seen := before, []Finding(nil), map[ID]int{}
		for _, subject := range d.Subjects {
			more, findings := meaning(c, d, subject)
			writes, refused, seen[subject.ID] = append(writes, more...), append(refused, findings...), len(c.Item(subject.ID).Log)
		}
		if outcomes = lists.Map(d.Subjects, func(s Subject) Outcome { return view.No(s.ID, refused...) }); len(refused) > 0 {
			return nil
		}
		holders := c.RemarkHolders(d.Subjects[0].ID) // before some of them are reopened
		if err := c.Append(writes...); err != nil {
			return err
		}
		for i, subject := range d.Subjects {
			outcomes[i] = l.decided(c, d, c.Item(subject.ID), seen[subject.ID])
		}
		if sendsBack(d) {
			return sent(c, holders...)
		}
		return nil
	})
	return outcomes, err
}

func sendsBack(d Decision) bool { return d.Card == CardMerge && d.Verb == VerbReject }

// meaning gives the events of a decision on one subject. A no at merge takes the person's remarks with it.
func meaning(c *load.Change, d Decision, subject Subject) ([]flow.Write, []Finding) {
	if !sendsBack(d) {
		return c.World.Decide(d, subject)
	}
	remarks := c.Remarks(subject.ID)
	d.Note = review.NoteFor(d.Note, remarks)
	writes, findings := c.World.Decide(d, subject)
	if len(findings) > 0 {
		return nil, findings
	}
	return review.SendBack(c.World, c.Item(subject.ID), writes, remarks), nil
}

// decided says what has been recorded and what is due now, and tells the item's session, which knew of seen events.
func (l *Line) decided(c *load.Change, d Decision, it *flow.Item, seen int) Outcome {
	outcome, news := view.Yes(it.ID), it.Log[len(it.Log)-1:]
	if sendsBack(d) { // and the tasks that it has reopened
		news = it.Log[event.Last[event.Rejected](it.Log).Seq-1:]
	}
	for _, entry := range present.Entries(it.ID, news) {
		outcome.Notes = append(outcome.Notes, entry.Text)
	}
	outcome.Notes = append(outcome.Notes, c.Told...)
	if outcome.Then = c.World.JobDue(it); d.Channel == ChannelDashboard || d.Channel == ChannelTerminal {
		l.tell(c, it, seen, outcome.Then == nil)
	}
	return outcome
}

// cancelAndRestore writes its intent with the cancellation, so that a crash leaves the files to the next command.
func (l *Line) cancelAndRestore(ctx context.Context, d Decision) (outcomes []Outcome, err error) {
	id, r := d.Subjects[0].ID, l.load.Read(ctx)
	err = l.inCheckout(ctx, Job{}, r.World.Dir(r.Item(id)), func(j *jobRun) error {
		before, err := j.Leave(ctx, j.Item(id), true)
		if err != nil {
			return err
		}
		if outcomes, err = l.decide(ctx, d, before...); err != nil || !outcomes[0].Pass {
			return err
		}
		j.reader.Reload(id)
		it := j.Item(id)
		outcomes[0].Notes = append(outcomes[0].Notes, j.Withdraw(ctx, it)...)
		notes, err := j.Finish(ctx, it)
		if outcomes[0].Notes = append(outcomes[0].Notes, notes...); it.Base() != nil && it.Branched() == nil {
			outcomes[0].Notes = append(outcomes[0].Notes, "its work is kept as refs/gd/"+string(id)+"/canceled")
		}
		if err != nil {
			return err
		}
		notes, err = j.Uncommit(ctx, it)
		outcomes[0].Notes = append(outcomes[0].Notes, notes...)
		return err
	})
	return outcomes, err
}

// Incident records an escape against an item that any clone has landed, which target names by its id or by a commit.
func (l *Line) Incident(ctx context.Context, target, note string, by Channel) (outcome Outcome, err error) {
	r := l.load.Read(ctx)
	id := ID(target)
	if r.Item(id).Kind == "" {
		switch ids := r.LandedAs(target); {
		case len(ids) > 1:
			return view.No(id, rule.NotReady.At("", target+" landed several items", "name one of them: "+plain.Join(ids, ", "))), nil
		case len(ids) == 1:
			id = ids[0]
		}
	}
	incident := event.Incident{By: event.By{Channel: by, Note: cmp.Or(note, "no details given")}}
	err = l.load.Change(ctx, func(c *load.Change) error {
		if err := c.Adopt(id); err != nil {
			return err
		}
		writes, findings := c.World.Incident(c.Item(id), incident)
		if outcome = view.No(id, findings...); len(findings) > 0 {
			return nil
		}
		err := c.Append(writes...)
		outcome = view.Yes(id, append([]string{"incident against " + string(id) + ": " + incident.Note}, c.Told...)...)
		return err
	})
	return outcome, err
}
