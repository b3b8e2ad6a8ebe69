package runner

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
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
	text := fmt.Sprintf("%d/%d/%d", r.Passed, r.Failed, r.Skipped)
	for i, is := range []bool{r.Uncounted, r.BuildFailed, r.MissingName, r.NothingRan()} {
		if is {
			text += []string{" uncounted", " build", " missing", " nothing"}[i]
		}
	}
	return text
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
	"go-plain/pass": "0/0/0 uncounted", "go-plain/skipped": "0/0/0 uncounted", "go-plain/some-skipped": "0/0/0 uncounted",
	"go-plain/assertion": "0/1/0 uncounted",

	"jest/filtered": "0/0/2 nothing", "vitest/filtered": "0/0/2 nothing",
	"node-20-tap/filtered": "0/0/2 nothing", "node-20-spec/filtered": "0/0/2 nothing",
	"jest/empty": "0/0/0 build", "vitest/empty": "0/0/0 uncounted build",
	"vitest/syntax": "0/0/0 uncounted build", "vitest/import": "0/0/0 uncounted build missing",

	"rspec/syntax": "0/0/0 uncounted build", "rspec/import": "0/0/0 uncounted build missing",
	"phpunit/import": "1/1/0 missing",
}

func TestEachRunnersRealOutputIsRead(t *testing.T) {
	for key, output := range outputs(t, "recorded") {
		format, what, _ := strings.Cut(key, "/")
		runner, _, _ := strings.Cut(format, "-")
		got, want := read(output), cmp.Or(unusual[key], unusual[runner+"/"+what], usual[what])
		if gist(got) != want || len(got.Runners) != 1 || got.Runners[0] != Name(runner) {
			t.Errorf("%s: got %s from %v, want %s", key, gist(got), got.Runners, want)
		}
	}
}
