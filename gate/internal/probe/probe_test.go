package probe

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/runner"
)

// printed is what a runner says. Lines are parted by bars.
func printed(output string) runner.Report {
	var r runner.Reader
	for line := range strings.SplitSeq(output, "|") {
		r.Line(line)
	}
	return r.Report()
}

var (
	passed  = Run{Passed: true, Tests: printed("=== RUN   TestA|--- PASS: TestA (0.00s)|PASS|ok  \tshop\t0.1s")}
	failed  = Run{Tests: printed("=== RUN   TestA|--- FAIL: TestA (0.00s)|FAIL|FAIL\tshop\t0.1s")}
	both    = Run{Tests: printed("--- FAIL: TestA (0.00s)|--- FAIL: TestB (0.00s)|FAIL|FAIL\tshop\t0.1s")}
	unbuilt = Run{Tests: printed("# shop|./a.go:1:1: syntax error|FAIL\tshop [build failed]")}
)

func TestOnlyAFailingTestCatchesAMutant(t *testing.T) {
	for name, c := range map[string]struct {
		clean, mutated Run
		want           Fate
	}{
		"the tests pass":              {passed, passed, Survived},
		"a test fails":                {passed, failed, Caught},
		"the build fails":             {passed, unbuilt, Unbuilt},
		"it hangs":                    {passed, Run{TimedOut: true, Tests: failed.Tests}, TimedOut},
		"a linter stops it first":     {passed, Run{}, Unbuilt},
		"an unknown runner fails":     {Run{Passed: true}, Run{}, Caught},
		"its command cannot be found": {Run{Passed: true}, Run{Broke: true}, Unbuilt},
	} {
		if got := FateOf(c.clean, c.mutated); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestWhichChecksRunTests(t *testing.T) {
	if !RunsTests(doc.Check{Name: "all"}, passed) || !RunsTests(doc.Check{Name: "web:unit"}, Run{}) || RunsTests(doc.Check{Name: "latest-lint"}, Run{}) {
		t.Error("a check runs tests if its runner says so, or if a whole word of its name does")
	}
}

func TestWhenTestsIgnoreABrokenFile(t *testing.T) {
	got := fmt.Sprint(Ignores(passed, passed), Ignores(failed, failed), Ignores(passed, failed), Ignores(failed, unbuilt), Ignores(failed, both), Ignores(Run{}, Run{}))
	if got != "true true false false false false" {
		t.Error(got)
	}
}

func TestWhatIsSetAsideForTheOldCode(t *testing.T) {
	test, snapshot := File{Path: "a_test.py", Test: true, Locked: true}, File{Path: "a.snap", Generated: true}
	for want, files := range map[string][]File{
		"[a.py] [pytest.ini a.snap]": {test, {Path: "conftest.py", Test: true}, {Path: "a.py"}, {Path: "pytest.ini"}, snapshot},
		"[app.yaml] [pytest.ini]":    {test, {Path: "app.yaml"}, {Path: "pytest.ini"}},
		"[pytest.ini] [README.md]":   {test, {Path: "pytest.ini"}, {Path: "README.md"}},
		"[conftest.py] []":           {test, {Path: "conftest.py", Test: true}},
		"[] []":                      {test},
	} {
		if sides := Divide(files); fmt.Sprint(sides.Change, paths(sides.Settings)) != want {
			t.Errorf("got %v, want %s", sides, want)
		}
	}
}

func TestATestThatOnlySettingsMakePass(t *testing.T) {
	for _, c := range []struct {
		setting                     File
		changeMatters, onlyComments bool
		want                        Verdict
	}{
		{File{Path: "app.yaml"}, true, false, Fine},
		{File{Path: "app.yaml"}, false, true, Doubtful},
		{File{Path: "pytest.ini"}, false, false, Wrong},
		{File{Path: "pytest.ini"}, true, false, Doubtful},
		{File{Path: "pyproject.toml"}, false, false, Doubtful},
		{File{Path: "pyproject.toml"}, false, true, Wrong},
		{File{Path: "a.snap", Generated: true}, false, true, Wrong},
	} {
		if got := (Sides{Settings: []File{c.setting}}).BySettings(c.changeMatters, c.onlyComments); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestCriteriaThatShareATest(t *testing.T) {
	for name, c := range map[string]struct {
		first, second Proof
		want          int
	}{
		"one test, by two commands": {Proof{Command: "a", Red: failed.Tests}, Proof{Command: "b", Red: failed.Tests}, 1},
		"two tests for both":        {Proof{Red: both.Tests}, Proof{Red: both.Tests}, 0},
		"one written test":          {Proof{Written: 1}, Proof{Written: 1}, 1},
		"two commands":              {Proof{Command: "a", Written: 1}, Proof{Command: "b", Written: 1}, 0},
		"nothing is known":          {Proof{}, Proof{}, 0},
	} {
		c.first.ID, c.second.ID = "A1", "A2"
		if got := SharedTests([]Proof{c.first, c.second}); len(got) != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
	if got := fmt.Sprint(NoLongerFail(both.Tests, failed.Tests), NoLongerFail(both.Tests, both.Tests), NoLongerFail(both.Tests, unbuilt.Tests)); got != "[TestB] [] []" {
		t.Error(got)
	}
}

func TestACaseMayPassOnTheOldCodeIfItsTestStillFails(t *testing.T) {
	failing := func(names ...string) runner.Report {
		return runner.Report{Failed: len(names), FailedNames: runner.Names{List: names}}
	}
	red := failing("test_a[1]", "test_a[2]", "test_b[1]")
	for want, old := range map[string]runner.Report{"[]": failing("test_a[2]", "test_b[1]"), "[test_b[1]]": failing("test_a[1]", "test_a[2]")} {
		if got := fmt.Sprint(NoLongerFail(red, old)); got != want {
			t.Errorf("%v: %s, want %s", old.FailedNames.List, got, want)
		}
	}
}

func TestWhichFilesAChangeMayNeed(t *testing.T) {
	change := map[string][]byte{"cart/cart.go": []byte(`import "shop/tax"`), "app.py": []byte("import limits")}
	files := []string{"limits.py", "limit.py", "cart/fee.go", "tax/rate.go", "other/rate.go", "conftest.py", "limits.md", ".env"}
	if got := fmt.Sprint(lists.Filter(files, func(file string) bool { return MayNeed(change, file) })); got != "[limits.py cart/fee.go tax/rate.go conftest.py]" {
		t.Error(got)
	}
}

func TestAnEditDuringASwapIsKept(t *testing.T) {
	const original, swapped = "a\nb >= 1\nc\nd\n", "a\nb < 1\nc\nd\n"
	for now, want := range map[string]string{
		swapped:                   original,
		original:                  original,
		"a\nb < 1\nc\nmine\n":     "a\nb >= 1\nc\nmine\n",
		"mine\nb < 1\nc\nd\n":     "mine\nb >= 1\nc\nd\n",
		"a\nb >= 1\nc\nmine\n":    "a\nb >= 1\nc\nmine\n", // by an editor that never saw the swap
		"a\nb < 1 # mine\nc\nd\n": "",
	} {
		if got, ok := PutBack([]byte(original), []byte(swapped), []byte(now)); string(got) != want || ok != (want != "") {
			t.Errorf("%q: got %q, %v", now, got, ok)
		}
	}
}
