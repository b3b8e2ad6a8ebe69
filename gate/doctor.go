package gate

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/gated-downshift/gd/gate/internal/bill"
	"github.com/gated-downshift/gd/gate/internal/codex"
	"github.com/gated-downshift/gd/gate/internal/detect"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/evidence"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/measure"
	"github.com/gated-downshift/gd/gate/internal/proc"
	"github.com/gated-downshift/gd/gate/internal/store"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/spc"
)

// Health is how one part of a set-up stands.
type Health string

// Under a warning gd works, though perhaps not as the person expects. Under a fault some of it does not.
const (
	HealthOK      Health = "ok"
	HealthWarning Health = "warning"
	HealthFault   Health = "fault"
)

// A Diagnosis is the word on one part of a set-up. Any but a healthy one has a fix.
type Diagnosis struct {
	Part    string `json:"part"`
	Health  Health `json:"health"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
}

const runRepair = "a person runs `gd doctor --repair`"

// Diagnose examines the programs that the gate runs, and the line that dir belongs to. It writes nothing.
func Diagnose(ctx context.Context, dir string) []Diagnosis {
	git, gh := diagnoseProgram(ctx, "git", 2, 36), diagnoseProgram(ctx, "gh", 2, 50)
	var ofLine []Diagnosis
	needsGH := false
	if l, err := Open(dir); err != nil {
		ofLine = []Diagnosis{{"line", HealthWarning, err.Error(), "run `gd init` in your project's repository"}}
	} else {
		r := l.load.Read(ctx)
		needsGH = r.World.Settings.Land == doc.LandPR || r.World.Settings.Project != nil
		ofLine = slices.Concat(diagnoseSettings(r), diagnoseCI(r), diagnoseLedgers(r), diagnoseRepository(r), diagnosePrices(r))
		if cause, fix, faulty := strings.Cut(store.DiskFault(l.Planning()), ": "); faulty {
			ofLine = append(ofLine, Diagnosis{"disk", HealthFault, cause, fix})
		}
	}
	if _, err := proc.ShellPath(); err != nil {
		cause, fix, _ := strings.Cut(err.Error(), ": ")
		ofLine = append(ofLine, Diagnosis{"sh", HealthFault, cause, fix})
	}
	if gh.Health == HealthFault && !needsGH {
		gh.Health, gh.Message = HealthWarning, gh.Message+"; only pull requests and CI on GitHub need it"
	}
	return append([]Diagnosis{git, gh}, ofLine...)
}

func diagnoseProgram(ctx context.Context, name string, major, minor int) Diagnosis {
	fault := func(message string) Diagnosis {
		return Diagnosis{name, HealthFault, message, fmt.Sprintf("install %s %d.%d or later", name, major, minor)}
	}
	if _, err := exec.LookPath(name); err != nil {
		return fault("not on PATH")
	}
	out, err := proc.Run(ctx, proc.Program{Path: name, Args: []string{"--version"}, Timeout: 10 * time.Second})
	if err != nil {
		return fault(err.Error())
	}
	version := make([]int, 2)
	if _, err := fmt.Sscanf(string(out.Stdout), name+" version %d.%d", &version[0], &version[1]); err != nil {
		return fault("`" + name + " --version` gives no version")
	}
	number := strings.Fields(string(out.Stdout))[2]
	if slices.Compare(version, []int{major, minor}) < 0 {
		return fault(number + " is too old")
	}
	return Diagnosis{name, HealthOK, number, ""}
}

func diagnoseSettings(r *load.Reader) []Diagnosis {
	_, badPrices := r.Prices()
	_, badTargets := load.ReadTargets(r.Store.Path(store.Targets))
	found := lists.Map(slices.Concat(r.World.Problems, badPrices, badTargets), func(f Finding) Diagnosis {
		return Diagnosis{"settings", HealthFault, f.Message, f.Fix}
	})
	switch checks := lists.Map(r.World.Settings.Checks, func(c doc.Check) string { return c.Name }); {
	case len(found) > 0:
		return found
	case r.World.Shadow():
		return []Diagnosis{{"settings", HealthWarning, "shadow mode records, and blocks nothing", `remove "mode" from ` + string(store.Settings)}}
	case len(checks) == 0:
		return []Diagnosis{{"settings", HealthWarning, "no checks are set, so only a plan's own criteria are run", `add "checks" to ` + string(store.Settings)}}
	default:
		return []Diagnosis{{"settings", HealthOK, "checks: " + strings.Join(checks, ", "), ""}}
	}
}

// diagnoseCI offers pull requests where the repository has a CI that would see work only after it has landed.
func diagnoseCI(r *load.Reader) []Diagnosis {
	if r.World.Settings.Land != "" || !evidence.HasRemoteCI(r.Ctx, r.Store.Root, r.World.Remote()) {
		return nil
	}
	return []Diagnosis{{
		"ci", HealthWarning, "work lands before the GitHub workflows have seen it",
		`to wait for them, set "land": "pr" in ` + string(store.Settings) + `; to keep this, set "land" to "commit" or "branch"`,
	}}
}

func diagnoseLedgers(r *load.Reader) []Diagnosis {
	key, err := r.Store.Key()
	if err != nil {
		return []Diagnosis{{"key", HealthFault, r.Store.KeyPath() + " cannot be read as a key", "restore it; or else delete it, and " + runRepair}}
	}
	recorded, errRecorded := r.Store.Recorded()
	marked, errMarked := r.Store.Open()
	switch err := errors.Join(errRecorded, errMarked); {
	case err != nil:
		return []Diagnosis{{"ledgers", HealthFault, err.Error(), "make " + string(store.Ledgers) + " a readable folder"}}
	case key == nil && len(recorded) > 0:
		return []Diagnosis{{"key", HealthFault, r.Store.KeyPath() + " is missing, so no ledger counts", "restore it; or else " + runRepair + ", which sets them all aside"}}
	}
	var faults []Diagnosis
	var open []ID
	for _, id := range recorded {
		ledger, fix := r.Store.Read(key, id), runRepair
		if errors.Is(ledger.Damage, event.ErrNewer) {
			fix = "upgrade gd"
		}
		if ledger.Damage != nil {
			faults = append(faults, Diagnosis{"ledgers", HealthFault, fmt.Sprintf("%s: %v", store.LedgerFile(id), ledger.Damage), fix})
		} else if !flow.Closed(ledger.Log) {
			open = append(open, id)
		}
	}
	if lost := slices.DeleteFunc(slices.Clone(open), func(id ID) bool { return slices.Contains(marked, id) }); len(lost) > 0 {
		faults = append(faults, Diagnosis{"ledgers", HealthFault, fmt.Sprintf("the index of open items lacks %v", lost), runRepair})
	}
	keyFound := Diagnosis{"key", HealthOK, r.Store.KeyPath(), ""}
	if key == nil {
		keyFound.Message = "none yet; the first event makes it"
	}
	if len(faults) > 0 {
		return append([]Diagnosis{keyFound}, faults...)
	}
	return []Diagnosis{keyFound, {"ledgers", HealthOK, fmt.Sprintf("%d sound, %d of them open", len(recorded), len(open)), ""}}
}

// diagnosePrices names the models that are routed to, or have run lately, and have no price.
func diagnosePrices(r *load.Reader) []Diagnosis {
	models := slices.Concat(r.Routing.Ladder, slices.Collect(maps.Values(r.World.Settings.Run.Posts)))
	for _, tier := range r.Routing.Tiers {
		models = slices.Concat(models, []string{tier.Executor}, tier.Reviewers, tier.Verifiers)
	}
	runs := bill.Apart(r.Store)
	for _, it := range append(lists.Map(r.Open(), r.Item), r.Lately()...) {
		runs = append(runs, measure.AgentRuns(it)...)
	}
	prices, _ := r.Prices()
	models = lists.Filter(append(models, lists.Map(runs, func(run spc.Run) string { return run.Model })...), func(model string) bool {
		return model != "" && model != string(codex.Host{}.Model()) && !prices.Has(model)
	})
	if len(models) == 0 {
		return nil
	}
	slices.Sort(models)
	return []Diagnosis{{"prices", HealthWarning, "no price for " + strings.Join(slices.Compact(models), ", ") + ", so `gd cost` leaves that out", "add it to " + string(store.Pricing)}}
}

// diagnoseRepository names what git's own folder, or the layout of the checkout, holds for the person to know.
func diagnoseRepository(r *load.Reader) (found []Diagnosis) {
	lost := r.Store.Lost()
	for _, id := range lost {
		found = append(found, Diagnosis{"ledgers", HealthFault, fmt.Sprintf("%s: %v", store.LedgerFile(id), event.ErrLost), "if a stash holds it, run `git stash pop`; or else " + runRepair})
	}
	orphans, _ := evidence.Orphans(r.Ctx, r.Store.Root) // git's own row says if it does not run
	for _, id := range lists.Filter(orphans, func(id ID) bool { return !slices.Contains(lost, id) }) {
		found = append(found, Diagnosis{
			"refs", HealthWarning, fmt.Sprintf("refs/gd/%s holds snapshots of an item that has no ledger", id),
			fmt.Sprintf("if it is unfinished, write its plan again, and %s; or else `git for-each-ref --format='delete %%(refname)' refs/gd/%s | git update-ref --stdin`", runRepair, id),
		})
	}
	worktrees := false
	for _, id := range r.Open() {
		switch b := r.Item(id).Branched(); {
		case b == nil:
		case r.Store.IsAstray(b.Dir):
			found = append(found, Diagnosis{"worktrees", HealthFault, b.Dir + " is tied to the place that the repository was moved or copied from", "run `gd status`, which ties it to this one"})
		case !r.IsCheckout(b.Dir):
			found = append(found, Diagnosis{"worktrees", HealthFault, b.Dir + " is gone, or git no longer knows it", "run `gd branch " + string(id) + "`"})
		default:
			worktrees = true
		}
	}
	for _, c := range lists.Filter(detect.Crawlers(r.Store.Root), func(detect.Crawler) bool { return worktrees }) {
		found = append(found, Diagnosis{"worktrees", HealthWarning, "your own runs of " + c.Name + " also collect the tests in " + string(store.Worktrees), c.Cure})
	}
	if sparse, _ := (git.Repo{Dir: r.Store.Root}).LeavesOutPlanning(r.Ctx); sparse {
		found = append(found, Diagnosis{"checkout", HealthWarning, "the sparse checkout leaves out .planning, so git may take it off the disk", "run `gd init`, which adds it"})
	}
	kept := store.KeptFolder(r.Store.Root)
	if entries, _ := os.ReadDir(kept); len(entries) > 0 {
		found = append(found, Diagnosis{"kept", HealthOK, fmt.Sprintf("%s has %s of what gd took out of its way; delete any that you do not need", kept, plain.Count(len(entries), "folder")), ""})
	}
	return found
}

// Repair keeps the valid start of each damaged ledger, sets the whole file aside, and rebuilds the index of open
// items. It takes up again what git still holds of the rest, and of an item whose ledger is gone. No go or grant from
// before a repair counts. A ledger in a newer format is left alone. Only a person may ask for this. The notes say
// what was done.
func (l *Line) Repair(ctx context.Context) (notes []string, err error) {
	err = l.load.Change(ctx, func(c *load.Change) (err error) {
		notes, err = c.Repair()
		return err
	})
	return notes, err
}
