package shell

import (
	"strconv"
	"strings"
)

// An expanded word is a string in which control bytes stand for wildcards and for text that is known only at run time.
// They survive joining, and being parsed again by sh -c.
const (
	anyText  = "\x01" // an unquoted *
	anyChar  = "\x02" // an unquoted ?
	anyOf    = "\x03" // an unquoted [
	unknown  = "\x04" // text known only at run time
	anyDepth = "\x05" // any number of folders, as find walks them; each name that follows one is a folder left out
	piped    = "\x06" // starts a word that names a pipe holding the rest of it

	globs = anyText + anyChar + anyOf
	marks = globs + unknown + anyDepth + piped
)

func isLiteral(word string) bool { return !strings.ContainsAny(word, marks) }

// translate replaces each byte of from with the one at its place in to.
func translate(word, from, to string) string {
	if !strings.ContainsAny(word, from) {
		return word
	}
	b := []byte(word)
	for i, c := range b {
		if j := strings.IndexByte(from, c); j >= 0 {
			b[i] = to[j]
		}
	}
	return string(b)
}

func globbed(text string) string { return translate(text, "*?[", globs) }

// shown spells a word for a caller, with * for whatever is not known.
func shown(word string) string { return translate(word, marks, "*?[***") }

func allShown(words []string) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = shown(word)
	}
	return texts
}

// contents is what reading the named file gives.
func contents(name string) string {
	if text, ok := strings.CutPrefix(name, piped); ok {
		return text
	}
	return unknown
}

// unescape removes a literal's backslashes and, outside quotes, marks its globs.
func unescape(lit string, quoted bool) string {
	if !strings.ContainsAny(lit, `\*?[`) {
		return lit
	}
	var b strings.Builder
	for i := 0; i < len(lit); i++ {
		switch {
		case lit[i] == '\\' && i+1 < len(lit) && (!quoted || strings.IndexByte("$`\"\\", lit[i+1]) >= 0):
			i++
			b.WriteByte(lit[i])
		case quoted:
			b.WriteByte(lit[i])
		default:
			b.WriteString(globbed(lit[i : i+1]))
		}
	}
	return b.String()
}

// unescapeC reads the escapes of $'...' and printf that Go shares with them.
func unescapeC(text string) string {
	var b strings.Builder
	for {
		before, _, found := strings.Cut(text, `\`)
		b.WriteString(before)
		if !found {
			return b.String()
		}
		text = text[len(before):]
		r, _, rest, err := strconv.UnquoteChar(text, '\'')
		if err != nil {
			r, rest = '\\', text[1:]
		}
		b.WriteRune(r)
		text = rest
	}
}
