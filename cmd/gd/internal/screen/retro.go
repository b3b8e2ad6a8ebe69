package screen

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/retro"
)

// Retro prints the patterns found in past work.
func (s *Screen) Retro(r retro.Report) {
	if r.Units == 0 {
		s.Printf("no plan has been judged here yet\n")
	} else {
		s.Printf("%s studied; each rate has its counts and its 95%% range\n", plain.Count(r.Units, "plan version"))
	}
	topRows(s, "Rules that block most", r.Blocks, []string{"RULE", ">BLOCKS", ">DISPUTED", "LAST FIX"},
		func(b retro.Block) []any { return []any{b.Rule, b.Count, b.Disputed, b.Fix} })
	topRows(s, "Findings", r.Themes, []string{"STATION", "KIND", ">ITEMS", "LAST"},
		func(t retro.Theme) []any { return []any{t.Station, t.Kind, len(t.Items), t.Text} })
	topRows(s, "Weak spots", r.WeakSpots, []string{"PATH", "FAILED AT VERIFY OR LATER"},
		func(w retro.WeakSpot) []any { return []any{w.Path, w.Failed} })
	topRows(s, "Surprises", r.Surprises, []string{"ID", "THE GATE", "BUT"}, func(u retro.Surprise) []any {
		if u.Corpus == retro.Good {
			return []any{u.ID, "blocked it", "disputed: " + u.Why}
		}
		return []any{u.ID, "passed it", u.Why}
	})
	if r.Units > 0 {
		topRows(s, "Shadow rules: plans that failed after the gate", r.Shadow, []string{"RULE", "FLAGGED", "NOT FLAGGED", "RESULT"},
			func(r retro.ShadowRule) []any {
				if r.Reading == retro.TooEarly {
					r.Reading = tooFewResults
				}
				return []any{r.Rule, r.With, r.Without, r.Reading}
			})
	}
	topRows(s, "Grounded by", r.Providers, []string{"PROVIDER", "BLOCKED", "REVISE", "FAILED VERIFY"},
		func(p retro.Provider) []any { return []any{cmp.Or(p.Name, "(none)"), p.Blocked, p.Revised, p.Failed} })
	topRows(s, "Edits outside any plan", r.Edits, []string{"PATH", ">FINDINGS", ">BLOCKED"},
		func(e retro.Edited) []any { return []any{e.Path, e.Count, e.Blocked} })
}

// topRows prints the first rows of a list under its title, with each cell on one line. An empty list prints nothing.
func topRows[T any](s *Screen, title string, list []T, headings []string, cells func(T) []any) {
	const maxRows = 10
	if len(list) == 0 {
		return
	}
	var rows [][]gate.Text
	for _, entry := range list[:min(len(list), maxRows)] {
		var row []gate.Text
		for _, cell := range cells(entry) {
			row = append(row, Plain("%.200s", strings.Join(strings.Fields(fmt.Sprint(cell)), " ")))
		}
		rows = append(rows, row)
	}
	s.Heading(title)
	if s.Table(headings, rows); len(list) > maxRows {
		s.Line(In(gate.ToneMuted, "and %d more; --json lists them", len(list)-maxRows))
	}
}

// Backtest prints what the change that the title names would have done.
func (s *Screen) Backtest(title string, b retro.Backtest) {
	s.Heading(title)
	s.Rows([]gate.Row{
		{Label: "Failures caught", Texts: []gate.Text{Plain("%s", b.Caught)}},
		{Label: "Good plans blocked", Texts: []gate.Text{Plain("%s", b.Blocked)}},
	})
	topRows(s, "It would have blocked", b.Hits, []string{"ID", "VERSION", "REAL OUTCOME", "BY"}, func(h retro.Hit) []any {
		return []any{h.ID, h.SHA256.Short(), map[bool]string{true: "failed", false: "landed"}[h.Failed], strings.Join(h.Rules, ", ")}
	})
	topRows(s, "Executors that would change", b.Moves, []string{"FROM", "TO", "FAILED ON THE OLD MODEL"},
		func(m retro.Move) []any { return []any{m.From, m.To, m.Failed} })
	s.Heading("What a replay cannot know")
	s.Notes(b.Limits)
}

// Candidates prints the surprises that were found in the repository at root.
func (s *Screen) Candidates(root string, candidates []retro.Candidate) {
	if len(candidates) == 0 {
		s.Printf("no surprises: no passed plan has failed verification, and no block is disputed\n")
	}
	topRows(s, "Plans that the gate may have got wrong, newest first", candidates, []string{"PLAN", "TRIAGED", "TODAY'S GATE"}, func(c retro.Candidate) []any {
		triaged, today := map[bool]string{true: "yes", false: "no"}[c.Triaged], "passes it"
		if c.Plan == "" {
			return []any{c.ID, None, "nothing to judge: the draft was not JSON, or is lost"}
		} else if len(c.Today) > 0 {
			today = "blocks it: " + strings.Join(c.Today, ", ")
		}
		return []any{FromRoot(root, c.Plan), triaged, today}
	})
}
