package specs

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/lists"
)

var (
	kiroTitle    = lazy(`(?i)^requirements?( document| specification)?\s*([:—–-]\s*|$)|\s*[:—–-]?\s*requirements( document)?$`)
	introduction = lazy(`(?i)^(introduction|overview|project description)`)
	// kiroHeading matches "Requirement 3", in whatever language.
	kiroHeading = lazy(`^(?:\pL+[ -]?)?(\d+(?:\.\d+)?)(?:[\s.:：(（—–-]+|$)`)
	link        = lazy(`(?im)(?:(?:[_*]|^\s*- )(?:requirements?|要件|需求)|validates)[*_]*\s*[:：](.*)$`)
	kiroNeeds   = lazy(`(?im)[_*]depends(?: on)?\s*:(.*)$`)
	kiroSpan    = lazy(`(?i)^(?:req(?:uirements?)?\.? *|tasks? )?(\d+(?:\.\d+)*)(?:\s*[–~〜-]\s*(\d+(?:\.\d+)*))?\.?\s*(?:[(（].*)?$`)
	checkpoint  = lazy(`(?i)^(final )?checkpoint`)
)

func readKiro(r *reader) {
	page := r.page("requirements.md")
	r.Request = page.title(kiroTitle())
	r.limits(page, r.glance("design.md"))
	for _, h := range page.sections(introduction()) {
		r.addToGoal(takeOpening(h))
	}
	for _, h := range page.sections(kiroHeading()) {
		isChapter := slices.ContainsFunc(h.sections(kiroHeading()), func(inner *node) bool { return len(acceptance(inner)) > 0 })
		if h.kind == heading && !isChapter && !phase().MatchString(h.bare()) && len(acceptance(h)) > 0 {
			r.kiroRequirement(h)
		}
	}
	for _, req := range requirements(page) {
		r.criterion(req.at, req.id, req.text)
	}

	tasks := r.page("tasks.md")
	steps := r.steps(tasks, isStep)
	var last group
	all := groups(steps, func(s step) group {
		top, _, _ := strings.Cut(s.id, ".")
		title := strings.Trim(headingNumber().ReplaceAllString(emphasis.Replace(firstLine(s.text)), ""), " *")
		switch {
		case (s.id == "" || s.id[0] == 'T') && !s.at.inItem():
			last = byHeading(topHeading(s, steps))
		case s.id == "" || top == last.id || last.id != "" && checkpoint().MatchString(title): // it is a part of the task before it
		case s.id != top && topHeading(s, steps) != nil:
			last = group{id: top, title: byHeading(topHeading(s, steps)).title}
		default:
			last = group{id: top, title: cmp.Or(title, top)}
		}
		return last
	})
	r.kiroTasks(all)
	r.order(tasks, all)
}

// acceptance lists the criteria of a requirement: the entries under its heading for them, or else its first numbered list.
func acceptance(h *node) []*node {
	if listed := lists.Filter(h.all(), func(n *node) bool { return isNumbered(n) && n.under(scenarios()) != nil }); len(listed) > 0 {
		return listed
	}
	listed := lists.Filter(h.all(), func(n *node) bool { return isNumbered(n) && (n.number > 0 || ownNumber().MatchString(n.text)) })
	return lists.Filter(listed, func(n *node) bool { return n.parent == listed[0].parent || n.inItem() })
}

func (r *reader) kiroRequirement(h *node) {
	r.numbered(kiroHeading().FindStringSubmatch(h.bare())[1]+".", acceptance(h))
	h.taken = true
	r.addToGoal(h.bare() + ": " + cmp.Or(h.takeLabelled("user story|objective"), takeOpening(h)))
}

func (r *reader) kiroTasks(all []*group) {
	var stepIDs []string
	for _, g := range all {
		stepIDs = append(stepIDs, lists.Map(g.steps, func(s step) string { return s.id })...)
		covers := r.linked(g, link(), r.criterionIDs(), "requirement")
		r.task(g, lists.Filter(r.criterionIDs(), func(id string) bool { return slices.Contains(covers, id) }))
	}
	for _, g := range all {
		r.depend(g.id, holding(all, r.linked(g, kiroNeeds(), stepIDs, "task")...)...)
	}
}

// linked lists the ids that a group's steps name in lines such as "_Requirements: 1.1, 2.3_". Prose names none.
func (r *reader) linked(g *group, line *regexp.Regexp, ids []string, noun string) []string {
	var found []string
	for _, s := range g.steps {
		for _, m := range line.FindAllStringSubmatch(s.text, -1) {
			for piece := range strings.FieldsFuncSeq(strings.ReplaceAll(m[1], " and ", ","), func(r rune) bool { return strings.ContainsRune(",;、，", r) }) {
				var named []string
				piece = strings.Trim(piece, " *_")
				if ends := kiroSpan().FindStringSubmatch(piece); ends != nil {
					named = span(ids, ends[1], ends[2])
				} else if slices.Contains(ids, piece) {
					named = []string{piece}
				}
				if found = append(found, named...); named == nil && piece != "" && !nothingOpen().MatchString(piece) {
					r.unclear(s.at, "%s names no %s", doc.Quote(piece), noun)
				}
			}
		}
	}
	return found
}
