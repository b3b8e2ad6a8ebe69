// Package dumbterm keeps Bubble Tea from asking the terminal for its background while it is imported, which stalls
// every command for five seconds on a terminal that does not answer.
//
// It must import nothing but os: that is what makes Go initialise it before Bubble Tea.
package dumbterm

import "os"

var term, wasSet = os.LookupEnv("TERM")

func init() { os.Setenv("TERM", "dumb") }

// Restore puts TERM back. It is the first thing that main does.
func Restore() {
	if wasSet {
		os.Setenv("TERM", term)
	} else {
		os.Unsetenv("TERM")
	}
}
