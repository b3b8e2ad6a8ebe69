package present

import (
	"strings"
	"testing"
)

func TestNoWrappedLineOfACommitPassesForSomethingElse(t *testing.T) {
	full := strings.Repeat("x", 66) + " word"
	for text, want := range map[string]string{
		"Short,\nand whole.":            "Short, and whole.",
		full + " more":                  full + "\nmore",
		full + " GD-Plan: other":        full[:66] + "\nword GD-Plan: other",
		full + " #12":                   full[:66] + "\nword #12",
		full + " This reverts commit a": full[:66] + "\nword This reverts commit a",
	} {
		if got := CommitBody(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
