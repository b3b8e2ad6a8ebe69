package gate

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/spc"
)

func (s *story) read(id ID) Review {
	s.Helper()
	r, err := s.Review(s.Context(), id)
	s.ok(err)
	return r
}

func (s *story) remark(id ID, path, quote, text string) {
	s.Helper()
	s.ok(s.SetRemark(s.Context(), id, Remark{}, Remark{Path: path, Line: 1, Quote: []string{quote}, Text: text}))
}

func (s *story) sendBack(id ID, note string, rules ...string) {
	s.Helper()
	outcomes, err := s.SendBack(s.Context(), id, note, ChannelDashboard)
	s.ok(err)
	s.gives(outcomes[0], rules...)
}

// mend plays an executor that writes one file, and gives its brief.
func (s *story) mend(id ID, name, text, report string) string {
	s.Helper()
	call, a := s.spawn(RoleExecutor, id)
	s.gives(Outcome{ID: id, Pass: a.Pass, Failures: a.Failures})
	s.put(s.dir(id)+"/"+name, text)
	s.report(call, report)
	s.gives(s.job(JobVerify, id))
	return a.Brief
}

func listed(files []ChangedFile) string {
	return strings.Join(lists.Map(files, func(f ChangedFile) string {
		text := fmt.Sprintf("%s %s +%d -%d", f.Diff.Path(), f.Class, f.Added, f.Removed)
		if f.Unloaded {
			text += " unloaded"
		}
		return text
	}), ", ")
}

func TestRemarksReachTheExecutorAndComeBack(t *testing.T) {
	s := newStory(t, "")
	s.verified("a")
	s.sendBack("a", "", "NOT_READY")
	s.remark("a", "src/a.sh", "+echo new", "Quote it.\n```\nPlease.")
	s.remark("a", "test/a.sh", "+echo passed", "Why this?")
	s.ok(s.MarkRead(s.Context(), "a", ChangedFile{Diff: PatchFile{New: "src/a.sh"}, Version: s.read("a").Files[0].Version, Read: true}))
	s.equal(fmt.Sprint(s.read("a").Files[0].Read), "true")
	s.has(s.card(CardMerge, "a").String(), "test/a.sh:1: Why this?")
	s.sendBack("a", "")
	s.equal(fmt.Sprint(s.read("a").Remarks), "[]")

	brief := s.mend("a", "src/a.sh", "# Says the word.\necho 'new'\n", "Done.\n- **R1:** quoted it\nR12: no such remark")
	s.has(brief, "R1, at src/a.sh:1:\n```diff\n+echo new\n```\n````\nQuote it.\n```\nPlease.\n````")
	card := s.card(CardMerge, "a")
	s.has(strings.Join(strings.Fields(card.String()), " "),
		"Remark R1 src/a.sh:1 Quote it. ``` Please. these lines have changed since the executor says: quoted it Remark R2 test/a.sh:2 Why this? this file has not changed since")
	s.has(card.String(), "1 of 2: done")
	s.has(card.Changes, "@@ -1 +1,2 @@\n-echo new\n+# Says the word.\n+echo 'new'\n")
	r := s.read("a")
	s.equal(listed(r.Since), "src/a.sh code +2 -1")
	s.equal(fmt.Sprint(r.Files[0].Read, " ", r.Files[1].Notes[0].Label, " ", r.Files[1].Notes[0].Line), "false your remark R2 2")
}

func TestARemarkOnAFeatureReopensOnlyTheTaskThatWroteTheLine(t *testing.T) {
	s := newStory(t, "")
	s.built()
	toMerge := func() {
		s.gives(s.job(JobVerify, "f"))
		s.gives(s.job(JobCI, "f"))
	}
	toMerge()
	s.has(s.card(CardMerge, "f").String(), "a: RED A1")
	s.remark("f", "src/a.sh", "+echo new", "Quote it.")
	s.sendBack("f", "Nearly.")
	s.at("a", "execute ready")
	s.at("b", "merge done")
	brief := s.mend("a", "src/a.sh", "echo 'new'\n", "R1: quoted it")
	s.has(brief, "Nearly.")
	s.has(brief, "R1, at src/a.sh:1")
	s.gives(s.job(JobMerge, "a"))
	toMerge()
	s.has(s.card(CardMerge, "f").String(), "the executor says: quoted it")
	s.equal(listed(s.read("f").Since), "src/a.sh code +1 -1")

	s.sendBack("f", "b.sh is too plain")
	s.has(s.mend("b", "src/b.sh", "echo 'new'\n", "done"), "b.sh is too plain")
	s.at("a", "merge done")
}

func TestOneSendBackCountsAgainstOneTask(t *testing.T) {
	s := newStory(t, "")
	s.built()
	s.remark("b", "src/b.sh", "+echo new", "Quote it.")
	outcomes, err := s.SendBack(s.Context(), "b", "", ChannelAgent)
	s.ok(err)
	s.gives(outcomes[0], "HUMAN_ONLY")
	s.sendBack("b", "")
	s.has(s.mend("b", "src/b.sh", "echo 'new'\n", "done"), "Quote it.")
	s.gives(s.job(JobMerge, "b"))
	s.gives(s.job(JobVerify, "f"))
	s.gives(s.job(JobCI, "f"))
	s.sendBack("f", "b.sh once more")
	s.mend("b", "src/b.sh", "echo \"new\"\n", "done")
	s.gives(s.job(JobMerge, "b"))
	s.gives(s.job(JobVerify, "f"))
	s.gives(s.job(JobCI, "f"))
	s.say(VerbGo, CardMerge, "f")
	snapshot, err := s.Snapshot(s.Context())
	s.ok(err)
	s.equal(fmt.Sprint(lists.Map(snapshot.Units(), func(u spc.Unit) string { return u.ID + " " + string(u.Stations["merge"]) })), "[a pass b fail]")
	s.has(s.read("b").CannotSend, "finished")
}

func TestABigLockfileHidesNoCode(t *testing.T) {
	s := newStory(t, `"generated":["*.lock"]`)
	s.approved("a")
	s.execute("a", "a", "echo new\n")
	s.put("Big.lock", strings.Repeat("a line of a lockfile\n", 60_000))
	s.equal(fmt.Sprint(s.read("a").Verified), "false")
	s.put("Binary.lock", "\x00\x01\xff")
	s.gives(s.job(JobVerify, "a"))
	s.equal(listed(s.read("a").Files), "src/a.sh code +1 -1, test/a.sh test +2 -0, Big.lock generated +60000 -0 unloaded, Binary.lock generated +0 -0 unloaded")
	whole, err := s.WholeFile(s.Context(), "a", "Big.lock")
	s.ok(err)
	s.equal(fmt.Sprint(len(whole.Diff.Hunks[0].Lines)), "60000")

	// Whatever the user's settings, the patch makes the same change again.
	s.git("config", "diff.noprefix", "true")
	s.git("config", "color.ui", "always")
	s.say(VerbGo, CardMerge, "a")
	var patch strings.Builder
	s.ok(s.Diff(s.Context(), "a", &patch, DiffOptions{}))
	file := t.TempDir() + "/patch"
	s.ok(os.WriteFile(file, []byte(patch.String()), 0o600))
	landed := s.git("rev-parse", "HEAD")
	s.git("reset", "-q", "--hard", "HEAD^")
	s.git("apply", "--index", file)
	s.equal(strings.TrimSpace(s.git("diff", "--cached", "--name-only", strings.TrimSpace(landed))), ".planning/plans/a.json\n.planning/receipts/a.json")
}

func TestAPersonAllowsARefusedFileAndTheWorkGoesOn(t *testing.T) {
	s := newStory(t, "")
	s.approved("a")
	refusal := func(call, name string) string {
		p, err := s.Permit(t.Context(), Call{Role: RoleExecutor, Spawn: call, Edit: s.Root() + "/" + name})
		s.ok(err)
		return fmt.Sprint(lists.Map(p.Failures, func(f Finding) string { return string(f.Rule) }))
	}
	call := s.start(RoleExecutor, "a")
	s.put("test/a.sh", testText("a"))
	s.gives(s.job(JobRed, "a"))
	for _, name := range []string{"notes.md", ".planning/gd.json", "../outside"} {
		s.equal(refusal(call, name), "[OUT_OF_MANIFEST]")
	}
	s.report(call, "CANNOT BE DONE: notes.md says old")
	s.at("a", "execute waiting file")
	s.equal(fmt.Sprint(s.card(CardFile, "a").Paths), "[notes.md]")
	s.say(VerbInclude, CardFile, "a")

	call, a := s.spawn(RoleExecutor, "a")
	s.has(a.Brief, "lets you edit these too\n\n- notes.md")
	s.equal(refusal(call, "notes.md")+refusal(call, "src/b.sh"), "[][OUT_OF_MANIFEST]")
	s.put("notes.md", "New.\n")
	s.put("src/a.sh", "echo new\n")
	s.report(call, "done")
	s.gives(s.job(JobVerify, "a"))
	s.has(s.card(CardMerge, "a").String(), "the executor was refused src/b.sh")
	s.has(listed(s.read("a").Files), "notes.md")
}

func TestAfterAnAmendmentAgentsSeeWhatChangedAndWhatIsThere(t *testing.T) {
	s := newStory(t, "")
	s.verified("a")
	s.plan("a", "Say new.", "Say new, loudly.")
	s.review("a", strings.Replace(approval, `"findings":[]`, `"findings":[{"blocking":false,"text":"mind the quotes"}]`, 1))
	s.has(s.card(CardSpend, "a").String(), "mind the quotes")
	for _, role := range []Role{RoleReviewer, RoleExecutor} {
		brief, err := s.Brief(s.Context(), role, "a")
		s.ok(err)
		s.has(brief, `+      "change": "Say new, loudly."`)
		s.has(brief, "\n+echo new\n")
		if role == RoleExecutor {
			s.has(brief, "- mind the quotes")
		}
	}
}

func TestAZeroByteOrALineEndHidesNothing(t *testing.T) {
	s := newStory(t, "")
	s.approved("a", `"file_manifest":[`, `"file_manifest":[{"path":"notes.md","action":"modify","change":"Save it."},`)
	s.execute("a", "a", "echo new\n#\x00\n")
	s.put("notes.md", strings.ReplaceAll(s.get("notes.md"), "\n", "\r\n"))
	s.gives(s.job(JobVerify, "a"))
	s.has(s.card(CardMerge, "a").String(), "src/a.sh is binary to git")
	whole, err := s.WholeFile(s.Context(), "a", "src/a.sh")
	s.ok(err)
	s.has(fmt.Sprint(whole.Diff), "echo new")
	s.has(fmt.Sprint(s.read("a").Files[0].Diff), "\r")
}

func TestTwoTasksInOneFileAreMendedInTurn(t *testing.T) {
	s := newStory(t, "")
	s.scoped()
	notes := func(text string) { s.put(s.dir("f")+"/notes.md", text) }
	for _, task := range [][2]string{{"a", "A\n"}, {"b", "A\nB\n"}} {
		id := ID(task[0])
		s.approved(id, append(asTask(task[0]), `"file_manifest":[`, `"file_manifest":[{"path":"notes.md","action":"modify","change":"Note it."},`)...)
		s.execute(id, task[0], "echo new\n")
		notes(task[1])
		s.gives(s.job(JobVerify, id))
		s.gives(s.job(JobMerge, id))
	}
	toMerge := func() string {
		s.gives(s.job(JobVerify, "f"))
		s.gives(s.job(JobCI, "f"))
		return s.card(CardMerge, "f").String()
	}
	s.remark("a", "notes.md", "+A", "Written on the task.")
	s.remark("f", "notes.md", "+B", "Written on the feature.")
	s.has(toMerge(), "Written on the task.")
	s.sendBack("f", "")
	s.equal(fmt.Sprint(s.read("a").Remarks), "[]")

	call, a := s.spawn(RoleExecutor, "a")
	s.has(a.Brief, "Written on the task.")
	s.refuses(RoleExecutor, "b", "MANIFEST_OVERLAP")
	s.has(s.item("b").Next, "wait until a has landed")
	notes("a\nB\n")
	s.put(s.dir("f")+"/test/a.sh", "echo first\n"+testText("a"))
	s.report(call, "done")
	s.gives(s.job(JobVerify, "a"))
	s.gives(s.job(JobMerge, "a"))
	s.has(s.mend("b", "notes.md", "a\nb\n", "done"), "Written on the feature.")
	s.gives(s.job(JobMerge, "b"))
	s.has(toMerge(), "test/a.sh: an executor has written test code here since RED")
}
