package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/gate"
)

func init() { register(groupPerson, goCommand) }

func goCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "go [ID...]",
		Short: "Give the scope, spend or merge go",
		Long: `Shows the card and asks. The go binds to what the card shows, and lapses if that changes. A merge go
lands the work at once. Several spend gos share one card.

With no id, it takes the one item that waits for a go, or else the current one.`,
		ValidArgsFunction: a.completeOpen,
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			if err := a.needPerson(cmd.CommandPath()); err != nil {
				return err
			}
			if len(args) == 0 {
				args = onlyItemAwaitingGo(ctx)
			}
			line, ids, err := a.openOn(ctx, args)
			for err == nil && len(ids) > 0 {
				var card gate.Card
				if card, err = goCard(ctx, line, ids); err == nil {
					ids, err = ids[len(card.Subjects):], a.giveGo(ctx, line, card)
				}
			}
			return err
		},
	}
}

func isGo(kind gate.CardKind) bool {
	return slices.Contains([]gate.CardKind{gate.CardScope, gate.CardSpend, gate.CardMerge}, kind)
}

// onlyItemAwaitingGo names the item that waits for a go, if there is exactly one. It ignores errors, because the caller
// opens the line again and reports them.
func onlyItemAwaitingGo(ctx context.Context) []string {
	line, err := gate.Open(".")
	if err != nil {
		return nil
	}
	items, _ := line.Work(ctx, false)
	if items = slices.DeleteFunc(items, func(it gate.Item) bool { return !isGo(it.WaitingFor) }); len(items) != 1 {
		return nil
	}
	return []string{string(items[0].ID)}
}

// goCard makes one card for all of the items if one can cover them, and otherwise the card of the first.
func goCard(ctx context.Context, line *gate.Line, ids []gate.ID) (gate.Card, error) {
	if card, err := line.Card(ctx, gate.CardSpend, ids...); err == nil {
		return card, nil
	}
	card, err := line.Card(ctx, "", ids[0])
	if err == nil && !isGo(card.Kind) {
		err = wrongCardError(ctx, line, card, "a go")
	}
	return card, err
}

// wrongCardError refuses an answer that the open card does not take, and says how that card is decided.
func wrongCardError(ctx context.Context, line *gate.Line, card gate.Card, answer string) error {
	id := card.Subjects[0].ID
	d, err := line.Detail(ctx, id)
	if err != nil {
		return err
	}
	return refuse(gate.Finding{Rule: "NOT_READY", Message: fmt.Sprintf("%s is waiting at its %s card, which does not accept %s", id, card.Kind, answer), Fix: d.Next})
}

func (a *app) giveGo(ctx context.Context, line *gate.Line, card gate.Card) error {
	a.errs.Card(card)
	if err := a.confirm(ctx, "Go?", card); err != nil {
		return err
	}
	return a.decide(ctx, line, card, gate.Decision{Verb: gate.VerbGo})
}
