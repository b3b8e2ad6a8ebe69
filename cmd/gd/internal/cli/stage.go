package cli

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/gate"
)

func init() { register(groupWork, stageCommand) }

func stageCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "stage",
		Short: "Pass a staged feature's tasks from session to session",
		Long: `In a feature whose spec has "profile": "staged", a coder, a debugger and a reviewer take each task in
turn, each in a session of its own and starting from the last one's proof.`,
	}
	cmd.AddCommand(stageClaim(a), stageDone(a), stageBounce(a), stageStatus(a), stageSync(a))
	return cmd
}

func stageClaim(a *app) *cobra.Command {
	move := &gate.Move{Kind: gate.MoveClaim}
	cmd := a.moveCommand(move, &cobra.Command{
		Use:   "claim [ID]",
		Short: "Take a task, and print its brief",
		Long:  "ID is a task's plan, or a feature, of which you get the oldest task that is ready for your post.",
		PreRunE: func(*cobra.Command, []string) error {
			return choose("post", move.Post, "coder", "debugger", "reviewer")
		},
	})
	cmd.Flags().StringVar((*string)(&move.Post), "as", "", "the `POST` to take: coder, debugger or reviewer")
	cmd.Flags().BoolVar(&move.SelfReview, "self-review", false, "review your own work, marked as lower confidence")
	_ = cmd.RegisterFlagCompletionFunc("as", oneOf("coder", "debugger", "reviewer"))
	return cmd
}

func stageDone(a *app) *cobra.Command {
	move := &gate.Move{Kind: gate.MoveDone}
	cmd := a.moveCommand(move, &cobra.Command{
		Use:   "done [ID]",
		Short: "Hand on the task that you hold",
		Long: `gd verifies the task again and commits a coder's or debugger's changes. A debugger also says what was tried and what
was found, for each of four nets (ways to catch a fault) and four corners (places where one hides).
Only a reviewer's done ends the task.`,
	})
	s, flags := &move.Sweep, cmd.Flags()
	flags.StringVarP(&move.Subject, "message", "m", "", "the commit's `SUBJECT`, in place of the plan's title or request")
	flags.StringVar(&s.FailingTests, "failing-tests", "", "net: `TEXT` on tests that fail")
	flags.StringVar(&s.StaticErrors, "static-errors", "", "net: `TEXT` on what the compiler, type checker and linter report")
	flags.StringVar(&s.BrokenInvariants, "broken-invariants", "", "net: `TEXT` on whether the spec's invariants hold")
	flags.StringVar(&s.WeakTests, "weak-tests", "", "net: `TEXT` on tests that would pass on wrong code")
	flags.StringVar(&s.OddInput, "odd-input", "", "corner: `TEXT` on empty, huge or malformed input")
	flags.StringVar(&s.FailingDependencies, "failing-dependencies", "", "corner: `TEXT` on what happens when something that it calls fails")
	flags.StringVar(&s.RacesAndCrashes, "races-and-crashes", "", "corner: `TEXT` on concurrent use, and a crash halfway")
	flags.StringVar(&s.Permissions, "permissions", "", "corner: `TEXT` on callers and files that lack a right")
	return cmd
}

func stageBounce(a *app) *cobra.Command {
	move := &gate.Move{Kind: gate.MoveBounce}
	cmd := a.moveCommand(move, &cobra.Command{
		Use:   "bounce [ID]",
		Short: "Send back the task that you hold",
		Long: `A debugger's bounce goes to the coder. A reviewer's goes by its class: correctness to the debugger, scope
or tests to the coder, and unbuildable back to Planned. The third goes to a person.`,
	})
	b := &move.Bounce
	cmd.Flags().StringVar(&b.Wrong, "wrong", "", "`TEXT` on what is wrong")
	cmd.Flags().StringVar(&b.Evidence, "evidence", "", "`TEXT` on what shows it")
	cmd.Flags().StringVar(&b.Change, "change", "", "`TEXT` on what must change")
	cmd.Flags().StringVar(&b.Rerun, "rerun", "", "`TEXT` on what to run again")
	cmd.Flags().StringVar((*string)(&b.Class), "class", "", "a reviewer's `CLASS`: correctness, scope, tests or unbuildable")
	_ = cmd.RegisterFlagCompletionFunc("class", oneOf("correctness", "scope", "tests", "unbuildable"))
	return cmd
}

func (a *app) moveCommand(move *gate.Move, cmd *cobra.Command) *cobra.Command {
	cmd.Args, cmd.ValidArgsFunction = cobra.MaximumNArgs(1), a.completeOpen
	cmd.Flags().StringVar(&move.Who.Name, "name", "", "declare a `NAME` for a session whose host does not tell gd its id")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		line, ids, err := a.openOn(cmd.Context(), args)
		if err != nil {
			return err
		}
		move.ID, move.Progress = ids[0], a.errs.Progress
		move.Who.Name = cmp.Or(os.Getenv("GD_HOLDER"), move.Who.Name) // under which gd run holds the post
		move.Who.Session = cmp.Or(os.Getenv("CODEX_THREAD_ID"), os.Getenv("CLAUDE_CODE_SESSION_ID"))
		moved, err := line.Move(cmd.Context(), *move)
		if a.errs.Progress(""); err != nil {
			return err
		}
		if a.json {
			err = a.out.JSON(moved)
		} else {
			moved.Notes = append(moved.Notes, "it is "+string(moved.Stage))
			a.out.Outcome(string(move.Kind), moved.Outcome)
			a.out.Printf("%s", moved.Brief)
		}
		if !moved.Pass {
			return cmp.Or(err, errNo)
		}
		if move.Kind != gate.MoveClaim {
			a.next(cmd.Context(), line, moved.ID)
		}
		return err
	}
	return a.jsonFlag(cmd)
}
