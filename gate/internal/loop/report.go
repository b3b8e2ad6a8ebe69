package loop

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gated-downshift/gd/gate/internal/dispatch"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/measure"
	"github.com/gated-downshift/gd/gate/internal/present"
	"github.com/gated-downshift/gd/gate/internal/proc"
	"github.com/gated-downshift/gd/gate/internal/store"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/spc"
)

// show brings the state up to date, and passes on the new events.
func (r *Runner) show(read *load.Reader, holds map[doc.ID]dispatch.Hold) {
	prices, _ := read.Prices()
	r.state = view.RunState{Pass: true, Budget: r.budget.Budget, Items: []view.RunItem{}, Paused: r.paused}
	if r.outage.holds(r.o.Watch) {
		r.state.Outage = r.outage.cause.Error()
	}
	if r.outage.isWaitedOut(r.o.Watch) {
		r.state.Until = r.outage.until
	}
	for _, id := range slices.Sorted(maps.Keys(r.items)) {
		it, m := read.Item(id), r.items[id]
		if it.Kind == "" {
			continue
		}
		p, total := read.World.Locate(it), spc.Cost(measure.AgentRuns(it), prices).Total
		hold, held := holds[id]
		switch {
		case held:
		case p.State.Finished():
			hold.Need = view.NeedsNothing
		default: // its step is a part of another's
			hold = dispatch.Hold{Need: view.NeedsTime, Next: p.Steps[0].Text}
		}
		item := view.RunItem{ID: id, State: p.State, Summary: p.Summary, Needs: hold.Need, Next: hold.Next, LowerBound: total.LowerBound}
		item.Working, item.Stopped = r.running[id] != nil, m.stopped
		if total.USD != nil {
			item.USD = *total.USD
		}
		r.state.Items, r.state.Pass = append(r.state.Items, item), r.state.Pass && !hold.Need.IsStuck()
		for _, entry := range present.Entries(id, it.Log.After(m.said)) {
			if r.o.Say != nil && entry.Tone != view.Muted {
				r.o.Say(entry)
			}
		}
		m.said = len(it.Log)
	}
}

// announce tells sessions what the runner takes off their hands, and passes on each new need, once.
func (r *Runner) announce(ctx context.Context, read *load.Reader, p *presence) {
	note := Note{IDs: r.o.IDs, Tells: r.o.Notify != "" && !r.o.SkipCards}
	for _, item := range r.state.Items {
		// One that waits for the host or the budget is not left to a session, which would spend without a limit.
		if item.Needs == view.NeedsHelp && !r.items[item.ID].stopped {
			note.Left = append(note.Left, item.ID)
		}
	}
	if r.o.Watch {
		p.say(note)
	}
	for _, item := range r.state.Items {
		m := r.items[item.ID]
		if item.Needs == view.NeedsNothing || item.Needs == view.NeedsTime || r.paused || m.stopped || m.told == string(item.Needs)+item.Next {
			continue
		}
		if m.told = string(item.Needs) + item.Next; item.Needs == view.NeedsHost { // once for all items, and not again at each try
			if r.outage.told == item.Next {
				continue
			}
			r.outage.told = item.Next
		}
		r.passOn(ctx, read, item)
	}
}

// passOn tells an item's session or the person what it needs.
func (r *Runner) passOn(ctx context.Context, read *load.Reader, item view.RunItem) {
	m, it, need := r.items[item.ID], read.Item(item.ID), item.Summary+": "+item.Next
	inSession := r.line.Gate.HasSession(read, it)
	if inSession && r.o.Watch && (item.Needs == view.NeedsAuthor || item.Needs == view.NeedsHelp) {
		if m.known >= 0 {
			r.line.Gate.Tell(ctx, item.ID, m.known)
		} else if it.Kind == view.Feature && it.Branched() != nil { // the steps were taken on its tasks
			r.line.Gate.Tell(ctx, item.ID, len(it.Log))
		}
	}
	if (item.Needs != view.NeedsAuthor || !inSession) && (item.Needs != view.NeedsPerson || !r.o.SkipCards) {
		r.notifying.Go(func() { _ = Notify(context.WithoutCancel(ctx), r.o.Notify, item.ID, need) }) // the need shows all the same
	}
}

// Notify runs a command of the user's, if there is one. It gets the text on its standard input and in GD_MESSAGE, and
// the item in GD_ID, and never as a part of its command line.
func Notify(ctx context.Context, command string, id doc.ID, text string) error {
	if command == "" {
		return nil
	}
	sh, err := proc.ShellPath()
	if err != nil {
		return err
	}
	text = view.Visible(string(id) + ": " + text)
	out, err := proc.Run(ctx, proc.Program{
		Path: sh, Args: []string{"-c", command}, Stdin: []byte(text + "\n"), Env: []string{"GD_ID=" + string(id), "GD_MESSAGE=" + text}, Timeout: 30 * time.Second,
	})
	if err == nil && out.Exit != 0 {
		err = fmt.Errorf("the command that is told of needs exited %d: %s", out.Exit, strings.TrimSpace(out.Stderr))
	}
	return err
}

// A Note is what a runner that watches tells other processes.
type Note struct {
	// IDs are the items that it works on, or none for all. Left are those that it has parked.
	IDs  []doc.ID `json:"ids,omitempty"`
	Left []doc.ID `json:"left,omitempty"`
	// Tells says that it tells a command of the user's of each open card.
	Tells bool `json:"tells,omitzero"`
}

// TellsOf reports whether a runner that watches tells the person of an item's cards.
func TellsOf(r *load.Reader, it *flow.Item) bool {
	return slices.ContainsFunc(store.AllPresent[Note](r.Store, store.Runners), func(n Note) bool { return n.Tells && measure.InScope(r.World, it, n.IDs) })
}

// Covers reports whether a runner that watches will take an item's steps.
func Covers(r *load.Reader, it *flow.Item) bool {
	return slices.ContainsFunc(store.AllPresent[Note](r.Store, store.Runners), func(n Note) bool {
		return measure.InScope(r.World, it, n.IDs) && !slices.Contains(n.Left, it.ID)
	})
}

// A presence writes a runner's note only when that changes, since each write has the runner poked.
type presence struct {
	store store.Store
	held  *store.Presence
	last  Note
}

func (p *presence) say(note Note) {
	if p.held != nil && slices.Equal(note.Left, p.last.Left) {
		return
	}
	if p.held == nil {
		held, err := p.store.Appear(store.Runners, rand.Text())
		if err != nil { // sessions then take the steps too, and each is taken once all the same
			return
		}
		p.held = held
	}
	p.held.Say(note)
	p.last = note
}

func (p *presence) leave() {
	if p.held != nil {
		p.held.Leave()
	}
}
