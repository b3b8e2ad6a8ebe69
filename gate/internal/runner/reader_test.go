package runner

import (
	"encoding/json"
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

func eachLine(output string, change func(string) string) string {
	var changed strings.Builder
	for line := range strings.Lines(output) {
		changed.WriteString(change(strings.TrimSuffix(line, "\n")) + "\n")
	}
	return changed.String()
}

func TestHowLinesAreDressedDoesNotMatter(t *testing.T) {
	all := everyCase(t)
	for _, dress := range []struct{ first, before, after string }{
		{after: "\r"},
		{first: "\uFEFF"},
		{before: "\x1b[1;32m", after: "\x1b[0m"},
		{before: "\x1b]0;title\a\x1b]8;;file:///a\x1b\\"},
		{before: "3 passed in 1s\r\x1b[2K"},
		{before: "packages/a test: "},
		{before: ". test:unit: "},
		{first: "packages/a check$ run\n", before: "packages/a check: "},
		{before: "web:test: "},
		{before: "@shop/web: "},
		{first: "web: > web@1.0.0 check\n", before: "web: "},
		{before: "[0] "},
		{before: "[web]: "},
	} {
		for key, output := range all {
			dressed := dress.first + eachLine(output, func(line string) string { return dress.before + line + dress.after })
			if got, want := read(dressed), read(output); !reflect.DeepEqual(got, want) {
				t.Errorf("%s with %q: got %+v, want %+v", key, dress, got, want)
			}
		}
	}
}

// Every ordered pair of formats, because what one runner leaves behind must not confuse the next.
func TestRunsAreSummed(t *testing.T) {
	all := everyCase(t)
	for first, one := range all {
		if !strings.HasSuffix(first, "/assertion") {
			continue
		}
		for second, other := range all {
			if !strings.HasSuffix(second, "/some-skipped") {
				continue
			}
			want := read(one)
			want.add(read(other))
			if got := read(one + other); !reflect.DeepEqual(got, want) {
				t.Errorf("%s then %s: got %+v, want %+v", first, second, got, want)
			}
		}
	}
}

func TestShortOutputs(t *testing.T) {
	for output, want := range map[string]string{
		"testing: warning: no tests to run\nPASS\nok  \tshop/cart\t0.002s [no tests to run]\n": "[go] 0/0/0 nothing",
		"ok  \tshop/cart\t0.002s\tcoverage: 0.0% of statements [no tests to run]\n":            "[go] 0/0/0 nothing",
		"?   \tshop\t[no test files]\nok  \tshop/cart\t0.002s\n":                               "[go] 0/0/0 uncounted",
		"ok  \tshop/tax\t(cached) [no tests to run]\nok  \tshop/cart\t(cached)\n":              "[go] 0/0/0 uncounted",
		"=== RUN   TestA\n--- PASS: TestA (0.00s)\n=== RUN   TestB\n":                          "[go] 1/0/0 uncounted",
		"    a_test.go:9: --- PASS: TestB (0.00s)\n--- SKIP: TestA (0.00s)\nok  \ta\t0.1s\n":   "[go] 0/0/1 nothing",

		"running 0 tests\n\ntest result: ok. 0 passed; 0 failed; 3 filtered out\n":        "[cargo] 0/0/0 nothing",
		"running 2 tests\ntest result: ok. 2 passed\n\nDoc-tests shop\nrunning 0 tests\n": "[cargo] 2/0/0",

		"=========== no tests ran in 0.01s ===========\n": "[pytest] 0/0/0 nothing",
		"Ran 0 tests in 0.000s\n\nNO TESTS RAN\n":         "[unittest] 0/0/0 nothing",
		"Ran 10 tests in 0.1s":                            "[unittest] 0/0/0 uncounted",
		"# tests 0\r\n# pass 0\r\n":                       "[node] 0/0/0 nothing",
		"  10 passing (4ms)\n":                            "[mocha] 10/0/0",

		"No tests were found!!!\n":                    "[other] 0/0/0 nothing",
		"Running 0 tests using 0 workers\n":           "[other] 0/0/0 nothing",
		"Tests run: 0\n":                              "[other] 0/0/0 nothing",
		"0 examples\n":                                "[other] 0/0/0 nothing",
		"No tests were found!!!\nchecks: 12 passed\n": "[] 0/0/0",
		"?   \tshop\t[no test files]\nRan 3 checks\n": "[go] 0/0/0 uncounted",
	} {
		if got := read(output); fmt.Sprint(got.Runners, " ", gist(got)) != want {
			t.Errorf("%q: got %v %s, want %s", output, got.Runners, gist(got), want)
		}
	}
}

func TestOtherProgramsGiveTheZeroReport(t *testing.T) {
	for _, output := range []string{
		"", "OK\n", "PASS\n", "  ✓ built\n  ✔ linted\n  - one\n  1) two\n", "1..1\nok 1 - adds\n", "BUILD SUCCESSFUL in 1s\n",
		"main.go:3:1: undefined: x\n", "NameError: name 'x' is not defined\n", "error: no such file\n", `{"Action":"pass"}`,
	} {
		if got := read(output); !reflect.DeepEqual(got, Report{}) || got.Known() || got.NothingRan() {
			t.Errorf("%q: %+v", output, got)
		}
	}
}

func TestAReportIsSmallAndSurvivesStorage(t *testing.T) {
	if data, _ := json.Marshal(Report{}); string(data) != "{}" {
		t.Errorf("the zero report is %s", data)
	}
	var r Reader
	for i := range 1000 {
		r.Line(fmt.Sprintf("--- PASS: Test%d\xff%s (0.00s)", i, strings.Repeat("x", 300)))
	}
	r.Line("ok  \tshop\t0.1s")
	want, got := r.Report(), Report{}
	data, _ := json.Marshal(want)
	if err := json.Unmarshal(data, &got); err != nil || !reflect.DeepEqual(got, want) || !reflect.DeepEqual(r.Report(), want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if got.Passed != 1000 || !got.PassedNames.Cut || len(data) > 9<<10 {
		t.Errorf("%d passes in %d bytes, cut: %v", got.Passed, len(data), got.PassedNames.Cut)
	}
}

func TestMemoryDoesNotGrowWithTheOutput(t *testing.T) {
	var r Reader
	heapAfter := func(from, to int) int64 {
		for i := from; i < to; i++ {
			r.Line(fmt.Sprintf("packages/%d test:   ✓ test %d", i, i))
			r.Line(fmt.Sprintf(`{"Action":"start","Package":"shop/%d"}`, i))
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	early := heapAfter(0, 1000)
	if grown := heapAfter(1000, 30000) - early; grown > 256<<10 {
		t.Errorf("grew by %d bytes", grown)
	}
	runtime.KeepAlive(&r)
}

func TestEveryPatternCompiles(t *testing.T) {
	for _, sign := range table() {
		if sign.regexp(); sign.starts == "" && sign.has == "" {
			t.Errorf("%s: %s would be tried on every line", sign.runner, sign.pattern)
		}
	}
}

func FuzzReader(f *testing.F) {
	for _, output := range outputs(f, "awkward") {
		f.Add(output)
	}
	f.Add("\x1b\n\x1b[\n\x1b]\n\x1b]\x1b\n[\n[]: x\na $\n")
	f.Fuzz(func(t *testing.T, output string) {
		got := read(output)
		if min(got.Passed, got.Failed, got.Skipped) < 0 || !got.Known() && !reflect.DeepEqual(got, Report{}) {
			t.Errorf("%+v", got)
		}
	})
}

func BenchmarkAMillionLines(b *testing.B) {
	for _, kind := range []struct{ name, line string }{
		{"log", "2026-01-02T15:04:05Z INFO request served method=GET path=/cart/items status=200 took=3ms"},
		{"colour", "\x1b[2m15:04:05\x1b[0m \x1b[32mINFO\x1b[0m request served method=GET path=/cart/items status=200"},
		{"pnpm", "packages/cart test:     at Object.<anonymous> (/src/cart/items.test.js:6:32)"},
		{"go-json", `{"Time":"2026-01-02T15:04:05Z","Action":"output","Package":"shop/cart","Test":"TestAdds","Output":"    cart_test.go:9: served\n"}`},
		{"go-results", "--- PASS: TestAdds/two_items (0.00s)"},
		{"pytest-results", "tests/test_cart.py::test_adds[two-items] PASSED                          [ 50%]"},
	} {
		b.Run(kind.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				var r Reader
				for range 1_000_000 {
					r.Line(kind.line)
				}
			}
		})
	}
}
