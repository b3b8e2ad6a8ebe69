//go:build unix

package proof

import (
	"cmp"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gated-downshift/gd/gate"
)

var clones = flag.String("clones", "", "the folder with clones of the public projects, whose commits are then replayed")

// A project is a public one, a stretch of its history, and how its tests are run. FILES stands for test files.
type project struct {
	name, newest, oldest          string
	code, test                    *regexp.Regexp
	command, passes, fails, check string
}

var projects = []project{
	{"pflag", "5fdac2d", "81378bbc", regexp.MustCompile(`^\w+\.go$`), regexp.MustCompile(`_test\.go$`), "go test -vet=off .", "ok", "FAIL", ""},
	{"click", "2c8cd3ac", "9f9b149e", regexp.MustCompile(`^src/.*\.py$`), regexp.MustCompile(`^tests/(.*/)?test_\w+\.py$`), "pytest -q FILES", "passed", "test", "pytest -q"},
	{"qs", "3a890d4", "8e8df5a3", regexp.MustCompile(`^lib/.*\.js$`), regexp.MustCompile(`^test/.*\.js$`), "tape FILES", "# ok", "TAP version", "tape 'test/**/*.js'"},
}

// timed runs a command, and adds the nanoseconds that it took to a file beside itself.
const timed = `start=$(date +%s%N); "$@"; status=$?; echo $(($(date +%s%N) - start))ns >>"$0.log"; exit $status`

// The commits are all those in that stretch that change code and tests in at most 8 files, and whose tests fail without that code and
// pass with it. gd has no say in which they are.
func TestRealCommitsVerify(t *testing.T) {
	if *clones == "" {
		t.Skip("needs -clones")
	}
	labels := readLabels(repo{T: t})
	var played, doubted, troubled int
	for _, p := range projects {
		t.Run(p.name, func(t *testing.T) {
			source := repo{t, filepath.Join(*clones, p.name)}
			history := strings.Fields(source.sh(`git log --no-merges --abbrev=8 --format=%h "$1"`, p.newest))
			for _, commit := range history[:slices.Index(history, p.oldest)+1] {
				paths := strings.Fields(source.sh(`git show --format= --name-only --no-renames "$1"`, commit))
				isCode := func(path string) bool { return p.code.MatchString(path) && !p.test.MatchString(path) }
				if len(paths) > 8 || !slices.ContainsFunc(paths, isCode) || !slices.ContainsFunc(paths, p.test.MatchString) {
					continue
				}
				t.Run(commit, func(t *testing.T) {
					r := repo{t, filepath.Join(gate.RealPath(t.TempDir()), p.name)}
					r.write(files{"../timed": timed})
					source.sh(`git clone -q --shared . "$1"`, r.dir)
					doubts := r.replay(p.changeIn(r, commit, paths))
					if played++; len(doubts) > 0 {
						doubted++
					}
					if labels.needless(t, p.name+" "+commit, doubts) {
						troubled++
					}
				})
			}
		})
	}
	t.Logf("%d commits: %d doubted, %d of them needlessly", played, doubted, troubled)
}

// changeIn makes a commit a change to its parent. The test files that fail without its code are those to prove RED.
func (p project) changeIn(r repo, commit string, paths []string) change {
	c := change{red: files{}, then: files{}, settings: settings{Checks: map[string]string{}}}
	command := func(tests ...string) string {
		return "sh ../timed " + strings.Replace(p.command, "FILES", strings.Join(tests, " "), 1)
	}
	r.sh(`git checkout -q -B replay "$1^"`, commit)
	for _, path := range paths {
		text, _ := r.try(`git show "$1" 2>/dev/null`, commit+":"+path)
		if c.then[path] = text; p.test.MatchString(path) && text != "" {
			r.write(files{path: text})
			if _, passes := r.try(command(path)); !passes {
				c.red[path] = text
				delete(c.then, path)
			}
			r.sh(clean)
		}
	}
	if len(c.red) == 0 {
		r.Skip("its tests pass without its code")
	}
	tests := slices.Sorted(maps.Keys(c.red))
	c.criteria = []criterion{proving(command(tests...), p.passes, p.fails, tests...)}
	if p.check != "" {
		c.settings.Checks["test"] = "sh ../timed " + p.check
	}
	r.write(c.red)
	r.write(c.then)
	if out, ok := r.try(command(tests...) + " && " + cmp.Or(p.check, "true")); !ok {
		r.Skipf("its tests do not pass here: %s", out[max(len(out)-300, 0):])
	}
	r.sh(clean)
	return c
}

const clean = "git reset -q --hard && git clean -qfdx"

func (r repo) replay(c change) []gate.Doubt {
	line, log := r.execute(c), filepath.Join(r.dir, "../timed.log")
	r.must(os.Remove(log))
	outcome, took := r.run(line, gate.JobVerify)
	times, err := os.ReadFile(log)
	r.must(err)
	var commands time.Duration
	runs := strings.Fields(string(times))
	for _, text := range runs {
		d, err := time.ParseDuration(text)
		r.must(err)
		commands += d
	}
	r.Logf("%d runs took %.1f s, and gd itself %.2f s: %s", len(runs), commands.Seconds(), (took - commands).Seconds(), strings.Join(outcome.Notes, "; "))
	for _, d := range outcome.Doubts {
		r.Logf("doubt %s: %s", d.Kind, d)
	}
	if !outcome.Pass {
		r.Error(outcome.Failures)
	}
	return outcome.Doubts
}
