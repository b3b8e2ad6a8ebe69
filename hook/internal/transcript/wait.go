package transcript

import "time"

// The host writes its files after it starts a hook, and while the hook runs.
const (
	// LongWait is how long to wait for what it is sure to write. That takes about 100 ms, and seconds on a busy machine.
	LongWait = 10 * time.Second
	// ShortWait is how long to wait for what it may never write, since the whole wait then delays the hook.
	ShortWait = time.Second

	pollEvery = 10 * time.Millisecond
)

// pollUntil calls done until it returns true or wait has passed, at least once, and returns its last result.
func pollUntil(wait time.Duration, done func() bool) bool {
	for deadline := time.Now().Add(wait); !done(); time.Sleep(pollEvery) {
		if !time.Now().Before(deadline) {
			return false
		}
	}
	return true
}
