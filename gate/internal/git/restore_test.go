//go:build unix

package git

import (
	"strings"
	"testing"
)

func TestRestoreGoesBothWays(t *testing.T) {
	for name, script := range map[string]string{
		"edits, modes and links": "echo x >a.txt; chmod +x b.txt; mkdir -p n/m; ln -s ../../a.txt n/m/link; rm -r d",
		"file and folder swap":   "rm -r a.txt d; mkdir a.txt; touch a.txt/n d",
		"a folder become a link": "mv d e; ln -s e d",
	} {
		t.Run(name, func(t *testing.T) {
			f := seeded(t)
			const layout = "find . -name .git -prune -o -print | sort; cksum .git/index"
			before, layoutBefore := f.snapshot(), f.sh(layout)
			f.sh(script)
			after := f.snapshot()
			var old, edited []File
			for _, c := range must(f.Diff(t.Context(), before, after)) {
				old, edited = append(old, c.Old), append(edited, c.New)
			}
			for range 2 {
				check(t, f.Restore(t.Context(), old, nil, ""))
				equal(t, f.snapshot(), before)
				f.prints(layout, layoutBefore)
			}
			check(t, f.Restore(t.Context(), edited, nil, ""))
			equal(t, f.snapshot(), after)
		})
	}
}

func TestRestoreWritesThroughFilters(t *testing.T) {
	f := seeded(t)
	f.sh(`git config core.autocrlf true; git config filter.up.smudge 'tr a-z A-Z'; git config filter.up.clean 'tr A-Z a-z'
		echo 'b.txt filter=up -text' >.gitattributes`)
	files := f.files("a.txt", "b.txt", "d/c.txt")
	f.sh("rm a.txt b.txt")
	check(t, f.Restore(t.Context(), files, nil, ""))
	f.prints("cat a.txt b.txt; head -1 d/c.txt", "a\r\nB\n1")
}

func TestRestoreDestroysNothingElse(t *testing.T) {
	f := seeded(t)
	files := f.files("b.txt", "a.txt", "d/c.txt")
	f.sh("echo x >b.txt; rm -r a.txt d; mkdir a.txt; touch a.txt/precious.log d")
	refused(t, f.Restore(t.Context(), files, nil, ""), Uncommitted, "a.txt/precious.log", "d")

	lost := File{"a", ModeFile, OID(strings.Repeat("1", 40))}
	for _, bad := range []File{{Path: "../x"}, {Path: ".git/config"}, {Path: "/x"}, {Path: ""}, lost} {
		if err := f.Restore(t.Context(), []File{{Path: "b.txt"}, bad}, nil, ""); err == nil {
			t.Errorf("%+v was accepted", bad)
		}
	}
	f.prints("cat b.txt", "x")
}
