package shell

import (
	"reflect"
	"strings"
	"testing"
)

const (
	binary       = "/my plugin's/bin/gd"
	quotedBinary = `'/my plugin'\''s/bin/gd'`
)

// In the results, @ stands for the quoted binary. An empty one means no rewrite.
var rewrites = map[string]string{
	"gd next":                             "@ next",
	"  gated-downshift check a --json":    "  @ check a --json",
	`gd dispute a "gd isn't right" 'é *'`: `@ dispute a "gd isn't right" 'é *'`,
	"cd 'a b' && gd red a 2>&1":           "cd 'a b' && @ red a 2>&1",
	"gd check a && gd next; gd status":    "@ check a && @ next; @ status",
	"gd check a\ngd next\n":               "@ check a\n@ next\n",
	`\gd next`:                            "@ next",
	`"/my plugin's/bin/gd" next`:          "@ next",

	"": "", "ls": "", "cd a": "", "./gd next": "", "gd next; ls": "", "gd next | cat": "", "gd next || gd status": "",
	"gd next &": "", "! gd next": "", "(gd next)": "", "A=1 gd next": "", "gd next > out": "", "gd next 2>&3": "",
	"gd check $id": "", `gd check "$(ls)"`: "", "gd check *": "", "gd {go,a}": "", "gd $'go'": "", "gd next # a": "",
	"cd a; gd next": "", "gd next && cd a": "", "cd $a && gd next": "", "gd next\r": "", `gd "next`: "",
}

func TestRewrite(t *testing.T) {
	for line, want := range rewrites {
		want = strings.ReplaceAll(want, "@", quotedBinary)
		if got, ok := Rewrite(line, binary); got != want || ok != (want != "") {
			t.Errorf("%q: got %q, %v; want %q", line, got, ok, want)
		}
	}
}

func FuzzRewrite(f *testing.F) {
	for line := range rewrites {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		rewritten, ok := Rewrite(line, binary)
		if !ok {
			return
		}
		before, after := Scan(line, "/project"), Scan(rewritten, "/project")
		if !reflect.DeepEqual(before, after) {
			t.Fatalf("%q does %+v, but %q does %+v", line, before, rewritten, after)
		}
		if len(after.GD) == 0 || len(after.Writes)+len(after.Git) > 0 || after.Opaque || after.Hook {
			t.Fatalf("%q does more than call gd: %+v", line, after)
		}
	})
}
