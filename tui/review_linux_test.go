package tui

import (
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/tui/internal/theme"
)

// bigChange verifies a change whose diff has 20,000 lines: 1,330 functions in one Go file.
func bigChange(b *testing.B) checkout {
	source := func(op string) string {
		var text strings.Builder
		for i := range 1330 {
			fmt.Fprintf(&text, `// Rate%[1]d gives the price of a parcel in zone %[1]d.
func Rate%[1]d(grams int, region string) (int, error) {
	if grams < 0 {
		return 0, fmt.Errorf("%%d grams is no weight", grams)
	}
	base := zones[region].base %[2]s %[1]d
	extra := grams / 500 %[2]s zones[region].step
	fuel := (base + extra) * fuelPercent / 100 %[2]s 1
	return base + extra %[2]s fuel, nil // in cents
}

var _ = Rate%[1]d

`, i, op)
		}
		return text.String()
	}
	c := newCheckout(b)
	c.write("rates.go", source("+"))
	c.git("add .")
	c.git("commit -qm Rates")
	_, err := gate.Init(b.Context(), c.dir)
	must(b, err)
	c.write(".planning/plans/greet.json", strings.Replace(greetingPlan, `"file_manifest": [`, `"file_manifest": [{"path": "rates.go", "action": "modify", "change": "Subtract."}, `, 1))
	c.agent(gate.RoleReviewer, func() {}, approval)
	r := start(b, &repository{dir: c.dir}, Options{}, 160, 48).press("g y")
	c.agent(gate.RoleExecutor, func() { c.write("greeting.sh", "echo hello world\n"); c.write("rates.go", source("-")) }, "Done.")
	r.send(change{all: true})
	r.press("r").shows("needs you")
	return c
}

// BenchmarkReview times the review of a big change, from the disk to the frame, beside git's own diff of it.
func BenchmarkReview(b *testing.B) {
	c := bigChange(b)
	r := start(b, &repository{dir: c.dir}, Options{ReadOnly: true}, 160, 48)
	r.m.theme = inColor(theme.Dark, false)
	b.Run("git", func(b *testing.B) {
		equal(b, "lines", strings.Count(c.git("diff"), "\n")/1000, 20)
		for b.Loop() {
			must(b, exec.Command("git", "-C", c.dir, "diff", "--color").Run())
		}
	})
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			r.m.review = nil
			r.press("d tab").shows("Rate1")
		}
	})
	for _, key := range []string{"j", "pgdown", "]"} {
		b.Run(key, func(b *testing.B) {
			r.m.review = nil
			r.press("d tab")
			for b.Loop() {
				if r.press(key); strings.Contains(r.screen, "Rate1329") { // start again, with nothing coloured
					b.StopTimer()
					r.m.review = nil
					r.press("d tab")
					b.StartTimer()
				}
			}
			var usage syscall.Rusage
			must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
			b.ReportMetric(float64(usage.Maxrss)/1024, "peak-MB")
		})
	}
}
