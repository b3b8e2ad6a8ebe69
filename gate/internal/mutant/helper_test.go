package mutant_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/diff"
	"github.com/gated-downshift/gd/gate/internal/mutant"
	_ "github.com/gated-downshift/gd/gate/lexer"
)

// patched makes a file from lines that start with "+", "-" or a space, as in a diff.
func patched(path, patch string) mutant.File {
	file := mutant.File{Path: path}
	old, now, inHunk := 1, 1, false
	for line := range strings.Lines(strings.TrimPrefix(patch, "\n")) {
		kind, text := diff.Kind(line[:1]), line[1:]
		if kind != diff.Unchanged {
			if !inHunk {
				file.Hunks = append(file.Hunks, diff.Hunk{})
			}
			hunk := &file.Hunks[len(file.Hunks)-1]
			hunk.Lines = append(hunk.Lines, diff.Line{Kind: kind, Old: old, New: now, Text: strings.TrimRight(text, "\r\n")})
		}
		if inHunk = kind != diff.Unchanged; kind != diff.Added {
			file.Old, old = append(file.Old, text...), old+1
		}
		if kind != diff.Removed {
			file.New, now = append(file.New, text...), now+1
		}
	}
	return file
}

// added makes a new file.
func added(path, text string) mutant.File {
	return patched(path, "+"+strings.ReplaceAll(strings.Trim(text, "\n"), "\n", "\n+")+"\n")
}

// shown gives a mutant's kind and the lines that it has in place of the file's.
func shown(file mutant.File, m mutant.Mutant) string {
	was, is := strings.Split(string(file.New), "\n"), strings.Split(string(m.Content), "\n")
	for len(was) > 0 && len(is) > 0 && was[0] == is[0] {
		was, is = was[1:], is[1:]
	}
	for len(was) > 0 && len(is) > 0 && was[len(was)-1] == is[len(is)-1] {
		was, is = was[:len(was)-1], is[:len(is)-1]
	}
	return strings.Join(strings.Fields(string(m.Kind)+": "+strings.Join(is, " ")), " ")
}

// wantMutants checks that a file has exactly these mutants, one to a line, in any order.
func wantMutants(t *testing.T, file mutant.File, lines string) {
	t.Helper()
	var got, want []string
	choice := mutant.Choose([]mutant.File{file}, 100)
	for _, m := range choice.Mutants {
		got = append(got, shown(file, m))
	}
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		want = append(want, strings.TrimSpace(line))
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		extra := slices.DeleteFunc(slices.Clone(got), func(s string) bool { return slices.Contains(want, s) })
		missing := slices.DeleteFunc(want, func(s string) bool { return slices.Contains(got, s) })
		t.Errorf("%d mutants; not wanted:\n%s\nmissing:\n%s", len(got), strings.Join(extra, "\n"), strings.Join(missing, "\n"))
	}
	if len(choice.NotProbed) > 0 && choice.NotProbed[0].Reason == mutant.Unreadable {
		t.Error("the file could not be read")
	}
}
