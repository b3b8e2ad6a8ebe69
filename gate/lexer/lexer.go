// Package lexer tells the code in a source file from its comments and strings. A program imports it so that verify can
// choose mutants. It stands apart from gate so that gd-hook does not link it.
//
// It uses only chroma's core, because chroma's own list of lexers takes many milliseconds to load at every start. The
// definitions in languages are read on first use. All but go.xml are chroma's, from v2.27.0: see languages/COPYING.
package lexer

import (
	"embed"
	"sync"

	"github.com/alecthomas/chroma/v2"

	"github.com/gated-downshift/gd/gate/internal/mutant"
)

//go:embed languages/*.xml
var languages embed.FS

// loaded holds a chroma.Lexer for each language that has been asked for.
var loaded sync.Map

func init() { mutant.Register(tokenize) }

func lexerFor(language string) (chroma.Lexer, error) {
	if lexer, ok := loaded.Load(language); ok {
		return lexer.(chroma.Lexer), nil
	}
	lexer, err := chroma.NewXMLLexer(languages, "languages/"+language+".xml")
	if err != nil {
		return nil, err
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
