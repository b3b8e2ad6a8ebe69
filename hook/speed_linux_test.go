package hook

import (
	"syscall"
	"testing"

	"github.com/gated-downshift/gd/gate"
)

func TestHotPathsOpenNoFinishedItem(t *testing.T) {
	h := newHost(t)
	h.copyPlan("finished")
	_, err := h.line.Check(t.Context(), "finished")
	h.must(err)
	h.decide("finished", gate.CardCancel, gate.VerbCancel)
	paths := h.hotPaths()

	watch, err := syscall.InotifyInit1(syscall.IN_NONBLOCK | syscall.IN_CLOEXEC)
	h.must(err)
	defer syscall.Close(watch)
	for _, name := range []string{".planning/plans/finished.json", ".planning/ledger/finished.jsonl"} {
		_, err := syscall.InotifyAddWatch(watch, h.path(name), syscall.IN_OPEN)
		h.must(err)
	}
	opened := func() bool {
		n, _ := syscall.Read(watch, make([]byte, 4096))
		return n > 0
	}
	for _, path := range paths {
		if h.want(path.name, h.run(path.payload), path.outcome); opened() {
			t.Errorf("%s opened a finished item", path.name)
		}
	}
	if _, err := h.line.Snapshot(t.Context()); err != nil || !opened() {
		t.Errorf("the watch missed a snapshot, which reads everything: %v", err)
	}
}
