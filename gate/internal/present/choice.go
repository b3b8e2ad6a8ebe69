package present

import (
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// choiceLabel says what an answer to a card does.
func choiceLabel(it *flow.Item, kind view.CardKind, c view.Choice) string {
	work := "files"
	if it.Branched() != nil {
		work = "branch"
	}
	switch {
	case c.Verb == view.Go && kind == view.MergeCard:
		return "merge"
	case c.Verb == view.Include && kind == view.FileCard:
		return "allow them"
	case c.Verb == view.Revise && len(it.Bounces()) >= flow.MostBounces:
		return "let it go on as the last bounce asks"
	case c.Verb == view.LeaveOut && it.Kind == view.Feature:
		return "go on as things are"
	case c.Verb == view.Excuse && c.NeedsNote:
		return "skip CI, with a reason"
	case c.Verb == view.Cancel && kind == view.CancelCard && (it.Branched() != nil || it.Base() != nil):
		return "cancel, and keep its " + work
	case c.Verb == view.Restore && it.Branched() != nil:
		return "cancel, and remove its branch"
	}
	return map[view.Verb]string{
		view.Go:       "go",
		view.Reject:   "send back with a note",
		view.Answer:   "answer",
		view.Revise:   "revise it by hand",
		view.Simplify: "have its scope cut",
		view.Override: "override, with a reason",
		view.LeaveOut: "leave them out",
		view.Include:  "take them in",
		view.Excuse:   "excuse them for this change",
		view.Close:    "close, with a reason",
		view.Dispute:  "dispute, with a reason",
		view.Cancel:   "cancel it",
		view.Restore:  "cancel, and put its files back",
	}[c.Verb]
}
