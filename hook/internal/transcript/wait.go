package transcript

import "time"

// The host writes its files after it starts a hook, and while the hook runs.
const (
	// Lag is how long to wait for what it is sure to write. That takes about 100 ms, and seconds on a busy machine.
	Lag = 10 * time.Second
	// Moment is how long to wait for what it may never write, since a wait in vain is then paid in full.
	Moment = time.Second

	pollEvery = 10 * time.Millisecond
)

// until asks at least once, and then for up to wait, and reports whether the answer came to be yes.
func until(wait time.Duration, done func() bool) bool {
	for deadline := time.Now().Add(wait); !done(); time.Sleep(pollEvery) {
		if !time.Now().Before(deadline) {
			return false
		}
	}
	return true
}
