package cli

import (
	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/gate"
)

func init() { register(groupWork, briefCommand) }

func briefCommand(a *app) *cobra.Command {
	roles := []gate.Role{gate.RoleReviewer, gate.RoleExecutor, gate.RoleVerifier, gate.RolePlanner}
	return a.jsonFlag(&cobra.Command{
		Use:   "brief [ID] ROLE",
		Short: "Print the prompt that gd gives an agent",
		Long:  "ROLE is reviewer, executor, verifier or planner. Reading a brief grants nothing.",
		Args:  cobra.RangeArgs(1, 2),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if len(args) == 1 {
				return oneOf(roles...)(cmd, args, typed)
			}
			return a.completeOpen(cmd, args, typed)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			role := gate.Role(args[len(args)-1])
			if err := choose("role", role, roles...); err != nil {
				return err
			}
			line, ids, err := a.openOn(cmd.Context(), args[:len(args)-1])
			if err != nil {
				return err
			}
			text, err := line.Brief(cmd.Context(), role, ids...)
			if err != nil {
				return err
			}
			if a.json {
				return a.out.JSON(struct {
					ID    gate.ID   `json:"id"`
					Role  gate.Role `json:"role"`
					Brief string    `json:"brief"`
				}{ids[0], role, text})
			}
			a.out.Printf("%s", text)
			return nil
		},
	})
}
