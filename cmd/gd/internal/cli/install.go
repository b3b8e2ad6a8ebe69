package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/assets"
	"github.com/gated-downshift/gd/cmd/gd/internal/install"
	"github.com/gated-downshift/gd/cmd/gd/internal/screen"
	"github.com/gated-downshift/gd/gate"
)

func init() { register(groupStart, installCommand) }

func installCommand(a *app) *cobra.Command {
	var dir string
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Install the plugin in Claude Code",
		Long: `Writes the plugin, with copies of gd and gd-hook, and registers it with Claude Code for all your
projects. It does only what is missing and backs up what it replaces, so run it after every upgrade.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			site, err := currentSite()
			if err != nil {
				return err
			}
			var steps []install.Step
			next := "restart Claude Code, and run `gd init` in a repository that has not had it"
			switch {
			case dir != "":
				steps, err = site.Folder(dir)
				next = fmt.Sprintf("start Claude Code with `claude --plugin-dir %q`", dir)
			case cmd.Flags().Changed("dir"): // an unset shell variable must not install for the whole user
				err = usagef("--dir names no folder")
			default:
				steps, err = site.Register(cmd.Context())
			}
			if err != nil {
				return err
			}
			if len(steps) == 0 {
				a.out.Printf("the plugin is up to date at %s\n", assets.Version())
				return nil
			}
			return a.runSteps(steps, dryRun, next)
		},
	}
	cmd.Flags().StringVar(&dir, "dir", "", "only write the plugin to `DIR`, for claude --plugin-dir")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would be done, and do nothing")
	_ = cmd.MarkFlagDirname("dir")
	return cmd
}

// currentSite says where the running gd is, and where Claude Code keeps its settings.
func currentSite() (site install.Site, err error) {
	site = install.Site{Config: os.Getenv("CLAUDE_CONFIG_DIR"), Now: time.Now()}
	if home, err := os.UserHomeDir(); site.Config == "" && err == nil {
		site.Config = filepath.Join(home, ".claude")
	}
	if site.Program, err = os.Executable(); err == nil {
		site.Program, err = filepath.EvalSymlinks(site.Program)
	}
	return site, err
}

// runSteps carries out the steps of an install or an uninstall, and prints each before it runs.
func (a *app) runSteps(steps []install.Step, dryRun bool, next string) error {
	for _, step := range steps {
		if dryRun {
			a.out.Line(screen.In(gate.ToneMuted, "would"), screen.Plain("%s", step.What))
			continue
		}
		a.out.Line(screen.Plain("%s", step.What))
		if err := step.Do(); err != nil && step.Optional {
			a.warn("skipped: %v", err)
		} else if err != nil {
			return withHint(err, "fix that and run it again; it goes on from where it stopped")
		}
	}
	if !dryRun {
		a.out.Steps([]gate.Step{{Text: next}})
	}
	return nil
}
