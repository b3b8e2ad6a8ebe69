// Package theme turns the dashboard's few meanings into colours and, where it must, into plain ASCII.
package theme

import (
	"strings"

	"github.com/charmbracelet/lipgloss"
)

// A Style is one ink, with any of the marks Bold, Selected and Reverse added to it.
type Style uint8

// The inks. None of them carries a meaning that the text or a glyph does not carry too.
const (
	Plain   Style = iota
	Muted         // labels, and what matters less
	Faint         // borders and rules
	Accent        // keys, focus, and work in progress
	Good          // passed
	Bad           // failed
	Warning       // needs the person
	Code          // paths and commands, which are never respelled
	Special       // features and headings
	inks
)

// The marks.
const (
	Bold Style = 16 << iota
	Selected
	Reverse
)

// Ink is the style without its marks.
func (s Style) Ink() Style { return s & (Bold - 1) }

// A Shade is the background that a theme is made for.
type Shade int

// The shades. Colorless keeps bold and reverse, which read on any background.
const (
	Colorless Shade = iota
	Dark
	Light
)

type palette struct {
	ink                 [inks]lipgloss.CompleteColor
	selection, selected lipgloss.CompleteColor
}

func color(exact, of256, of16 string) lipgloss.CompleteColor {
	return lipgloss.CompleteColor{TrueColor: exact, ANSI256: of256, ANSI: of16}
}

func (s Shade) palette() palette {
	if s == Light {
		return palette{
			ink: [inks]lipgloss.CompleteColor{
				Muted: color("#5f677b", "242", "8"), Faint: color("#b0b6c6", "249", "7"), Accent: color("#2e5cc5", "26", "4"),
				Good: color("#2b7530", "28", "2"), Bad: color("#c62843", "161", "1"), Warning: color("#9a5b00", "130", "3"),
				Code: color("#00688a", "24", "6"), Special: color("#7847bd", "91", "5"),
			},
			selection: color("#e1e7f7", "254", ""), selected: color("#1f2335", "234", ""),
		}
	}
	return palette{
		ink: [inks]lipgloss.CompleteColor{
			Muted: color("#8b93ad", "246", "7"), Faint: color("#4a516b", "240", "8"), Accent: color("#7aa2f7", "111", "12"),
			Good: color("#9ece6a", "149", "2"), Bad: color("#f7768e", "204", "9"), Warning: color("#f0b963", "215", "3"),
			Code: color("#7dcfff", "117", "6"), Special: color("#bb9af7", "141", "13"),
		},
		selection: color("#283050", "236", ""), selected: color("#e4e8f7", "255", ""),
	}
}

// A Theme paints text for one terminal. It is not safe for concurrent use.
type Theme struct {
	renderer *lipgloss.Renderer
	shade    Shade
	ascii    bool
	codes    map[Style][2]string
}

// New makes the theme for a renderer's terminal.
func New(renderer *lipgloss.Renderer, shade Shade, ascii bool) *Theme {
	return &Theme{renderer: renderer, shade: shade, ascii: ascii, codes: map[Style][2]string{}}
}

// Paint writes text in a style. The text takes as many cells as it did before.
func (t *Theme) Paint(b *strings.Builder, style Style, text string) {
	if t.ascii && style.Ink() != Code {
		text = strings.Map(respell, text)
	}
	codes, ok := t.codes[style]
	if !ok {
		// A frame has hundreds of spans and a handful of styles, so each style is rendered once.
		codes[0], codes[1], _ = strings.Cut(t.style(style).Render("x"), "x")
		t.codes[style] = codes
	}
	b.WriteString(codes[0])
	b.WriteString(text)
	b.WriteString(codes[1])
}

func (t *Theme) style(s Style) lipgloss.Style {
	style := t.renderer.NewStyle().Bold(s&Bold != 0).Reverse(s&Reverse != 0)
	if t.shade == Colorless {
		return style.Faint(s&^Bold == Faint).Reverse(s&(Reverse|Selected) != 0)
	}
	p := t.shade.palette()
	if s&Selected != 0 {
		// The terminal's own foreground may not read on the selection, if the shade was guessed wrong.
		style = style.Background(p.selection).Foreground(p.selected)
	}
	if s.Ink() != Plain {
		style = style.Foreground(p.ink[s.Ink()])
	}
	return style
}
