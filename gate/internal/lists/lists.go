// Package lists has the three operations on slices that gd needs and package slices lacks.
package lists

import "slices"

// Map applies a function to each value.
func Map[T, U any](list []T, change func(T) U) []U {
	out := make([]U, len(list))
	for i, value := range list {
		out[i] = change(value)
	}
	return out
}

// Filter gives a new slice of the values to keep.
func Filter[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(value T) bool { return !keep(value) })
}

// AppendNew appends the values that the list does not hold yet.
func AppendNew[T comparable](list []T, more ...T) []T {
	for _, value := range more {
		if !slices.Contains(list, value) {
			list = append(list, value)
		}
	}
	return list
}
