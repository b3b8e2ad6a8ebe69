package tui

import (
	"strings"
	"testing"

	"github.com/gated-downshift/gd/tui/internal/widget"
)

type helpCase struct {
	keys          string
	width, height int
	explained     string // the terms, separated by commas
	absent        string
}

func TestTheHelpExplainsTheFiguresInView(t *testing.T) {
	for _, c := range []helpCase{
		{"", 160, 60, "WIP,leak,unit,95% range,FP,FN,target,first-pass yield,estimate,UCL", "Tokens sent"},
		{"", 80, 60, "WIP,leak,FP,FN", "UCL"},
		{"", 80, 18, "WIP,leak", "False positive"},
		{"2", 160, 60, "unit,control chart,UCL,FP,FN,95% range,settled,leak,work", "Work in progress"},
		{"2 end k enter", 160, 60, "unit,leak,version,tier", "False positive"},
		{"3", 160, 60, "spent,estimate,run,cache", "another one did"},
		{"3 l", 160, 60, "routed → ran", "False positive"},
		{"4", 160, 60, "block,weak spot,unit", "shadow rule"},
		{"4 l", 160, 60, "too lax,too strict", "weak spot"},
		{"4 l l", 160, 60, "shadow rule,too few results,95% range", "too lax"},
		{"4 h", 160, 60, "grounded by,revised", "too lax"},
		{"enter", 160, 60, "RED,GREEN,tier", "False positive"},
		{"5", 160, 60, "", "What the figures mean"},
		{"g", 160, 60, "", "What the figures mean"},
	} {
		t.Run(c.keys, func(t *testing.T) {
			r := start(t, shop(), Options{}, c.width, c.height).press(c.keys + " ?")
			r.screen = widget.Paint(r.m.theme, r.m.help.Draw(c.width, 100)) // all of the help, and nothing behind it
			for name := range strings.FieldsFuncSeq(c.explained, func(r rune) bool { return r == ',' }) {
				r.shows("│ " + name)
			}
			r.hides(c.absent)
		})
	}
}

func TestTheHelpSaysWhenItsKeysAreOffScreen(t *testing.T) {
	open(t, shop()).press("?").shows("scroll down for the keys").press("end").shows("Quit at once").hides("scroll down")
}
