// Package theme gives each of the dashboard's styles a colour, and replaces its glyphs with ASCII if asked.
package theme

import (
	"strings"

	"github.com/charmbracelet/lipgloss"
)

// A Style is one colour, with any of the marks added to it.
type Style uint16

// The colours. Whatever a colour means is also said by the text or a glyph.
const (
	Plain   Style = iota
	Muted         // labels, and what matters less
	Faint         // borders and rules
	Accent        // keys, focus, and work in progress
	Good          // passed
	Bad           // failed
	Warning       // needs the person
	Code          // paths and commands, which are never changed to ASCII
	Special       // features and headings
	colorCount
)

// The marks.
const (
	Bold Style = 16 << iota
	Selected
	Reverse
	Added    // the ground of an added line
	Removed  // and of a removed one
	Changed  // a word that differs, in one of those
	Verbatim // somebody's text, which is never changed to ASCII
)

// Color is the style without its marks.
func (s Style) Color() Style { return s & (Bold - 1) }

// A Background is the kind of terminal background that a theme is made for.
type Background int

// The backgrounds. Colorless keeps bold and reverse, which are legible on any background.
const (
	Colorless Background = iota
	Dark
	Light
)

type palette struct {
	color               [colorCount]lipgloss.CompleteColor
	selection, selected lipgloss.CompleteColor
	grounds             map[Style]lipgloss.CompleteColor
}

func colorOf(exact, of256, of16 string) lipgloss.CompleteColor {
	return lipgloss.CompleteColor{TrueColor: exact, ANSI256: of256, ANSI: of16}
}

func (s Background) palette() palette {
	if s == Light {
		return palette{
			color: [colorCount]lipgloss.CompleteColor{
				Muted: colorOf("#5f677b", "242", "8"), Faint: colorOf("#b0b6c6", "249", "7"), Accent: colorOf("#2e5cc5", "26", "4"),
				Good: colorOf("#2b7530", "28", "2"), Bad: colorOf("#c62843", "161", "1"), Warning: colorOf("#9a5b00", "130", "3"),
				Code: colorOf("#00688a", "24", "6"), Special: colorOf("#7847bd", "91", "5"),
			},
			selection: colorOf("#e1e7f7", "254", ""), selected: colorOf("#1f2335", "234", ""),
			grounds: map[Style]lipgloss.CompleteColor{
				Added: colorOf("#e6f6e6", "194", ""), Added | Changed: colorOf("#b4e6b8", "157", ""),
				Removed: colorOf("#fdeaec", "224", ""), Removed | Changed: colorOf("#f8bcc4", "217", ""),
			},
		}
	}
	return palette{
		color: [colorCount]lipgloss.CompleteColor{
			Muted: colorOf("#8b93ad", "246", "7"), Faint: colorOf("#4a516b", "240", "8"), Accent: colorOf("#7aa2f7", "111", "12"),
			Good: colorOf("#9ece6a", "149", "2"), Bad: colorOf("#f7768e", "204", "9"), Warning: colorOf("#f0b963", "215", "3"),
			Code: colorOf("#7dcfff", "117", "6"), Special: colorOf("#bb9af7", "141", "13"),
		},
		selection: colorOf("#283050", "236", ""), selected: colorOf("#e4e8f7", "255", ""),
		grounds: map[Style]lipgloss.CompleteColor{
			Added: colorOf("#18291f", "22", ""), Added | Changed: colorOf("#24522f", "28", ""),
			Removed: colorOf("#301b23", "52", ""), Removed | Changed: colorOf("#662636", "88", ""),
		},
	}
}

// A Theme paints text for one terminal. It is not safe for concurrent use.
type Theme struct {
	renderer   *lipgloss.Renderer
	background Background
	ascii      bool
	codes      map[Style][2]string
}

// New makes the theme for a renderer's terminal.
func New(renderer *lipgloss.Renderer, background Background, ascii bool) *Theme {
	return &Theme{renderer: renderer, background: background, ascii: ascii, codes: map[Style][2]string{}}
}

// Paint writes text in a style. The text takes as many cells as it did before.
func (t *Theme) Paint(b *strings.Builder, style Style, text string) {
	if t.ascii && style.Color() != Code && style&Verbatim == 0 {
		text = strings.Map(toASCII, text)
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
	style := t.renderer.NewStyle().Bold(s&(Bold|Changed) != 0).Reverse(s&Reverse != 0)
	if t.background == Colorless {
		return style.Faint(s&^Bold == Faint).Reverse(s&(Reverse|Selected) != 0).Underline(s&Changed != 0)
	}
	p := t.background.palette()
	if ground, ok := p.grounds[s&(Added|Removed|Changed)]; ok {
		style = style.Background(ground).Foreground(p.selected)
	}
	if s&Selected != 0 {
		// The terminal's own foreground may be illegible on the selection, if the background was guessed wrong.
		style = style.Background(p.selection).Foreground(p.selected)
	}
	if s.Color() != Plain {
		style = style.Foreground(p.color[s.Color()])
	}
	return style
}
