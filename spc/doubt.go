package spc

import (
	"cmp"
	"maps"
	"slices"
)

// DoubtCount counts doubts of one kind.
type DoubtCount struct {
	Kind   string `json:"kind"`
	Raised int    `json:"raised"`
	// Changed counts those after which the work was changed, and then passed verification without that doubt.
	Changed int `json:"changed"`
}

// doubtTally holds the counts by kind.
type doubtTally map[string]DoubtCount

// plus writes to neither.
func (t doubtTally) plus(more ...DoubtCount) doubtTally {
	if len(more) == 0 {
		return t
	}
	sum := doubtTally{}
	maps.Copy(sum, t)
	for _, d := range more {
		sum[d.Kind] = DoubtCount{d.Kind, sum[d.Kind].Raised + d.Raised, sum[d.Kind].Changed + d.Changed}
	}
	return sum
}

// list starts with the most common kind.
func (t doubtTally) list() []DoubtCount {
	return slices.SortedFunc(maps.Values(t), func(a, b DoubtCount) int { return cmp.Or(b.Raised-a.Raised, cmp.Compare(a.Kind, b.Kind)) })
}
