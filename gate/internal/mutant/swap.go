package mutant

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const comparisons = "== != === !== < <= > >="

// The words in a name hint at what it holds.
const (
	bounds     = "max maximum min minimum limit threshold"
	amounts    = bounds + " count total subtotal amount price cost cents balance quantity num sum"
	quantities = amounts + " size len length width height index offset"
	// labels have no order, even if they are numbers.
	labels = "err error errno eof kind type state status mode name code null nullptr none nil true false undefined"
)

var (
	nameWord = lazy(`[A-Z]?[a-z]+|[A-Z]+`)
	constant = lazy(`^[A-Z]`)
	decimal  = lazy(`^(0|[1-9][\d_]*)(\.\d+)?([a-zA-Z]\w*)?$`)
)

// hints reports whether a name has one of some words.
func hints(name, words string) bool {
	return slices.ContainsFunc(nameWord().FindAllString(name, -1), func(w string) bool { return among(strings.ToLower(w), words) })
}

// swapsAt gives the faults that change one token.
func (c *change) swapsAt(i int) []fault {
	s := c.now
	to := func(kind Kind, rank int, with string) []fault {
		return []fault{s.fault(kind, rank, i, i, with, fmt.Sprintf("`%s` changed to `%s`", s.at(i).text, with))}
	}
	text := s.at(i).text
	switch other := opposite(text); {
	case s.at(i).shape == quoted:
		return s.textAt(i)
	case s.at(i).shape == number:
		if next, ok := s.nextNumber(i); ok {
			return to(Number, fair, next)
		}
	case s.has(i, "== ===") && c.ordered(i, i+1):
		return append(to(Boundary, best, ">="), to(Boundary, weak, "<=")...)
	case s.has(i, "== ===") && c.ordered(i, i-1):
		return append(to(Boundary, best, "<="), to(Boundary, weak, ">=")...)
	case other == "" || s.has(i-1, "operator def while"), s.has(i-2, "while") && s.has(i+1, ")"):
	case s.has(i, "true false True False"):
		return to(Boolean, fair, other)
	case !s.between(i), s.has(i-1, "err") && s.has(i+1, "nil"), s.has(i, "< <= > >=") && s.clamps(i):
	case s.has(i, "< <= > >=") && s.comparesPosition(i):
		return to(Boundary, lastResort, other)
	case s.has(i, "< <= > >="):
		return to(Boundary, good, other)
	case s.has(i, "+ - * / += -="):
		if rank, ok := s.arithmetic(i); ok {
			return to(Operator, rank, other)
		}
	case s.has(i, "== != === !=="): // nearly any test that reaches it catches it
		return to(Operator, fair+2, other)
	case (!s.has(i, "and or") || s.indented || s.is("php")) && !s.repeatsOperand(i):
		return to(Operator, fair, other)
	}
	return nil
}

func opposite(text string) string {
	const pairs = "== != === !== < <= > >= && || and or + - += -= * / true false True False"
	if !among(text, pairs) {
		return ""
	}
	all := strings.Fields(pairs)
	return all[slices.Index(all, text)^1]
}

// between reports whether a sign stands between two values, and so is not part of a type, a pointer or a closure.
func (s *source) between(i int) bool {
	if s.at(i-1).shape == sign && !s.has(i-1, ") ] } ?") || s.has(i-1, "return case in move yield") || s.is("ruby") && s.has(i-2, "class") {
		return false
	}
	spaced := s.spaceBefore(i) && s.spaceBefore(i+1)
	switch {
	case s.has(i, "< > * &&") && !s.is("python"):
		return spaced || !s.is("cpp") && s.at(i+1).shape == number
	case s.has(i, "+ -"):
		return s.spaceBefore(i) == s.spaceBefore(i+1)
	}
	return true
}

// operand gives the tokens of the simple value, such as a.b(c), that starts or ends at a token beside a sign.
func (s *source) operand(at, beside int) (first, last int) {
	first, last = beside, beside
	for beside > at && (s.has(last+1, "( [") && !s.spaceBefore(last+1) || s.has(last+1, ". :: -> ?.") || s.has(last, ". :: -> ?.")) {
		last = s.at(last + 1).last
	}
	for beside < at {
		switch {
		case s.has(first, ") ]"):
			first = s.at(first).inside
		case s.has(first-1, ". :: -> ?.") || s.has(first, ". :: -> ?. ( [") && !s.spaceBefore(first) && first > 0:
			first--
		default:
			return first, last
		}
	}
	return first, last
}

// ordered reports whether the `==` at a token compares with a number, or a constant that may be one, where "or more"
// could have been meant.
func (c *change) ordered(at, beside int) bool {
	s := c.now
	first, last := s.operand(at, beside)
	otherFirst, otherLast := s.operand(at, 2*at-beside)
	name, other := s.at(last).text, s.span(otherFirst, otherLast)
	if s.has(otherFirst-1, "% &") || s.has(first-1, "% & -") || s.at(otherLast).shape == quoted || hints(s.at(otherLast).text, labels) {
		return false
	}
	if s.at(last).shape == number {
		return name != "0"
	}
	if isNumber, known := c.names.constants[name]; known {
		return isNumber
	}
	if s.at(last).shape != word || hints(name, labels) || beside < at && !constant().MatchString(name) {
		return false
	}
	return hints(name, bounds) || constant().MatchString(name) && (first == last || hints(other, quantities))
}

// comparesPosition reports whether a comparison with 0 or 1 seems to ask if something was found, is first or is empty.
// The tie is then seldom a case that can arise, as it is with an amount.
func (s *source) comparesPosition(i int) bool {
	first, _ := s.operand(i, i-1)
	return s.has(i+1, "0 1") && !hints(s.span(first, i-1), amounts)
}

// clamps reports whether a comparison only picks the larger or smaller of its sides, where a tie makes no difference.
func (s *source) clamps(i int) bool {
	first, _ := s.operand(i, i-1)
	_, last := s.operand(i, i+1)
	left, right := s.span(first, i-1), s.span(i+1, last)
	after := strings.TrimLeft(s.text[s.at(last).end:], "){: \t\n")
	return slices.ContainsFunc([]string{left + " = " + right, right + " = " + left, "? " + left + " : " + right, "? " + right + " : " + left},
		func(pick string) bool { return strings.HasPrefix(after, pick) })
}

// repeatsOperand finds `a == 1 || a == 2`. With the other operator it is constant, and go vet refuses it.
func (s *source) repeatsOperand(i int) bool {
	_, last := s.operand(i, i+1)
	before, _ := s.operand(i, i-1)
	return s.is("go") && s.has(last+1, "== !=") && s.has(before-1, s.at(last+1).text) &&
		strings.HasSuffix(s.text[:s.at(before-2).end], s.span(i+1, last))
}

// arithmetic ranks a swap by how sure it is that both sides are numbers.
func (s *source) arithmetic(i int) (rank int, ok bool) {
	first, _ := s.operand(i, i-1)
	_, last := s.operand(i, i+1)
	start, end := s.onLines(s.at(i).line, 1)
	switch {
	case s.has(i, "* /") && s.has(i+1, "1"), s.has(i+1, "0"), s.has(i+1, "["), s.has(i+2, ".") && s.has(i+1, "time"):
		return 0, false
	case s.at(i-1).shape == number || s.at(i+1).shape == number:
		return fair, s.at(i-1).shape != quoted
	case slices.ContainsFunc(s.tokens[start:end], func(t token) bool { return t.shape == quoted }):
		return 0, false
	case s.is("c cpp rust") && s.find(start, i, "= += -= return") < 0 && (s.is("c cpp") && s.has(i, "*") || constant().MatchString(s.at(i+1).text)):
		return 0, false // a pointer's type, or a trait's bounds
	case !s.has(i, "+ +=") || hints(s.span(first, last), quantities):
		return fair, true
	}
	return weak, !s.is("go") || s.has(i, "+")
}

// nextNumber gives a number plus one, unless the number is a size in a type or has a comparison to mutate instead.
func (s *source) nextNumber(i int) (string, bool) {
	parts := decimal().FindStringSubmatch(s.at(i).text)
	inside := s.at(i).inside
	size := s.has(i+1, "]") && (s.has(i-1, ";") || s.is("go") && s.at(i+2).shape == word && !s.spaceBefore(i+2) ||
		s.is("c cpp") && !s.has(s.at(inside).inside, "(") && s.has(i-3, "* , char int long double") && s.has(i+2, "; , ="))
	bits := s.is("go") && s.has(inside-3, "strconv") && s.has(i-1, ",")
	compared := s.has(i-1, comparisons) || s.has(i+1, comparisons) || s.has(i-1, "-") && s.has(i-2, comparisons)
	if parts == nil || size || bits || compared || s.has(i-1, ". case") || parts[1] == "0" && len(parts[3]) > 1 {
		return "", false
	}
	n, err := strconv.ParseInt(strings.ReplaceAll(parts[1], "_", ""), 10, 62)
	return strconv.FormatInt(n+1, 10) + parts[2] + parts[3], err == nil
}

// textAt changes a string that is the whole value of a constant, which has nothing else to mutate.
func (s *source) textAt(i int) []fault {
	text := s.at(i).text
	_, inFunction := s.around(i)
	if inFunction || !s.has(i-1, "=") || s.has(s.at(i).inside, "( [") && !s.is("go") || !s.startsLine(i+1) && !s.has(i+1, ";") ||
		len(text) < 3 || !strings.ContainsAny(text[:1], `"'`) || text[1] == text[0] || text[0] == '\'' && s.is("go rust java kotlin csharp c cpp") {
		return nil
	}
	return []fault{s.fault(Text, weak, i, i, text[:1]+"x"+text[1:], "an `x` added to this text")}
}
