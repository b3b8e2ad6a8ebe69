package specs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/lists"
)

const denial = `(?:not|n['’]t|never|no longer|may|might) `

var (
	dependencies = lazy(`(?i)depend[eê]nc|依存|依赖|依賴|의존`)
	needsLine    = lazy(`(?im)^\W*(?:depends on|dependenc(?:y|ies)|blocked by) ?:(.*)`)
	// waitsFor gives a clause such as "Depends on Phase 2", up to the remark that follows it.
	waitsFor = lazy(`(?i)(` + denial + `)?(?:\b(?:depends? (?:only )?on|(?:start|come)s? (?:only )?after)|^after|^requires):? (.+?)` +
		`(?: [—–-] |[—;()]|\. |, (?:can|may|no)\b| (?:for|but|not|independent\w*|parallel\w*) |$)`)
	denied       = lazy(`(?i)` + denial + `$`)
	clauseStart  = lazy(`^.*(?:;|\. |\bbut )`)
	blocksAll    = lazy(`(?i)\bblocks all (?:user )?stor`)
	everyStory   = lazy(`(?i)\ball (?:\w+ ){0,2}stor(?:y|ies)|^user stories(?: \(|$)`)
	everything   = lazy(`(?i)\ball (?:(?:previous|prior|preceding|earlier|other) )?phases|^everything\b`)
	comesBefore  = lazy(`^([^;—]+?) (?:before|blocks?) ([^;—]+)`)
	phaseNumbers = lazy(`(?i)\bphases? \d[\d.]*[a-z]?(?:\s*(?:[,+&/–-]|and)\s*\d[\d.]*[a-z]?\b)*`)
	phaseNames   = lazy(`(?i)\b(setup|foundation|polish)`)
	stepSpan     = lazy(`\b(T\d+[A-Za-z]?)\b(?:\s*[–-]\s*(T\d+[A-Za-z]?)\b)?`)
	// stepNumbers matches "Task 1.2" and "Tasks 2.1-2.3 and 3.1".
	stepNumbers = lazy(`\b` + taskWord + `\d+\.\d+(?:\s*(?:[,+&/–-]|and)\s*\d+\.\d+)*`)
)

// order reads what tasks.md says of dependencies: in a task's own words, and in the lists under its heading for them.
func (r *reader) order(tasks *node, all []*group) {
	for i, g := range all {
		for _, s := range g.steps {
			for _, object := range awaited(strings.ReplaceAll(emphasis.Replace(s.text), "\n", "; ")) {
				r.depend(g.id, stepsIn(object, all)...)
			}
		}
		for _, m := range needsLine().FindAllStringSubmatch(emphasis.Replace(strings.Join(r.Tasks[i].Steps, "\n")), -1) {
			if objects := awaited("after " + m[1]); len(objects) > 0 && !nothingOpen().MatchString(m[1]) {
				r.depend(g.id, r.groupsByID(objects[0], all)...)
			}
		}
	}
	for _, n := range tasks.all() {
		if n.kind == item && !n.taken && n.under(dependencies()) != nil {
			r.dependency(n, all)
		}
	}
	for _, h := range tasks.sections(dependencies()) {
		isRead := slices.ContainsFunc(h.all(), func(n *node) bool { return n.taken })
		if h.kind == heading && !h.taken && !isRead && h.under(dependencies()) == nil && len(all) > 1 {
			r.unclear(h, "no dependency was read from %s", doc.Quote(h.bare()))
		}
	}
}

// awaited lists what a text says that something waits for.
func awaited(text string) []string {
	var objects []string
	for _, m := range waitsFor().FindAllStringSubmatch(text, -1) {
		if m[1] == "" {
			objects = append(objects, m[2])
		}
	}
	return objects
}

// dependency reads a line such as "US2 (Phase 4): Depends on Foundational", or "T012 depends on T003".
func (r *reader) dependency(n *node, all []*group) {
	subject, words, labelled := strings.Cut(n.bare(), ":")
	if words = strings.TrimSpace(words); !labelled {
		subject, words = "", subject
	}
	stated := false
	state := func(waiting, on []string, loosely bool) {
		stated, n.taken = true, n.taken || len(waiting) > 0 && len(on) > 0
		for _, id := range waiting {
			// Words about many tasks, such as "all stories", say nothing of their order among themselves.
			earlier := r.taskIDs()[:slices.Index(r.taskIDs(), id)]
			r.depend(id, lists.Filter(on, func(other string) bool { return !loosely || slices.Contains(earlier, other) })...)
		}
	}
	if at := blocksAll().FindStringIndex(words); at != nil && !denied().MatchString(words[:at[0]]) {
		state(r.groupsIn("all stories", all), r.subjects(subject, all), true)
	}
	if m := comesBefore().FindStringSubmatch(words); m != nil && !denied().MatchString(m[1]+" ") && len(r.groupsIn(m[1]+" "+m[2], all)) > 0 {
		state(r.groupsIn(m[2], all), r.groupsIn(m[1], all), true)
	}
	for _, at := range waitsFor().FindAllStringSubmatchIndex(words, -1) {
		// In "T003 depends on T001", the steps just before the verb are what waits.
		clause, object := clauseStart().ReplaceAllString(words[:at[0]], ""), words[at[4]:at[5]]
		waiting := stepsIn(clause, all)
		if len(waiting) == 0 {
			waiting = r.subjects(cmp.Or(subject, clause), all)
		}
		if isDenied := at[2] >= 0; !isDenied {
			state(waiting, r.groupsIn(object, all), len(waiting) > 1 || everyStory().MatchString(object) || everything().MatchString(object))
		}
	}
	if stated && !n.taken {
		r.unclear(n, "the dependency in %s names no task", doc.Quote(n.bare()))
	}
}

// subjects lists the groups that a line is about. A phase's number is surer than the words beside it.
func (r *reader) subjects(text string, all []*group) []string {
	if ids := r.groupsIn(phaseNumbers().FindString(text), all); len(ids) > 0 && !everyStory().MatchString(text) {
		return ids
	}
	return r.groupsIn(text, all)
}

// groupsByID lists the groups that a text names by number, by story or by a step.
func (r *reader) groupsByID(text string, all []*group) []string {
	ids := stepsIn(text, all)
	for _, m := range numberOrSpan().FindAllStringSubmatch(strings.Join(phaseNumbers().FindAllString(text, -1), " "), -1) {
		ids = lists.AppendNew(ids, span(r.taskIDs(), "phase-"+m[1], "phase-"+cmp.Or(m[2], m[1]))...)
	}
	for _, id := range r.storiesIn(text) {
		ids = lists.AppendNew(ids, r.groupsOfStory(id, all)...)
	}
	return ids
}

// groupsIn also knows the groups by their usual names, and words such as "all stories".
func (r *reader) groupsIn(text string, all []*group) []string {
	ids := r.groupsByID(text, all)
	for _, g := range all {
		isCalled := func(name string) bool { return strings.HasPrefix(strings.ToLower(g.title), strings.ToLower(name)) }
		if slices.ContainsFunc(phaseNames().FindAllString(text, -1), isCalled) || everything().MatchString(text) || everyStory().MatchString(text) && r.isStory(g) {
			ids = lists.AppendNew(ids, g.id)
		}
	}
	return ids
}

// groupsOfStory prefers those that are named after a story to those that only have a step of it.
func (r *reader) groupsOfStory(id string, all []*group) []string {
	named := lists.Filter(all, func(g *group) bool { return g.id == id || slices.Contains(r.storiesIn(g.title), id) })
	if len(named) == 0 {
		named = lists.Filter(all, func(g *group) bool { return r.isStory(g) && slices.Contains(r.storiesOf(g), id) })
	}
	return lists.Map(named, func(g *group) string { return g.id })
}

func (r *reader) isStory(g *group) bool {
	return len(r.storiesIn(g.title)) > 0 || len(r.storiesOf(g)) > 0 && !phaseNames().MatchString(g.title)
}

// stepsIn lists the groups whose steps a text names.
func stepsIn(text string, all []*group) []string {
	var stepIDs, named []string
	for _, g := range all {
		stepIDs = append(stepIDs, lists.Map(g.steps, func(s step) string { return s.id })...)
	}
	numbered := numberOrSpan().FindAllStringSubmatch(strings.Join(stepNumbers().FindAllString(text, -1), " "), -1)
	for _, m := range append(stepSpan().FindAllStringSubmatch(text, -1), numbered...) {
		named = append(named, span(stepIDs, m[1], m[2])...)
	}
	return holding(all, named...)
}
