package mutant

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	assignments = "= += -= *= /= %= |= &= ^= <<= >>= ||= &&= ??= ++ --"
	declarers   = "var let const val def func fn fun function class type struct enum interface static final auto"
	// notDeleted start a statement that others depend on, or whose loss is a matter for another mutant.
	notDeleted = controls + " " + declarers + " return raise throw panic assert defer go yield goto pass end begin rescue ensure global nonlocal super _"
)

// deletion takes out an assignment or a call.
func (s *source) deletion(st statement) []fault {
	last := s.withoutSemicolon(st.last)
	if !st.runs || s.has(st.first, notDeleted) || s.at(st.first).shape != word && !s.has(st.first, "* ++ -- @") ||
		s.semicolons && last == st.last || s.indented && st.head != st.last || s.find(st.first, last, ":= => -> :") >= 0 && !s.is("c cpp php") {
		return nil
	}
	first := st.first
	if s.has(first, "await del delete * ++ -- @") {
		first++
	}
	_, target := s.operand(first-1, first)
	switch {
	case s.has(target+1, "=") && s.indented && target == st.first && !s.mentioned(st.first):
		return nil // it makes a variable, so its loss is a crash
	case s.has(target, ")") && s.has(s.at(target).inside-1, "Lock Unlock RLock RUnlock Close close free deallocate"):
		return nil // its loss hangs the tests, or only leaks
	case target != last && !s.has(target+1, assignments+" <<"), st.first == last && target == last && !s.has(first, "break continue"):
		return nil
	case s.isResult(st), s.is("kotlin") && target == last && s.has(last+1, "}") && !s.has(s.at(first).inside-1, ") else"):
		return nil // its value is used
	case s.has(target+1, "=") && last == target+2 && s.has(last, "true false True False"):
		return nil // the swap of its value says the same
	}
	with := strings.Replace(s.nothing, "%s", s.span(st.first, st.last), 1)
	if s.indented && s.has(st.last, ";") {
		with += ";"
	}
	return []fault{s.fault(Delete, fair, st.first, st.last, with, "this statement deleted")}
}

// mentioned reports whether the function around a name has used it before.
func (s *source) mentioned(i int) bool {
	f, _ := s.around(i)
	for at := max(f.first, f.name+1); at < i; at++ {
		if s.has(at, s.at(i).text) && !s.has(at-1, ".") && (at < f.body || len(s.margin(at)) < len(s.margin(i)) && s.startsLine(at)) {
			return true
		}
	}
	return false
}

// condition makes the test of an `if` false, which is as if its block were deleted.
func (s *source) condition(st statement) []fault {
	if !s.has(st.first, "if elif elsif") || s.has(st.first+1, "let constexpr") {
		return nil
	}
	first, last := st.first+1, st.head
	switch {
	case s.is("python"):
		last--
	case s.is("go"):
		for last < st.last && !s.spaceBefore(last+1) { // the brace of a literal
			last = s.find(s.at(last+1).last+1, st.last, "{") - 1
			if last < 0 {
				return nil
			}
		}
		first = max(first, s.find(first, last, ";")+1)
	case !s.is("ruby rust"):
		first, last = first+1, s.at(first).last-1
	}
	test := s.span(first, last)
	if test == "" || test == "err != nil" || s.find(first, last, "then __name__") >= 0 {
		return nil
	}
	never := s.fault(Condition, fair+1, first, last, fmt.Sprintf(s.never, test), "this condition made always false")
	if never.reach = s.at(st.last).end; !s.indented {
		never.reach = s.at(s.at(st.head + 1).last).end // not its else
	}
	if guard().MatchString(test) || s.is("go") && s.has(last+2, "panic") {
		never.rank = lastResort
	}
	return []fault{never}
}

// guard matches a test for a missing value or an error. Like one that panics, it is often for a case that cannot arise.
var guard = lazy(`^(!ok|err != nil && .*|[\w.$]+ (===?|is) (nil|null|nullptr|NULL|None|undefined))$`)

// isResult reports whether a statement is the last of its function, in a language that returns its value.
func (s *source) isResult(st statement) bool {
	f, ok := s.around(st.first)
	return ok && s.is("ruby rust") && !s.has(f.name, "initialize") && st.last == f.last && st.head == st.last && !s.has(st.last, ";") &&
		!s.has(st.first, notDeleted) && s.find(st.first, st.last, assignments+" if unless") < 0 &&
		(st.first == f.body || len(s.margin(st.first)) == len(s.margin(f.body)))
}

// result replaces the value that a statement returns.
func (s *source) result(st statement) []fault {
	f, ok := s.around(st.first)
	last := s.withoutSemicolon(st.last)
	switch {
	case ok && s.has(st.first, "return"):
		if modifier := s.find(st.first, last, "if unless"); modifier >= 0 && s.is("ruby") {
			last = modifier - 1
		}
		return s.replaceResult(f, st.first+1, last)
	case s.isResult(st):
		return s.replaceResult(f, st.first, last)
	}
	return nil
}

// empty matches values that are empty already, or that have a swap of their own.
var empty = lazy(`^((nil|null|nullptr|NULL|None|undefined|[tT]rue|false|False|-?\d[\w.]*|""|''|[\w.]*\{\}|\[\]|err|Ok\(\(\)\))(, |$))*$`)

func (s *source) replaceResult(f function, first, last int) []fault {
	value := s.span(first, last)
	if empty().MatchString(value) || failure().MatchString(value) {
		return nil
	}
	if s.is("go") {
		zeros := s.goZeros(f)
		with := fmt.Sprintf("if false { return %s }; return %s", value, zeros)
		if zeros == "" {
			return nil
		}
		return []fault{s.fault(Return, fair, first-1, last, with, "the returned value replaced with its zero value")}
	}
	zero := s.zero(f)
	if zero == "" {
		return nil
	}
	description := fmt.Sprintf("the returned value replaced with `%s`", zero)
	if s.is("typescript") {
		zero += " as never"
	}
	return []fault{s.fault(Return, fair, first, last, zero, description)}
}

// parameters gives the bracket that closes a function's parameters.
func (s *source) parameters(f function) int {
	return s.at(s.find(max(f.name, s.find(f.first, f.body, s.function)), f.body, "(")).last
}

// zero is a plain value of a function's result type, or "" if none is known.
func (s *source) zero(f function) string {
	first, last := f.first, f.name-1
	if !s.bare {
		first, last = s.parameters(f)+2, f.body-2
	}
	switch {
	case s.is("php") && (first > last || s.has(first, "?")), s.is("kotlin") && s.has(last, "?"):
		return "null"
	case s.has(first, "&") && s.is("rust"):
		first++
	case s.is("java csharp c cpp") && (f.name < 0 || s.find(first, last, "void & auto") >= 0 && !s.has(last, "*")):
		return ""
	case s.is("java c cpp"):
		first = last
	}
	zeros := strings.Fields(s.zeros)
	for pair := range slices.Chunk(zeros, 2) {
		if pair[0] == "*" || s.has(first, pair[0]) {
			return pair[1]
		}
	}
	return ""
}

// goZeros lists a zero value for each of a Go function's results.
func (s *source) goZeros(f function) string {
	first, last := s.parameters(f)+1, f.body-2
	if s.has(first, "(") {
		first, last = first+1, last-1
	}
	var zeros []string
	named, waiting := false, 0
	for first <= last {
		end := cmp.Or(s.find(first, last, ",")+1, last+2) - 2
		if end > first && s.at(first).shape == word && s.spaceBefore(first+1) && !s.has(first, "chan func") {
			named, first = true, first+1
			for ; waiting > 0; waiting-- { // names that share this type
				zeros[len(zeros)-waiting] = "*new(" + s.span(first, end) + ")"
			}
		} else if named || first == end {
			waiting++
		}
		zeros = append(zeros, "*new("+s.span(first, end)+")")
		first = end + 2
	}
	return strings.Join(zeros, ", ")
}

// crash makes a function fail as it starts.
func (s *source) crash(f function) []fault {
	first := f.body
	for _, st := range s.statements { // these must stay first
		if st.first == first && (s.isDocstring(st) || s.is("java") && s.has(first, "super this") && s.has(first+1, "(")) {
			first = st.last + 1
		}
	}
	if first > f.last || s.has(first, "pass ... raise throw") {
		return nil
	}
	last, with := first, s.language.crash+" "+s.span(first, first)
	switch body := s.span(first, f.last); {
	case f.expression && s.is("kotlin"):
		last, with = f.last, "run { "+s.language.crash+" "+body+" }"
	case f.expression && s.is("csharp"):
		last, with = f.last, "throw new System.Exception()"
	case f.expression:
		last, with = f.last, "("+strings.TrimSuffix(s.language.crash, ";")+" || ("+body+"))"
	case s.indented && s.startsLine(first):
		with = s.language.crash + "\n" + s.margin(first) + s.span(first, first)
	case s.indented:
		with = s.language.crash + "; " + s.span(first, first)
	}
	crash := s.fault(Crash, good, first, last, with, fmt.Sprintf("the new function `%s` made to crash as it starts", s.at(f.name).text))
	crash.line, crash.reach = s.at(f.name).line, s.at(f.last).end
	return []fault{crash}
}
