package store

import (
	"bytes"
	"context"
	"errors"
	"os"
	"reflect"
	"testing"
	"time"

	"github.com/gated-downshift/gd/gate/internal/event"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// written gives a locked store, and the text of its ledger for the item a. Both are the same on every run.
func written(t testing.TB) (*Writer, []byte) {
	t.Helper()
	w, err := Store{Root: t.TempDir(), Common: t.TempDir()}.Lock(t.Context())
	check(t, err)
	t.Cleanup(w.Unlock)
	w.Key = bytes.Repeat([]byte{7}, keySize)
	note := event.By{Note: "two\nlines" + macField + "é"}
	check(t, w.Append(w.store.Read(w.Key, "a"), time.Unix(1e9, 0), event.Drafted{Author: "opus"}, event.Go{By: note}, event.Settled{}))
	text, err := os.ReadFile(w.store.Path(LedgerFile("a")))
	check(t, err)
	return w, text
}

func TestAnyChangedByteEndsTheLedgerAtItsLine(t *testing.T) {
	w, text := written(t)
	for i := range text {
		changed := bytes.Clone(text)
		changed[i] ^= 1
		l := parse(w.Key, "a", changed)
		if want := bytes.Count(text[:i], []byte("\n")); len(l.Log) != want || l.Damage == nil && i < len(text)-1 {
			t.Fatalf("byte %d: %d events, want %d; damage: %v", i, len(l.Log), want, l.Damage)
		}
	}
}

func TestOnlyALaterGdAsksForAnUpgrade(t *testing.T) {
	w, _ := written(t)
	const unknown = `{"v":1,"seq":1,"type":"teleported","data":{}`
	for line, newer := range map[string]bool{
		`{"v":2,"seq":"of another shape"}`:                                      true,
		unknown + string(tail((&Ledger{ID: "a"}).sign(w.Key, []byte(unknown)))): true,
		unknown + string(tail((&Ledger{ID: "b"}).sign(w.Key, []byte(unknown)))): false,
		`{"note":"pasted"}`: false,
		`null`:              false,
	} {
		if l := parse(w.Key, "a", []byte(line+"\n")); l.Damage == nil || errors.Is(l.Damage, event.ErrNewer) != newer {
			t.Errorf("%s: %v", line, l.Damage)
		}
	}
}

func TestALedgerCutAnywhereTakesTheNextEvent(t *testing.T) {
	w, text := written(t)
	for cut := 0; cut <= len(text); cut += 23 {
		check(t, os.WriteFile(w.store.Path(LedgerFile("a")), text[:cut], 0o644))
		check(t, w.Append(w.store.Read(w.Key, "a"), time.Now(), event.Settled{}))
		if l, want := w.store.Read(w.Key, "a"), bytes.Count(text[:cut], []byte("\n"))+1; l.Damage != nil || len(l.Log) != want {
			t.Fatalf("cut at %d: %d events, want %d; damage: %v", cut, len(l.Log), want, l.Damage)
		}
	}
}

func TestAWaitThatIsGivenUpLeavesTheLockFree(t *testing.T) {
	w, _ := written(t)
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(20*time.Millisecond, cancel)
	if _, err := w.store.Lock(ctx); !errors.Is(err, context.Canceled) {
		t.Fatalf("a second holder: %v", err)
	}
	w.Unlock()
	for range 10 { // the one who gave up is still in the queue, and gets a turn among these
		next, err := w.store.Lock(t.Context())
		check(t, err)
		next.Unlock()
		time.Sleep(time.Millisecond)
	}
}

// Whatever is done to a ledger, what is read from it is a start of what was written.
func FuzzLedger(f *testing.F) {
	w, text := written(f)
	whole := parse(w.Key, "a", text).Log
	_, rest, _ := bytes.Cut(text, []byte("\n"))
	for _, seed := range [][]byte{text, rest, bytes.Repeat(text, 2), bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")), []byte("\n"), []byte(`{"v":2}` + "\n")} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		l := parse(w.Key, "a", data)
		if n := len(l.Log); n > len(whole) || n > 0 && !reflect.DeepEqual(l.Log, whole[:n]) {
			t.Fatalf("read %+v", l.Log)
		}
		if (l.Damage == nil) != (len(l.Log) == bytes.Count(data, []byte("\n"))) {
			t.Fatalf("%d events, and damage: %v", len(l.Log), l.Damage)
		}
		if len(parse(w.Key, "b", data).Log)+len(parse(nil, "a", data).Log) > 0 {
			t.Fatal("it counts for another item, or with no key")
		}
	})
}
