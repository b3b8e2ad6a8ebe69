package gate

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gated-downshift/gd/gate/internal/lists"
)

// A story is a real repository with a line in it. Its project is shell scripts, so that tests take milliseconds:
// the plan NAME makes src/NAME.sh say "new", and test/NAME.sh checks that.
type story struct {
	testing.TB
	*Line
	spawns int
	// later is how far the line's clock runs ahead.
	later time.Duration
}

const (
	approval = `{"verdict":"APPROVE","checks":{"feasibility":{"pass":true,"evidence":"read src/a.sh:1 and notes.md:1"},"completeness":{"pass":true,"evidence":"read"},"scope":{"pass":true,"evidence":"read"}},"findings":[],"waiver":false}`
	revision = `{"verdict":"REVISE","checks":{"feasibility":{"pass":true,"evidence":"read"},"completeness":{"pass":false,"evidence":"read"},"scope":{"pass":true,"evidence":"read"}},"findings":[{"blocking":true,"source":"src/a.sh:1","text":"cover the empty case"}],"waiver":false}`
	passing  = `{"verdict":"PASS","evidence":"replayed","findings":[]}`
	failing  = `{"verdict":"FAIL","evidence":"replayed","findings":[{"blocking":true,"class":"correctness","source":"src/a.sh:1","text":"it rounds down"}]}`
)

// slow runs a test beside the others, and leaves it out of a short run.
func slow(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("slow")
	}
	t.Parallel()
}

func newStory(t testing.TB, settings string) *story {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	s := &story{TB: t, Line: &Line{}}
	s.store.Root = dir
	s.git("init", "-q", "-b", "main")
	s.put(".git/config", s.get(".git/config")+"[user]\nname = Test\nemail = test@example.com\n[commit]\ngpgsign = false\n[core]\nhooksPath = "+filepath.ToSlash(dir)+"/.git/hooks\nautocrlf = false\n")
	for _, name := range []string{"a", "b", "c"} {
		s.put("src/"+name+".sh", "echo old\n")
	}
	s.put("notes.md", "notes\n")
	s.settings(settings)
	s.git("add", "-A")
	s.git("commit", "-qm", "start")
	if s.Line, err = Open(dir); err != nil {
		t.Fatal(err)
	}
	s.load.Now = func() time.Time { return time.Now().Add(s.later) }
	return s
}

func (s *story) settings(more string) {
	if more != "" {
		more = "," + more
	}
	s.put(".planning/gd.json", `{"version":1`+more+`}`)
}

func (s *story) git(args ...string) string {
	s.Helper()
	out, err := exec.Command("git", append([]string{"-C", s.Root()}, args...)...).CombinedOutput()
	if err != nil {
		s.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (s *story) put(name, text string) {
	s.Helper()
	path := s.store.Abs(name)
	s.ok(os.MkdirAll(filepath.Dir(path), 0o755))
	s.ok(os.WriteFile(path, []byte(text), 0o644))
}

func (s *story) get(name string) string {
	text, _ := os.ReadFile(s.store.Abs(name))
	return string(text)
}

func (s *story) ok(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// planText is a plan for src/NAME.sh. Each pair of edits replaces one text in it with another.
func planText(id ID, name string, edits ...string) string {
	return strings.NewReplacer(edits...).Replace(fmt.Sprintf(`{"plan_id":%q,"request":"renew %[2]s","complexity":"medium","claim":"It says new.",
"grounds":[{"fact":"It speaks once.","source":"src/%[2]s.sh:1"}],"warrant":"One line is all it prints.","warrant_strength":"strong",
"warrant_evidence":"src/%[2]s.sh:1","rebuttal":"A second line would show.","failure_path":"Revert the file.","design_patterns":["script"],"break_paths":["no input"],
"file_manifest":[{"path":"src/%[2]s.sh","action":"modify","change":"Say new."},{"path":"test/%[2]s.sh","action":"create","change":"Check it."}],
"acceptance_criteria":[{"id":"A1","statement":"It says new.","verify_command":"sh test/%[2]s.sh","expected":"passed",
"failing_test":{"files":["test/%[2]s.sh"],"fails_with":"not new"}}]}`, id, name))
}

func testText(name string) string {
	return "sh src/" + name + ".sh | grep -q new || { echo not new; exit 1; }\necho passed\n"
}

func (s *story) plan(id ID, edits ...string) {
	s.put(".planning/plans/"+string(id)+".json", planText(id, string(id), edits...))
}

func (s *story) dir(id ID) string {
	r := s.load.Read(s.Context())
	return r.Abs(r.World.Dir(r.Item(id)))
}

func (s *story) spawn(role Role, ids ...ID) (string, Admission) {
	s.Helper()
	s.spawns++
	call := fmt.Sprintf("toolu_%04d", s.spawns)
	a, err := s.Spawn(s.Context(), Spawn{
		Role: role, ID: call, Session: "one", Dir: s.dir(ids[0]), Author: "claude-opus-5-5", Asked: []string{"please renew it"},
		Prompt: "GD-PLAN: " + strings.Join(lists.Map(ids, func(id ID) string { return string(id) }), " "),
	})
	s.ok(err)
	return call, a
}

func (s *story) start(role Role, ids ...ID) string {
	s.Helper()
	call, a := s.spawn(role, ids...)
	if !a.Pass {
		s.Fatalf("the %s of %v was refused: %v", role, ids, a.Failures)
	}
	return call
}

func (s *story) report(call, text string) string {
	s.Helper()
	back, err := s.Report(s.Context(), Report{Spawn: call, Text: &text})
	s.ok(err)
	return back
}

func (s *story) review(id ID, verdict string) {
	s.Helper()
	if back := s.report(s.start(RoleReviewer, id), verdict); back != "" {
		s.Fatal(back)
	}
}

func (s *story) card(kind CardKind, ids ...ID) Card {
	s.Helper()
	card, err := s.Card(s.Context(), kind, ids...)
	s.ok(err)
	return card
}

func (s *story) answer(card Card, verb Verb) Outcome {
	s.Helper()
	d := Decision{Card: card.Kind, Subjects: card.Subjects, Verb: verb, Channel: ChannelDashboard, Note: "my words", Answers: map[string]string{}}
	for _, q := range card.Questions {
		d.Answers[q.ID] = "the second"
	}
	outcomes, err := s.Decide(s.Context(), d)
	s.ok(err)
	return outcomes[0]
}

// say makes a decision and runs what follows from it, as the dashboard does.
func (s *story) say(verb Verb, kind CardKind, id ID) {
	s.Helper()
	outcome := s.answer(s.card(kind, id), verb)
	s.gives(outcome)
	if outcome.Then != nil {
		s.gives(s.do(*outcome.Then))
	}
}

func (s *story) do(job Job) Outcome {
	s.Helper()
	outcomes, err := s.Run(s.Context(), job)
	s.ok(err)
	return outcomes[0]
}

func (s *story) job(kind JobKind, ids ...ID) Outcome {
	s.Helper()
	return s.do(Job{Kind: kind, IDs: ids})
}

// gives asserts exactly which rules refuse. With none, the outcome passes.
func (s *story) gives(o Outcome, rules ...string) {
	s.Helper()
	got := slices.Compact(lists.Map(o.Failures, func(f Finding) string { return string(f.Rule) }))
	if o.Pass != (len(rules) == 0) || !slices.Equal(got, rules) {
		s.Fatalf("%s: want %v, got pass=%v %v", o.ID, rules, o.Pass, o.Failures)
	}
}

func (s *story) refuses(role Role, id ID, rules ...string) {
	s.Helper()
	_, a := s.spawn(role, id)
	s.gives(Outcome{ID: id, Pass: a.Pass, Failures: a.Failures}, rules...)
}

func (s *story) item(id ID) Detail {
	s.Helper()
	d, err := s.Detail(s.Context(), id)
	s.ok(err)
	return d
}

// at asserts where an item stands, as in "merge waiting merge".
func (s *story) at(id ID, want string) {
	s.Helper()
	d := s.item(id)
	if got := strings.TrimSpace(fmt.Sprint(d.Station, " ", d.State, " ", d.WaitingFor)); got != want {
		s.Fatalf("%s is at %q, want %q: %s %v", id, got, want, d.Summary, d.Findings)
	}
}

func (s *story) has(text, part string) {
	s.Helper()
	if !strings.Contains(text, part) {
		s.Fatalf("%q is not in:\n%s", part, text)
	}
}

func (s *story) equal(got, want string) {
	s.Helper()
	if got != want {
		s.Fatalf("got %q, want %q", got, want)
	}
}

func (s *story) approved(id ID, edits ...string) {
	s.Helper()
	s.plan(id, edits...)
	s.review(id, approval)
	s.say(VerbGo, CardSpend, id)
}

// execute plays an executor that proves RED and then writes code as the content of src/NAME.sh.
func (s *story) execute(id ID, name, code string) {
	s.Helper()
	call := s.start(RoleExecutor, id)
	s.put(s.dir(id)+"/test/"+name+".sh", testText(name))
	s.gives(s.job(JobRed, id))
	s.put(s.dir(id)+"/src/"+name+".sh", code)
	s.report(call, "done")
}

func (s *story) verified(id ID, edits ...string) {
	s.Helper()
	s.approved(id, edits...)
	s.execute(id, string(id), "echo new\n")
	s.gives(s.job(JobVerify, id))
}

const (
	specText      = `{"feature":"f","request":"renew a and b","complexity":"medium","goal":"Both say new.","criteria":[{"id":"C1","statement":"a says new."},{"id":"C2","statement":"b says new."}],"invariants":[{"statement":"Short output.","limit":"1 line"}]}`
	decomposeText = `{"feature":"f","spec_criteria":[{"id":"C1","statement":"a says new."},{"id":"C2","statement":"b says new."}],"tasks":[
{"id":"T1","title":"Renew a","covers":["C1"],"depends_on":[],"priority":2,"verify_command":"sh test/a.sh"},
{"id":"T2","title":"Renew b","covers":["C2"],"depends_on":[],"priority":1,"verify_command":"sh test/b.sh"}]}`
	designText = `{"feature":"f","architectural_surface":false,"adrs":[],"domain_terms":[]}`
)

func (s *story) feature() {
	if testing.Short() {
		s.Skip("a whole feature is slow")
	}
	s.put(".planning/features/f/spec.json", specText)
	s.put(".planning/features/f/decompose.json", decomposeText)
	s.put(".planning/features/f/design.json", designText)
}

// asTask makes the plan for a the task T1 of the feature f, and that for b the task T2.
func asTask(name string) []string {
	n := map[string]string{"a": "1", "b": "2"}[name]
	return []string{`"request"`, `"feature":"f","task_id":"T` + n + `","request"`, `{"id":"A1",`, `{"id":"A1","covers":["C` + n + `"],`}
}

func (s *story) scoped() {
	s.Helper()
	s.feature()
	s.review("f", approval)
	s.say(VerbGo, CardScope, "f")
}

func (s *story) built() {
	s.Helper()
	s.scoped()
	for _, id := range []ID{"a", "b"} {
		s.verified(id, asTask(string(id))...)
		s.gives(s.job(JobMerge, id))
	}
}
