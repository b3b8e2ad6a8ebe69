package cli

import (
	"context"
	"os"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/gate"
)

// agentShell names the variable that shows gd to be running in an agent's shell, or is empty.
func agentShell() string {
	for _, name := range []string{"CLAUDECODE", "GD_AGENT", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "CODEX_THREAD_ID"} {
		if os.Getenv(name) != "" {
			return name
		}
	}
	return ""
}

// channel says who is running this command: a person at a terminal, or an agent.
func (a *app) channel() gate.Channel {
	if agentShell() != "" || !term.IsTerminal(a.in.Fd()) {
		return gate.ChannelAgent
	}
	return gate.ChannelTerminal
}

// needPerson refuses unless a person runs gd at a terminal. No flag or setting turns this off.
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
