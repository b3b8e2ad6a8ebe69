package screen

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/retro"
)

// Retro prints what the ledgers teach.
func (s *Screen) Retro(r retro.Report) {
	if r.Units == 0 {
		s.Printf("no plan has been judged here yet\n")
	} else {
		s.Printf("%s studied; each rate has its counts and its 95%% interval\n", plain.Count(r.Units, "plan version"))
	}
	shortlist(s, "Rules that block most", r.Blocks, []string{"RULE", ">BLOCKS", ">DISPUTED", "LAST FIX"},
		func(b retro.Block) []any { return []any{b.Rule, b.Count, b.Disputed, b.Fix} })
	shortlist(s, "Findings", r.Themes, []string{"STATION", "KIND", ">ITEMS", "LAST"},
		func(t retro.Theme) []any { return []any{t.Station, t.Kind, len(t.Items), t.Text} })
	shortlist(s, "Weak spots", r.WeakSpots, []string{"PATH", "FAILED AT VERIFY OR LATER"},
		func(w retro.WeakSpot) []any { return []any{w.Path, w.Failed} })
	shortlist(s, "Surprises", r.Surprises, []string{"ID", "THE GATE", "BUT"}, func(u retro.Surprise) []any {
		if u.Corpus == retro.Good {
			return []any{u.ID, "blocked it", "disputed: " + u.Why}
		}
		return []any{u.ID, "passed it", u.Why}
	})
	if r.Units > 0 {
		shortlist(s, "Shadow rules: plans that failed after the gate", r.Shadow, []string{"RULE", "FLAGGED", "NOT FLAGGED", "READING"},
			func(r retro.ShadowRule) []any { return []any{r.Rule, r.With, r.Without, r.Reading} })
	}
	shortlist(s, "Grounded by", r.Providers, []string{"PROVIDER", "BLOCKED", "REVISE", "FAILED VERIFY"},
		func(p retro.Provider) []any { return []any{cmp.Or(p.Name, "(none)"), p.Blocked, p.Revised, p.Failed} })
	shortlist(s, "Edits outside any plan", r.Edits, []string{"PATH", ">FINDINGS", ">BLOCKED"},
		func(e retro.Edited) []any { return []any{e.Path, e.Count, e.Blocked} })
}

// shortlist prints the head of a list under its title, with each cell on one line. An empty list prints nothing.
func shortlist[T any](s *Screen, title string, list []T, headings []string, cells func(T) []any) {
	const most = 10
	if len(list) == 0 {
		return
	}
	var rows [][]gate.Text
	for _, entry := range list[:min(len(list), most)] {
		var row []gate.Text
		for _, cell := range cells(entry) {
			row = append(row, Plain("%.200s", strings.Join(strings.Fields(fmt.Sprint(cell)), " ")))
		}
		rows = append(rows, row)
	}
	s.Heading(title)
	if s.Table(headings, rows); len(list) > most {
		s.Line(In(gate.ToneMuted, "and %d more; --json lists them", len(list)-most))
	}
}

// Backtest prints what the change that the title names would have done.
func (s *Screen) Backtest(title string, b retro.Backtest) {
	s.Heading(title)
	s.Rows([]gate.Row{
		{Label: "Failures caught", Texts: []gate.Text{Plain("%s", b.Caught)}},
		{Label: "Good plans blocked", Texts: []gate.Text{Plain("%s", b.Blocked)}},
	})
	shortlist(s, "It would have blocked", b.Hits, []string{"ID", "VERSION", "WHICH REALLY", "BY"}, func(h retro.Hit) []any {
		return []any{h.ID, h.SHA256.Short(), map[bool]string{true: "failed", false: "landed"}[h.Failed], strings.Join(h.Rules, ", ")}
	})
	shortlist(s, "Executors that would change", b.Moves, []string{"FROM", "TO", "FAILED AS THEY RAN"},
		func(m retro.Move) []any { return []any{m.From, m.To, m.Failed} })
	s.Heading("What a replay cannot know")
	s.Notes(b.Limits)
}

// Candidates prints the surprises that were mined in the repository at root.
func (s *Screen) Candidates(root string, candidates []retro.Candidate) {
	if len(candidates) == 0 {
		s.Printf("no surprises: no passed plan has failed verification, and no block is disputed\n")
	}
	shortlist(s, "Plans that the gate may have got wrong, newest first", candidates, []string{"PLAN", "TRIAGED", "TODAY'S GATE"}, func(c retro.Candidate) []any {
		triaged, today := map[bool]string{true: "yes", false: "no"}[c.Triaged], "passes it"
		if c.Plan == "" {
			return []any{c.ID, None, "nothing to judge: the draft was not JSON, or is lost"}
		} else if len(c.Today) > 0 {
			today = "blocks it: " + strings.Join(c.Today, ", ")
		}
		return []any{FromRoot(root, c.Plan), triaged, today}
	})
}
