// Package netns runs a test inside a network namespace that has only a loopback interface, so that a real client
// under test can reach the test's own servers and nothing else.
package netns

import (
	"os"
	"testing"
)

const marker = "GD_TEST_NETNS"

// Inside reports whether Enter started this process.
func Inside() bool { return os.Getenv(marker) != "" }

// Enter reports whether the caller is inside the namespace. Outside it, Enter runs this one test again in a new
// namespace, adopts that run's result and output, and returns false:
//
//	if !netns.Enter(t) {
//		return
//	}
//
// Whatever precedes the call, TestMain included, runs on both sides. Where there are no namespaces the test is
// skipped, except on Linux under GD_TEST_REQUIRE=1, where it fails.
func Enter(t *testing.T) bool {
	t.Helper()
	return enter(t)
}
