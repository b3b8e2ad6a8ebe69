package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"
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

// ask reads one line from the person. The end of input is an empty answer.
func (a *app) ask(ctx context.Context, prompt string) (string, error) {
	if a.answers == nil {
		a.answers = bufio.NewReader(a.in)
	}
	a.errs.Printf("%s ", prompt)
	var text string
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = a.answers.ReadString('\n')
		done <- err
	}()
	select {
	case <-ctx.Done():
		a.errs.Line()
		return "", ctx.Err()
	case err := <-done:
		if errors.Is(err, io.EOF) {
			a.errs.Line()
			return "", nil
		}
		return strings.TrimSpace(text), err
	}
}

func isYes(answer string) bool { return slices.Contains([]string{"y", "yes"}, strings.ToLower(answer)) }

// confirm asks a question about a card, whose diffs the person may look at first. Anything but a yes is errNo.
func (a *app) confirm(ctx context.Context, question string, card gate.Card) error {
	keys := " [y/N]"
	if card.Diff+card.Changes != "" {
		keys = " [y/N, d for the diff]"
	}
	for {
		answer, err := a.ask(ctx, question+keys)
		switch {
		case err != nil, isYes(answer):
			return err
		case !strings.EqualFold(answer, "d"):
			return a.undecided()
		}
		a.errs.Diff(card.Diff)
		if card.Changes != "" {
			a.errs.Heading("Since you last decided on it")
			a.errs.Diff(card.Changes)
		}
	}
}

func (a *app) undecided() error {
	a.errs.Printf("nothing was decided\n")
	return errNo
}

// decide records an answer to a card, asking for a note if it needs one, and runs the work that it makes due.
func (a *app) decide(ctx context.Context, line *gate.Line, card gate.Card, d gate.Decision) (err error) {
	d.Card, d.Subjects, d.Channel = card.Kind, card.Subjects, a.channel()
	if choice, _ := card.Offers(d.Verb); choice.NeedsNote && d.Note == "" && d.Channel == gate.ChannelTerminal {
		if d.Note, err = a.ask(ctx, "Why?"); err != nil {
			return err
		}
	}
	outcomes, err := line.Decide(ctx, d)
	if err != nil {
		return err
	}
	var resting []gate.ID
	for _, o := range outcomes {
		if !o.Pass {
			return &gate.Refusal{Findings: o.Failures}
		}
		if err := a.recorded(o); err != nil {
			return err
		}
		if o.Then == nil {
			resting = append(resting, o.ID)
		} else {
			err = errors.Join(err, a.run(ctx, line, *o.Then))
		}
	}
	if len(resting) > 0 {
		a.next(ctx, line, resting...)
	}
	return err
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
