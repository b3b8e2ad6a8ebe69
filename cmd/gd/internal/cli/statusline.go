package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/x/term"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/gate"
)

func init() { register(groupWatch, statuslineCommand) }

func statuslineCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "statusline",
		Short: "Print one line for Claude Code's status line",
		Long: `Reads the session's folder from the JSON that Claude Code sends. It reads only open items, writes nothing,
and prints nothing where gd is not set up. Put this in Claude Code's settings.json:`,
		Example: `  "statusLine": {"type": "command", "command": "gd statusline"}`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if line, err := gate.Open(a.sessionDir()); err == nil {
				items, err := line.Work(cmd.Context(), false)
				if err != nil { // the host shows nothing of a command that fails
					a.out.Printf("gd · cannot read the line; run gd doctor\n")
				} else {
					a.out.Printf("gd · %s\n", summarize(items))
				}
			}
			return nil
		},
	}
}

// sessionDir is the folder that the host names, unless -C names one.
func (a *app) sessionDir() string {
	var session struct {
		Cwd       string `json:"cwd"`
		Workspace struct {
			Dir string `json:"current_dir"`
		} `json:"workspace"`
	}
	if a.dir == "" && !term.IsTerminal(a.in.Fd()) {
		_ = json.NewDecoder(io.LimitReader(a.in, 1<<20)).Decode(&session) // the host starts it in that folder too
	}
	return cmp.Or(session.Workspace.Dir, session.Cwd, ".")
}

// summarize names the first item that waits for the person, and counts the rest.
func summarize(items []gate.Item) string {
	var parts []string
	count := map[gate.State]int{}
	for _, it := range items {
		switch {
		case it.State != gate.StateWaiting || len(parts) > 0:
			count[it.State]++
		case isGo(it.WaitingFor):
			parts = append(parts, fmt.Sprintf("%s needs your %s go", it.ID, it.WaitingFor))
		default:
			parts = append(parts, fmt.Sprintf("%s needs you (%s)", it.ID, it.WaitingFor))
		}
	}
	if n := count[gate.StateWaiting]; n > 0 {
		parts = append(parts, fmt.Sprintf("%d more waiting", n))
	}
	for _, state := range []gate.State{gate.StateBlocked, gate.StateRunning, gate.StateReady} {
		if count[state] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count[state], state))
		}
	}
	return cmp.Or(strings.Join(parts, " · "), "idle")
}
