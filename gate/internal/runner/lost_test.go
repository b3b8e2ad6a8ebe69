package runner

import (
	"slices"
	"strings"
	"testing"
)

func TestAFailedTestThatIsThenSkippedIsLostWithEachRunner(t *testing.T) {
	all := everyCase(t)
	for key, output := range outputs(t, "recorded") {
		format, ok := strings.CutSuffix(key, "/assertion")
		if !ok {
			continue
		}
		red := read(output)
		if lost := Lost(red, read(all[format+"/pass"])); lost != nil {
			t.Errorf("%s: a pass lost %q", format, lost)
		}
		for _, what := range []string{"some-skipped", "expected-failure", "skipped", "filtered"} {
			output, recorded := all[format+"/"+what]
			want := red.FailedNames.List
			if !recorded || strings.HasSuffix(format, "-plain") && what != "filtered" { // these print nothing of a skip
				want = nil
			}
			if lost := Lost(red, read(output)); !slices.Equal(lost, want) {
				t.Errorf("%s/%s: lost %q, want %q", format, what, lost, want)
			}
		}
	}
}

func TestLost(t *testing.T) {
	goRun := func(results ...string) string {
		return "=== RUN   TestA\n--- " + strings.Join(results, " (0.00s)\n--- ") + " (0.00s)\nok  \tshop\t0.1s\n"
	}
	pytest := func(summary string, results ...string) string {
		return strings.Join(results, "\n") + "\n" + summary + " in 0.1s\n"
	}
	mocha := func(lines ...string) string { return "  " + strings.Join(lines, "\n  ") + "\n" }
	manyPasses := slices.Repeat([]string{"PASS: TestOld"}, mostNames+1)
	for name, c := range map[string]struct{ red, green, want string }{
		"gone, and another in its place": {goRun("FAIL: TestA"), goRun("PASS: TestB"), "TestA"},
		"a subtest skipped":              {goRun("FAIL: TestA", "FAIL: TestA/x"), goRun("PASS: TestA", "SKIP: TestA/x"), "TestA/x"},
		"gone, among too many to name":   {goRun(append(manyPasses, "FAIL: TestA")...), goRun(manyPasses...), "TestA"},
		"the total fell":                 {pytest("1 failed, 4 passed", "FAILED a.py::a"), pytest("4 passed"), "a.py::a"},
		"one of two skipped":             {pytest("2 failed", "FAILED a.py::a", "FAILED a.py::b"), pytest("1 passed, 1 skipped"), "1 of the 2 tests that failed"},
		"no names at all":                {pytest("1 failed, 1 passed"), pytest("1 passed, 1 xfailed"), "1 of the 1 test that failed"},
		"skipped beside its namesake":    {mocha("✔ a", "1) a", "1 passing (1ms)", "1 failing"), mocha("✔ a", "- a", "1 passing (1ms)", "1 pending"), "a"},

		"RED did not build":           {red: "FAIL\tshop [build failed]\n", green: goRun("PASS: TestA", "SKIP: TestB")},
		"RED did not import":          {red: "== ERRORS ==\n__ ERROR collecting a.py __\n__ ERROR collecting b.py __\n" + pytest("2 errors"), green: pytest("1 passed, 1 skipped")},
		"green counts nothing":        {red: goRun("FAIL: TestA"), green: "ok  \tshop\t0.1s\n"},
		"green is unknown":            {red: goRun("FAIL: TestA"), green: "done\n"},
		"a subtest renamed":           {red: goRun("FAIL: TestA", "FAIL: TestA/x", "FAIL: TestA/y"), green: goRun("PASS: TestA", "PASS: TestA/z")},
		"a parameter renamed":         {red: pytest("1 failed", "FAILED a.py::a[1]"), green: pytest("1 passed", "PASSED a.py::a[2]")},
		"fewer parameters":            {red: pytest("1 failed, 2 passed", "FAILED a.py::a[3]"), green: pytest("2 passed")},
		"a title made from the code":  {red: mocha("1) is 1", "0 passing (1ms)", "1 failing"), green: mocha("✔ is 2", "1 passing (1ms)")},
		"passes beyond those named":   {red: goRun(append(manyPasses, "FAIL: TestA")...), green: goRun(append(manyPasses, "PASS: TestA")...)},
		"RED stopped at its failure":  {red: pytest("1 failed", "FAILED a.py::a"), green: pytest("5 passed, 2 skipped")},
		"a namesake always skipped":   {red: goRun("FAIL: TestA") + goRun("SKIP: TestA"), green: goRun("PASS: TestA") + goRun("SKIP: TestA")},
		"an old test deleted":         {red: goRun("PASS: TestOld", "FAIL: TestA"), green: goRun("PASS: TestA")},
		"many old tests deleted":      {red: pytest("1 failed, 9 passed", "FAILED a.py::a"), green: pytest("5 passed")},
		"an old test named a skip":    {red: pytest("1 failed, 1 passed", "FAILED a.py::a"), green: pytest("1 passed, 1 xfailed", "XFAIL a.py::old")},
		"a teardown counted as extra": {red: "== ERRORS ==\n__ ERROR at teardown of a __\n" + pytest("1 passed, 1 error", "ERROR a.py::a"), green: pytest("1 passed")},
		"a hook failed":               {red: mocha("✔ a", `1) "after all" hook for "a"`, "1 passing (1ms)", "1 failing"), green: mocha("✔ a", "1 passing (1ms)")},
	} {
		red := read(c.red)
		if got := strings.Join(Lost(red, read(c.green)), ", "); got != c.want || red.Failed == 0 && !red.BuildFailed {
			t.Errorf("%s: lost %q, want %q; RED is %s", name, got, c.want, gist(red))
		}
	}
}
