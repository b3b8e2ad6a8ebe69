package probe

import (
	"bytes"

	"github.com/aymanbagabas/go-udiff"
)

// PutBack gives the content that a file should have once gd has done with it. gd had replaced original with swapped,
// and now is what the file holds. What somebody has edited meanwhile is kept. If they edited the very lines that gd
// had replaced, the two cannot be told apart, and ok is false.
func PutBack(original, swapped, now []byte) (content []byte, ok bool) {
	switch {
	case bytes.Equal(now, swapped):
		return original, true
	case distance(original, now) <= distance(swapped, now): // saved by an editor that never saw the swap
		return now, true
	}
	from := string(swapped)
	edits, ok := udiff.Merge(udiff.Lines(from, string(original)), udiff.Lines(from, string(now)))
	if !ok {
		return nil, false
	}
	content, err := udiff.ApplyBytes(swapped, edits)
	return content, err == nil
}

// distance counts the bytes that differ between two texts. It compares changed lines apart from each other, since
// a diff by bytes is only exact where little differs.
func distance(a, b []byte) (n int) {
	for _, lines := range udiff.Lines(string(a), string(b)) {
		for _, e := range udiff.Strings(string(a[lines.Start:lines.End]), lines.New) {
			n += e.End - e.Start + len(e.New)
		}
	}
	return n
}
