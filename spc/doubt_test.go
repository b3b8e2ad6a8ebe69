package spc

import (
	"fmt"
	"testing"
)

func TestDoubtsAreSummedByKind(t *testing.T) {
	with := func(counts ...DoubtCount) func(*Unit) { return func(u *Unit) { u.Doubts = counts } }
	past := NewTally(Options{}).With([]Unit{
		unit("a", 0, "...++++", with(DoubtCount{"hollow", 1, 1}, DoubtCount{"mutant", 1, 0})),
		unit("spike", 0, "...+", with(DoubtCount{"hollow", 9, 9}), func(u *Unit) { u.Prototype = true }),
	})
	all := past.With([]Unit{unit("b", 1, "...++++", with(DoubtCount{"mutant", 2, 1}))})
	if got := fmt.Sprint(past.Board(nil, monday, Targets{}).Doubts, all.Board(nil, monday, Targets{}).Doubts); got != "[{hollow 1 1} {mutant 1 0}] [{mutant 3 1} {hollow 1 1}]" {
		t.Error(got)
	}
}
