// Package cli is gd's command line. It decides nothing: each command asks the gate, and prints the answer.
//
// A command is one file that registers itself in its init function. After adding or changing one, run
// `go test ./cmd/gd/internal/cli -update` to bring docs/commands.md up to date.
package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/assets"
	"github.com/gated-downshift/gd/cmd/gd/internal/screen"
)

// A group is a heading of the help, and of docs/commands.md.
type group string

const (
	groupStart   group = "Start here"
	groupPerson  group = "Decide without the dashboard (a person only)"
	groupWatch   group = "Look closer"
	groupMeasure group = "Measure and learn"
	groupWork    group = "Steps that the line takes for you"
	groupSetup   group = "Set up and look up"
)

var groups = []group{groupStart, groupPerson, groupWatch, groupMeasure, groupWork, groupSetup}

// firstSteps orders groupStart as a newcomer meets its commands. The other groups go by name.
var firstSteps = []string{"demo", "install", "init", "tui", "import", "run", "recheck"}

func init() { cobra.EnableCommandSorting = false }

type registration struct {
	group group
	build func(*app) *cobra.Command
}

var registered []registration

// register adds a command to gd. It must do its work in RunE, whose error sets the exit status: see exit.go.
func register(g group, build func(*app) *cobra.Command) {
	registered = append(registered, registration{g, build})
}

// Main runs one command on the process's streams, and gives its exit status.
func Main(args []string) int {
	// A signal ends the context and not the process, so that files which a job has set aside go back.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	a := &app{in: os.Stdin, out: screen.New(os.Stdout), errs: screen.New(os.Stderr)}
	return a.execute(ctx, a.root(), args)
}

// Root gives the tree of commands, so that tests can check the commands that docs and messages name.
func Root() *cobra.Command { return new(app).root() }

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "gd",
		Short: "An assembly line for AI coding work",
		Long: `gd runs AI coding work down an assembly line. An expensive model plans, gates and a second model
check the plan, you say go, a cheap model types, and gd itself checks the result.

The first few commands are all that you need: "gd tui --run" takes your requests and decisions.`,
		Version:           assets.Version(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	root.SetVersionTemplate("gd {{.Version}}\n")
	root.PersistentFlags().StringVarP(&a.dir, "directory", "C", "", "run as if gd were started in `DIR`")
	_ = root.MarkPersistentFlagDirname("directory")
	for _, g := range groups {
		root.AddGroup(&cobra.Group{ID: string(g), Title: string(g) + ":"})
	}
	root.SetHelpCommandGroupID(string(groupSetup))
	var commands []*cobra.Command
	for _, r := range registered {
		cmd := r.build(a)
		cmd.GroupID = string(r.group)
		a.prepare(cmd)
		commands = append(commands, cmd)
	}
	slices.SortFunc(commands, func(a, b *cobra.Command) int {
		return cmp.Or(cmp.Compare(slices.Index(firstSteps, a.Name()), slices.Index(firstSteps, b.Name())), cmp.Compare(a.Name(), b.Name()))
	})
	root.AddCommand(commands...)
	return root
}

// prepare makes a command start in the right folder, and records that it started, so that a later error is not reported
// as a usage error.
func (a *app) prepare(cmd *cobra.Command) {
	for _, sub := range cmd.Commands() {
		a.prepare(sub)
	}
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if run == nil { // cobra would print the help and exit 0, also for a misspelt subcommand
			return fmt.Errorf("%s needs one of its subcommands", cmd.CommandPath())
		}
		if err := os.Chdir(cmp.Or(a.dir, ".")); err != nil {
			return err
		}
		a.started = true
		return run(cmd, args)
	}
}

func (a *app) execute(ctx context.Context, root *cobra.Command, args []string) (status int) {
	defer func() {
		if cause := recover(); cause != nil {
			a.errs.Printf("%s\n", debug.Stack())
			status = a.fail(root, withHint(fmt.Errorf("gd has a bug: %v", cause), "please report it, with the lines above"))
		}
	}()
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = func(_ *cobra.Command, topic []string) error { // so that a misspelt one does not exit 0
		_, _, err := root.Find(topic)
		return err
	}
	root.SetArgs(args)
	root.SetIn(a.in)
	root.SetOut(a.out)
	root.SetErr(a.errs)
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !a.started {
		err = usageError{err}
	}
	return a.fail(cmd, cmp.Or(a.out.Err(), err))
}
