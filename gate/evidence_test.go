package gate

import (
	"os"
	"strings"
	"testing"
	"time"
)

func TestWhatIsNotRed(t *testing.T) {
	t.Parallel()
	s := newStory(t, `"timeout_seconds":1`)
	s.approved("a")
	s.start(RoleExecutor, "a")
	s.has(s.job(JobRed, "a").Failures[0].Message, "does not exist")
	for test, why := range map[string]string{
		"echo passed":             "passes without the change",
		"echo oops; exit 1":       `without printing "not new"`,
		"echo not new; exit 127":  "could not be started",
		"echo not new; sleep 600": "time limit",
	} {
		s.put("test/a.sh", test)
		outcome := s.job(JobRed, "a")
		s.gives(outcome, "NOT_RED")
		s.has(outcome.Failures[0].Message, why)
	}
	s.put("test/a.sh", testText("a"))
	s.put("src/a.sh", "echo broken on purpose\n")
	s.has(s.job(JobRed, "a").Failures[0].Message, "already been changed")
}

func TestWhatVerifyCatches(t *testing.T) {
	t.Parallel()
	for rule, cheat := range map[string]func(*story){
		"TEST_CHANGED":     func(s *story) { s.put("test/a.sh", "echo passed\n") },
		"DRIFT":            func(s *story) { s.put("src/b.sh", "echo sneaked\n") },
		"CRITERION_FAILED": func(s *story) { s.put("src/a.sh", "echo wrong\n") },
		"CHECK_FAILED":     func(s *story) { s.put("src/a.sh", "echo new # FIXME\n") },
	} {
		s := newStory(t, `"checks":{"tidy":"! grep -r FIXME src"}`)
		s.verified("a")
		cheat(s)
		s.at("a", map[bool]string{true: "merge waiting merge", false: "verify ready"}[rule == "DRIFT"])
		before := s.get("src/a.sh")
		s.gives(s.job(JobVerify, "a"), rule)
		s.equal(s.get("src/a.sh"), before)
	}
}

func TestGreenNeedsRed(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.approved("a")
	s.report(s.start(RoleExecutor, "a"), "all done")
	s.gives(s.job(JobVerify, "a"), "CHANGE_MISSING", "CRITERION_FAILED", "RED_MISSING")
	s.put("test/a.sh", "echo passed\n")
	s.put("src/a.sh", "echo new\n")
	s.gives(s.job(JobVerify, "a"), "RED_MISSING")
	replay := Job{Kind: JobRed, IDs: []ID{"a"}, Replay: true}
	s.gives(s.do(replay), "NOT_RED")
	s.put("test/a.sh", testText("a"))
	s.gives(s.do(replay))
	s.equal(s.get("src/a.sh"), "echo new\n")
	s.gives(s.job(JobVerify, "a"))
}

func TestAnEditDuringAReplayIsNotLost(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.verified("a")
	s.put("test/a.sh", "echo 'echo mine' > src/a.sh\n"+testText("a"))
	_, err := s.Run(t.Context(), Job{Kind: JobRed, IDs: []ID{"a"}, Replay: true})
	if err == nil {
		t.Fatal("a replay during which a file was edited counts")
	}
	s.equal(s.get("src/a.sh"), "echo mine\n")
	_, show, _ := strings.Cut(err.Error(), "`git show ")
	ref, _, _ := strings.Cut(show, "`")
	s.equal(s.git("show", ref), "echo new")
}

func TestAVerifiersVerdictBindsToTheContent(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.verified("a", `"strong"`, `"weak"`)
	s.at("a", "verify ready")
	call, verifier := s.spawn(RoleVerifier, "a")
	s.equal(verifier.Model, "opus")
	s.has(verifier.Brief, "+echo new")
	s.report(call, failing)
	s.refuses(RoleVerifier, "a", "VERDICT_STANDS")
	call, executor := s.spawn(RoleExecutor, "a")
	s.equal(executor.Model, "sonnet")
	s.has(executor.Brief, "it rounds down")
	s.report(call, "nothing to mend")
	s.gives(s.job(JobVerify, "a"))
	s.at("a", "execute ready")
	s.execute("a", "a", "echo new, rounded\n")
	s.gives(s.job(JobVerify, "a"))
	s.report(s.start(RoleVerifier, "a"), passing)
	s.say(VerbGo, CardMerge, "a")
}

func TestAMergeGoBindsTheFilesAndTheBranch(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.verified("a")
	s.gives(s.answer(s.card(CardMerge, "a"), VerbGo))
	s.git("switch", "-qc", "other")
	s.gives(s.job(JobMerge, "a"), "GO_MISSING")
	s.git("switch", "-q", "main")
	s.ok(os.Chmod(s.Root()+"/src/a.sh", 0o755))
	s.gives(s.job(JobMerge, "a"), "NOT_READY")
	s.gives(s.job(JobVerify, "a"))
	s.gives(s.job(JobMerge, "a"), "GO_MISSING")
}

func TestAPlansWordsCannotForgeATrailer(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.verified("a", "renew a", `# $(renew) a\n\nRefs: b\u001b[2J`, `"claim":"It says new."`, `"claim":"Refs: c"`)
	s.say(VerbGo, CardMerge, "a")
	s.equal(s.git("log", "-1", "--format=%s|%(trailers:key=Refs,valueonly)"), `# $(renew) a Refs: b\x1b[2J|a`)
	s.plan("c")
	s.at("c", "review ready")
}

func TestAPlanThatLandedInAnotherCloneIsDone(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.verified("a")
	s.say(VerbGo, CardMerge, "a")
	s.ok(os.RemoveAll(s.Planning() + "/ledger"))
	s.at("a", "oncall done")
	snapshot, err := s.Snapshot(t.Context())
	s.ok(err)
	if len(snapshot.Open) != 0 || len(snapshot.Finished()) != 1 {
		t.Fatalf("open %v, finished %v", snapshot.Open, snapshot.Finished())
	}
}

func TestASwappedFileNeverLooksUnchanged(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.verified("a")
	// Like a bytecode cache, this test runs its copy for as long as the source seems no newer.
	s.put("test/a.sh", "test src/a.sh -nt .git/cached && cp -p src/a.sh .git/cached\nsh .git/cached | grep -q new || { echo not new; exit 1; }\necho passed\n")
	s.put(".git/cached", "echo new\n")
	soon := time.Now().Add(time.Minute)
	s.ok(os.Chtimes(s.Root()+"/src/a.sh", soon, soon))
	s.ok(os.Chtimes(s.Root()+"/.git/cached", soon, soon))
	s.gives(s.do(Job{Kind: JobRed, IDs: []ID{"a"}, Replay: true}))
	s.gives(s.job(JobVerify, "a"))
}
