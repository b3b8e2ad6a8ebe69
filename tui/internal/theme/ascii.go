package theme

import "unicode/utf8"

// asciiGlyphs lists the glyphs that each ASCII character replaces. Every one of them is one cell wide.
var asciiGlyphs = map[rune]string{
	'+': "╭╮╰╯✓",
	'-': "─╌╸–—",
	'|': "│▏├┤",
	'#': "┃█■",
	'=': "━",
	'.': "·┄░",
	'*': "●◐◓◑◒",
	'o': "○",
	'@': "◉",
	'!': "◆",
	'x': "✗",
	'>': "›▸▶→↳",
	'<': "←‹",
	'^': "↑▲",
	'`': "└",
	'v': "↓▾",
	'~': "…",
	'$': "↵",
}

var asciiFor = func() map[rune]rune {
	table := map[rune]rune{}
	for plain, glyphs := range asciiGlyphs {
		for _, glyph := range glyphs {
			table[glyph] = plain
		}
	}
	return table
}()

// toASCII replaces one of gd's own glyphs. Other characters are somebody's text, and stay.
func toASCII(r rune) rune {
	if r >= utf8.RuneSelf && asciiFor[r] != 0 {
		return asciiFor[r]
	}
	return r
}
