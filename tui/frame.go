package tui

import (
	"fmt"
	"slices"
	"time"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/view"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

const (
	// The smallest size at which the dashboard draws itself.
	minWidth, minHeight = 30, 10
	// frameRows counts the header, the status line and the footer.
	frameRows = 3
)

// A notice fills the status line until the next key.
type notice struct {
	tone gate.Tone
	text string
	at   time.Time
}

func (m *model) notify(tone gate.Tone, text string) { m.notice = notice{tone, text, m.state.Now} }

// expire clears the notice for a newer ledger entry, unless it reports a failure or has only just appeared.
func (n *notice) expire(now time.Time) {
	if n.tone != gate.ToneBad && now.Sub(n.at) > 3*time.Second {
		*n = notice{}
	}
}

// View draws exactly the terminal's cells.
func (m *model) View() string {
	if m.width < minWidth || m.height < minHeight {
		small := widget.Wrap(theme.Muted, fmt.Sprintf("gd needs a terminal of at least %dx%d.", minWidth, minHeight), m.width)
		return widget.Paint(m.theme, widget.Fill(small, m.width, m.height))
	}
	top, bottom := slices.Concat([]widget.Line{m.header()}, m.banners()), m.status()
	if m.review != nil {
		top = []widget.Line{m.review.Title(m.width)}
	}
	room := m.height - len(top) - len(bottom)
	if !m.state.Printed {
		room--
	}
	// The footer comes last, since what it offers depends on what the body could show.
	lines := slices.Concat(top, m.body(m.width, max(room, 0)), bottom)
	return widget.Paint(m.theme, widget.Fill(append(lines, m.footer()), m.width, m.height))
}

func (m *model) body(width, height int) []widget.Line {
	if !m.loaded {
		return view.Notice("Line", "Reading the line…", width, height)
	}
	var body []widget.Line
	if m.review != nil {
		body = m.review.Draw(width, height)
	} else {
		body = m.pane().Draw(width, height)
	}
	switch {
	case m.help != nil:
		return widget.Overlay(body, m.help.Draw(width, height))
	case m.card != nil && m.review == nil:
		return widget.Overlay(body, m.card.Draw(m.cardFooter, width, height))
	}
	return body
}

func (m *model) header() widget.Line {
	dot := widget.Text(theme.Muted, " · ")
	logo := widget.Text(theme.Accent|theme.Bold|theme.Reverse, " gd ")
	var marks []widget.Line
	if n := len(m.state.Waiting()); n > 0 && m.paneScope() != onLine {
		marks = append(marks, widget.Text(theme.Warning|theme.Bold, fmt.Sprint("◆ ", n)))
	}
	if m.ReadOnly {
		marks = append(marks, widget.Text(theme.Warning, "read-only"))
	}
	marks = append(marks, widget.Text(theme.Bold, m.snap.project), widget.Text(theme.Muted, m.snap.branch))
	left := widget.Join(logo, widget.Gap(1), widget.Between(dot, marks...))
	if m.snap.unarmed || m.state.Printed {
		return left
	}
	var named, numbered widget.Line
	for i, t := range m.tabs {
		long := widget.Join(widget.Text(theme.Accent, fmt.Sprint(" ", i+1)), widget.Text(theme.Muted, " "+t.name+" "))
		short := widget.Text(theme.Muted, fmt.Sprint(" ", i+1, " "))
		if i == m.tab {
			long = widget.Text(theme.Accent|theme.Bold|theme.Selected, fmt.Sprintf("[%d %s]", i+1, t.name))
			short = long
		}
		named, numbered = widget.Join(named, long), widget.Join(numbered, short)
	}
	return widget.Spread(left, widget.Widest(m.width-min(left.Width()+1, 24), named, numbered), m.width)
}

// banners are the messages shown above every view.
func (m *model) banners() []widget.Line {
	var lines []widget.Line
	add := func(style theme.Style, text string) {
		wrapped := widget.Wrap(theme.Plain, text, m.width-2)
		for _, line := range wrapped[:min(len(wrapped), 3, max(m.height/10, 1))] {
			lines = append(lines, widget.Join(widget.Gap(1), line).Fit(m.width).Marked(style))
		}
	}
	if m.Banner != "" {
		add(theme.Special, m.Banner) // only information, so it is not highlighted
	}
	if style, text := m.state.RunBanner(); text != "" {
		add(style, text)
	}
	if m.team {
		add(theme.Special, "Team figures: "+gate.TeamLeavesOut()+".")
	}
	if n := len(m.unreadReceipts); n > 0 {
		add(theme.Warning, "Left out: "+plain.Count(n, "receipt")+". "+m.unreadReceipts[0].String())
	}
	if m.snap.shadow {
		add(theme.Warning|theme.Reverse, "Shadow mode: gd records, and blocks nothing.")
	}
	if m.readErr != nil {
		add(theme.Bad|theme.Reverse, "The line cannot be read: "+m.readErr.Error())
	} else if n := len(m.snap.problems); n > 1 {
		add(theme.Bad|theme.Reverse, fmt.Sprintf("First of %d problems: %s", n, m.snap.problems[0]))
	} else if n == 1 {
		add(theme.Bad|theme.Reverse, m.snap.problems[0].String())
	}
	return lines
}

// status is the text being typed, a notice, a job's progress, what a parked item needs, or else the newest entry of the ledger.
func (m *model) status() []widget.Line {
	lines := []widget.Line{m.state.Latest()}
	switch {
	case m.prompt != nil && m.prompt.field.Multiline:
		lines = m.remarkLines()
	case m.prompt != nil && (m.card == nil || m.review != nil):
		label := widget.Text(theme.Accent|theme.Bold, m.prompt.label).Cut(m.width - 8)
		lines[0] = widget.Join(label, m.prompt.field.Draw(m.width-2-label.Width()))
		if m.notice.text != "" {
			lines = []widget.Line{widget.Text(view.Color(m.notice.tone), m.notice.text), lines[0]}
		}
	case m.card != nil && (m.notice.text == staleCard || m.notice.text == unreadCard):
		lines[0] = widget.Text(theme.Warning|theme.Bold, "Nothing was decided.") // the card says why
	case m.notice.text != "" && (len(m.jobs) == 0 || m.notice.tone != gate.ToneGood):
		lines = widget.Wrap(view.Color(m.notice.tone), m.notice.text, m.width-2)
		lines = lines[:min(len(lines), m.height/6)]
	case len(m.jobs) > 0:
		j := m.jobs[0]
		p := m.state.Busy[j.IDs[0]]
		lines[0] = widget.Between(widget.Gap(2), widget.Text(theme.Accent, m.state.Spinner()+" "+plain.Duration(m.state.Now.Sub(j.since))),
			widget.Text(theme.Plain, string(j.IDs[0])), widget.Text(theme.Muted, p.Doing))
	case m.scope() == onLine && m.state.WhyParked(m.home.Selected()) != "": // which its row has no room for
		lines = widget.Wrap(theme.Bad, m.state.WhyParked(m.home.Selected()), m.width-2)
		lines = lines[:min(len(lines), m.height/8)]
	}
	return widget.Hang(widget.Gap(1), lines)
}

// footer offers as many keys as fit, and always the help key.
func (m *model) footer() widget.Line {
	in := m.scope()
	hints, rest := m.hints(in), []view.Hint{{Key: "?", Label: "help"}, {Key: "q", Label: "quit"}}
	scroll := []view.Hint{{Key: "↑↓", Label: "scroll"}, {Key: "end", Label: "to the end"}}
	switch {
	case in == onCard && m.card.Scrolls():
		hints, rest = scroll, rest[:1]
	case in == onCard:
		hints, rest = nil, rest[:1]
	case in == onPrompt && m.card != nil && m.review == nil:
		return nil
	case in == onHelp && m.help.Extent().Scrolls():
		hints, rest = append(hints, scroll...), nil
	case in == onPrompt || in == onHelp:
		rest = nil
	case len(m.stack) > 0 || in == onReview:
		// Esc is always shown, even if other keys must be dropped.
		if at := slices.IndexFunc(hints, func(h view.Hint) bool { return h.Key == "esc" }); at >= 0 {
			rest, hints = []view.Hint{hints[at], rest[0]}, slices.Delete(slices.Clone(hints), at, at+1)
		}
	}
	gap := widget.Gap(3)
	var left, right widget.Line
	for _, hint := range rest {
		right = widget.Between(gap, right, hint.Line())
	}
	for _, hint := range hints {
		if longer := widget.Between(gap, left, hint.Line()); longer.Width()+right.Width()+5 <= m.width {
			left = longer
		}
	}
	return widget.Join(widget.Gap(1), widget.Spread(left, right, m.width-2))
}
