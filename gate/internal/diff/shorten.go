package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// The most bytes that a shortened diff has for one file, and for all.
const (
	mostPerFile = 1 << 20
	mostInAll   = 4 << 20
)

// leftOut is the only hunk of a file whose lines were too many.
const leftOut = "@@ -0,0 +0,0 @@ too big to show: %d added, %d removed"

// Shorten sorts the files of git's diff by rank. One that is too big, or for which no room is left, keeps only its name
// and its counts, so that no file is missing.
func Shorten(text string, rank func(path string) int) string {
	type section struct {
		rank        int
		head, hunks string
	}
	var sections []section
	for text != "" {
		end := strings.Index(text, "\ndiff --git ") + 1
		if end == 0 {
			end = len(text)
		}
		s := section{head: text[:end]}
		if at := strings.Index(s.head, "\n@@ -"); at >= 0 {
			s.head, s.hunks = s.head[:at+1], s.head[at+1:]
		}
		if files := Parse(s.head).Files; len(files) > 0 {
			s.rank = rank(files[0].Path())
		}
		sections, text = append(sections, s), text[end:]
	}
	slices.SortStableFunc(sections, func(a, b section) int { return cmp.Compare(a.rank, b.rank) })
	var b strings.Builder
	for _, s := range sections {
		if len(s.hunks) > mostPerFile || s.hunks != "" && b.Len()+len(s.hunks) > mostInAll {
			s.hunks = fmt.Sprintf(leftOut+"\n", strings.Count(s.hunks, "\n+"), strings.Count(s.hunks, "\n-"))
		}
		b.WriteString(s.head)
		b.WriteString(s.hunks)
	}
	return b.String()
}

// Count gives how many lines a change adds to a file and removes. whole is false if Shorten has left them out.
func Count(f File) (added, removed int, whole bool) {
	for _, hunk := range f.Hunks {
		if len(hunk.Lines) == 0 {
			_, err := fmt.Sscanf(hunk.Header, leftOut, &added, &removed)
			return added, removed, err != nil
		}
		for _, line := range hunk.Lines {
			switch line.Kind {
			case Added:
				added++
			case Removed:
				removed++
			}
		}
	}
	return added, removed, true
}

// IsBinary reports whether git has shown no lines of a file, because of a zero byte in it or of its attributes.
func IsBinary(f File) bool {
	return slices.ContainsFunc(f.Notes, func(note string) bool { return strings.HasPrefix(note, "Binary files ") })
}
