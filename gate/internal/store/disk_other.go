//go:build !linux && !darwin

package store

// DiskFault cannot tell on this system, and is empty.
func DiskFault(string) string { return "" }
