package shell

import (
	"fmt"
	"testing"
)

func TestOnlyFixedWordsArePlain(t *testing.T) {
	for line, want := range map[string]string{
		`git diff 'a b' | head -3`: "[[git diff a b] [head -3]]",
		"cd x && ls *.go; pwd":     "[[cd x] [ls *.go] [pwd]]",
		"ls 2>&1 >/dev/null":       "[[ls]]",
		"ls > list":                "[]",
		"cat <<EOF\nx\nEOF":        "[]",
		"ls $(rm x)":               "[]",
		"ls `rm x`":                "[]",
		"cat <(rm x)":              "[]",
		"ls $HOME":                 "[]",
		"PAGER=rm git log":         "[]",
		"ls &":                     "[]",
		"(ls)":                     "[]",
		"for f in a; do ls; done":  "[]",
		"ls 'open":                 "[]",
		"ls\rrm x":                 "[]",
	} {
		if got := fmt.Sprint(Plain(line)); got != want {
			t.Errorf("%q: got %s, want %s", line, got, want)
		}
	}
}
