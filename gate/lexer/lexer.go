// Package lexer tells the code in a source file from its comments and strings. A program imports it so that verify can
// choose mutants. It stands apart from gate so that gd-hook does not link it.
//
// It uses only chroma's core, because chroma's own list of lexers takes many milliseconds to load at every start. The
// definitions in languages are read on first use. All but go.xml are copies from chroma v2.27.0, which builds on
// Pygments. Their licence is languages/COPYING.
package lexer

import (
	"embed"
	"slices"
	"sync"

	"github.com/alecthomas/chroma/v2"

	"github.com/gated-downshift/gd/gate/internal/mutant"
)

//go:embed languages/*.xml
var languages embed.FS

// loaded holds a chroma.Lexer for each language that has been asked for.
var loaded sync.Map

// plainCode matches a run of code in which no comment or string can start. To pass over it at once is several times
// faster than to try every rule at every word. JavaScript and Ruby need those rules, to tell a division from a regexp.
var plainCode = map[string]string{"python": run, "java": run, "c": run, "cpp": run, "csharp": run, "kotlin": run, "php": run}

const run = `(?:[^\w'"\x60#/@$<{}]|\w+\b(?!['"]))+`

func init() { mutant.Register(tokenize) }

func lexerFor(language string) (chroma.Lexer, error) {
	if lexer, ok := loaded.Load(language); ok {
		return lexer.(chroma.Lexer), nil
	}
	lexer, err := chroma.NewXMLLexer(languages, "languages/"+language+".xml")
	if err != nil {
		return nil, err
	}
	if plain := plainCode[language]; plain != "" {
		rules, err := lexer.Rules()
		if err != nil {
			return nil, err
		}
		rules["root"] = slices.Insert(rules["root"], 0, chroma.Rule{Pattern: plain, Type: chroma.Text})
		if lexer, err = chroma.NewLexer(lexer.Config(), func() chroma.Rules { return rules }); err != nil {
			return nil, err
		}
	}
	loaded.Store(language, lexer)
	return lexer, nil
}

func tokenize(language, text string) ([]mutant.Token, error) {
	lexer, err := lexerFor(language)
	if err != nil {
		return nil, err
	}
	next, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, text)
	if err != nil {
		return nil, err
	}
	var tokens []mutant.Token
	for token := next(); token != chroma.EOF; token = next() {
		tokens = append(tokens, mutant.Token{Class: classOf(language, token.Type), Text: token.Value})
	}
	return tokens, nil
}

func classOf(language string, kind chroma.TokenType) mutant.Class {
	switch {
	case kind.InSubCategory(chroma.CommentPreproc):
		return mutant.Code
	// In Python, chroma takes any long string that starts a line for a docstring.
	case kind.InCategory(chroma.Comment), kind == chroma.LiteralStringDoc && language != "python":
		return mutant.Comment
	case kind.InSubCategory(chroma.LiteralString):
		return mutant.String
	}
	return mutant.Code
}
