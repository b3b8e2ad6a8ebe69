package wire

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"time"
)

const (
	// MaxString is how many bytes of any one JSON string are kept. The rest is
	// skipped, so a Write of any size is judged by its path in little memory.
	MaxString = 1 << 20
	// maxPayload bounds what is kept of a whole payload.
	maxPayload = 4 << 20
)

// Why no payload could be read.
var (
	ErrTimeout  = errors.New("no complete hook payload arrived in time")
	ErrTooLarge = errors.New("the hook payload is over 4 MiB even with its long strings cut")
)

// Read decodes one payload. It stops at the closing brace, because the host may
// leave standard input open. After ErrTimeout a goroutine stays blocked on r.
//
// When the JSON is whole but a field has the wrong type, the other fields are returned along with the error.
func Read(r io.Reader, timeout time.Duration) (Payload, error) {
	var f frame
	done := make(chan error, 1)
	go func() { done <- f.fill(r) }()
	timer := time.NewTimer(timeout)
	defer timer.Stop()
	select {
	case <-timer.C:
		return Payload{}, ErrTimeout
	case err := <-done:
		if err != nil {
			return Payload{}, err
		}
	}
	p, err := decode(f.kept)
	p.Clipped = f.clipped
	return p, err
}

// frame finds the end of one JSON object and keeps its text, less the tails of
// long strings. Validating it is left to the decoder.
type frame struct {
	kept    []byte
	clipped bool

	depth    int
	inString bool
	length   int  // of the current string so far
	escaped  bool // the last byte opened an escape
	hexLeft  int  // digits still to come in a \u escape
	skipping bool // the rest of the current string is dropped
}

func (f *frame) fill(r io.Reader) error {
	chunk := make([]byte, 16<<10)
	for {
		n, err := r.Read(chunk)
		switch {
		case slices.ContainsFunc(chunk[:n], f.take):
			return nil
		case len(f.kept) > maxPayload:
			return ErrTooLarge
		case errors.Is(err, io.EOF):
			return fmt.Errorf("the hook payload ended early: %w", io.ErrUnexpectedEOF)
		case err != nil:
			return fmt.Errorf("read the hook payload: %w", err)
		}
	}
}

// take reports whether c ends the value.
func (f *frame) take(c byte) bool {
	if f.inString {
		f.takeQuoted(c)
		return false
	}
	f.kept = append(f.kept, c)
	switch c {
	case ' ', '\t', '\r', '\n':
		return false
	case '"':
		f.inString, f.length = true, 0
	case '{', '[':
		f.depth++
	case '}', ']':
		f.depth--
	}
	return f.depth <= 0
}

func (f *frame) takeQuoted(c byte) {
	switch {
	case f.escaped:
		f.escaped = false
		if c == 'u' {
			f.hexLeft = 4
		}
	case f.hexLeft > 0:
		f.hexLeft--
	case c == '"':
		f.inString, f.skipping = false, false
	default: // between escapes, where a cut leaves valid JSON
		f.escaped = c == '\\'
		if f.length >= MaxString {
			f.skipping, f.clipped = true, true
		}
	}
	if !f.skipping {
		f.kept = append(f.kept, c)
		f.length++
	}
}
