package doc

import (
	"slices"
	"testing"
)

func touching(paths ...string) Plan {
	var p Plan
	for _, path := range paths {
		p.Manifest = append(p.Manifest, Entry{Path: path, Action: Modify})
	}
	return p
}

func TestCovers(t *testing.T) {
	for _, c := range []struct {
		entry, path string
		want        bool
	}{
		{"a.go", "a.go", true},
		{"a.go", "A.go", false},
		{"a", "a/b.go", false},
		{"*.go", "a/b.go", false},
		{"**/*.go", "b.go", true},
		{"a/**", "a/b/c.go", true},
		{"a/*.{ts,tsx}", "a/b.tsx", true},
		{"a/{b,c/{d,e}}.go", "a/c/e.go", true},
		{"app/[id]/page.tsx", "app/[id]/page.tsx", true},
		{"app/[id]/page.tsx", "app/i/page.tsx", false},
		{"app/[id]/*.tsx", "app/[id]/page.tsx", true},
		{"{{name}}/*.go", "{{name}}/a.go", true},
		{"{a,b}.go", "{a,b}.go", true},
		{"**", ".github/ci.yml", true},
		{"**", ".planning/gd.json", false},
		{".g*/config", ".git/config", false},
	} {
		if got := touching(c.entry).Covers(c.path); got != c.want {
			t.Errorf("%q covers %q: %v", c.entry, c.path, got)
		}
	}
}

func TestMatchAnyTakesFolders(t *testing.T) {
	for _, glob := range []string{"web", "web/", "./web", "./web/**", "."} {
		if !MatchAny([]string{"other", glob}, "web/src/a.ts") || MatchAny([]string{glob}, "website/a.ts") != (glob == ".") {
			t.Errorf("%q is not taken for that folder alone", glob)
		}
	}
}

func TestPlanLists(t *testing.T) {
	p := Plan{
		Complexity: Medium,
		Manifest:   []Entry{{Path: "a", Action: Rename, To: "b"}, {Path: "a_test", Action: Create}},
		Criteria: []Criterion{
			{VerifyCommand: "test", FailingTest: &FailingTest{Files: []string{"*_test"}}},
			{VerifyCommand: "test", FailingTest: &FailingTest{Files: []string{"b"}, Inline: true}},
			{},
		},
		UISurface: &UISurface{Start: "serve"},
	}
	if !slices.Equal(p.Paths(), []string{"a", "b", "a_test"}) || !slices.Equal(p.Commands(), []string{"test", "serve"}) {
		t.Errorf("paths %q, commands %q", p.Paths(), p.Commands())
	}
	if !p.Covers("b") || !p.IsTest("a_test") || p.IsTest("b") {
		t.Error("a rename's target is covered, and only a test that is not inline is locked")
	}
	if p.Complexity = Explore; p.Commands() != nil {
		t.Error("a prototype runs a command")
	}
}

func TestOverlap(t *testing.T) {
	for _, c := range [][3]string{
		{"a.go", "b.go", ""},
		{"A.go", "a.go", "A.go"},
		{"a/*.go", "a/b.go", "a/b.go"},
		{"a/b.go", "a/*.go", "a/b.go"},
		{"a/**", "b/**", ""},
		{"**/*.go", "**/*.ts", ""},
		{"a/**", "**/*.ts", "**/*.ts"},
	} {
		if got, ok := touching("x", c[0]).Overlap(touching(c[1], "y")); got != c[2] || ok != (got != "") {
			t.Errorf("%q and %q: %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

// upToThree joins the segments in every way, one to three deep.
func upToThree(segments ...string) []string {
	all := slices.Clone(segments)
	for i := range len(segments) * (1 + len(segments)) {
		for _, segment := range segments {
			all = append(all, all[i]+"/"+segment)
		}
	}
	return all
}

func TestPlansThatShareAFileAlwaysOverlap(t *testing.T) {
	globs, paths := upToThree("a", "*", "**", "a*", "?b", "{a,ab}"), upToThree("a", "ab", "b")
	covered := make([]uint64, len(globs))
	for i, glob := range globs {
		for j, path := range paths {
			if touching(glob).Covers(path) {
				covered[i] |= 1 << j
			}
		}
	}
	for i, a := range globs {
		for j, b := range globs {
			if _, ok := touching(a).Overlap(touching(b)); !ok && covered[i]&covered[j] != 0 {
				t.Fatalf("%q and %q share a file, and do not overlap", a, b)
			}
		}
	}
}
