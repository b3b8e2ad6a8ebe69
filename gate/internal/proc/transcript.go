package proc

import (
	"bytes"
	"fmt"
	"strings"
)

// The tail is the longer part because test runners sum up last.
const (
	headSize = 8 << 10
	tailSize = 24 << 10
	lineSize = 4 << 10
)

// A transcript takes output in chunks of any size and keeps a bounded amount of it as plain text.
type transcript struct {
	escapes    escapeFilter
	head, tail []byte
	total      int

	watch [][]byte
	saw   []bool
	// window is the end of the stream: enough of it to find a watched text that spans two chunks.
	window  []byte
	longest int

	progress func(string)
	line     []byte
}

// Plain gives output in the form of Result.Output: its head and tail, as valid UTF-8 with no escape sequences.
func Plain(output []byte) string {
	var t transcript
	t.keep(t.escapes.strip(output))
	return t.String()
}

func newTranscript(watch []string, progress func(string)) *transcript {
	t := &transcript{progress: progress}
	for _, text := range watch {
		t.watch, t.saw = append(t.watch, []byte(text)), append(t.saw, text == "")
		t.longest = max(t.longest, len(text))
	}
	return t
}

func (t *transcript) Write(chunk []byte) (int, error) {
	text := t.escapes.strip(chunk)
	t.keep(text)
	t.search(text)
	if t.progress != nil {
		t.report(text)
	}
	return len(chunk), nil
}

func (t *transcript) keep(text []byte) {
	t.total += len(text)
	n := min(len(text), headSize-len(t.head))
	t.head = append(t.head, text[:n]...)
	t.tail = keepLast(append(t.tail, text[n:]...), tailSize)
}

func (t *transcript) search(text []byte) {
	t.window = append(t.window, text...)
	for i, want := range t.watch {
		t.saw[i] = t.saw[i] || bytes.Contains(t.window, want)
	}
	t.window = keepLast(t.window, t.longest)
}

func (t *transcript) report(text []byte) {
	for _, b := range text {
		if b == '\n' || b == '\r' {
			t.endLine()
		} else if len(t.line) < lineSize {
			t.line = append(t.line, b)
		}
	}
}

func (t *transcript) endLine() {
	if len(t.line) > 0 {
		t.progress(strings.ToValidUTF8(string(t.line), "\uFFFD"))
		t.line = t.line[:0]
	}
}

func (t *transcript) omitted() int { return t.total - len(t.head) - len(t.tail) }

func (t *transcript) String() string {
	gap := ""
	if n := t.omitted(); n > 0 {
		gap = fmt.Sprintf("\n[%d bytes left out]\n", n)
	}
	return strings.ToValidUTF8(string(t.head)+gap+string(t.tail), "\uFFFD")
}

func keepLast(b []byte, n int) []byte {
	if len(b) <= n {
		return b
	}
	return b[:copy(b, b[len(b)-n:])]
}

// An escapeFilter removes terminal escape sequences, remembering where it is from one chunk to the next.
type escapeFilter struct {
	state escapeState
	out   []byte
}

type escapeState int

const (
	inText escapeState = iota
	afterEscape
	inControl // ESC [, as for colour
	inString  // ESC ], as for links and titles
)

const esc = 0x1b

// strip returns the text of chunk, valid until the next call.
func (f *escapeFilter) strip(chunk []byte) []byte {
	if f.state == inText && bytes.IndexByte(chunk, esc) < 0 {
		return chunk
	}
	f.out = f.out[:0]
	for _, b := range chunk {
		switch {
		case b == esc:
			f.state = afterEscape
		case f.state == inText || b == '\n': // an unfinished sequence hides one line at most
			f.state, f.out = inText, append(f.out, b)
		case f.state == afterEscape && b == '[':
			f.state = inControl
		case f.state == afterEscape && b == ']':
			f.state = inString
		case f.state == afterEscape && b >= '0', f.state == inControl && b >= '@', b == '\a':
			f.state = inText
		}
	}
	return f.out
}
