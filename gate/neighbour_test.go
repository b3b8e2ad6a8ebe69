package gate

import (
	"strings"
	"testing"
)

// alsoB amends the plan a to change src/b.sh too.
var alsoB = []string{`"file_manifest":[`, `"file_manifest":[{"path":"src/b.sh","action":"modify","change":"Say more."},`}

func TestUndoingAnAmendmentDoesNotLandItsFiles(t *testing.T) {
	slow(t)
	s := newStory(t, `"checks":{"tidy":"! grep -r FIXME src"}`)
	s.verified("a")
	s.approved("a", alsoB...)
	s.put("src/b.sh", "echo FIXME\n")
	s.gives(s.job(JobVerify, "a"), "CHECK_FAILED")
	s.plan("a")
	s.at("a", "verify ready")
	s.gives(s.job(JobVerify, "a"), "CHECK_FAILED", "DRIFT")
}

func TestAnAmendmentTakesNobodyElsesFiles(t *testing.T) {
	slow(t)
	for _, leave := range []func(*story){
		func(s *story) { s.gives(s.job(JobBranch, "a")) },
		func(s *story) { s.say(VerbRestore, CardCancel, "a") },
	} {
		s := newStory(t, `"checks":{"any":"true"}`)
		s.approved("a")
		s.approved("b")
		s.execute("a", "a", "echo old, still\n")
		s.execute("b", "b", "echo new\n")
		s.gives(s.job(JobVerify, "b"), "CHECKS_WAITING")
		s.approved("a", alsoB...)
		s.gives(s.job(JobVerify, "a"), "MANIFEST_OVERLAP")
		s.equal(string(s.item("a").Steps[0].Action), "write")
		leave(s)
		s.equal(s.get("src/a.sh")+s.get("src/b.sh"), "echo old\necho new\n")
		s.gives(s.job(JobVerify, "b"))
	}
}

func TestWhatIsExcusedUnaskedIsExcusedOnlyAsItWas(t *testing.T) {
	slow(t)
	s := newStory(t, `"format":"grep -q tidy src/c.sh || echo '# tidy' >> src/c.sh","checks":{"cover":"date > cover.out"}`)
	s.approved("a")
	s.approved("b")
	s.execute("a", "a", "echo new\n")
	s.execute("b", "b", "echo new\n")
	s.say(VerbCancel, CardCancel, "b")
	s.gives(s.job(JobVerify, "a"))
	s.gives(s.job(JobVerify, "a"))
	s.put("src/b.sh", "echo sneaked\n")
	s.put("src/c.sh", "echo sneaked # tidy\n")
	s.gives(s.job(JobVerify, "a"), "DRIFT")
	s.equal(strings.Join(s.card(CardDrift, "a").Paths, " "), "src/b.sh src/c.sh")
}

func TestAFormatterThatIsMissingIsNotTheChangesFault(t *testing.T) {
	slow(t)
	s := newStory(t, `"format":"no-such-formatter"`)
	s.approved("a")
	s.execute("a", "a", "echo new\n")
	s.gives(s.job(JobVerify, "a"), "CHECK_FAILED")
	s.say(VerbExcuse, CardExcuse, "a")
	s.at("a", "merge waiting merge")
}

func TestCIRunsOnlyOnWhatWasVerified(t *testing.T) {
	slow(t)
	s := newStory(t, `"ci":{"command":"true"}`)
	s.verified("a")
	s.approved("b")
	s.execute("b", "b", "echo old, still\n")
	s.gives(s.job(JobCI, "a"), "CHECKS_WAITING")
	s.say(VerbRestore, CardCancel, "b")
	s.put("src/c.sh", "echo meanwhile\n")
	s.gives(s.job(JobCI, "a"), "DRIFT")
	s.equal(s.item("a").Steps[0].Command, "gd verify a")

	s = newStory(t, `"ci":{"command":"true"}`)
	s.built()
	s.gives(s.job(JobVerify, "f"))
	s.put(s.dir("f")+"/src/a.sh", "echo new, and not committed\n")
	s.gives(s.job(JobCI, "f"), "DRIFT")
}

func TestNothingUnseenLandsFromABranch(t *testing.T) {
	slow(t)
	s := newStory(t, `"land":"branch"`)
	s.verified("a")
	s.gives(s.answer(s.card(CardMerge, "a"), VerbGo))
	worktree := s.dir("a")
	s.put(worktree+"/.planning/gd.json", `{"version":1,"mode":"shadow"}`)
	s.git("-C", worktree, "commit", "-qm", "loosen", ".planning/gd.json")
	loosened := s.git("rev-parse", "gd/a")
	s.gives(s.job(JobMerge, "a"), "LAND_REFUSED")
	s.git("-C", worktree, "revert", "--no-edit", loosened)
	s.gives(s.job(JobVerify, "a"))
	s.gives(s.job(JobMerge, "a"))
	s.has(s.get(".planning/gd.json"), "branch")
}

func TestAFeatureLandsWithItsDocumentsAsApproved(t *testing.T) {
	slow(t)
	s := newStory(t, "")
	s.built()
	s.put(".planning/features/f/spec.json", strings.Replace(specText, "Both say", "All say", 1))
	s.review("f", approval)
	s.say(VerbGo, CardScope, "f")
	s.gives(s.job(JobCI, "f"))
	s.say(VerbGo, CardMerge, "f")
	s.has(s.git("show", "HEAD:.planning/features/f/spec.json"), "All say")
}
