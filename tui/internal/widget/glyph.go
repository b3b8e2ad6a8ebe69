package widget

import (
	"iter"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/gated-downshift/gd/gate"
)

// maxGlyphBytes is in bytes. The longest emoji has 35; anything much longer is a stack of combining marks.
const maxGlyphBytes = 48

// escape writes out, as in `\x1b`, each character that could control the terminal, be invisible, or merge with its
// neighbour. It leaves line breaks to the caller.
func escape(text string) string {
	if printableASCII(text) {
		return text
	}
	var b strings.Builder
	for text = strings.ReplaceAll(gate.Visible(text), "\t", "    "); text != ""; {
		glyph := firstGlyph(text)
		text = text[len(glyph):]
		if standsAlone(glyph) {
			b.WriteString(glyph)
			continue
		}
		for _, r := range glyph {
			if r < utf8.RuneSelf {
				b.WriteRune(r)
			} else {
				b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
			}
		}
	}
	return b.String()
}

// standsAlone reports whether a glyph is visible, and as wide beside any neighbour as it is alone.
func standsAlone(glyph string) bool {
	switch {
	case len(glyph) == 1:
		return true
	case len(glyph) > maxGlyphBytes:
		return false
	case glyph[0] < utf8.RuneSelf:
		return glyph[0] != ' ' && ansi.StringWidth(glyph) == 1 && !strings.ContainsFunc(glyph, invisible)
	}
	last, _ := utf8.DecodeLastRuneInString(glyph)
	return last != '\u200d' && ansi.StringWidth(glyph) > 0 && firstGlyph("│"+glyph) == "│" && firstGlyph(glyph+"│") == glyph
}

func invisible(r rune) bool { return unicode.In(r, unicode.Cf, unicode.Variation_Selector) }

func firstGlyph(text string) string {
	if text[0] < utf8.RuneSelf && (len(text) == 1 || text[1] < utf8.RuneSelf) {
		return text[:1]
	}
	glyph, _ := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
	return glyph
}

// glyphs yields the characters of escaped text, as a reader counts them, with their widths.
func glyphs(text string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for text != "" {
			glyph := firstGlyph(text)
			if text = text[len(glyph):]; !yield(glyph, cellWidth(glyph)) {
				return
			}
		}
	}
}

func cellWidth(text string) int {
	if printableASCII(text) {
		return len(text)
	}
	return ansi.StringWidth(text)
}

func printableASCII(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}
