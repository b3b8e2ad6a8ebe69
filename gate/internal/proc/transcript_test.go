package proc

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestChunkBordersChangeNothing(t *testing.T) {
	const raw = "\x1b[1;31mwant\x1b[0m é\x1b(B 3\r\n\x1b]8;;file:x\x1b\\link\x1b]8;;\a\n\x1b]never closed\nlast"
	for size := 1; size <= len(raw); size++ {
		var lines []string
		text := newTranscript([]string{"want é 3", "31m", "", "last"}, func(line string) { lines = append(lines, line) })
		for chunk := range slices.Chunk([]byte(raw), size) {
			_, _ = text.Write(chunk)
		}
		text.endLine()
		if got := text.String(); got != "want é 3\r\nlink\n\nlast" {
			t.Errorf("chunks of %d: text %q", size, got)
		}
		if !slices.Equal(text.saw, []bool{true, false, true, true}) {
			t.Errorf("chunks of %d: saw %v", size, text.saw)
		}
		if !slices.Equal(lines, []string{"want é 3", "link", "last"}) {
			t.Errorf("chunks of %d: lines %q", size, lines)
		}
	}
}

func TestKeepsHeadAndTailAndWatchesTheMiddle(t *testing.T) {
	filler := strings.Repeat("é", 100_000)
	text := newTranscript([]string{"needle"}, nil)
	for chunk := range slices.Chunk([]byte("first"+filler+"needle"+filler+"\xfflast"), 1000) {
		_, _ = text.Write(chunk)
	}
	got := text.String()
	if !strings.HasPrefix(got, "first") || !strings.HasSuffix(got, "last") || !strings.Contains(got, "bytes left out") {
		t.Errorf("head, gap or tail is missing: %.20q ... %q", got, got[len(got)-20:])
	}
	if len(got) > headSize+tailSize+100 || !utf8.ValidString(got) || !text.saw[0] {
		t.Errorf("%d bytes, valid %v, saw %v", len(got), utf8.ValidString(got), text.saw)
	}
}
