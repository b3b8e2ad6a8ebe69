// Package screen prints for the command line. All text that passes through it is made safe for a terminal, and
// only a terminal gets colour.
package screen

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/muesli/termenv"

	"github.com/gated-downshift/gd/gate"
)

// Strong is the tone of a title.
const Strong gate.Tone = "strong"

// A Screen is one output stream.
type Screen struct {
	w       io.Writer
	profile termenv.Profile
	// width is the terminal's, and 0 for anything else.
	width int
	// started says that something has been written.
	started bool
	err     error
}

// New makes a screen that writes to w.
func New(w io.Writer) *Screen {
	s := &Screen{w: w, profile: termenv.Ascii}
	if f, ok := w.(*os.File); ok && term.IsTerminal(f.Fd()) {
		s.width, _, _ = term.GetSize(f.Fd())
		out := termenv.NewOutput(f)
		if _, err := termenv.EnableVirtualTerminalProcessing(out); err == nil {
			s.profile = out.EnvColorProfile()
		}
	}
	return s
}

// Write passes bytes on as they are.
func (s *Screen) Write(data []byte) (n int, err error) {
	if s.started = true; s.err == nil {
		n, s.err = s.w.Write(data)
	}
	return n, s.err
}

// Err is the first error of any write, so that callers need not check each.
func (s *Screen) Err() error { return s.err }

func (s *Screen) put(text string) { _, _ = io.WriteString(s, text) }

// In gives formatted text a tone.
func In(tone gate.Tone, format string, args ...any) gate.Text {
	return gate.Text{Text: fmt.Sprintf(format, args...), Tone: tone}
}

// Plain is formatted text with no tone.
func Plain(format string, args ...any) gate.Text { return In(gate.TonePlain, format, args...) }

// Printf prints plain text.
func (s *Screen) Printf(format string, args ...any) {
	s.put(gate.Visible(fmt.Sprintf(format, args...)))
}

// Line prints texts with a space between them, and ends the line. Further lines within a text are indented, so that
// they cannot be mistaken for gd's own.
func (s *Screen) Line(texts ...gate.Text) {
	var parts []string
	for _, t := range texts {
		if t.Text != "" {
			parts = append(parts, s.paint(t.Tone, strings.ReplaceAll(gate.Visible(t.Text), "\n", "\n    ")))
		}
	}
	s.put(strings.Join(parts, " ") + "\n")
}

// paint keeps to the terminal's own sixteen colours, which suit its background whatever that is.
func (s *Screen) paint(tone gate.Tone, safe string) string {
	style := s.profile.String()
	switch tone {
	case gate.ToneGood:
		style = style.Foreground(termenv.ANSIGreen)
	case gate.ToneBad:
		style = style.Foreground(termenv.ANSIRed)
	case gate.ToneWarning:
		style = style.Foreground(termenv.ANSIYellow)
	case gate.ToneCode:
		style = style.Foreground(termenv.ANSICyan)
	case gate.ToneMuted:
		style = style.Faint()
	case Strong:
		style = style.Bold()
	}
	return style.Styled(safe)
}

// JSON prints a value on one line. A nil list is [], never null.
func (s *Screen) JSON(value any) error {
	data, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	// Visible writes hidden characters as \uXXXX, which is valid JSON. It would write DEL as \x7f, which is not.
	s.put(gate.Visible(strings.ReplaceAll(string(data), "\x7f", `\u007f`)) + "\n")
	return s.err
}

// Progress shows what is going on in a line that the next call replaces, and empty text clears. Only a terminal
// gets it.
func (s *Screen) Progress(doing string) {
	if s.width > 0 && s.profile != termenv.Ascii {
		s.put("\r" + ansi.EraseEntireLine + s.paint(gate.ToneMuted, ansi.Truncate(oneLine(doing), s.width-1, "…")))
	}
}
