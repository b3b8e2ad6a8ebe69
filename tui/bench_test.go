package tui

import (
	"fmt"
	"testing"

	"github.com/gated-downshift/gd/tui/internal/theme"
)

// eachHistory times a step over a line that is held in memory. BenchmarkLedger reads a real one.
func eachHistory(b *testing.B, keys string, step func(*harness)) {
	for _, plans := range []int{1_000, 10_000} {
		b.Run(fmt.Sprint(plans), func(b *testing.B) {
			f := shop()
			f.past = shopPast(plans)
			r := start(b, f, Options{}, 160, 48).press(keys)
			r.m.theme = inColor(theme.Dark, false)
			b.ReportAllocs()
			for b.Loop() {
				step(r)
			}
		})
	}
}

func BenchmarkFrame(b *testing.B) {
	for _, view := range [][2]string{{"Line", "f"}, {"Quality", "2"}, {"Cost", "3"}} {
		b.Run(view[0], func(b *testing.B) { eachHistory(b, view[1], func(r *harness) { r.press("j") }) })
	}
}
