package widget

import (
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/gated-downshift/gd/gate"
)

func textOf(lines ...Line) string {
	var b strings.Builder
	for _, line := range lines {
		for _, s := range line {
			b.WriteString(s.text)
		}
		b.WriteByte('\n')
	}
	return b.String()
}

func TestAFieldTakesAllTextAsText(t *testing.T) {
	for typed, want := range map[string]string{
		"home":            "a home▏\n",
		"x\r\ny\rz\n\tw":  "a x y z  w▏\n",
		"\x1b[2J\a\u202e": `a \x1b[2J\a\u202e▏` + "\n",
		"x\u200by":        `a x\u200by▏` + "\n",
	} {
		var f Field
		f.Insert("a ")
		if f.Insert(typed); textOf(f.Draw(40)) != want {
			t.Errorf("after %q: got %q, want %q", typed, textOf(f.Draw(40)), want)
		}
	}
}

func TestAFieldKeepsItsCursorOnScreen(t *testing.T) {
	var f Field
	f.Insert("送料無料 for all")
	if got := textOf(f.Draw(8)); got != "…r all▏\n" {
		t.Errorf("at the end: got %q", got)
	}
	if f.Press(tea.KeyMsg{Type: tea.KeyHome}); textOf(f.Draw(8)) != "▏送料無…\n" {
		t.Errorf("at the start: got %q", textOf(f.Draw(8)))
	}
}

func TestAPagerStaysWithinItsLines(t *testing.T) {
	var p Pager
	p.Window(make([]Line, 10), 4)
	for i, step := range []struct {
		motion        Motion
		total, height int
		want          Extent
	}{
		{Up, 10, 4, Extent{0, 4, 10}},
		{PageDown, 10, 4, Extent{3, 4, 10}},
		{Down, 10, 4, Extent{4, 4, 10}},
		{PageDown, 10, 4, Extent{6, 4, 10}},
		{PageUp, 10, 4, Extent{3, 4, 10}},
		{Home, 10, 4, Extent{0, 4, 10}},
		{End, 10, 7, Extent{3, 7, 10}},
		{Down, 2, 7, Extent{0, 2, 2}},
		{Down, 0, 7, Extent{}},
	} {
		p.Move(step.motion)
		if p.Window(make([]Line, step.total), step.height); p.Extent() != step.want {
			t.Errorf("step %d: got %+v, want %+v", i, p.Extent(), step.want)
		}
	}
}

const gitDiff = `diff --git a/new.txt b/new.txt
new file mode 100644
index 0000000..1111111
--- /dev/null
+++ b/new.txt
@@ -0,0 +1,1 @@
+first
\ No newline at end of file
diff --git a/logo.png b/logo.png
old mode 100644
new mode 100755
index 1111111..2222222
Binary files a/logo.png and b/logo.png differ
diff --git a/query.sql b/query.sql
index 1111111..2222222 100644
--- a/query.sql
+++ b/query.sql
@@ -1,3 +1,3 @@ select
 one
--- a comment
+++ another
 two
`

// requireShown fails unless every line of a diff is on screen. Of git's headers, only the file's name must be.
func requireShown(t *testing.T, diff string) {
	t.Helper()
	screen := textOf(Diff(gate.ParsePatch(diff), 200)...)
	for line := range strings.Lines(diff) {
		switch {
		case strings.HasPrefix(line, "diff --git "):
			if name := strings.TrimSpace(line[strings.LastIndex(line, "/")+1:]); !strings.Contains(screen, name) {
				t.Errorf("%s is not named in:\n%s", name, screen)
			}
		case slices.ContainsFunc([]string{"index ", "--- a/", "+++ b/", "--- /dev/null"}, func(header string) bool { return strings.HasPrefix(line, header) }):
		case !strings.Contains("\n"+screen, "\n"+line):
			t.Errorf("%q is missing from:\n%s", line, screen)
		}
	}
}

func TestNoLineOfADiffVanishes(t *testing.T) {
	requireShown(t, gitDiff)
	end := 0
	for line := range strings.Lines(gitDiff) {
		end += len(line)
		cut := gitDiff[:end] + "[the diff is cut here, at 1 MiB]\n"
		requireShown(t, cut)
		requireShown(t, udiff.Unified("the diff that you last saw", "the diff now", gitDiff, cut))
		requireShown(t, udiff.Unified("the diff that you last saw", "the diff now", cut, gitDiff))
	}
}

func TestAFileNameCannotPassForAChange(t *testing.T) {
	diff := `diff --git "a/x\n+y" "b/x\n+y"` + "\nold mode 100644\nnew mode 100755\n"
	if got := textOf(Diff(gate.ParsePatch(diff), 80)...); !strings.HasPrefix(got, `x\n+y`+"\n") {
		t.Errorf("got:\n%s", got)
	}
}
