package mutant

import "slices"

// A statement is a run of tokens. One that has a block runs to the block's end.
type statement struct {
	first, last int
	// head is the last token before its block, or last if it has none.
	head int
	// runs is false for a declaration in a file or a class.
	runs bool
}

// A function has its header from first up to its body. A function with no name has name -1.
type function struct {
	first, name int
	// body and last are the first and last tokens of the body, without its braces.
	body, last int
	// expression marks a body that is one expression, with no braces.
	expression bool
}

const (
	controls   = "if else elif elsif unless for foreach while until do loop switch select match when case default try catch except finally with using lock synchronized unsafe"
	containers = "class struct interface enum trait impl namespace object record mod module union"
	continues  = "= == != === !== < <= >= + - * / % && || ?? & | ^ , . ?. ? : => -> += -= := and or"
)

// outline finds the statements, each before those inside it, and the functions.
func (s *source) outline() {
	if s.indented {
		s.outlineByIndent()
	} else {
		s.block(0, len(s.tokens)-1, false)
	}
}

// endOf gives the last token of the statement that starts at first.
func (s *source) endOf(first, limit int) int {
	for i := first; i < limit; i++ {
		i = s.at(i).last
		if i >= limit || s.endsAt(first, i) {
			return min(i, limit)
		}
	}
	return limit
}

func (s *source) endsAt(first, i int) bool {
	switch {
	case s.has(i, ";"):
		return !s.is("go") || !s.has(first, "if for switch")
	case s.is("ruby") && s.has(i+1, "end"):
		return true
	case s.has(i, ":") && (s.indented && s.startsLine(i+1) || !s.indented && s.has(first, "case default")):
		return true
	case !s.startsLine(i+1) || s.text[s.at(i).end:min(s.at(i).end+2, len(s.text))] == " \\":
		return false
	case s.is("python"):
		return true
	case s.has(first, "#"), s.has(i, "php") && s.has(i-1, "?"):
		return true
	case s.has(i+1, ". ?. ? : && || ?? | + =>"), !s.indented && s.has(i+1, "else catch finally"):
		return false
	case s.semicolons:
		return s.has(i, "}") || s.is("rust") && s.has(i, ",")
	}
	return !s.has(i, continues) || s.is("ruby") && s.has(i, "| ?") || s.is("kotlin") && s.has(i, "? * ->")
}

// block outlines the statements between two tokens, in a language with braces.
func (s *source) block(first, limit int, runs bool) {
	for first <= limit {
		last := s.endOf(first, limit)
		head := last
		if brace := s.find(first, last, "{"); brace > first {
			head = brace - 1
		}
		s.statements = append(s.statements, statement{first: first, last: last, head: head, runs: runs})
		s.expressionBody(first, last, runs)
		s.blocksIn(first, last, runs)
		first = last + 1
	}
}

// blocksIn outlines the blocks in a statement, or in a pair of brackets.
func (s *source) blocksIn(first, last int, runs bool) {
	for i := first; i <= last; i = s.at(i).last + 1 {
		end := s.at(i).last
		if s.has(i, ",") && s.at(i).inside >= 0 && s.has(s.at(i).inside, "( {") && s.find(first, i, s.function+" <") < 0 {
			first = i + 1
		}
		if end == i {
			continue
		}
		name, isFunction := s.header(first, i, runs)
		switch {
		case isFunction:
			s.functions = append(s.functions, function{first: first, name: name, body: i + 1, last: end - 1})
			s.block(i+1, end-1, true)
		case s.has(i, "{") && s.declares(first, i):
			s.block(i+1, end-1, false)
		case s.has(i, "{") && s.opensBlock(first, i), s.is("go") && s.has(i-1, "const var") && s.has(i, "("):
			s.block(i+1, end-1, s.has(i, "{"))
		default:
			s.blocksIn(i+1, end-1, runs)
			continue
		}
		first = end + 1
	}
}

// declares reports whether the tokens before a brace start a class or the like.
func (s *source) declares(first, brace int) bool {
	at := s.find(first, brace, containers)
	return at >= 0 && !s.has(first, controls) && !s.has(at-1, ". : =") && (s.at(at+1).shape == word || s.has(at+1, "{ < :")) &&
		s.find(first, brace, "=") < 0
}

// opensBlock tells a brace that holds statements from one that holds values.
func (s *source) opensBlock(first, brace int) bool {
	if s.is("go") {
		return brace == first || s.spaceBefore(brace) && s.find(first, brace, controls) >= 0
	}
	return s.has(brace-1, ") else try finally do get set") || s.has(first, controls) && !s.has(brace-1, "= : ,") || s.is("kotlin")
}

// header reports whether a bracket opens a function's body, and gives the function's name.
func (s *source) header(first, brace int, runs bool) (name int, ok bool) {
	if !s.has(brace, "{") || s.is("go") && (!s.spaceBefore(brace) || s.has(brace-1, "struct interface")) {
		return -1, false
	}
	if s.has(brace-1, "=> -> | ||") {
		return s.arrowName(first, brace-1), !s.is("rust") || !s.has(brace-1, "=>")
	}
	if s.is("typescript") && s.has(brace-1, ": < &") {
		return -1, false
	}
	return s.functionName(first, brace, runs)
}

// functionName reads the tokens before a body as a function's header.
func (s *source) functionName(first, body int, runs bool) (name int, ok bool) {
	keyword := s.find(first, body, s.function)
	open := s.find(max(first, keyword), body, "(")
	for open >= 0 && (s.has(open-2, "@") || s.is("go") && keyword == first && open == first+1 && !runs) { // an annotation, a receiver
		open = s.find(s.at(open).last+1, body, "(")
	}
	if open < 0 {
		return -1, false
	}
	name = open - 1
	if s.has(name, "] > >>") { // type parameters
		name = s.find(max(first, keyword), open, "[ <") - 1
	}
	if keyword < 0 {
		member := !runs || s.is("javascript typescript") && !s.has(first, controls)
		ok = s.bare && member && s.at(name).shape == word && !s.has(name, controls) && s.find(first, open, "new = class record") < 0
		return name, ok
	}
	if name <= keyword {
		return s.arrowName(first, keyword), true
	}
	return name, true
}

// arrowName gives the name to which a function with none of its own is assigned, or -1.
func (s *source) arrowName(first, arrow int) int {
	equals := s.find(first, arrow, "= :=")
	if equals <= first {
		return -1
	}
	if colon := s.find(first, equals, ":"); colon > first {
		return colon - 1
	}
	return equals - 1
}

// expressionBody notes a statement that declares a function whose body is one expression.
func (s *source) expressionBody(first, last int, runs bool) {
	at, name, ok := s.find(first, last, "=>"), -1, false
	switch {
	case s.is("kotlin") && s.find(first, last, "fun") >= 0:
		at = s.find(first, last, "= {")
		name, ok = s.functionName(first, at, runs)
		ok = ok && s.has(at, "=")
	case at >= 0 && s.is("csharp"):
		name, ok = s.functionName(first, at, runs)
	case at >= 0 && s.is("javascript typescript") && s.find(first, at, "type {") < 0:
		name = s.arrowName(first, at)
		ok = name >= 0 && s.find(first, at, "=") < at && !s.has(name-1, ".") || s.has(name-2, "exports")
	}
	if ok && at < last && !s.has(at+1, "{") {
		s.functions = append(s.functions, function{first: first, name: name, body: at + 1, last: s.withoutSemicolon(last), expression: true})
	}
}

func (s *source) withoutSemicolon(last int) int {
	if s.has(last, ";") {
		return last - 1
	}
	return last
}

// around gives the innermost function whose body holds a token.
func (s *source) around(i int) (function, bool) {
	for _, f := range slices.Backward(s.functions) {
		if f.body <= i && i <= f.last {
			return f, true
		}
	}
	return function{}, false
}
