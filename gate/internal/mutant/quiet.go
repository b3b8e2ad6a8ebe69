package mutant

import (
	"slices"
	"strings"
)

var (
	logging = lazy(`^(?i:(\w+(\.|->|::)|\$)*_*(s?log|\w*logger|logging|console|warnings|tracing|logrus|[gk]log)(\(\))?(\.|::|->)\w|` +
		`(fmt\.)?e?print(f|ln)?\b|puts\b|warn\b|echo\b|perror\b|error_log\b|(trace|debug|info|error|dbg)!|System\.(out|err)\.|` +
		`[\w.]*\b(reserve|Grow|ensureCapacity|sleep)\(|Debug\.Write|((?-i:[A-Z_]*ASSERT)|assert\(.*\);$|debug_assert\w*!)|(std::)?c(out|err|log)\b|(fmt\.)?fprint\w*\((os\.)?stderr)`)
	// message matches the name of a call whose arguments are a message, a capacity or a wait.
	message = lazy(`^(\w*(Error|Exception|Warning)|Errorf|Wrapf?|Fatalf?|panic|fail[f]?|bail|anyhow|expect|unreachable|_|n?gettext|` +
		`make|with_capacity|ArrayList|HashMap|StringBuilder|Literal|Generic|Protocol|Obsolete|Deprecated|SuppressWarnings)$`)
	// failure matches returned values that report an error.
	failure = lazy(`(^|, )(err$|fmt\.Errorf|errors\.New|Err\()`)
	// testOnly matches the attribute of a Rust item that is built only for the tests.
	testOnly = lazy(`^\[(cfg\((all\()?test\b|(\w+::)?test\b)`)
	prose    = lazy(`(?i)(^|_)(msg|message|help|hint|usage|stacklevel|capacity|__all__|__version__)$`)
)

// markQuiet marks imports, types, logging, messages, capacity hints and inline tests.
func (s *source) markQuiet() {
	for _, st := range s.statements {
		s.quietStatement(st)
	}
	for _, f := range s.functions {
		s.quietTypes(f.first, f.body-1)
	}
	for i := range s.tokens {
		s.quietArguments(i)
		if s.is("rust") && s.has(i, "#") && testOnly().MatchString(s.span(i+1, s.at(i+1).last)) {
			s.silence(i, s.at(s.find(i, len(s.tokens)-1, "{ ;")).last)
		}
	}
	// A test whose only effect is to log is logging too.
	for _, st := range slices.Backward(s.statements) {
		if s.has(st.first, "if") && st.last > st.head && s.allQuiet(st.head+1, st.last) {
			s.silence(st.first, st.last)
		}
	}
}

func (s *source) silence(first, last int) {
	for i := max(first, 0); i <= min(last, len(s.tokens)-1); i++ {
		s.tokens[i].quiet = true
	}
}

func (s *source) allQuiet(first, last int) bool {
	return !slices.ContainsFunc(s.tokens[first:last+1], func(t token) bool { return !t.quiet && !among(t.text, "{ } ;") })
}

func (s *source) quietStatement(st statement) {
	first := st.first
	if s.has(first, "export pub") {
		if first++; s.has(first, "(") { // pub(crate)
			first = s.at(first).last + 1
		}
	}
	switch {
	case s.isImport(first, st), s.isType(first), s.isDocstring(st), logging().MatchString(s.span(first, st.head)):
		s.silence(st.first, st.last)
	case s.has(first, "raise throw"): // the statement counts, but not its words
		end := s.find(first, st.last, "if unless")
		if end < 0 {
			end = st.last + 1
		}
		s.silence(first+1, end-1)
	case s.is("go") && s.has(first, "return") && failure().MatchString(s.span(first+1, st.last)):
		s.silence(first+1, s.find(first, st.last, "err fmt errors")-1) // callers ignore the values beside an error
	case s.has(first, "assert") && s.find(first, st.last, ", :") > 0:
		s.silence(s.find(first, st.last, ", :"), st.last)
	case s.is("python") && s.has(first+1, ":") && !s.has(first, controls) && s.find(first, st.last, "=") < 0,
		s.is("python") && s.find(first, st.head, "TYPE_CHECKING TypeVar ParamSpec TypeAlias") >= 0:
		s.silence(st.first, st.last)
	case s.is("python") && s.has(first+1, ":") && !s.has(first, controls), s.has(first, "let const var val") && s.has(first+2, ":"):
		s.quietTypes(first, st.last)
	}
}

func (s *source) isImport(first int, st statement) bool {
	return s.has(first, "import package use require require_relative require_once include_once") && !s.has(first+1, "= . :=") && !st.runs ||
		s.has(first, "import from") && s.is("python") ||
		s.has(first, "using") && !st.runs || s.has(first, "namespace") && s.has(st.last, ";") ||
		s.has(first, "#") && !s.has(first+1, "define") ||
		s.has(first-1, "export") && s.has(first, "* {") ||
		s.is("javascript typescript") && s.has(s.find(first, st.last, "=")+1, "require")
}

func (s *source) isType(first int) bool {
	return s.is("go typescript python rust c cpp") && s.has(first, "type interface declare typedef") && (s.at(first+1).shape == word || s.has(first+1, "{") || s.is("go")) ||
		s.is("rust") && s.has(first, "struct")
}

// quietTypes marks the types of PHP's parameters, and each type that follows a colon or an arrow, up to a default
// value or the next parameter.
func (s *source) quietTypes(first, last int) {
	if s.is("ruby javascript") {
		return
	}
	for i := first; i <= last && (!s.has(i, "=") || s.at(i).inside != s.at(first).inside); i++ {
		if s.is("php") && s.has(s.at(i).inside, "(") && s.at(i).text[0] != '$' && !s.has(i-1, "=") && !s.has(i, "( ) [ ] , =") {
			s.silence(i, i)
		}
		if !s.has(i, ": -> where") {
			continue
		}
		end := i
		for end < last && !s.has(end+1, "= , ) }") {
			end = s.at(end + 1).last
		}
		s.silence(i, min(end, last))
	}
}

// quietArguments marks what follows a name that shows it to be a message or a hint.
func (s *source) quietArguments(i int) {
	if s.at(i).shape != word {
		return
	}
	open := i + 1
	if s.has(open, "!") {
		open++
	} else if s.has(open, "<") && s.has(i-1, "new") {
		open = s.find(open, min(open+12, len(s.tokens)), "(")
	}
	switch name := s.at(i).text; {
	case s.has(open, "( [") && (message().MatchString(name) || name == "New" && s.has(i-2, "errors")):
		s.silence(open+1, s.at(open).last-1)
	case name == "cast" && s.is("python") && s.has(open, "("):
		s.silence(open+1, s.find(open+1, s.at(open).last, ","))
	case name == "as" && s.is("typescript") && s.at(i+1).shape == word:
		s.silence(i, i+1)
	case s.has(i-1, "@") && (name == "Override" || strings.HasPrefix(name, "Jvm")):
		s.silence(i-1, i)
	case s.has(i+1, "= := += :") && prose().MatchString(name):
		end := i + 1
		for end+1 < len(s.tokens) && !s.has(end+1, ", ; ) ] }") && (end == i+1 || !s.startsLine(end+1)) {
			end = s.at(end + 1).last
		}
		s.silence(i, end)
	}
}
