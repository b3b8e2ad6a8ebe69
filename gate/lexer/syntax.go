package lexer

// A syntax is how a language writes comments and strings. Its patterns are in the .NET dialect, and a dot matches a
// line's end too.
type syntax struct {
	comment, text string
	template      template
	// code is what would otherwise be taken for the start of one.
	code string
	// signs has the characters, besides quotes and the slash, with which any of these may start.
	signs string
}

// A template is a string that may have code in it, up to a closing brace.
type template struct{ opens, closes, code string }

const (
	slashes = `//[^\n]*|/\*.*?\*/`
	nesting = `//[^\n]*|/\*(?>(?<open>/\*)|(?<-open>\*/)|(?!\*/).)*\*/`
	hash    = `#[^\n]*`

	double     = `"(?>\\.|[^"\\\n]+)*"`
	single     = `'(?>\\.|[^'\\\n]+)*'`
	longDouble = `"(?>\\.|[^"\\]+)*"`
	longSingle = `'(?>\\.|[^'\\]+)*'`
	triple     = `"""(?>\\.|[^\\])*?"""`
	character  = `'(?:\\.[^'\n]{0,8}|[^'\\\n])'`

	// A slash starts a regular expression where a value is due, and divides where one has just ended.
	valueDue = `(?<=(?:^|[-(,=:\[!&|?{;+*%>~]|\b(?:return|typeof|case|when|if|elsif|unless|and|or|yield|await))[ \t]*)(?<!(?:\+\+|--|\w!)[ \t]*)`
	regexp   = `/(?>\\.|\[(?>\\.|[^\]\\\n])*\]|[^/\\\n\[])+/[a-z]*`

	rubyDocument   = `<<[~-]?['"]?(?<end>[A-Z_]\w*)\b['"]?`
	rubyLongRegexp = `(?<=[=(~,] ?)/(?>\\.|[^/\\])+/[a-z]*x`
	rubyPercent    = `(?<![\w)\]])%[qQwWiIrsx]?(?:\((?>\\.|(?<a>\()|(?<-a>\))|[^()])*\)|\[(?>\\.|(?<b>\[)|(?<-b>\])|[^\[\]])*\]|` +
		`\{(?>\\.|(?<c>\{)|(?<-c>\})|[^{}])*\}|<[^>]*>|(?<mark>[|!/'"])(?>\\.|.)*?\k<mark>)`
)

func syntaxes() map[string]syntax {
	c := syntax{
		comment: slashes, code: `\d\w*(?:'\w+)+`,
		text: `(?:u8|[uUL])?(?:R"(?<mark>[^\s(]*)\(.*?\)\k<mark>"|` + double + `|` + single + `)`,
	}
	return map[string]syntax{
		"go":     {comment: slashes, text: double + `|` + single + `|\x60[^\x60]*\x60`, signs: `\x60`},
		"c":      c,
		"cpp":    c,
		"java":   {comment: slashes, text: triple + `|` + double + `|` + character},
		"python": {comment: hash, text: `[rRbBuUfFtT]{0,2}(?:` + triple + `|'''(?>\\.|[^\\])*?'''|` + double + `|` + single + `)`, signs: `#`},
		"rust":   {comment: nesting, text: `[bc]?(?:r(?<mark>#*)".*?"\k<mark>|` + longDouble + `|` + character + `)`},
		"kotlin": {comment: nesting, text: `""".*?"{3,}|` + character, template: template{`"`, `"`, `\$\{`}, code: `\x60[^\x60\n]*\x60`, signs: `\x60`},
		"csharp": {
			comment: slashes, text: `\$*(?<mark>"{3,}).*?\k<mark>|\$?@\$?"(?>""|[^"])*"|` + double + `|` + character,
			template: template{`\$"`, `"`, `\{(?!\{)`}, signs: `$@`,
		},
		"javascript": {
			comment: slashes + `|\A#![^\n]*`, text: double + `|` + single + `|` + valueDue + regexp,
			template: template{`\x60`, `\x60`, `\$\{`}, signs: `\x60#`,
		},
		"php": {
			comment: slashes + `|#(?!\[)[^\n]*`, signs: `#<>`,
			// What follows the sign that ends the code is text to print.
			text: longDouble + `|` + longSingle + `|<<<[ \t]*['"]?(?<end>\w+)['"]?\n.*?^[ \t]*\k<end>\b|(?<=\?)>.*?(?=<\?|\z)`,
		},
		"ruby": {
			comment: hash + `|^=begin\b.*?^=end\b[^\n]*|\n__END__\n.*`, code: `\$['"/\x60]|(?<!\w)\?['"#/](?!\w)`, signs: `#=$?:%<\n`,
			text: longSingle + `|(?<![:\w]):\w+[?!]?|` + rubyPercent + `|(?:` + valueDue + `|(?<=\w )(?!/[ =]))` + regexp + `|` + rubyLongRegexp + `|` +
				rubyDocument + `|(?=\n)(?<=` + rubyDocument + `[^\n]*).*?^[ \t]*\k<end>$`,
			template: template{`"`, `"`, `#\{`},
		},
	}
}
