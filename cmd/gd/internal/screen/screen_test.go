package screen

import (
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate"
)

const diffOfDiffs = `--- the diff that you last saw
+++ the diff now
@@ -1,4 +1,4 @@
---- a/x
-+++ b/x
+--- a/y
++++ b/y
 @@ -1 +1 @@
 -one
\ No newline at end of file
`

func TestLayout(t *testing.T) {
	for name, c := range map[string]struct {
		print func(*Screen)
		want  string
	}{
		"columns go by cells, not bytes": {
			func(s *Screen) {
				s.Table([]string{"ID", ">N", "NOW"}, [][]gate.Text{{Plain("税金"), Plain("12"), Plain("a\nb")}, {Plain("é"), Plain(None), {}}})
			},
			"ID     N  NOW\n税金  12  a b\né      –\n",
		},
		"text wraps under itself": {
			func(s *Screen) {
				s.Rows([]gate.Row{{Label: "Claim", Texts: []gate.Text{Plain("one two three four five six")}}})
			},
			"  Claim  one two three four\n         five six\n",
		},
		"a command loses no space": {
			func(s *Screen) {
				s.Rows([]gate.Row{{Label: "Runs!", Texts: []gate.Text{In(gate.ToneCode, "rm -rf /tmp/some/path /")}}})
			},
			"  Runs!  rm -rf /tmp/some/path\n          /\n",
		},
		"a plan's line cannot pass for gd's": {
			func(s *Screen) { s.Steps([]gate.Step{{Text: "x\nnext: y\x1b[A"}}) },
			"next: x\n    next: y\\x1b[A\n",
		},
		"a diff that is cut short says so": {
			func(s *Screen) {
				s.Diff("diff --git a/n b/n\nnew file mode 100644\n--- /dev/null\n+++ b/n\n@@ -0,0 +1,9 @@\n+\tone\x1b[A\n[cut here]\n")
			},
			"--- /dev/null\n+++ n\nnew file mode 100644\n@@ -0,0 +1,9 @@\n+\tone\\x1b[A\n[cut here]\n",
		},
		"a diff of two diffs is printed whole": {func(s *Screen) { s.Diff(diffOfDiffs) }, diffOfDiffs},
		"what is no diff is printed as it is":  {func(s *Screen) { s.Diff("--- a/x\n[cut here]\n") }, "--- a/x\n[cut here]\n"},
		"a shared fix comes once": {
			func(s *Screen) {
				s.Findings([]gate.Finding{{Rule: "A", Message: "1", Fix: "f"}, {Rule: "A", Message: "2", Fix: "f"}, {Rule: "B", Message: "3", Fix: "f"}})
			},
			"  A\n    1\n  A\n    2\n    fix: f\n  B\n    3\n    fix: f\n",
		},
	} {
		var got strings.Builder
		s := New(&got)
		s.width = 30
		if c.print(s); got.String() != c.want {
			t.Errorf("%s:\n%s\nwant:\n%s", name, &got, c.want)
		}
	}
}
