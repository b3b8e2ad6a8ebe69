package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/cmd/gd/internal/screen"
	"github.com/gated-downshift/gd/gate"
)

func init() { register(groupPerson, resolveCommand) }

func resolveCommand(a *app) *cobra.Command {
	verbs := []gate.Verb{gate.VerbOverride, gate.VerbRevise, gate.VerbSimplify, gate.VerbCancel, gate.VerbClose}
	return a.personCommand(&cobra.Command{
		Use:   "resolve [ID [VERB [NOTE]]]",
		Short: "End an escalation, or close an incident",
		Long: `After the third REVISE, VERB is override (with a reason), revise (by hand), simplify or cancel. For an
incident that needs no fix, it is close (with a reason). Nobody overrides a deterministic rule.`,
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if len(args) == 1 {
				return oneOf(verbs...)(cmd, args, typed)
			}
			return a.completeOpen(cmd, args, typed)
		},
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) < 2 {
				return nil
			}
			return choose("way to resolve it", gate.Verb(args[1]), verbs...)
		},
	}, func(ctx context.Context, line *gate.Line, id gate.ID, rest []string) error {
		card, err := firstCard(ctx, line, id, gate.CardEscalation, gate.CardIncident)
		if err != nil {
			return err
		}
		a.errs.Card(card)
		if len(rest) == 0 {
			if rest, err = a.pick(ctx, card); err != nil {
				return err
			}
		}
		return a.decide(ctx, line, card, gate.Decision{Verb: gate.Verb(rest[0]), Note: note(rest[1:])})
	})
}

// pick asks for one of a card's verbs, which a note may follow.
func (a *app) pick(ctx context.Context, card gate.Card) ([]string, error) {
	var rows [][]gate.Text
	for _, choice := range card.Choices {
		rows = append(rows, []gate.Text{{}, screen.In(gate.ToneCode, "%s", choice.Verb), screen.Plain("%s", choice.Label)})
	}
	a.errs.Table([]string{"", "", ""}, rows)
	answer, err := a.ask(ctx, "Which?")
	if err == nil && answer == "" {
		err = a.undecided()
	}
	return strings.Fields(answer), err
}
