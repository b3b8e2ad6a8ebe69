package cli

import "github.com/spf13/cobra"

func init() { register(groupSetup, completionCommand) }

func completionCommand(a *app) *cobra.Command {
	shells := []string{"bash", "zsh", "fish", "powershell"}
	return &cobra.Command{
		Use:   "completion SHELL",
		Short: "Print a script that completes commands and ids",
		Long:  "SHELL is bash, zsh, fish or powershell. Load the script from the shell's start-up file.",
		Example: `  source <(gd completion bash)
  source <(gd completion zsh)
  gd completion fish | source
  gd completion powershell | Out-String | Invoke-Expression`,
		Args:      cobra.ExactArgs(1),
		ValidArgs: shells,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch root := cmd.Root(); args[0] {
			case "bash":
				return root.GenBashCompletionV2(a.out, true)
			case "zsh":
				return root.GenZshCompletion(a.out)
			case "fish":
				return root.GenFishCompletion(a.out, true)
			case "powershell":
				return root.GenPowerShellCompletionWithDesc(a.out)
			}
			return choose("shell", args[0], shells...)
		},
	}
}
