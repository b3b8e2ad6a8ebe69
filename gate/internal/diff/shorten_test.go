package diff

import (
	"fmt"
	"strings"
	"testing"
)

func TestShortenLeavesNoFileOut(t *testing.T) {
	section := func(name string, lines int) string {
		return fmt.Sprintf("diff --git a/%[1]s b/%[1]s\nindex 1..2 100644\n--- a/%[1]s\n+++ b/%[1]s\n@@ -1 +1,%d @@\n-diff --git old\n%s", name, lines, strings.Repeat("+123456789\n", lines))
	}
	text := section("last", 1) + section("huge", 100_000) + "diff --git a/x b/x\nold mode 100644\nnew mode 100755\n"
	text += section("big0", 90_000) + section("big1", 90_000) + section("big2", 90_000) + section("big3", 90_000) + section("big4", 90_000)
	var got []string
	for _, f := range Parse(Shorten(text, func(path string) int { return strings.Count(path, "last") })).Files {
		added, removed, whole := Count(f)
		got = append(got, fmt.Sprint(f.Path(), " ", added, removed, whole))
	}
	want := "huge 100000 1 false, x 0 0 true, big0 90000 1 true, big1 90000 1 true, big2 90000 1 true, big3 90000 1 true, big4 90000 1 false, last 1 1 true"
	if strings.Join(got, ", ") != want {
		t.Errorf("got %q", got)
	}
}
