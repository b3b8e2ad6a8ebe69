package transcript

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"
)

// maxLine is how much of a line is kept. No model writes that much in one
// message; a tool's result may, and holds no counts.
const maxLine = 8 << 20

// ReadUsage totals the tokens of a transcript from an offset on, each message once. While the file is missing or ends in
// mid-turn, it follows it for up to wait. A message's final counts may never come, so it waits for those only for
// ShortWait.
func ReadUsage(path string, offset int64, wait time.Duration) (Usage, error) {
	deadline := time.Now().Add(wait)
	pollUntil(wait, func() bool { _, err := os.Stat(path); return !errors.Is(err, fs.ErrNotExist) })
	f, err := os.Open(path)
	if err != nil {
		return Usage{}, err
	}
	defer f.Close()
	if _, err := f.Seek(offset, io.SeekStart); err != nil {
		return Usage{}, err
	}
	return follow(f, deadline)
}

func follow(f io.Reader, deadline time.Time) (Usage, error) {
	t := tally{requests: map[string]request{}}
	r := bufio.NewReaderSize(f, 64<<10)
	var line []byte
	var grew time.Time
	for {
		part, err := r.ReadSlice('\n')
		line = extend(line, part)
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case err == nil, errors.Is(err, io.EOF) && json.Valid(line):
			t.take(line)
			line, grew = line[:0], time.Now()
		case !errors.Is(err, io.EOF):
			return Usage{}, err
		case t.ended && len(line) == 0, t.streaming && time.Since(grew) >= ShortWait, !time.Now().Before(deadline):
			t.take(line)
			return t.usage(), nil
		default:
			time.Sleep(pollEvery)
		}
	}
}

// extend appends up to maxLine. It grows in few steps, because append's many
// small ones would leave several times the line behind as garbage.
func extend(line, part []byte) []byte {
	part = part[:min(len(part), maxLine-len(line))]
	if need := len(line) + len(part); need > cap(line) {
		line = append(make([]byte, 0, min(4*need, maxLine)), line...)
	}
	return append(line, part...)
}
