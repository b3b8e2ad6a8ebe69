//go:build unix

package e2e

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/gated-downshift/gd/cmd/internal/tmux"
	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/tui"
)

// shopAwaitingSpend has the fee plan, reviewed.
func shopAwaitingSpend(t *testing.T) *shop {
	t.Helper()
	s := newShop(t)
	s.write(feePlanFile, feePlan)
	s.review("fee")
	return s
}

func (s *shop) personEnv() []string {
	return []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.t.TempDir()}
}

func (s *shop) dashboard() dashboard {
	s.t.Helper()
	return watching(tmux.New(s.t).Open(100, 30, s.tui(s.personEnv())))
}

func (s *shop) wantGos(want int, when string) {
	s.t.Helper()
	if gos := s.events("fee", "go"); len(gos) != want {
		s.t.Fatalf("%s the ledger holds the gos %+v, want %d", when, gos, want)
	}
}

func TestTheDashboardFollowsTheDiskWithNoKeyPressed(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	d := s.dashboard()
	d.Wait("Nothing is on the line")

	s.write(feePlanFile, feePlan[:40])
	d.Wait(`✗ fee .*DOC_UNREADABLE`)
	// Editors save by renaming.
	s.write("saved", strings.ReplaceAll(feePlan, "cart.go:4", "gone.go:4"))
	s.must(os.Rename(s.path("saved"), s.path(feePlanFile)))
	d.Wait(`✗ fee .*CITATION_NOT_FOUND`)
	s.write(feePlanFile, feePlan)
	d.Wait(`○ fee +review`)
	s.review("fee")
	d.Wait(`◆ fee .*needs your go: spend`)
}

func TestAPlanEditedUnderAnOpenCardCannotBeApproved(t *testing.T) {
	t.Parallel()
	s := shopAwaitingSpend(t)
	d := s.dashboard()
	d.openCard("Spend", "fee")

	// The new version is reviewed too, so that only the card's age stands between y and a go.
	s.write(feePlanFile, strings.ReplaceAll(feePlan, "999", "998"))
	_, err := s.line.Spawn(t.Context(), gate.Spawn{Role: gate.RoleReviewer, ID: "second-review", Dir: s.dir, PlanID: "fee"})
	s.must(err)
	_, err = s.line.Report(t.Context(), gate.Report{Spawn: "second-review", Text: new(s.approval())})
	s.must(err)
	d.Press("y")
	d.Wait("This changed while the card was open")
	d.Press("y")
	d.Wait("Nothing was decided")
	d.Press("Escape")
	d.WaitGone("Spend · fee")
	s.holds(d.openCard("Spend", "fee"), "998 cents")
	s.wantGos(0, "after y on the old card")

	d.sayYes()
	s.wantGos(1, "after y on the new card")
}

func TestPastedTextApprovesNothing(t *testing.T) {
	t.Parallel()
	for name, paste := range map[string]func(dashboard){
		"marked":   func(d dashboard) { d.Paste("y") },
		"unmarked": func(d dashboard) { d.Type("y es") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := shopAwaitingSpend(t)
			d := s.dashboard()
			d.openCard("Spend", "fee")
			paste(d)
			s.holds(d.Wait("[Pp]asted text"), "Spend · fee", "y go")
			s.wantGos(0, "after a paste")

			d.sayYes()
			s.wantGos(1, "after a typed y")
		})
	}
}

func TestTwoDashboardsRecordAGoOnce(t *testing.T) {
	t.Parallel()
	s := shopAwaitingSpend(t)
	both := []dashboard{s.dashboard(), s.dashboard()}
	for _, d := range both {
		d.openCard("Spend", "fee")
	}
	// While the line is locked neither can hear of the other's go, so both really send one.
	lock := flock.New(s.path(".planning/ledger/lock"))
	s.must(lock.Lock())
	for _, d := range both {
		d.Press("y")
		d.Wait("Recording…")
	}
	s.must(lock.Unlock())

	refused := 0
	for _, d := range both {
		if strings.Contains(d.WaitGone("Recording…"), "This changed while the card was open") {
			refused++
		}
	}
	if s.wantGos(1, "after y in both"); refused != 1 {
		t.Errorf("%d dashboards say that they came too late, want 1", refused)
	}
}

// aroundTheDashboard is a shell that runs its arguments, and then says how it finds the terminal.
const aroundTheDashboard = `echo "the shell was here"
before=$(stty -g)
sh -c 'echo $$ >"$HOME/pid"; exec "$@" 2>"$HOME/stderr"' sh "$@"
status=$?
test "$(stty -g)" = "$before" && modes=restored || modes=changed
echo "status $status, modes $modes"
read -r line
echo "read ${#line} characters"`

const faultVar = "GD_TEST_FAULT_FILE"

// faulty panics in whatever asks for its deadline once a file exists, as recording a go does.
type faulty struct {
	context.Context
	file string
}

func (f faulty) Deadline() (time.Time, bool) {
	if _, err := os.Stat(f.file); err == nil {
		panic("meant by the test")
	}
	return f.Context.Deadline()
}

func TestTheTerminalIsRestored(t *testing.T) {
	if file := os.Getenv(faultVar); file != "" {
		fmt.Fprintln(os.Stderr, tui.Run(faulty{t.Context(), file}, tui.Options{Theme: tui.Dark}))
		return
	}
	t.Parallel()
	for _, c := range []struct {
		name   string
		key    string
		signal syscall.Signal
	}{
		{name: "q", key: "q"},
		{name: "ctrl+c", key: "C-c"},
		{name: "SIGTERM", signal: syscall.SIGTERM},
		{name: "SIGHUP", signal: syscall.SIGHUP},
		{name: "panic", key: "y"},
		{name: "SIGKILL", signal: syscall.SIGKILL}, // the control: nothing can restore it
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s, home := shopAwaitingSpend(t), &shop{t: t, dir: t.TempDir()}
			program := s.tui(append(s.personEnv(), "HOME="+home.dir))
			if c.name == "panic" {
				self, err := os.Executable()
				s.must(err)
				program.Args = []string{self, "-test.run=^TestTheTerminalIsRestored$"}
				program.Env = append(program.Env, faultVar+"="+home.path("fault"), builtVar+"="+os.Getenv(builtVar))
			}
			program.Args = append([]string{"sh", "-c", aroundTheDashboard, "sh"}, program.Args...)
			d := watching(tmux.New(t).Open(100, 30, program))
			if d.Wait("needs your go"); c.name == "panic" {
				d.openCard("Spend", "fee")
			}

			if home.write("fault", ""); c.key != "" {
				d.Press(c.key)
			} else {
				pid, err := strconv.Atoi(strings.TrimSpace(home.read("pid")))
				s.must(err)
				s.must(syscall.Kill(pid, c.signal))
			}
			screen := d.Wait(`modes (restored|changed)`)
			if c.signal == syscall.SIGKILL {
				if !strings.Contains(screen, "modes changed") || strings.Contains(screen, "the shell was here") {
					t.Errorf("this test cannot tell a terminal that was left as it was:\n%s", screen)
				}
				return
			}
			s.holds(screen, "the shell was here", "status 0, modes restored")
			d.Paste("abc")
			d.Press("Enter")
			s.holds(d.Wait(`read \d+ characters`), "read 3 characters") // and no marks around the paste
			if said := home.read("stderr"); strings.Contains(said, "meant by the test") != (c.name == "panic") {
				t.Errorf("it said %q", said)
			}
		})
	}
}
