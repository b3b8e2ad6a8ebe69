package specs

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/lists"
)

// readGSD reads one phase. Each of its plans becomes a task.
func readGSD(r *reader) {
	folder, err := filepath.Abs(r.dir)
	r.fail(err)
	var plans []gsdPlan
	for _, name := range named(r.dir, gsdMark) {
		plans = append(plans, r.gsdPlan(name))
	}
	slices.SortStableFunc(plans, func(a, b gsdPlan) int { return cmp.Compare(a.wave, b.wave) })

	// The phases of a finished milestone lie in v1-phases, beside v1-REQUIREMENTS.md.
	above := "../../"
	if milestone, ok := strings.CutSuffix(filepath.Base(filepath.Dir(folder)), "-phases"); ok {
		above += milestone + "-"
	}
	number, _, _ := strings.Cut(filepath.Base(folder), "-")
	thisPhase := regexp.MustCompile(`(?i)\bphase 0*` + regexp.QuoteMeta(strings.TrimLeft(number, "0")) + `(?:[^\w.]|$)`)
	for _, h := range r.glance(above + "ROADMAP.md").sections(thisPhase) {
		if goal := h.takeLabelled("goal"); goal != "" && r.Goal == "" && phase().MatchString(h.bare()) {
			r.Request, r.Goal = byHeading(h).title, goal
		}
	}
	if r.Goal == "" {
		r.addToGoal(strings.Join(lists.Map(plans, func(p gsdPlan) string { return p.objective }), "\n"))
	}
	r.gsdRequirements(r.glance(above+"REQUIREMENTS.md"), thisPhase, plans)

	for _, p := range plans {
		covers := lists.Filter(r.criterionIDs(), func(id string) bool { return slices.Contains(p.requirements, id) })
		for i, truth := range p.truths {
			covers = append(covers, r.criterion(p.at, fmt.Sprintf("%s.%d", p.id, i+1), truth))
		}
		r.Tasks = append(r.Tasks, doc.Task{ID: freeID(p.id, r.taskIDs()), Title: p.title, Covers: covers, Steps: p.steps, VerifyCommand: InTurn(p.commands)})
	}
	for i, p := range plans {
		for _, name := range p.dependsOn {
			if on := slices.IndexFunc(plans, func(other gsdPlan) bool { return other.isCalled(name) }); on >= 0 {
				r.depend(r.Tasks[i].ID, r.Tasks[on].ID)
			} else {
				r.unclear(p.at, "it depends on %s, which is no plan of this phase: see that it is done first", doc.Quote(name))
			}
		}
	}
}

// gsdRequirements takes those that the plans name, and those that the table of traceability gives to the phase.
func (r *reader) gsdRequirements(file *node, thisPhase *regexp.Regexp, plans []gsdPlan) {
	var wanted []string
	for _, n := range file.all() {
		if id, rest, _ := strings.Cut(n.bare(), " | "); n.kind == row && n.under(traceability()) != nil {
			if n.taken = true; thisPhase.MatchString(rest) {
				wanted = append(wanted, id)
			}
		}
	}
	for _, p := range plans {
		wanted = append(wanted, p.requirements...)
	}
	r.OutOfScope = takeEntries(file, outOfScope())
	for _, req := range requirements(file) {
		if slices.Contains(wanted, req.id) {
			r.criterion(req.at, req.id, req.text)
		}
	}
	for _, p := range plans {
		if unknown := lists.Filter(p.requirements, func(id string) bool { return !slices.Contains(r.criterionIDs(), id) }); len(unknown) > 0 {
			r.unclear(p.at, "%s has no words for %s", filepath.Base(file.file), strings.Join(unknown, ", "))
		}
	}
}

var traceability = lazy(`(?i)traceab`)

// InTurn is one command that passes if each of these does. Each has a shell of its own, so that a cd does not last.
func InTurn(commands []string) string {
	if len(commands) == 1 {
		return commands[0]
	}
	return strings.Join(lists.Map(commands, func(command string) string {
		if strings.ContainsAny(command, "#\n") { // a comment or a here-document would take in the bracket
			return "( " + command + "\n)"
		}
		return "( " + command + " )"
	}), " && ")
}
