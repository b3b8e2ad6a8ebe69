package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/cmd/gd/internal/screen"
	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/retro"
)

func init() { register(groupMeasure, retroCommand) }

func retroCommand(a *app) *cobra.Command {
	cmd := a.jsonFlag(&cobra.Command{
		Use:   "retro",
		Short: "Show what the ledger teaches",
		Long: `Lists the rules that block most, what judges find, weak spots, the plan gate's surprises, the
evidence for each shadow rule and each grounded_by provider, and the edit gate's findings. It shows
the first ten of a list; the JSON has them all. Nothing here ever changes a rule.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			line, err := a.open(cmd.Context())
			if err != nil {
				return err
			}
			report, err := retro.Study(cmd.Context(), line)
			if err != nil {
				return err
			}
			for _, id := range report.Damaged {
				a.warn("the ledger of %s is damaged, and only its valid part counts; see `gd doctor`", id)
			}
			if a.json {
				return a.out.JSON(report)
			}
			a.printRetro(report)
			return nil
		},
	})
	cmd.AddCommand(retroBuildCommand(a), retroMineCommand(a), retroBacktestCommand(a))
	return cmd
}

func (a *app) printRetro(r retro.Report) {
	if r.Units == 0 {
		a.out.Printf("no plan has been judged here yet\n")
	} else {
		a.out.Printf("%s studied; each rate has its counts and its 95%% interval\n", screen.Count(r.Units, "plan version"))
	}
	retroTable(a, "Rules that block most", r.Blocks, []string{"RULE", ">BLOCKS", ">DISPUTED", "LAST FIX"},
		func(b retro.Block) []any { return []any{b.Rule, b.Count, b.Disputed, b.Fix} })
	retroTable(a, "Findings", r.Themes, []string{"STATION", "KIND", ">ITEMS", "LAST"},
		func(t retro.Theme) []any { return []any{t.Station, t.Kind, len(t.Items), t.Text} })
	retroTable(a, "Weak spots", r.WeakSpots, []string{"PATH", "FAILED AT VERIFY OR LATER"},
		func(w retro.WeakSpot) []any { return []any{w.Path, w.Failed} })
	retroTable(a, "Surprises", r.Surprises, []string{"ID", "THE GATE", "BUT"}, func(s retro.Surprise) []any {
		if s.Corpus == retro.Good {
			return []any{s.ID, "blocked it", "disputed: " + s.Why}
		}
		return []any{s.ID, "passed it", s.Why}
	})
	if r.Units > 0 {
		retroTable(a, "Shadow rules: plans that failed after the gate", r.Shadow, []string{"RULE", "FLAGGED", "NOT FLAGGED", "READING"},
			func(s retro.ShadowRule) []any { return []any{s.Rule, s.With, s.Without, s.Reading} })
	}
	retroTable(a, "Grounded by", r.Providers, []string{"PROVIDER", "BLOCKED", "REVISE", "FAILED VERIFY"},
		func(p retro.Provider) []any { return []any{cmp.Or(p.Name, "(none)"), p.Blocked, p.Revised, p.Failed} })
	retroTable(a, "Edits outside any plan", r.Edits, []string{"PATH", ">FINDINGS", ">BLOCKED"},
		func(e retro.Edited) []any { return []any{e.Path, e.Count, e.Blocked} })
}

// retroTable prints the head of a list under its title, with each cell on one line. An empty list prints nothing.
func retroTable[T any](a *app, title string, list []T, headings []string, cells func(T) []any) {
	const most = 10
	if len(list) == 0 {
		return
	}
	var rows [][]gate.Text
	for _, entry := range list[:min(len(list), most)] {
		var row []gate.Text
		for _, cell := range cells(entry) {
			row = append(row, screen.Plain("%.200s", strings.Join(strings.Fields(fmt.Sprint(cell)), " ")))
		}
		rows = append(rows, row)
	}
	a.out.Heading(title)
	if a.out.Table(headings, rows); len(list) > most {
		a.out.Line(screen.In(gate.ToneMuted, "and %d more; --json lists them", len(list)-most))
	}
}

func retroBuildCommand(a *app) *cobra.Command {
	var quiet bool
	cmd := a.jsonFlag(&cobra.Command{
		Use:   "build",
		Short: "Write .planning/retro/LESSONS.md, and mine",
		Long:  "gd runs it by itself after subagents stop, and gives the author a digest when a session starts.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// It runs in the background, so it settles nothing: that could hold up an agent's job.
			line, err := gate.Open(".")
			if err != nil {
				return err
			}
			switch built, err := retro.Build(cmd.Context(), line); {
			case err != nil || quiet:
				return err
			case a.json:
				return a.out.JSON(built)
			case built.Lessons == "":
				a.out.Printf("no plan has been judged here yet, so nothing is written\n")
			case built.Changed:
				a.out.Printf("wrote %s; %s\n", fromRoot(line, built.Lessons), screen.Count(len(built.Candidates), "surprise"))
			default:
				a.out.Printf("%s is up to date; %s\n", fromRoot(line, built.Lessons), screen.Count(len(built.Candidates), "surprise"))
			}
			return nil
		},
	})
	cmd.Flags().BoolVar(&quiet, "quiet", false, "print only errors")
	return cmd
}

func fromRoot(line *gate.Line, path string) string {
	return filepath.ToSlash(strings.TrimPrefix(path, line.Root()+string(filepath.Separator)))
}

func retroMineCommand(a *app) *cobra.Command {
	return a.jsonFlag(&cobra.Command{
		Use:   "mine",
		Short: "Write the plan gate's surprises out as candidate test cases",
		Long: `Plans that passed the gate and failed verification go to .planning/surprise/bad, and disputed
blocks to .planning/surprise/good. Each has a note beside it, which is yours once you edit it.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			line, err := a.open(cmd.Context())
			if err != nil {
				return err
			}
			candidates, err := retro.Mine(cmd.Context(), line)
			switch {
			case err != nil:
				return err
			case a.json:
				return a.out.JSON(struct {
					Candidates []retro.Candidate `json:"candidates"`
				}{candidates})
			case len(candidates) == 0:
				a.out.Printf("no surprises: no passed plan has failed verification, and no block is disputed\n")
			}
			retroTable(a, "Candidates, newest first", candidates, []string{"PLAN", "TRIAGED", "TODAY'S GATE"}, func(c retro.Candidate) []any {
				triaged, today := map[bool]string{true: "yes", false: "no"}[c.Triaged], "passes it"
				if c.Plan == "" {
					return []any{c.ID, screen.None, "nothing to judge: the draft was not JSON, or is lost"}
				} else if len(c.Today) > 0 {
					today = "blocks it: " + strings.Join(c.Today, ", ")
				}
				return []any{fromRoot(line, c.Plan), triaged, today}
			})
			return nil
		},
	})
}
