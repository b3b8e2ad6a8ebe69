package runner

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// outputs reads the files of a folder in testdata, and gives each case's output under a key such as "pytest-q/pass".
func outputs(t testing.TB, folder string) map[string]string {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join("testdata", folder, "*.txt"))
	found, heading := map[string]string{}, regexp.MustCompile(`(?m)^-- (\S+) --\n`)
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		texts := heading.Split(string(data), -1)
		for i, match := range heading.FindAllStringSubmatch(string(data), -1) {
			found[strings.TrimSuffix(filepath.Base(file), ".txt")+"/"+match[1]] = texts[i+1]
		}
	}
	if len(found) == 0 {
		t.Fatalf("no outputs in %s", folder)
	}
	return found
}

func read(output string) Report {
	var r Reader
	for line := range strings.Lines(output) {
		r.Line(line)
	}
	return r.Report()
}

// gist is the passes, failures and skips, and a word for each thing that is true of the report.
func gist(r Report) string {
	words := []string{fmt.Sprintf("%d/%d/%d", r.Passed, r.Failed, r.Skipped)}
	for i, is := range []bool{r.Uncounted, r.BuildFailed, r.MissingName, r.NothingRan()} {
		if is {
			words = append(words, []string{"uncounted", "build", "missing", "nothing"}[i])
		}
	}
	return strings.Join(words, " ")
}

// usual is the gist of each case, as testdata/README.md describes it.
var usual = map[string]string{
	"pass": "2/0/0", "assertion": "1/1/0", "missing": "1/1/0 missing", "both": "0/2/0",
	"syntax": "0/0/0 build", "import": "0/0/0 build missing",
	"skipped": "0/0/2 nothing", "some-skipped": "1/0/1", "expected-failure": "1/0/1",
	"filtered": "0/0/0 nothing", "empty": "0/0/0 nothing",
}

// unusual is where a runner, or one of its formats, differs.
var unusual = map[string]string{
	"go/missing": "0/0/0 build missing", "cargo/missing": "0/0/0 build missing",
	"maven/missing": "0/0/0 build missing", "gradle/missing": "0/0/0 build missing", "dotnet/missing": "0/0/0 build missing",

	"go-plain/pass": "0/0/0 uncounted", "go-plain/skipped": "0/0/0 uncounted", "go-plain/some-skipped": "0/0/0 uncounted",
	"go-plain/assertion": "0/1/0 uncounted",
	"gradle-plain/pass":  "0/0/0 uncounted", "gradle-plain/skipped": "0/0/0 uncounted", "gradle-plain/some-skipped": "0/0/0 uncounted",
	"gradle-8/pass": "0/0/0 uncounted",

	"jest/filtered": "0/0/2 nothing", "vitest/filtered": "0/0/2 nothing",
	"node-20-tap/filtered": "0/0/2 nothing", "node-20-spec/filtered": "0/0/2 nothing",
	"jest/empty": "0/0/0 build", "vitest/empty": "0/0/0 uncounted build",
	"vitest/syntax": "0/0/0 uncounted build", "vitest/import": "0/0/0 uncounted build missing",

	"rspec/syntax": "0/0/0 uncounted build", "rspec/import": "0/0/0 uncounted build missing",
	"phpunit/import": "1/1/0 missing",
}

func everyCase(t testing.TB) map[string]string {
	all := outputs(t, "recorded")
	maps.Copy(all, outputs(t, "written"))
	return all
}

func TestEachRunnerIsRead(t *testing.T) {
	unseen := map[Name]bool{}
	for _, sign := range table() {
		unseen[sign.runner] = true
	}
	for key, output := range everyCase(t) {
		format, what, _ := strings.Cut(key, "/")
		runner, _, _ := strings.Cut(format, "-")
		got, want := read(output), cmp.Or(unusual[key], unusual[runner+"/"+what], usual[what])
		if gist(got) != want || !slices.Equal(got.Runners, []Name{Name(runner)}) {
			t.Errorf("%s: got %s from %v, want %s", key, gist(got), got.Runners, want)
		}
		delete(unseen, Name(runner))
	}
	if len(unseen) > 0 {
		t.Errorf("no output of %v", unseen)
	}
}

func TestAFailedTestIsNamedAsItsRunnerPrintsIt(t *testing.T) {
	names := map[Name]string{
		Go: "TestSubtracts", Cargo: "tests::subtracts", Pytest: "test_calc.py::test_subtracts", Unittest: "test_calc.Calc.test_subtracts",
		Jest: "subtracts", Vitest: "calc.test.js > calc > subtracts", Node: "subtracts", Mocha: "subtracts",
		Maven: "subtracts(calc.CalcTest)", Gradle: "calc.CalcTest > subtracts", Dotnet: "Calc.Tests.Subtracts",
		RSpec: "Calc subtracts", PHPUnit: "CalcTest::testSubtracts",
	}
	newer := map[string]string{"maven-surefire-3/assertion": "calc.CalcTest.subtracts", "gradle-8/assertion": "CalcTest > subtracts()"}
	for key, output := range everyCase(t) {
		if got := read(output); strings.HasSuffix(key, "/assertion") && !slices.Equal(got.FailedNames.List, []string{cmp.Or(newer[key], names[got.Runners[0]])}) {
			t.Errorf("%s: %q", key, got.FailedNames.List)
		}
	}
}

func TestRunsThatAreEasyToMisread(t *testing.T) {
	all := outputs(t, "awkward")
	for key, want := range map[string]string{
		"go/json-beside-empty": "1/0/0", "go/plain-beside-empty": "0/0/0 uncounted", "go/cover-no-tests": "0/0/0 nothing",
		"go/subtests": "3/0/0", "go/subtests-filtered": "0/0/0 nothing", "go/main-exits": "0/0/0 nothing",
		"go/missing-beside-assertion": "0/1/0 uncounted build", "go/wrong-type": "0/0/0 build",

		"pnpm/node-beside-empty": "2/0/0", "pnpm/npm-beside-empty": "2/0/0", "pnpm/all-empty": "0/0/2 nothing",
		"pnpm/jest-and-vitest": "2/1/1 missing",
		"jest/no-files":        "0/0/0 nothing", "vitest/no-files": "0/0/0 nothing", "vitest/fails": "0/0/1 nothing",
		"node/missing-export": "0/0/0 build missing", "node/script-asserts": "0/1/0 uncounted", "node/skipped-suite": "0/0/0 nothing",
		"tape/pass": "2/0/0", "tape/assertion": "1/1/0", "tape/throws": "0/0/0 uncounted", "tape/syntax": "0/0/0",

		"pytest/no-traceback": "1/1/0 missing", "pytest/short-traceback": "1/1/0 missing", "pytest/native-traceback": "1/1/0 missing",
		"pytest/missing-after-assert": "0/1/0 missing", "pytest/asserts-on-error": "0/1/0", "pytest/none": "0/1/0",
		"pytest/conftest": "0/0/0 build missing", "pytest/parameters": "1/1/0",
		"pytest/xdist-quiet": "0/0/2 nothing", "pytest/xpass": "0/0/1 nothing",
		"unittest/subtests": "1/1/0", "unittest/skipped-class": "1/0/1", "unittest/named-module-syntax": "0/0/0 build",

		"cargo/quiet": "1/0/1", "rspec/documentation": "0/1/1 missing",
	} {
		if got := gist(read(all[key])); got != want {
			t.Errorf("%s: got %s, want %s", key, got, want)
		}
		delete(all, key)
	}
	for key := range all {
		t.Errorf("%s is not checked", key)
	}
}
