package view

import (
	"slices"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/spc"
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

type unitRow struct {
	unit  *spc.Unit
	color theme.Style
	label string // how the figure counts it
}

func (r unitRow) key() string { return r.unit.ID + " " + r.unit.SHA256 }

// Units lists the units behind one figure, as they were when it was opened.
type Units struct {
	list[unitRow]
	state   *State
	title   string
	timedAt string // the station whose time is shown in place of a label
	all     []unitRow
	terms   []Term // explain the figure
}

// add appends units, the newest first.
func (u *Units) add(color theme.Style, label string, units []spc.Unit) *Units {
	for i := range slices.Backward(units) {
		u.all = append(u.all, unitRow{&units[i], color, label})
	}
	return u
}

// Selected is the plan of the unit under the cursor.
func (u *Units) Selected() gate.ID {
	if row, ok := u.selected(); ok {
		return gate.ID(row.unit.ID)
	}
	return ""
}

// Draw lists the units, the failures first.
func (u *Units) Draw(width, height int) []widget.Line {
	u.sync(0, func() []unitRow {
		matches := u.matcher()
		return slices.DeleteFunc(slices.Clone(u.all), func(r unitRow) bool { return !matches(r.unit.ID, r.label, r.unit.Tier, r.unit.Model) })
	})
	room := rowWidth(width)
	row := func(label, id, hash, tier, model, failed, at widget.Line) widget.Line {
		line := widget.Join(label.Fit(11), id.Fit(min(room/3+2, 32)), widget.Gap(1))
		if width >= mediumWidth {
			line = widget.Join(line, hash.Fit(9), tier.Fit(10))
		}
		if width >= wideWidth {
			line = widget.Join(line, widget.Gap(4), model.Fit(22))
		}
		return widget.Spread(widget.Join(line, failed), at, room)
	}
	return u.draw(table[unitRow]{
		box:   widget.Box{Title: bold(u.title), Note: muted(plain.Count(len(u.all), "unit")), Color: theme.Accent},
		head:  row(nil, muted("plan"), muted("version"), muted("tier"), muted("executor"), muted("failed"), muted("judged")),
		empty: widget.Wrap(theme.Muted, "No unit counts toward this figure yet.", width-widget.Padding),
		row: func(r unitRow) widget.Line {
			if u.timedAt != "" {
				span := r.unit.Times[u.timedAt]
				r.label = seconds(&span.Seconds)
			}
			return row(widget.Text(r.color, r.label), plainText(r.unit.ID), muted(r.unit.SHA256).Slice(0, 7), muted(r.unit.Tier),
				muted(r.unit.Model), failedAt(r.unit), muted(u.state.timeOrDate(r.unit.At, "15:04")))
		},
	}, width, height)
}

func failedAt(unit *spc.Unit) widget.Line {
	var failed []widget.Line
	for _, station := range gate.Stations() {
		if unit.Stations[string(station)] == spc.Fail {
			failed = append(failed, widget.Text(theme.Bad, stationName(station)))
		}
	}
	return joinWithDots(failed...)
}
