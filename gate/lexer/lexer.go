// Package lexer tells the code in a source file from its comments and strings. A program imports it so that verify can
// choose mutants. It stands apart from gate so that gd-hook does not link it.
//
// It runs rules of its own on chroma's engine. To import chroma's lexers would load them all at every start.
package lexer

import (
	"fmt"
	"sync"

	"github.com/alecthomas/chroma/v2"

	"github.com/gated-downshift/gd/gate/internal/mutant"
)

// loaded holds a chroma.Lexer for each language that has been asked for.
var loaded sync.Map

func init() { mutant.Register(tokenize) }

func lexerFor(language string) (chroma.Lexer, error) {
	if lexer, ok := loaded.Load(language); ok {
		return lexer.(chroma.Lexer), nil
	}
	syntax, known := syntaxes()[language]
	if !known {
		return nil, fmt.Errorf("no lexer for %s", language)
	}
	lexer, err := chroma.NewLexer(&chroma.Config{Name: language, DotAll: true}, syntax.rules)
	if err != nil {
		return nil, err
	}
	loaded.Store(language, lexer)
	return lexer, nil
}

// rules has a state for the code, one for a string with code in it, and one for that code, which counts as string.
func (s syntax) rules() chroma.Rules {
	var root, inside []chroma.Rule
	add := func(pattern string, kind chroma.TokenType, then chroma.Mutator) {
		if pattern != "" {
			root = append(root, chroma.Rule{Pattern: pattern, Type: kind, Mutator: then})
			inside = append(inside, chroma.Rule{Pattern: pattern, Type: chroma.String, Mutator: then})
		}
	}
	part := func(pattern string, then chroma.Mutator) chroma.Rule {
		return chroma.Rule{Pattern: pattern, Type: chroma.String, Mutator: then}
	}
	// A run of code in which nothing can start is passed over at once. A word before a quote may be its prefix.
	add(`(?:[^\w{}'"/`+s.signs+`]|(?>\w+)(?!['"#]))+`, chroma.Text, nil)
	add(s.code, chroma.Text, nil)
	add(s.comment, chroma.Comment, nil)
	add(s.text, chroma.String, nil)
	add(s.template.opens, chroma.String, chroma.Push("template"))
	inside = append(inside, part(`\{`, chroma.Push("inside")), part(`\}`, chroma.Pop(1)))
	add(`\w+|.`, chroma.Text, nil)
	if s.template.opens == "" {
		return chroma.Rules{"root": root}
	}
	return chroma.Rules{"root": root, "inside": inside, "template": {
		part(s.template.closes, chroma.Pop(1)), part(s.template.code, chroma.Push("inside")), part(`[\w\s]+|\\.|\{\{|.`, nil),
	}}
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
	classes := map[chroma.TokenType]mutant.Class{chroma.Comment: mutant.Comment, chroma.String: mutant.String}
	var tokens []mutant.Token
	for token := next(); token != chroma.EOF; token = next() {
		tokens = append(tokens, mutant.Token{Class: classes[token.Type], Text: token.Value})
	}
	return tokens, nil
}
