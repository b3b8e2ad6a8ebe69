package shell

import (
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func table(t testing.TB, name string) (rows []string) {
	t.Helper()
	data, err := os.ReadFile("../../../testdata/shell/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for row := range strings.SplitSeq(string(data), "\n") {
		if row != "" && row[0] != '#' {
			rows = append(rows, strings.ReplaceAll(row, "⏎", "\n"))
		}
	}
	if len(rows) < 100 {
		t.Fatalf("%s has only %d rows", name, len(rows))
	}
	return rows
}

// facts lists what a guard of /project would care about, in the tables' words.
func facts(s Script) string {
	var facts []string
	note := func(holds bool, fact string) {
		if holds {
			facts = append(facts, fact)
		}
	}
	note(s.Err != nil, "unparsable")
	note(s.Opaque, "opaque")
	note(s.Hook, "hook")
	for _, call := range s.GD {
		note(call.Unknown, "gd ?")
		note(!call.Unknown, "gd "+call.Command)
	}
	for _, call := range s.Git {
		note(call.Mutates, "git "+call.Command)
		note(call.GDRefs, "refs")
	}
	const key = "/project/.git/gd-key"
	ledger := []string{"/project/.planning/ledger", "/project/.planning/ledger/a.jsonl"}
	settings := []string{"/project/.planning/gd.json", "/project/.claude/settings.local.json", "/home/me/.claude/settings.json"}
	for i, paths := range []Paths{s.Writes, s.Interpreted} {
		use := []string{"write ", "code "}[i]
		note(slices.ContainsFunc(ledger, paths.Reach), use+"ledger")
		note(paths.Reach(key), use+"key")
		note(slices.ContainsFunc(settings, paths.Reach), use+"settings")
	}
	note(s.Reads.Reach(key), "read key")
	return strings.Join(facts, ", ")
}

func TestEverydayCommandsReportNothingProtected(t *testing.T) {
	for _, line := range table(t, "everyday.txt") {
		if got := facts(Scan(line, "/project")); got != "" {
			t.Errorf("%s\n\treports %s", line, got)
		}
	}
}

func TestRecognisedCommands(t *testing.T) {
	for _, row := range table(t, "recognised.txt") {
		want, line, _ := strings.Cut(row, " <- ")
		if got := facts(Scan(line, "/project")); got != want {
			t.Errorf("%s\n\treports %q, want %q", line, got, want)
		}
	}
}

func TestCallsCarryTheirArguments(t *testing.T) {
	s := Scan(`gd -C 'a b' doctor --repair; gd red "x$n"; gd; cd a && git -C b log -1; tmux send-keys go Enter`, "/project")
	gd := []GDCall{
		{Command: "doctor", Args: []string{"-C", "a b", "--repair"}},
		{Command: "red", Args: []string{"x*"}, Dynamic: true},
		{Args: []string{}},
	}
	git := []GitCall{{Command: "log", Args: []string{"-1"}, Dirs: []string{"/project/a/b"}}}
	if !reflect.DeepEqual(s.GD, gd) || !reflect.DeepEqual(s.Git, git) || !slices.Equal(s.Keys, []string{"go\n"}) {
		t.Errorf("got %+v", s)
	}
}

func TestPathsKeepTheirPatterns(t *testing.T) {
	writes := Scan(`cd sub; rm a *.o "$x/b" "$y"`, "/p").Writes
	var got []string
	for i, p := range writes {
		got = append(got, p.String())
		if _, literal := p.Literal(); literal != (i == 0) {
			t.Errorf("%s: literal is %v", p, literal)
		}
	}
	if want := []string{"/p/sub/a", "/p/sub/*.o", "*/b"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUnusualProjectFolders(t *testing.T) {
	for _, c := range []struct{ cwd, line, target string }{
		{"/a [b]/é*", "rm .planning/l*/x", "/a [b]/é*/.planning/ledger"},
		{`C:\p`, "rm .planning/ledger/x", `C:\p\.planning\ledger`},
		{`C:\p`, "rm /c/p/.planning/ledger/x", `C:\p\.planning\ledger`},
		{"", "rm .planning/ledger/x", "/p/.planning/ledger"},
	} {
		if writes := Scan(c.line, c.cwd).Writes; !writes.Reach(c.target) {
			t.Errorf("%s in %s writes %v", c.line, c.cwd, writes)
		}
	}
}

func TestWorkIsBounded(t *testing.T) {
	for name, line := range map[string]string{
		"doubling":  "a=xx; " + strings.Repeat("a=$a$a; ", 60),
		"braces":    "echo " + strings.Repeat("{a,b}", 60),
		"loops":     strings.Repeat("for a in 1 2 3 4; do ", 30) + ":" + strings.Repeat("; done", 30),
		"recursion": `a='eval $a'; eval $a`,
		"wrappers":  strings.Repeat("env ", 10_000) + "gd go",
	} {
		if err := Scan(line, "/project").Err; !errors.Is(err, ErrTooComplex) {
			t.Errorf("%s: %v", name, err)
		}
	}
	for name, line := range map[string]string{
		"a long chain":    strings.Repeat("true && ", 500) + "gd go",
		"a long here-doc": "cat > a <<'EOF'\n" + strings.Repeat("some text\n", 100_000) + "EOF\ngd go",
	} {
		if got := facts(Scan(line, "/project")); got != "gd go" {
			t.Errorf("%s reports %q", name, got)
		}
	}
}

func FuzzScan(f *testing.F) {
	for _, row := range slices.Concat(table(f, "everyday.txt"), table(f, "recognised.txt")) {
		if _, line, ok := strings.Cut(row, " <- "); ok {
			row = line
		}
		f.Add(row)
	}
	f.Fuzz(func(t *testing.T, line string) {
		facts(Scan(line, "/project"))
		// Nothing that follows a call can hide it.
		if s := Scan("gd go\ntrue\n"+line, "/project"); len(s.GD) == 0 || s.GD[0].Command != "go" {
			t.Fatalf("lost the first call: %+v", s)
		}
	})
}

func BenchmarkScan(b *testing.B) {
	for name, line := range map[string]string{
		"simple":   "go test ./... 2>&1 | tail -20",
		"nested":   `cd sub && env A=1 bash -lc 'for f in *.go; do sed -i s/a/b/ "$f"; done; git commit -am x'`,
		"here-doc": "cat > a <<'EOF'\n" + strings.Repeat("some text\n", 1000) + "EOF",
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Scan(line, "/project")
			}
		})
	}
}
