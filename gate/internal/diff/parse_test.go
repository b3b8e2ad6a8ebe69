package diff

import (
	"fmt"
	"strings"
	"testing"
)

func show(p Patch) string {
	var b strings.Builder
	for _, f := range p.Files {
		fmt.Fprintf(&b, "%q to %q %q\n", f.Old, f.New, f.Notes)
		for _, h := range f.Hunks {
			for _, l := range h.Lines {
				fmt.Fprintf(&b, "%d %d %s%s%s\n", l.Old, l.New, l.Kind, l.Text, map[bool]string{true: "$"}[l.NoNewline])
			}
		}
	}
	return b.String() + strings.Join(p.Notes, "|")
}

func TestParse(t *testing.T) {
	const header = "diff --git a/a b.sql b/a b.sql\nindex 1..2 100644\n--- a/a b.sql\t\n+++ b/a b.sql\t\n"
	const named = `"a b.sql" to "a b.sql" []` + "\n"
	for name, c := range map[string]struct{ text, want string }{
		"nothing": {"", ""},
		"lines that look like a header": {
			header + "@@ -7,3 +7,3 @@ select\n one\n--- old\n+++ new\n two\n",
			named + "7 7  one\n8 8 --- old\n9 8 +++ new\n9 9  two\n",
		},
		"CRLF, and no last newline": {
			header + "@@ -1,2 +1,2 @@\n one\r\n-two\n\\ No newline at end of file\n+2\n\\ No newline at end of file\n",
			named + "1 1  one\n2 2 -two$\n3 2 +2$\n",
		},
		"a new file, a binary one and a mode": {
			"diff --git a/n b/n\nnew file mode 100644\nindex 0..1\n--- /dev/null\n+++ b/n\n@@ -0,0 +1 @@\n+x\n" +
				"diff --git a/p.png b/p.png\nindex 1..2 100644\nBinary files a/p.png and b/p.png differ\n" +
				"diff --git a/run b/run\nold mode 100644\nnew mode 100755\n",
			`"" to "n" ["new file mode 100644"]` + "\n1 1 +x\n" +
				`"p.png" to "p.png" ["Binary files a/p.png and b/p.png differ"]` + "\n" +
				`"run" to "run" ["old mode 100644" "new mode 100755"]` + "\n",
		},
		"two documents, not from git": {
			"--- a/x as it was\n+++ a/x\n@@ -1 +1 @@\n-1\n+2\n--- y as it was\n+++ y\n@@ -1 +0,0 @@\n-3\n",
			`"a/x as it was" to "a/x" []` + "\n1 1 -1\n2 1 +2\n" + `"y as it was" to "y" []` + "\n1 1 -3\n",
		},
		"cut short":    {header + "@@ -1,9 +1,9 @@\n-one\n[cut here]\n", named + "1 1 -one\n[cut here]"},
		"no diff":      {"(lost: no such file)\n", "(lost: no such file)"},
		"a bad header": {"--- a\n+++ b\n@@ x @@\n+kept\n", "--- a|+++ b|@@ x @@|+kept"},
	} {
		if got := show(Parse(c.text)); got != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, c.want)
		}
	}
}
