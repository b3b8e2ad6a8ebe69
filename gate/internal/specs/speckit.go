package specs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/lists"
)

var (
	specKitTitle = lazy(`(?i)^feature spec\w*\s*:\s*`)
	// story matches "User Story 2 - Title", and in another language a numbered heading that ends in a priority.
	story     = lazy(`(?i)^\W*(?:user story|story|US)[ -]?(\d+[a-z]?)\b[\s:：—–-]*(.*)|^[^\d-]+(\d+[a-z]?)\b[\s:：—–-]*(.*[(（][^()]*\bP\d.*)`)
	onlyStory = lazy(`(?i)^primary user story`)
	scenarios = lazy(`(?i)^acceptance (scenarios|criteria)`)
	// given matches Given, When and Then, or the three bold words that stand for them in another language.
	given    = lazy(`(?i)^[*_]*given\b|\bwhen\b.*\bthen\b|^(\*\*[\pL ]{1,12}\*\*[^*]+){3}`)
	storyTag = lazy(`\[US[^\]]*\]`)
	// storyNumbers matches "US2", "US1+US2" and "User Stories 3 & 4".
	storyNumbers = lazy(`(?i)\b(?:US-?|user stor(?:y|ies) )\d+[a-z]?(?:\s*(?:[,+&/–-]|and)\s*(?:US-?)?\d+[a-z]?\b)*`)
	numberOrSpan = lazy(`(\d+(?:\.\d+)?[a-z]?)\b(?:\s*[–-]\s*(?:US|T)?(\d+(?:\.\d+)?[a-z]?)\b)?`)
)

func readSpecKit(r *reader) {
	spec := r.page("spec.md")
	if len(spec.sections(requirementName())) > 0 && len(spec.sections(story())) == 0 {
		r.fail(bad(spec.file, 0, "this is a spec of OpenSpec, and not a change", "name a folder that has a proposal.md, under openspec/changes"))
	}
	r.Request = spec.title(specKitTitle())
	if input := strings.TrimPrefix(spec.takeLabelled("input"), "User description: "); input != "" {
		r.Request = strings.TrimPrefix(r.Request+": "+strings.Trim(input, `"“”`), ": ")
	}
	r.stories(spec)
	for _, req := range requirements(spec) {
		r.criterion(req.at, req.id, req.text)
	}
	r.limits(spec, r.glance("plan.md"))

	tasks := r.page("tasks.md")
	steps := r.steps(tasks, func(n *node) bool { // the template has checklists too, outside the phases
		return isStep(n) && (n.kind == heading || hasStepID(n) || n.under(phase()) != nil && !n.inItem())
	})
	all := groups(steps, func(s step) group {
		if h := s.at.under(phase()); h != nil {
			return byHeading(h)
		}
		if told := r.storiesIn(storyTag().FindString(s.text)); len(told) == 1 {
			return group{id: told[0], title: storyTitle(spec, told[0])}
		}
		return byHeading(topHeading(s, steps))
	})
	for _, g := range all {
		r.task(g, r.coveredBy(g))
	}
	r.order(tasks, all)
}

// stories takes each story's words into the goal, and numbers its scenarios as US1.2.
func (r *reader) stories(spec *node) {
	for _, h := range storyHeadings(spec) {
		id, title := storyOf(h)
		listed := lists.Filter(h.all(), func(n *node) bool {
			return isNumbered(n) && (n.under(scenarios()) != nil || given().MatchString(n.text))
		})
		r.numbered(id+".", listed)
		if len(listed) == 0 {
			r.unclear(h, "%s has no list of scenarios", id)
		}
		h.taken = true
		r.addToGoal(id + " " + title + ": " + takeOpening(h))
	}
	// Earlier templates have one story, and one list.
	for _, h := range spec.sections(onlyStory()) {
		r.addToGoal(h.takeBelow())
	}
	var loose []*node
	for _, h := range spec.sections(scenarios()) {
		loose = lists.AppendNew(loose, lists.Filter(h.all(), func(n *node) bool { return !n.taken && isNumbered(n) && !requirement().MatchString(n.text) })...)
	}
	r.numbered("AS", loose)
}

func storyHeadings(spec *node) []*node {
	return lists.Filter(spec.sections(story()), func(h *node) bool { return h.under(story()) == nil })
}

func storyOf(h *node) (id, title string) {
	m := story().FindStringSubmatch(h.bare())
	return "US" + m[1] + m[3], m[2] + m[4]
}

// takeOpening takes the paragraph that a section starts with.
func takeOpening(h *node) string {
	if len(h.children) == 0 || h.children[0].kind != paragraph || h.children[0].isLabel() {
		return ""
	}
	return h.children[0].take()
}

func storyTitle(spec *node, id string) string {
	for _, h := range storyHeadings(spec) {
		if own, title := storyOf(h); own == id {
			return cmp.Or(title, id)
		}
	}
	return id
}

// storiesIn lists the stories that a text names.
func (r *reader) storiesIn(text string) []string {
	var ids []string
	for _, named := range storyNumbers().FindAllString(text, -1) {
		for _, m := range numberOrSpan().FindAllStringSubmatch(named, -1) {
			ids = lists.AppendNew(ids, "US"+m[1])
			for _, id := range span(r.criterionIDs(), "US"+m[1], "US"+cmp.Or(m[2], m[1])) {
				outer, _, _ := strings.Cut(id, ".")
				ids = lists.AppendNew(ids, outer)
			}
		}
	}
	return ids
}

// storiesOf lists the stories that a group's title or its steps' tags name.
func (r *reader) storiesOf(g *group) []string {
	ids := r.storiesIn(g.title)
	for _, s := range g.steps {
		ids = lists.AppendNew(ids, r.storiesIn(strings.Join(storyTag().FindAllString(s.text, -1), " "))...)
	}
	return ids
}

// coveredBy lists the scenarios of a group's stories, and the requirements that its steps name.
func (r *reader) coveredBy(g *group) []string {
	ids := r.criterionIDs()
	var covers []string
	for _, id := range r.storiesOf(g) {
		if span(ids, id, "") == nil {
			r.unclear(cmp.Or(g.at, g.steps[0].at), "spec.md has no scenario of %s", id)
		}
		covers = append(covers, span(ids, id, "")...)
	}
	for _, s := range g.steps {
		for _, m := range requirementSpan().FindAllStringSubmatch(s.text, -1) {
			named := span(ids, m[1], m[2])
			if named == nil && usualPrefix().MatchString(m[1]) {
				r.unclear(s.at, "spec.md has no %s", m[0])
			}
			covers = append(covers, named...)
		}
	}
	return lists.Filter(ids, func(id string) bool { return slices.Contains(covers, id) })
}
