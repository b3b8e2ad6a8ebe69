package view

import (
	"fmt"
	"strconv"
	"time"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

const noData = "–"

func plainText(text string) widget.Line { return widget.Text(theme.Plain, text) }
func bold(text string) widget.Line      { return widget.Text(theme.Bold, text) }
func muted(text string) widget.Line     { return widget.Text(theme.Muted, text) }
func faint(text string) widget.Line     { return widget.Text(theme.Faint, text) }

func joinWithDots(parts ...widget.Line) widget.Line { return widget.Between(muted(" · "), parts...) }

// Color is the style for a tone.
func Color(tone gate.Tone) theme.Style {
	switch tone {
	case gate.ToneGood:
		return theme.Good
	case gate.ToneBad:
		return theme.Bad
	case gate.ToneWarning:
		return theme.Warning
	case gate.ToneMuted:
		return theme.Muted
	case gate.ToneCode:
		return theme.Code
	}
	return theme.Plain
}

// stationName is a station in at most seven cells.
func stationName(station gate.Station) string {
	switch station {
	case gate.StationDecompose:
		return "decomp"
	case gate.StationOnCall:
		return "on-call"
	}
	return string(station)
}

// NeedYou says how many items wait for the person.
func NeedYou(n int) string {
	if n == 1 {
		return "1 needs you"
	}
	return strconv.Itoa(n) + " need you"
}

func seconds(s *float64) string {
	if s == nil {
		return noData
	}
	return plain.Duration(time.Duration(*s * float64(time.Second)))
}

// timeOrDate is a time of today in the given layout, and any other by its day. Unlike an age, it stays true on a
// screen that is not drawn again.
func (s *State) timeOrDate(at time.Time, layout string) string {
	at = at.In(s.Now.Location())
	switch {
	case at.IsZero():
		return ""
	case at.Format(time.DateOnly) != s.Now.Format(time.DateOnly):
		layout = "Jan 2"
	}
	return at.Format(layout)
}

func cost(usd *float64) string {
	if usd == nil {
		return noData
	}
	return dollars(*usd)
}

func dollars(usd float64) string { return plain.Dollars(usd, 2) }

// shortCount writes a count in at most five cells.
func shortCount(n int64) string {
	value, unit := float64(n), ""
	for _, next := range []string{"k", "M", "G", "T"} {
		if value < 999.5 {
			break
		}
		value, unit = value/1000, next
	}
	if unit != "" && value < 9.95 {
		return fmt.Sprintf("%.1f%s", value, unit)
	}
	return fmt.Sprintf("%.0f%s", value, unit)
}

// A Hint offers a key.
type Hint struct {
	Key, Label string
	Off        bool // the key cannot act now
}

// Line draws the hint.
func (h Hint) Line() widget.Line {
	if h.Off {
		return faint(h.Key + " " + h.Label)
	}
	return widget.Join(widget.Text(theme.Accent|theme.Bold, h.Key), muted(" "+h.Label))
}

// tabs names the parts of a pane, with the one that is shown in brackets. Where they do not fit, it names that one.
func tabs(names []string, at, width int) widget.Line {
	var line widget.Line
	current := widget.Text(theme.Accent|theme.Bold, "["+names[at]+"]")
	for i, name := range names {
		if i == at {
			line = widget.Join(line, current)
		} else {
			line = widget.Join(line, muted(" "+name+" "))
		}
	}
	return widget.Widest(width, line, widget.Join(current, muted(fmt.Sprintf(" ‹ %d of %d ›", at+1, len(names)))))
}
