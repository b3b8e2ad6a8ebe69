package specs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/plain"
)

// A step is one entry of a tool's own task list.
type step struct {
	at *node
	// id is empty if the step has none. text starts with it, and has no box.
	id, text string
}

const taskWord = `(?i:tasks?|steps?|tareas?|tarefas?|tâches?|タスク|任务) ?`

var (
	// stepHeading matches "T001" and "Task 1.2". "Task 1" heads a group of steps.
	stepHeading = lazy(`^\W*(T\d{3}|` + taskWord + `\d+\.\d)`)
	box         = lazy(`^\[([ xX~/-]?)\](\\?\*\s)?\s*`)
	stepID      = lazy(`^[*\[\s]*(?:` + taskWord + `)?(T-?\d+[A-Za-z]?(?:\.\d+)*|\d+(?:\.\d+)*[a-z]?)(?:[\s.:*\]]|$)`)
)

// steps takes the nodes of a task list that pass a test. What is indented below a step is a part of it, unless it
// is a step itself.
func (r *reader) steps(page *node, is func(*node) bool) []step {
	nodes := lists.Filter(page.all(), is)
	steps := make([]step, len(nodes))
	for i, n := range slices.Backward(nodes) {
		if isTicked(n) {
			r.Ticked++
		}
		text := n.take()
		if m := box().FindStringSubmatch(text); m != nil {
			if text = text[len(m[0]):]; m[2] != "" {
				text += "\n(optional)"
			}
		}
		steps[i] = step{at: n, text: doc.Unticked(text)}
		if m := stepID().FindStringSubmatch(text); m != nil {
			steps[i].id = m[1]
		}
	}
	steps = lists.Filter(steps, func(s step) bool { return s.text != "" })
	if r.Steps += len(steps); len(steps) == 0 && len(page.children) > 0 {
		r.unclear(page, `it has no step that starts with a box, and no heading such as "Task 1.1"`)
	}
	return steps
}

func hasBox(n *node) bool { return n.kind != code && n.kind != raw && box().MatchString(n.text) }

// isTicked takes a heading for ticked if all the boxes below it are.
func isTicked(n *node) bool {
	if m := box().FindStringSubmatch(n.text); m != nil {
		return strings.EqualFold(m[1], "x")
	}
	boxes := lists.Filter(n.all(), hasBox)
	return len(boxes) > 0 && len(lists.Filter(boxes, isTicked)) == len(boxes)
}

func hasStepID(n *node) bool {
	return hasBox(n) && stepID().MatchString(box().ReplaceAllString(n.text, ""))
}

// isStep takes a box, or a heading such as "Task 1.2", for a step. Boxes without ids are a part of such a heading.
func isStep(n *node) bool {
	if n.kind == heading && stepHeading().MatchString(n.text) {
		return !slices.ContainsFunc(n.all(), hasStepID)
	}
	within := n.under(stepHeading())
	return hasBox(n) && (within == nil || !isStep(within))
}

// A group is the steps that become one task.
type group struct {
	id, title string
	// at is the heading that they are under, if that is what groups them.
	at    *node
	steps []step
}

// stepsInARun is the size of a task that is cut from a list which has no groups of its own.
const stepsInARun = 8

// groups sorts steps by the group that each names. Steps that name none are cut into runs.
func groups(steps []step, of func(step) group) []*group {
	var all []*group
	var run *group
	for _, s := range steps {
		g := of(s)
		i := slices.IndexFunc(all, func(old *group) bool { return old.at == g.at && old.id == g.id })
		switch {
		case g.id == "" && g.at == nil:
			if run == nil || run != all[len(all)-1] || len(run.steps) == stepsInARun {
				run = &group{title: firstLine(s.text)}
				all = append(all, run)
			}
			run.steps = append(run.steps, s)
		case i < 0:
			g.steps = []step{s}
			all = append(all, &g)
		default:
			all[i].steps = append(all[i].steps, s)
		}
	}
	for i, g := range all {
		if g.id == "" && g.at == nil && len(g.steps) > 1 {
			g.title += ", and " + plain.Count(len(g.steps)-1, "more step")
		}
		if g.id == "" {
			g.id = fmt.Sprintf("part-%d", i+1)
		}
	}
	return all
}

var headingNumber = lazy(`^\W*(?:(\pL+)\s*)?(\d+(?:\.\d+)*[A-Za-z]?)\b[\s.:：)—–-]*`)

// byHeading is the group of the steps under a heading, such as "Phase 2: Storage" or "2. Storage".
func byHeading(h *node) group {
	if h == nil {
		return group{}
	}
	g := group{at: h, title: h.bare()}
	if m := headingNumber().FindStringSubmatch(g.title); m != nil && (m[1] == "" || phase().MatchString(g.title)) {
		if g.id = m[2]; m[1] != "" {
			g.id = "phase-" + m[2]
		}
		if rest := g.title[len(m[0]):]; rest != "" {
			g.title = rest
		}
	}
	return g
}

var phase = lazy(`(?i)^\W*(phase|fase|etapa|étape|stage|フェーズ|阶段|階段)\s*\d`)

// topHeading is the widest heading above a step that is not above all of them, or the one that they all are directly under.
func topHeading(s step, all []step) *node {
	var top *node
	for up := s.at.parent; up != nil && up.parent != nil; up = up.parent {
		aboveAll := !slices.ContainsFunc(all, func(other step) bool { return !other.at.isBelow(up) })
		if up.kind == heading && (!aboveAll || top == nil && up.level > 1 && len(all) <= 2*stepsInARun) {
			top = up
		}
	}
	return top
}

func (n *node) isBelow(up *node) bool {
	return n.parent != nil && (n.parent == up || n.parent.isBelow(up))
}

// task adds a group as a task. What its heading's section says beside the steps comes first.
func (r *reader) task(g *group, covers []string) {
	var texts []string
	if g.at != nil {
		for _, n := range lists.Filter(g.at.all(), func(n *node) bool { return n.kind != heading && !n.isLabel() }) {
			if !n.taken && n.text != "" && !slices.ContainsFunc(n.all(), hasBox) {
				texts = append(texts, doc.Unticked(n.take()))
			}
		}
	}
	g.id = freeID(g.id, r.taskIDs())
	texts = append(texts, lists.Map(g.steps, func(s step) string { return s.text })...)
	r.Tasks = append(r.Tasks, doc.Task{ID: g.id, Title: g.title, Covers: covers, Steps: texts})
}

// depend says that one task waits for others.
func (r *reader) depend(id string, on ...string) {
	t := &r.Tasks[slices.Index(r.taskIDs(), id)]
	t.DependsOn = lists.AppendNew(t.DependsOn, lists.Filter(on, func(other string) bool { return other != id })...)
}

// holding lists the groups that have a step with one of these ids.
func holding(all []*group, stepIDs ...string) []string {
	var ids []string
	for _, g := range all {
		if slices.ContainsFunc(g.steps, func(s step) bool { return slices.Contains(stepIDs, s.id) }) {
			ids = append(ids, g.id)
		}
	}
	return ids
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return plain.Clip(line, 120)
}

// span lists the ids from one to another, or the one if last is empty. An id such as 3 also stands for 3.1 and 3.2.
// It is empty if either is not among them.
func span(ids []string, first, last string) []string {
	if last == "" {
		last = first
	}
	within := func(id, outer string) bool { return id == outer || strings.HasPrefix(id, outer+".") }
	start, end := slices.IndexFunc(ids, func(id string) bool { return within(id, first) }), -1
	for i, id := range ids {
		if within(id, last) {
			end = i
		}
	}
	if start < 0 || end < start {
		return nil
	}
	return lists.Filter(ids[start:end+1], func(id string) bool { return first != last || within(id, first) })
}
