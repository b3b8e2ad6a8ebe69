package lexer

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/gated-downshift/gd/gate/internal/mutant"
)

// A Kind says how to colour one byte of source text.
type Kind uint8

// The kinds.
const (
	Plain Kind = iota
	Comment
	String
	Keyword
	Number
	Call
)

const common = "if else for while return break continue true false "

var keywords = map[string]string{
	"go":         "case chan const default defer fallthrough func go goto import interface map nil package range select struct switch type var",
	"python":     "False None True and as assert async await class def del elif except finally from global import in is lambda match not or pass raise try with yield",
	"javascript": "as async await case catch class const default delete do enum export extends finally from function import in instanceof interface let new null of switch this throw try type typeof undefined var yield",
	"rust":       "as async await const crate dyn enum fn impl in let loop match mod move mut pub ref self static struct trait type unsafe use where",
	"ruby":       "and begin case class def do elsif end ensure module next nil not or raise rescue self then unless until when yield",
	"php":        "case catch class const echo extends foreach function namespace new null private protected public static switch throw try use",
	"kotlin":     "class companion data fun import in interface is null object override package private this throw try val var when",
	"c":          "NULL case char const default do double enum extern float goto int long sizeof static struct switch typedef unsigned void",
	"cpp":        "auto bool case catch char class const double enum int namespace new nullptr private public static struct switch template this throw try using void",
	"java":       "boolean case catch class extends final implements import int interface new null package private protected public static switch this throw throws try void",
	"csharp":     "async await bool case catch class foreach in int interface namespace new null private public readonly static string switch this throw try using var void",
}

// lookalikes are files that have no rules of their own, but write comments and strings as a language does.
var lookalikes = map[string]string{".json": "c", ".css": "c", ".sh": "python", ".yml": "python", ".yaml": "python", ".toml": "python"}

// Colors gives the kind of each byte of some lines of a file. For a language that it does not know, all are plain.
func Colors(file, text string) []Kind {
	kinds, language := make([]Kind, len(text)), mutant.Language(file)
	words := strings.Fields(common + keywords[language])
	if language == "" {
		language, words = lookalikes[path.Ext(file)], nil
	}
	tokens, _ := tokenize(language, text) // without them nothing has a colour
	at := 0
	for _, token := range tokens {
		end := min(at+len(token.Text), len(text))
		switch token.Class {
		case mutant.Comment:
			paint(kinds[at:end], Comment)
		case mutant.String:
			paint(kinds[at:end], String)
		default:
			paintCode(kinds[at:end], text[at:], words)
		}
		at = end
	}
	return kinds
}

// paintCode colours the words at the start of a text, as far as kinds reaches.
func paintCode(kinds []Kind, text string, keywords []string) {
	outside := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	at := 0
	for word := range strings.FieldsFuncSeq(text[:len(kinds)], outside) {
		at += strings.Index(text[at:], word)
		end := at + len(word)
		switch {
		case slices.Contains(keywords, word):
			paint(kinds[at:end], Keyword)
		case word[0] >= '0' && word[0] <= '9':
			paint(kinds[at:end], Number)
		case strings.HasPrefix(text[end:], "("):
			paint(kinds[at:end], Call)
		}
		at = end
	}
}

func paint(kinds []Kind, kind Kind) {
	for i := range kinds {
		kinds[i] = kind
	}
}
