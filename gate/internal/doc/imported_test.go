package doc

import "testing"

func TestOnlyAnIssuesAddressGoesInACommit(t *testing.T) {
	const url = "https://example.com/o/r/issues/7"
	for from, want := range map[Imported]string{
		{Format: Issue, From: url}:                url,
		{Format: Markdown, From: url}:             "",
		{Format: Issue, From: url + "\nRefs: x"}:  "",
		{Format: Issue, From: "Closes #1 " + url}: "",
	} {
		if got := IssueURL(from); got != want {
			t.Errorf("%+v gives %q", from, got)
		}
	}
}

func TestIsSource(t *testing.T) {
	for from, want := range map[string]bool{"specs/a": true, "specs/a/tasks.md": true, ".": true, "specs/a/t": false, "specs/b": false, "": false} {
		if IsSource(Imported{From: from}, "specs/a/tasks.md") != want {
			t.Errorf("from %q: want %v", from, want)
		}
	}
}

func TestUntickedClearsOnlyBoxes(t *testing.T) {
	if got := Unticked("- [x] a[x]\r\n  * [X] b\n1. [-] c\n[x] d\n- [P] e"); got != "- [ ] a[x]\r\n  * [ ] b\n1. [ ] c\n[x] d\n- [P] e" {
		t.Errorf("got %q", got)
	}
}

func TestAPhaseOfGSDHasItsRequirementsAndRoadmap(t *testing.T) {
	for file, want := range map[string]bool{".planning/REQUIREMENTS.md": true, ".planning/ROADMAP.md": true, ".planning/STATE.md": false, "ROADMAP.md": false} {
		if IsSource(Imported{Format: GSD, From: ".planning/phases/01-a"}, file) != want || IsSource(Imported{Format: Kiro, From: ".planning/phases/01-a"}, file) {
			t.Errorf("%s: want %v for GSD alone", file, want)
		}
	}
}
