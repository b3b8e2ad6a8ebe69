// Package view draws the dashboard's panes from what the gate, spc and retro give. It does no I/O and computes no
// figure. A pane keeps its own cursor and scroll, and corrects them when it is drawn.
package view

import (
	"slices"
	"time"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/spc"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

// A State is what is known of the line now. All panes share one.
type State struct {
	// Version changes whenever Open, Finished, Recent, Board, Costs or Stuck does.
	Version  int
	Now      time.Time
	Open     []gate.Item
	Finished []gate.Item  // nil until a pane asks for it
	Recent   []gate.Entry // newest last
	Board    *spc.Board   // nil until it is computed, as is Costs
	Costs    *spc.Costs
	// Busy holds the items that this dashboard is running a job for.
	Busy map[gate.ID]Progress
	// Run is where this dashboard's runner stands, and nil while that is off. Agents are those of any gd.
	Run    *gate.RunState
	Agents []gate.AtWork
	// Tick counts the spinner's frames.
	Tick int
	// Printed marks a frame that is printed once. It cannot scroll, and offers no keys.
	Printed bool
}

// Progress is what a job is doing.
type Progress struct {
	Doing string
	Since time.Time
}

// Item finds an item among those that are loaded.
func (s *State) Item(id gate.ID) (gate.Item, bool) {
	for _, items := range [][]gate.Item{s.Open, s.Finished} {
		for i := range items {
			if items[i].ID == id {
				return items[i], true
			}
		}
	}
	return gate.Item{}, false
}

// Waiting lists the items that need the person, the one that has waited longest first.
func (s *State) Waiting() []gate.Item {
	var waiting []gate.Item
	for _, item := range s.Open {
		if item.WaitingFor != "" {
			waiting = append(waiting, item)
		}
	}
	slices.SortStableFunc(waiting, func(a, b gate.Item) int { return a.Since.Compare(b.Since) })
	return waiting
}

// Spinner is the glyph of work that this dashboard is doing.
func (s *State) Spinner() string { return []string{"◐", "◓", "◑", "◒"}[s.Tick%4] }

// A Pane fills the space between the header and the status line.
type Pane interface {
	// Draw gives exactly width by height cells.
	Draw(width, height int) []widget.Line
	Move(widget.Motion)
	// Selected is the item that keys act on, or empty.
	Selected() gate.ID
	// Terms are the words and figures of the pane that the help explains.
	Terms() []Term
}

// The widths from which the layouts change.
const (
	mediumWidth    = 80  // the stations run from left to right
	twoColumnWidth = 100 // panels stand side by side
	wideWidth      = 120 // more panels
)
