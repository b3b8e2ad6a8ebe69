//go:build unix

package proof

import (
	"cmp"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/gated-downshift/gd/gate"
)

var (
	clones  = flag.String("clones", "", "the folder with clones of the public projects, whose commits are then replayed")
	commits = flag.Int("commits", 10, "how many commits of each to replay")
)

// A project is a public one, and how its tests are run. FILES stands for the test files of a commit.
type project struct {
	name, newest                  string
	code, test                    *regexp.Regexp
	command, passes, fails, check string
}

var projects = []project{
	{"pflag", "5fdac2d", regexp.MustCompile(`^\w+\.go$`), regexp.MustCompile(`_test\.go$`), "go test -vet=off .", "ok", "FAIL", ""},
	{"click", "2c8cd3ac", regexp.MustCompile(`^src/.*\.py$`), regexp.MustCompile(`^tests/(.*/)?test_\w+\.py$`), "pytest -q FILES", "passed", "test", "pytest -q"},
	{"qs", "3a890d4", regexp.MustCompile(`^lib/.*\.js$`), regexp.MustCompile(`^test/.*\.js$`), "tape FILES", "# ok", "TAP version", "tape 'test/**/*.js'"},
}

// timed runs a command, and adds the nanoseconds that it took to a file beside itself.
const timed = `start=$(date +%s%N); "$@"; status=$?; echo $(($(date +%s%N) - start))ns >>"$0.log"; exit $status`

// The commits are the newest that change code and tests in at most 8 files, and whose tests fail without that code and
// pass with it. gd has no say in which they are.
func TestRealCommitsVerify(t *testing.T) {
	if *clones == "" {
		t.Skip("needs -clones")
	}
	for _, p := range projects {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			source, played := repo{t, filepath.Join(*clones, p.name)}, 0
			for commit := range strings.FieldsSeq(source.sh(`git log --no-merges -400 --format=%h "$1"`, p.newest)) {
				if c, ok := p.changeIn(source, commit); ok && played < *commits {
					t.Run(commit, func(t *testing.T) {
						r := repo{t, filepath.Join(gate.RealPath(t.TempDir()), p.name)}
						r.write(files{"../timed": timed})
						source.sh(`git clone -q --shared . "$1"`, r.dir)
						r.skipUnlessTestFirst(c, commit)
						played++
						r.replay(c)
					})
				}
			}
		})
	}
}

func (p project) changeIn(source repo, commit string) (c change, ok bool) {
	paths := strings.Fields(source.sh(`git show --format= --name-only --no-renames "$1"`, commit))
	var tests []string
	for _, path := range paths {
		if p.test.MatchString(path) {
			tests = append(tests, path)
		} else {
			ok = ok || p.code.MatchString(path)
		}
	}
	if !ok || len(tests) == 0 || len(paths) > 8 {
		return c, false
	}
	c = change{red: files{}, then: files{}, settings: settings{Checks: map[string]string{}}}
	for _, path := range paths {
		text, _ := source.try(`git show "$1" 2>/dev/null`, commit+":"+path)
		if p.test.MatchString(path) {
			c.red[path] = text
		} else {
			c.then[path] = text
		}
	}
	c.criteria = []criterion{proving("sh ../timed "+strings.Replace(p.command, "FILES", strings.Join(tests, " "), 1), p.passes, p.fails, tests...)}
	if p.check != "" {
		c.settings.Checks["test"] = "sh ../timed " + p.check
	}
	return c, true
}

func (r repo) skipUnlessTestFirst(c change, commit string) {
	command := c.criteria[0].Command
	r.sh(`git checkout -q -B replay "$1^"`, commit)
	r.write(c.red)
	if _, ok := r.try(command); ok {
		r.Skip("its tests pass without its code")
	}
	r.write(c.then)
	if out, ok := r.try(command + " && " + cmp.Or(c.settings.Checks["test"], "true")); !ok {
		r.Skipf("its tests do not pass here: %s", out[max(len(out)-300, 0):])
	}
	r.sh("git reset -q --hard && git clean -qfdx")
}

func (r repo) replay(c change) {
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
}
