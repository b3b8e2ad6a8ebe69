package wire

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// FoldName reduces an agent's name to the form in which the host looks it up: NFKC, lower case, and no spaces, dashes
// or underscores. A spawn reaches the hook as the model spelled it, so compare two names by folding both.
func FoldName(name string) string {
	folded := make([]byte, 0, 64)
	for i := range len(name) {
		switch c := name[i]; {
		case c >= utf8.RuneSelf:
			return foldUnicode(name)
		case c == '-', c == '_', c == ' ', '\t' <= c && c <= '\r':
		case 'A' <= c && c <= 'Z':
			folded = append(folded, c+'a'-'A')
		default:
			folded = append(folded, c)
		}
	}
	return string(folded)
}

func foldUnicode(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || unicode.In(r, unicode.White_Space, unicode.Pd) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(name))
}
