//go:build !linux

package netns

import "testing"

func enter(t *testing.T) bool {
	t.Helper()
	t.Skip("needs a Linux network namespace")
	return false
}
