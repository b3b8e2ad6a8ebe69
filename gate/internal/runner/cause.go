package runner

import "strings"

// A cause is why a test failed, or a file failed to load.
type cause int

const (
	unexplained cause = iota
	missingName
	otherError
	assertion
)

// A failure is the one that a stream is now describing. Its cause is followed between failures too, since node prints
// why a file did not load before it says so.
type failure struct {
	open  bool
	cause cause
}

// causes is what the failures of tests, and the compilers' messages, were about.
type causes struct {
	tests, compiler struct{ missing, other bool }
}

var (
	assertionLine = lazy(`^(assert |Failed: |Failed asserting|code: 'ERR_ASSERTION'|[\w.]*(Assertion\w*Error|ComparisonFailure)\b)`)
	errorLine     = lazy(`^[\w.$\\]*(Error|Exception)( \[\w+\])?(:|$| at )`)
	missingLine   = lazy(`^(` + strings.Join([]string{
		// Python
		`(NameError|ModuleNotFoundError)\b`,
		`ImportError: (cannot import name|No module named)`,
		`AttributeError: .*(has no at|does not have the attribute)`,
		`fixture '.*' not found`,
		// JavaScript
		`(\w*Error( \[\w+\])?: |error: ["'])(.* is not (a function|a constructor|defined)|.*does not provide an export named|Named export .* not found)`,
		`(\w*Error( \[\w+\])?: |error: ["'])?(Cannot find (module|package) |Failed to (load url|resolve import) )`,
		// Ruby
		`undefined (local variable or )?method |uninitialized constant |cannot load such file`,
		// PHP
		`Error: (Call to undefined|Undefined constant|(Class|Interface|Trait) .* not found|Failed opening required)`,
		// Java and .NET
		`java\.lang\.(NoSuchMethod|NoSuchField|NoClassDefFound|ClassNotFound)|System\.Missing(Method|Field|Member)Exception`,
	}, "|") + `)`)
	// Asking nil for a method shows a wrong result, and not a name that is still to be written.
	onNil = lazy(`'NoneType' object|for nil\b`)
)

// read follows the cause through a line. Of a chain of errors the last decides, but a failed assertion always does.
func (f *failure) read(text string) {
	if f.cause == assertion && f.open {
		return
	}
	if strings.HasPrefix(text, "assert ") {
		return // the test's source; pytest marks the assertion that failed with an E
	}
	for _, margin := range [...]string{"E ", "# ", "Caused by: "} {
		text = strings.TrimLeft(strings.TrimPrefix(text, margin), " ")
	}
	word, _, _ := strings.Cut(text, " ")
	switch word {
	case "assert", "Failed", "Failed:", "code:", "error:", "fixture", "Cannot", "cannot", "undefined", "uninitialized":
		if !f.open {
			return
		}
	default:
		if !strings.Contains(word, "Error") && !strings.Contains(word, "Exception") {
			return
		}
	}
	switch {
	case assertionLine().MatchString(text):
		f.cause = assertion
	case missingLine().MatchString(text) && !onNil().MatchString(text):
		f.cause = missingName
	case errorLine().MatchString(text):
		f.cause = otherError
	}
}

// beginFailure says that the lines that follow tell why a test failed.
func (r *run) beginFailure() {
	r.endFailure()
	r.stream.failure.open = true
}

func (r *run) endFailure() {
	r.reader.causes.add(r.stream.failure)
	r.stream.failure = failure{}
}

// failedBy notes a failure whose cause needs no more reading.
func (r *run) failedBy(c cause) { r.reader.causes.add(failure{open: true, cause: c}) }

func (c *causes) add(f failure) {
	if f.open {
		c.tests.missing = c.tests.missing || f.cause == missingName
		c.tests.other = c.tests.other || f.cause != missingName
	}
}

// compilerError reads a compiler's message, the last group of a match. The pattern fits those about a missing name.
func compilerError(missing string) func(*run, []string) {
	pattern := lazy(missing)
	return func(r *run, match []string) {
		if compiler := &r.reader.causes.compiler; pattern().MatchString(match[len(match)-1]) {
			compiler.missing = true
		} else {
			compiler.other = true
		}
	}
}

func (c causes) onlyMissing(report Report) bool {
	if report.BuildFailed && (c.compiler.missing || c.compiler.other) {
		return !c.compiler.other && !c.tests.other && (report.Failed == 0 || c.tests.missing)
	}
	return (report.Failed > 0 || report.BuildFailed) && c.tests.missing && !c.tests.other
}
