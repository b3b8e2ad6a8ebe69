package event

import (
	"slices"
	"time"
)

// A Log is one item's events, oldest first. All state is a question put to it.
type Log []Event

// A Record is an event whose type is known.
type Record[T Data] struct {
	Seq  int
	At   time.Time
	Data T
}

// Order is the record's place in its log. A record that is absent comes before all others.
func (r *Record[T]) Order() int {
	if r == nil {
		return 0
	}
	return r.Seq
}

// After is the part of the log that follows the event with this Seq.
func (l Log) After(seq int) Log {
	i, _ := slices.BinarySearchFunc(l, seq+1, func(e Event, seq int) int { return e.Seq - seq })
	return l[i:]
}

// All lists the events of one type that meet every condition.
func All[T Data](log Log, where ...func(T) bool) []Record[T] {
	var records []Record[T]
	for _, e := range log {
		if r := match(e, where); r != nil {
			records = append(records, *r)
		}
	}
	return records
}

// First finds the oldest event of one type that meets every condition, or nil.
func First[T Data](log Log, where ...func(T) bool) *Record[T] {
	for _, e := range log {
		if r := match(e, where); r != nil {
			return r
		}
	}
	return nil
}

// Last finds the newest event of one type that meets every condition, or nil.
func Last[T Data](log Log, where ...func(T) bool) *Record[T] {
	for _, e := range slices.Backward(log) {
		if r := match(e, where); r != nil {
			return r
		}
	}
	return nil
}

func match[T Data](e Event, where []func(T) bool) *Record[T] {
	data, ok := e.Data.(T)
	if !ok {
		return nil
	}
	for _, holds := range where {
		if !holds(data) {
			return nil
		}
	}
	return &Record[T]{Seq: e.Seq, At: e.At, Data: data}
}
