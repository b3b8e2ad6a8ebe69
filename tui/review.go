package tui

import (
	"cmp"
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/tui/internal/reader"
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

// A review is a change that the person is reading.
type review struct {
	*reader.Reader
	// remarked says that the remarks are not those that the card beneath it was made with.
	remarked bool
}

// fetch does some slow work for the open review. What it gives is applied only if that is still open, and did not fail.
func fetch[T any](m *model, work func(context.Context) (T, error), apply func(T) tea.Cmd) tea.Cmd {
	open := m.review
	return m.do(func(ctx context.Context) applyResult {
		got, err := work(ctx)
		return func() tea.Cmd {
			if err != nil {
				m.notify(gate.ToneBad, err.Error())
			}
			if err != nil || m.review != open {
				return nil
			}
			return apply(got)
		}
	})
}

func (m *model) openReview(id gate.ID) tea.Cmd {
	actionCount := m.actionCount
	return fetch(m, func(ctx context.Context) (gate.Review, error) { return m.line.Review(ctx, id) }, func(r gate.Review) tea.Cmd {
		switch {
		case actionCount != m.actionCount:
		case len(r.Files) == 0:
			m.notify(gate.ToneMuted, string(id)+" has changed nothing yet.")
		default:
			if m.review = (&review{Reader: reader.New(r)}); len(r.Since) > 0 {
				m.notify(gate.ToneMuted, "w shows only what has changed since you last looked.")
			}
		}
		return nil
	})
}

// reloadReview shows the change as it is after something has been written, if write is not nil.
func (m *model) reloadReview(write func(context.Context) error, then func()) tea.Cmd {
	id := m.review.ID
	return fetch(m, func(ctx context.Context) (gate.Review, error) {
		if write != nil {
			if err := write(ctx); err != nil {
				return gate.Review{}, err
			}
		}
		return m.line.Review(ctx, id)
	}, func(r gate.Review) tea.Cmd {
		if !slices.EqualFunc(r.Files, m.review.Files, func(a, b gate.ChangedFile) bool { return a.Version == b.Version }) {
			m.notify(gate.ToneWarning, "The change has moved on while you were reading. This is how it is now.")
		}
		m.review.Show(r)
		then()
		return nil
	})
}

// followReview reads the open review again once its item has moved.
func (m *model) followReview(before []gate.Item) tea.Cmd {
	if m.review == nil {
		return nil
	}
	now, _ := m.state.Item(m.review.ID)
	at := slices.IndexFunc(before, func(item gate.Item) bool { return item.ID == m.review.ID })
	if at < 0 || before[at].State == now.State && before[at].Station == now.Station && before[at].Cards[gate.CardMerge] == now.Cards[gate.CardMerge] {
		return nil
	}
	return m.reloadReview(nil, func() {})
}

func (m *model) closeReview() tea.Cmd {
	remarked := m.review.remarked
	if m.review = nil; remarked && m.card != nil {
		return m.reopen()
	}
	return nil
}

// reviewToCard goes from the change to the decision on it.
func (m *model) reviewToCard() tea.Cmd {
	id := m.review.ID
	if m.card != nil && !m.card.stale {
		return m.closeReview()
	}
	m.review = nil
	return m.openCard(request{gate.CardMerge, []gate.ID{id}}, "")
}

// withWholeFile loads all of the file that is shown, and goes on if that is still the one.
func (m *model) withWholeFile(then func(gate.WholeFile) tea.Cmd) tea.Cmd {
	id, path := m.review.ID, m.review.Path()
	return fetch(m, func(ctx context.Context) (gate.WholeFile, error) { return m.line.WholeFile(ctx, id, path) }, func(whole gate.WholeFile) tea.Cmd {
		if m.review.Path() != path {
			return nil
		}
		m.review.Take(whole)
		return then(whole)
	})
}

func (m *model) widen(by int) tea.Cmd {
	if m.review.IsWhole() || by < 0 {
		m.review.Widen(by)
		return nil
	}
	return m.withWholeFile(func(gate.WholeFile) tea.Cmd { m.review.Widen(by); return nil })
}

func (m *model) fold() tea.Cmd {
	if !m.review.IsUnloaded() {
		m.review.ToggleFold()
		return nil
	}
	return m.withWholeFile(func(gate.WholeFile) tea.Cmd { m.review.Widen(0); return nil })
}

func (m *model) editAtLine() tea.Cmd {
	id, line := m.review.ID, m.review.Line()
	return m.withWholeFile(func(whole gate.WholeFile) tea.Cmd { return m.runEditor(id, whole.Path, line) })
}

func (m *model) markRead() tea.Cmd {
	id, file := m.review.ID, m.review.ToggleRead()
	return fetch(m, func(ctx context.Context) (struct{}, error) { return struct{}{}, m.line.MarkRead(ctx, id, file) }, func(struct{}) tea.Cmd { return nil })
}

func (m *model) startSearch() {
	query := &m.review.Query
	query.Clear()
	m.prompt = &prompt{label: "/", field: query, abandon: query.Clear, send: func() tea.Cmd {
		m.prompt = nil
		m.seek(m.review.NextMatch(1), "No line that is loaded has that.")
		return nil
	}}
}

func (m *model) seek(found bool, otherwise string) {
	if !found {
		m.notify(gate.ToneMuted, otherwise)
	}
}

// writeRemark opens the remark under the cursor, or a new one. Its field stays open until it has been saved.
func (m *model) writeRemark() {
	old, field := m.review.Remark(), &widget.Field{Multiline: true}
	field.Insert(old.Text)
	m.prompt = &prompt{label: "Remark on " + old.Place(), field: field, abandon: func() {}}
	m.prompt.send = func() tea.Cmd {
		now := old
		now.Text = strings.TrimSpace(field.String())
		return m.setRemark(old, now)
	}
}

func (m *model) setRemark(old, now gate.Remark) tea.Cmd {
	id, typing := m.review.ID, m.prompt
	m.review.remarked = true
	return m.reloadReview(func(ctx context.Context) error { return m.line.SetRemark(ctx, id, old, now) }, func() {
		if m.prompt == typing {
			m.prompt = nil
		}
		if m.review.IsSelecting() {
			m.review.ToggleRange()
		}
	})
}

func (m *model) sendBack() {
	id, remarks, field := m.review.ID, len(m.review.Remarks), &widget.Field{}
	label := "Send it back, with a note: "
	if remarks > 0 {
		label = "Send back " + plain.Count(remarks, "remark") + ", with a note if you like: "
	}
	m.prompt = &prompt{label: label, field: field, decides: true, abandon: func() {}, send: func() tea.Cmd {
		note := field.String()
		if remarks == 0 && strings.TrimSpace(note) == "" {
			m.notify(gate.ToneWarning, "Say why in a few words, or press Esc and write a remark with c.")
			return nil
		}
		typing := m.prompt
		m.prompt = nil
		return m.do(func(ctx context.Context) applyResult {
			outcomes, err := m.line.SendBack(ctx, id, note)
			return func() tea.Cmd {
				m.reread(change{all: true})
				report := m.report("send back", outcomes, err)
				if refusal(outcomes, err) != "" {
					m.prompt = cmp.Or(m.prompt, typing)
					return report
				}
				m.review, m.card = nil, nil
				return tea.Batch(report, m.nextInQueue())
			}
		})
	}}
}

// remarkLines shows the remark that is being typed, in the place of the status line.
func (m *model) remarkLines() []widget.Line {
	bar := widget.Text(theme.Special, "┃ ")
	lines := []widget.Line{widget.Join(bar, widget.Text(theme.Special|theme.Bold|theme.Verbatim, m.prompt.label))}
	for _, line := range m.prompt.field.DrawLines(m.width-4, max(m.height/4, 1)) {
		lines = append(lines, widget.Join(bar, line))
	}
	if m.notice.text != "" {
		lines = append(lines, widget.Text(theme.Bad, m.notice.text))
	}
	return lines
}
