package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/cmd/gd/internal/screen"
	"github.com/gated-downshift/gd/gate"
)

// agentShell names the variable that shows gd to be running in an agent's shell, or is empty.
func agentShell() string {
	for _, name := range []string{"CLAUDECODE", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "CODEX_THREAD_ID"} {
		if os.Getenv(name) != "" {
			return name
		}
	}
	return ""
}

// channel is the way by which this run's words reach gd.
func (a *app) channel() gate.Channel {
	if agentShell() != "" || !term.IsTerminal(a.in.Fd()) {
		return gate.ChannelAgent
	}
	return gate.ChannelTerminal
}

// needPerson refuses whoever is not at a terminal of their own. Nothing turns it off.
func (a *app) needPerson(what string) error {
	if a.channel() == gate.ChannelTerminal {
		return nil
	}
	why := "standard input is not a terminal"
	if name := agentShell(); name != "" {
		why = "this is an agent's shell (" + name + " is set)"
	}
	return refuse(gate.Finding{
		Rule: "HUMAN_ONLY", Message: "only a person runs `" + what + "`, and " + why,
		Fix: "the person runs it in a terminal of their own, or decides in `gd tui`",
	})
}

// personCommand makes cmd a person's decision on the item that its first argument names. The rest go to decide.
func (a *app) personCommand(cmd *cobra.Command, decide func(ctx context.Context, line *gate.Line, id gate.ID, rest []string) error) *cobra.Command {
	if cmd.ValidArgsFunction == nil {
		cmd.ValidArgsFunction = a.completeOpen
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := a.needPerson(cmd.CommandPath()); err != nil {
			return err
		}
		line, ids, err := a.openOn(cmd.Context(), first(args))
		if err != nil {
			return err
		}
		return decide(cmd.Context(), line, ids[0], args[len(first(args)):])
	}
	return cmd
}

// firstCard opens the first of some kinds of card that an item has. If it has none, the refusal is the first kind's.
func firstCard(ctx context.Context, line *gate.Line, id gate.ID, kinds ...gate.CardKind) (gate.Card, error) {
	var refused error
	for _, kind := range kinds {
		card, err := line.Card(ctx, kind, id)
		if _, no := errors.AsType[*gate.Refusal](err); !no {
			return card, err
		}
		refused = cmp.Or(refused, err)
	}
	return gate.Card{}, refused
}

func verbsOf(card gate.Card) []string {
	verbs := make([]string, len(card.Choices))
	for i, choice := range card.Choices {
		verbs[i] = string(choice.Verb)
	}
	return verbs
}

func notOffered(card gate.Card, verb gate.Verb) error {
	return refuse(gate.Finding{
		Rule: "NOT_READY", Message: fmt.Sprintf("the %s card of %s takes no %q", card.Kind, card.Subjects[0].ID, verb),
		Fix: "choose one of: " + strings.Join(verbsOf(card), ", "),
	})
}

// note joins the words of a note, which need no quotes.
func note(words []string) string { return strings.TrimSpace(strings.Join(words, " ")) }

// decide records an answer to a card, asking for a note if it needs one, and runs the work that it makes due.
func (a *app) decide(ctx context.Context, line *gate.Line, card gate.Card, d gate.Decision) (err error) {
	d.Card, d.Subjects, d.Channel = card.Kind, card.Subjects, a.channel()
	if choice, _ := card.Offers(d.Verb); choice.NeedsNote && d.Note == "" && d.Channel == gate.ChannelTerminal {
		if d.Note, err = a.askReason(ctx, choice); err != nil {
			return err
		}
	}
	outcomes, err := line.Decide(ctx, d)
	if err != nil {
		return err
	}
	pass, resting := true, []gate.ID(nil)
	for _, o := range outcomes {
		if !o.Pass {
			return &gate.Refusal{Findings: o.Failures}
		}
		if err := a.recorded(o); err != nil {
			return err
		}
		if o.Then == nil {
			resting = append(resting, o.ID)
		} else if err := a.run(ctx, line, *o.Then); errors.Is(err, errNo) {
			pass = false
		} else if err != nil {
			return withHint(err, "the decision is recorded; `gd next "+string(o.ID)+"` says how to go on")
		}
	}
	if len(resting) > 0 {
		a.next(ctx, line, resting...)
	}
	return verdict(pass, nil)
}

// recorded prints an outcome that only went into the ledger.
func (a *app) recorded(o gate.Outcome) error {
	if a.json {
		return a.out.JSON(o)
	}
	for _, note := range o.Notes {
		a.out.Line(screen.In(screen.Strong, "%s:", o.ID), screen.Plain("%s", note))
	}
	return nil
}
