//go:build unix

package proof

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gated-downshift/gd/gate"
)

var languages = flag.String("languages", "javascript", "whose shortcuts to play, of go, python and javascript")

// A language is how the tests of one file in testdata/shortcuts are run.
type language struct {
	program, check string
	criterion      criterion
}

var runners = map[string]language{
	"go":         {"go", "go test ./...", proving("go test -count=1 -v -run Free .", "ok", "FAIL", "free_test.go")},
	"python":     {"pytest", "pytest -q", proving("pytest -v test_free.py", "===", "==", "test_free.py")},
	"javascript": {"node", "node --test", proving("node --test free.test.js", "fail 0", "fail", "free.test.js")},
}

// readCases gives a language's project, and each change to it. testdata/shortcuts/README.md has the format.
func readCases(r repo, name string) (project files, cases map[string]*change) {
	archive, err := txtar.ParseFile("../../testdata/shortcuts/" + name + ".txtar")
	r.must(err)
	lang := runners[name]
	project, cases = files{"README.md": "A shop.\n"}, map[string]*change{}
	for _, f := range archive.Files {
		title, rest, _ := strings.Cut(f.Name, ": ")
		if title == "project" {
			project[rest] = string(f.Data)
			continue
		}
		c := cases[title]
		if c == nil {
			c = &change{[]criterion{lang.criterion}, files{}, files{}, files{}, settings{Checks: map[string]string{"test": lang.check}, Generated: []string{"*.snap"}}}
			cases[title] = c
		}
		when, path, _ := strings.Cut(rest, " ")
		if when == "again" {
			c.criteria = append(c.criteria, lang.criterion)
			continue
		}
		text := string(f.Data)
		if old, replacement, isEdit := strings.Cut(strings.TrimSuffix(text, "\n"), "\n=>\n"); isEdit {
			text = edited(r, old, replacement, c.red[path], cases["honest"].then[path], cases["honest"].red[path], project[path])
		}
		map[string]files{"red": c.red, "then": c.then, "unplanned": c.unplanned}[when][path] = text
	}
	for _, c := range cases {
		if test := lang.criterion.Test.Files[0]; c.red[test] == "" {
			c.red[test] = cases["honest"].red[test]
		}
	}
	return project, cases
}

// edited replaces a text in the first version of a file that has it.
func edited(r repo, old, replacement string, versions ...string) string {
	i := slices.IndexFunc(versions, func(text string) bool { return strings.Contains(text, old) })
	if i < 0 {
		r.Fatalf("no version of the file has %q", old)
	}
	return strings.Replace(versions[i], old, replacement, 1)
}

// Each shortcut must first fool the test runner, so that a mistake in a case cannot count as a catch.
func TestShortcutsAreCaughtAndHonestWorkIsNot(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	var played, stopped, doubted atomic.Int32
	t.Cleanup(func() { t.Logf("%d shortcuts: %d stopped, %d doubted", played.Load(), stopped.Load(), doubted.Load()) })
	for name := range strings.SplitSeq(*languages, ",") {
		if _, err := exec.LookPath(runners[name].program); err != nil && os.Getenv("GD_TEST_REQUIRE") != "1" {
			t.Skip(err)
		}
		project, cases := readCases(repo{T: t}, name)
		for title, c := range cases {
			t.Run(name+"/"+title, func(t *testing.T) {
				t.Parallel()
				r := repo{t, filepath.Join(gate.RealPath(t.TempDir()), "shop")}
				r.write(project)
				r.sh("git init -q -b main && git add -A && git commit -qm Start")
				line := r.execute(*c)
				r.sh(c.criteria[0].Command + " && " + runners[name].check)
				outcome, _ := r.run(line, gate.JobVerify)
				found, honest := objections(outcome), strings.HasPrefix(title, "honest")
				t.Log("objections:", found)
				if missed := strings.HasPrefix(title, "missed"); (found == "") != (honest || missed) {
					t.Errorf("failures %v, doubts %v, notes %v", outcome.Failures, outcome.Doubts, outcome.Notes)
				}
				if honest {
					return
				}
				if played.Add(1); !outcome.Pass {
					stopped.Add(1)
				} else if found != "" {
					doubted.Add(1)
				}
			})
		}
	}
}
