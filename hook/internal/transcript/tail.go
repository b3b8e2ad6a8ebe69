package transcript

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"
)

// window is how far from its end a session's transcript is read, so that a
// hook's work does not grow with the session.
const window = 4 << 20

// Offset returns where the transcript's next line will start. The host creates
// the file late, so a missing one is empty.
func Offset(path string) (int64, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

// backward visits the lines past offset and inside the window, newest first,
// until visit returns false. The first and last may be parts of lines, which
// never parse as JSON.
func backward(path string, offset int64, visit func(line []byte) bool) error {
	end, err := Offset(path)
	floor := max(offset, end-window, 0)
	if err != nil || end <= floor {
		return err
	}
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()

	buf := make([]byte, min(16<<10, end-floor))
	for end > floor {
		start := max(floor, end-int64(len(buf)))
		chunk := buf[:end-start]
		if _, err := f.ReadAt(chunk, start); err != nil {
			return err
		}
		lines := bytes.Split(chunk, []byte{'\n'})
		switch {
		case start == floor:
			end = floor
		case len(lines) == 1:
			buf = make([]byte, min(4*int64(len(buf)), end-floor))
			continue
		default: // the first line may begin before this chunk
			end, lines = start+int64(len(lines[0])), lines[1:]
		}
		for _, line := range slices.Backward(lines) {
			if !visit(line) {
				return nil
			}
		}
	}
	return nil
}

// Contains reports whether the end of the transcript contains the text, and waits up to wait for it to appear.
func Contains(path, text string, wait time.Duration) bool {
	return pollUntil(wait, func() (found bool) {
		_ = backward(path, 0, func(line []byte) bool { // an unreadable transcript counts as not containing it
			found = mentions(line, text)
			return !found
		})
		return found
	})
}

// Model returns the model that last answered in the session, or that the host
// has announced since. It is empty when the transcript's tail names none.
func Model(path string) (string, error) {
	var model string
	err := backward(path, 0, func(line []byte) bool {
		if !mentions(line, `assistant"`, `modelId"`) {
			return true
		}
		switch e, ok := parse(line); {
		case !ok || e.Sidechain:
		case e.isReply():
			model = e.Message.Model
		case e.Attachment.Type == "model":
			model = e.Attachment.Identity.Model
		}
		return model == ""
	})
	return model, err
}
