//go:build linux

package faults

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate"
)

const stored = "../../testdata/stored"

// reports are the commands whose answers are stored with a line.
var reports = []string{"status", "log", "export", "cost"}

// facts lists the values in a command's JSON, one to a line, without the sentences that a later gd may reword.
func (p *project) facts(report string, flags ...string) map[string]string {
	p.Helper()
	facts := map[string]string{}
	var list func(at string, value any)
	list = func(at string, value any) {
		switch value := value.(type) {
		case fields:
			for name, member := range value {
				if !slices.Contains([]string{"text", "next", "summary", "message", "fix", "tone"}, name) {
					list(at+"."+name, member)
				}
			}
		case []any:
			facts[at] = fmt.Sprint(len(value), " entries")
			for i, entry := range value {
				list(fmt.Sprintf("%s[%03d]", at, i), entry)
			}
		case float64:
			facts[at] = fmt.Sprintf("%.9g", value) // processors differ in the last digits of a sum
		default:
			facts[at] = fmt.Sprintf("%#v", value)
		}
	}
	var objects []any
	for line := range strings.Lines(p.gd(append([]string{report, "--json"}, flags...)...).is(0)) {
		if len(flags) > 0 && strings.HasPrefix(line, "note: ") { // --team says what it leaves out
			continue
		}
		objects = append(objects, nil)
		if err := json.Unmarshal([]byte(line), &objects[len(objects)-1]); err != nil {
			p.Fatalf("gd %s printed %q", report, line)
		}
	}
	list(report, objects)
	return facts
}

// unpacked rebuilds the repository around a stored line.
func unpacked(t *testing.T, folder string) *project {
	t.Helper()
	p := &project{T: t, dir: gate.RealPath(t.TempDir())}
	p.session = p.newSession("later")
	folder, err := filepath.Abs(folder)
	p.must(err)
	p.sh(`git init -q --template= -b main
git unpack-objects -q <"$0/objects.pack"
git update-ref --stdin <"$0/refs"
git reset -q --hard
cp -R "$0/.planning" .
cp "$0/gd-key" .git
for branch in $(git for-each-ref --format='%(refname:short)' refs/heads/gd); do
	git worktree add -q ".planning/worktrees/${branch#gd/}" "$branch"
done
for patch in "$0"/work/*.patch; do
	tree=.planning/worktrees/$(basename "$patch" .patch)
	test -d "$tree" || tree=.
	test ! -f "$patch" || git -C "$tree" apply "$patch"
done`, folder)
	return p
}

// teamFacts is what a fresh clone makes of the line's receipts and incidents.
func (p *project) teamFacts() map[string]string {
	p.Helper()
	clone := &project{T: p.T, session: p.session, dir: gate.RealPath(p.TempDir())}
	clone.sh(`git clone -q "$0" . && cp -R "$0/.planning/incidents" .planning && git add .planning && git commit -qm Incidents`, p.dir)
	facts := clone.facts("export", "--team")
	maps.Copy(facts, clone.facts("status", "--all"))
	maps.DeleteFunc(facts, func(at, _ string) bool { return strings.HasSuffix(at, ".since") }) // when the clone heard of it
	return facts
}

// agrees compares facts with those that are stored in a file.
func (p *project) agrees(got map[string]string, file string) {
	p.Helper()
	want, err := os.ReadFile(file)
	p.must(err)
	for fact := range strings.Lines(string(want)) {
		at, value, _ := strings.Cut(strings.TrimSpace(fact), " ")
		if isCorrected(filepath.Dir(file), at) {
			p.equal("a saving with no author counted", got["cost[000].savings_estimate.usd"], "<nil>")
			continue
		}
		p.equal(at, got[at], value)
	}
}

// isCorrected reports whether a stored value was a wrong result. The first release left the author out of its savings.
func isCorrected(folder, at string) bool {
	return filepath.Base(folder) == "v1" && strings.Contains(at, ".savings_estimate.")
}

func TestEveryStoredLineOpensWhole(t *testing.T) {
	t.Parallel()
	reported, _ := filepath.Glob(stored + "/*/status.txt")
	if len(reported) == 0 {
		t.Fatal("no line is stored")
	}
	for _, status := range reported {
		folder := filepath.Dir(status)
		t.Run(filepath.Base(folder), func(t *testing.T) {
			p := unpacked(t, folder)
			for _, d := range gate.Diagnose(t.Context(), p.dir) {
				if d.Health == gate.HealthFault && d.Part != "gh" {
					t.Errorf("%+v", d)
				}
			}
			for _, report := range reports {
				p.agrees(p.facts(report), filepath.Join(folder, report+".txt"))
			}
			if _, err := os.Stat(filepath.Join(folder, ".planning/receipts")); err == nil {
				p.agrees(p.teamFacts(), filepath.Join(folder, "team.txt"))
			}
			// A review and a go outlast an upgrade, and so do the digests that they are bound to.
			p.run(p.editing(p.spawn(gate.RoleExecutor, "approved"), "test/approved.sh")).is(0)
		})
	}
}
