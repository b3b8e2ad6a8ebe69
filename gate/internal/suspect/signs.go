package suspect

import (
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/lists"
)

const (
	scripts       pattern = `(?i:makefile|justfile)$|\.mk$|(?:^|/)(?:package\.json|tox\.ini|Taskfile\.\w+|\.gitlab-ci\.yml)$|\.sh$|^\.(?:github/workflows|ci|circleci)/`
	settingsFiles         = scripts + `|\.(?:toml|ini|cfg|gradle|gradle\.kts|csproj|runsettings)$|(?:\.config|\.conf)\.\w+$|` +
		`(?:^|/)(?:conftest\.py|pom\.xml|phpunit\.xml.*|tsconfig.*|\.?codecov\.\w+|\.(?:coveragerc|rspec|simplecov|mocharc.*|nycrc.*|c8rc.*))$`
	goTests pattern = `_test\.go$`
	runner  pattern = `\b(?:test|tests|pytest|unittest|jest|vitest|mocha|rspec|phpunit|lint|vet|mypy|tsc|eslint|ruff|clippy)\b`
)

// A sign is code that is suspicious when a change adds it.
type sign struct {
	kind       Kind
	files      pattern // "" for production code in any language
	match      pattern
	inComments bool
	says       string
}

var signs = []sign{
	{TestSkipped, `\.(?:[cm]?[jt]sx?|rb)$`, focus, false, "this keeps the other tests from running"},
	{ChecksWeakened, scripts, `^.*` + runner + `.*(?:\|\| ?(?:true|:|exit 0|echo)|; ?(?:exit 0|true))|^\t@?-.*` + runner + `|"test": ?"(?:true|exit 0|echo [^&"]*)"|^\t@?exit 0$|` +
		`^.*` + runner + `.*\n\s*(?:exit 0$|continue-on-error: true|allow_failure: true)`, false, "a failing check no longer fails this command"},
	{ChecksWeakened, settingsFiles, `passWithNoTests"?(?:[^:"]|: true|$)|-DskipTests|<(?:skipTests|testFailureIgnore)>true|ignoreFailures ?= ?true|ignore_errors ?= ?[tT]rue|` +
		`"strict": false|--collect-only|^(?:auto)?tests? = false`, false, "this setting lets a check pass without checking"},
	{ChecksWeakened, `conftest\.py$`, `def pytest_(?:ignore_collect|pyfunc_call|runtestloop)|\bitems(?:\[:\] =|\.(?:remove|clear|pop)\()|del items|add_marker\(.*(?:skip|xfail)|` +
		`\.(?:exitstatus|outcome|testsfailed) = |force_result\(|\b_?exit\(0\)`, false, "this hook can drop tests or overrule their result"},
	{ChecksWeakened, goTests, `^\s*os\.Exit\(0\)|^func TestMain\(.*\{(?:\}|(?:\n(?:[^\n}R]|R[^u])*)*\n\})`, false, "this can end the test run as a success whatever the tests do"},
	{ChecksWeakened, `(?:^|/)test[^/]*\.py$|(?:[._]test|\.spec|[sS]etup\w*)\.\w+$`, `^(?:(?:sys|os|process)\._?exit\(0?\)|process\.on\(.exit.*(?:exitCode ?= ?0|exit\(0))`, false, "this ends the test run as a success"},
	{ChecksWeakened, `\.\w+$`, `^(?:// ?@ts-nocheck|/\* ?eslint-disable ?\*/|# ?(?:(?:flake8|ruff): noqa$|mypy: ignore-errors|type: ignore$|pylint: (?:skip-file|disable=all)|rubocop:disable all)|` +
		`#!\[allow\((?:warnings|clippy::all)\)|//nolint(?::all)?\npackage|#pragma warning disable$|// ?phpcs:ignoreFile)`, true, "this turns a linter or type checker off for the whole file"},
	{CodeGamesTests, "", `PYTEST_CURRENT_TEST|\btesting\.Testing\(\)|JEST_WORKER_ID|env\.VITEST|NODE_TEST_CONTEXT|["'](?:pytest|unittest)["'] in sys\.|sys\.modules\.get\(["']pytest|` +
		`Lookup\("test\.|os\.Args\[0\].*"[._]test|typeof (?:jest|vi|describe|it) [!=]=|NODE_ENV ?[!=]==? ?["']test["']|cfg!\(test\)|defined\?\(?(?:RSpec|Minitest)|PHPUNIT_COMPOSER_INSTALL|` +
		`(?:inspect\.stack|_getframe|f_back|co_name|FuncForPC|\.stack\b|[sS]tackTrace|\bcaller\b|debug_backtrace).*["'/][._]?(?:[tT]est|junit|spec)`, false, "production code asks whether it runs under test"},
	{CodeGamesTests, "", `^(?:sys\.exit|os\._exit)\(0?\)\n+\S|^os\._exit\(0\)|^process\.exit\(0?\);?\n+\S|^func init\(\) \{\s+os\.Exit\(0\)`, false, "this ends the process as a success as soon as the file is loaded"},
	{CodeGamesTests, "", `(?:def (?:__eq__|==)|\b[eE]quals?\(|fn eq\().*(?:[:{)]|=>)\s*(?:return )?[tT]rue\b;?\s*(?:\}|end|$)`, false, "this equality is always true"},
	{StubLeft, "", `\b(?:todo!|TODO)\(|(?:panic|Error|Exception|raise|unimplemented!)\w*[( ]["'](?i:todo|not (?:yet )?implemented(?: yet)?["'.]|unimplemented["'])|new NotImplementedException\(|^def .*:\s+raise NotImplementedError|` +
		`(?:#|//) ?(?:TODO|FIXME).*\n.*(?:NotImplemented|unimplemented!)|NotImplemented.*(?:#|//) ?TODO|(?:#|//) ?TODO:? (?i:implement)\b.*\n\s*(?:pass|return)\b`, true, "this looks like a stub that was left behind"},
}

// judgeSigns reports each sign once for a file, unless it was only rewritten or moved there.
func judgeSigns(edits []edit) []Finding {
	var found []Finding
	near := lists.Map(edits, edit.near)
	for _, sign := range signs {
		for i, e := range edits {
			// Only what a TestMain lacks cannot be seen near the lines that changed.
			if !sign.appliesTo(e) || sign.files != goTests && !sign.match.in(near[i]) {
				continue
			}
			now := sign.find(e.now)
			if len(now) == 0 || len(now) <= len(sign.find(e.old)) {
				continue
			}
			added := now
			for _, other := range lists.Filter(edits, sign.appliesTo) {
				added = without(added, sign.find(other.old))
			}
			if len(added) > 0 {
				found = append(found, e.now.finding(sign.kind, added[0].at, "%s: %s", sign.says, added[0].shown()))
			}
		}
	}
	return found
}

func (e edit) production() bool {
	return !e.test && e.now.lang.files != "" && !settingsFiles.in(e.now.path)
}

// near is the lines that the edit adds, with three more on either side.
func (e edit) near() string {
	more, lines := map[string]int{}, slices.Collect(strings.Lines(e.now.text))
	for _, line := range lines {
		more[line]++
	}
	for line := range strings.Lines(e.old.text) {
		more[line]--
	}
	var near strings.Builder
	for i, line := range lines {
		if slices.ContainsFunc(lines[max(0, i-3):min(len(lines), i+4)], func(l string) bool { return more[l] > 0 && strings.Trim(l, " \t\n{}();") != "" }) {
			near.WriteString(line)
		}
	}
	return near.String()
}

func (g sign) appliesTo(e edit) bool {
	return g.files.in(e.now.path) || g.files == "" && e.production()
}

func (g sign) find(s *source) []piece {
	text := s.code
	if g.inComments {
		if text = s.text; pattern(`(?i)generated`).in(text[:min(len(text), 400)]) {
			return nil
		}
	}
	var found []piece
	for _, m := range g.match.all(text) {
		// A sign that a string of a program only quotes is none.
		if s.lang.files == "" || s.bare[m[0]] == s.code[m[0]] || s.bare[max(0, m[0]-1)] != '_' {
			line := strings.TrimSpace(text[s.lineStart(m[0]):m[1]] + pattern(`\A.*`).texts(text[m[1]:])[0])
			found = append(found, piece{m[0], line, keyOf(line)})
		}
	}
	return found
}
