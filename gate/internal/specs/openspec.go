package specs

import (
	"os"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/lists"
)

var (
	openSpecTitle   = lazy(`(?i)^(change proposal|change|proposal)\s*(:\s*|$)`)
	purpose         = lazy(`(?i)^(why|what changes|summary|motivation|problem)$`)
	delta           = lazy(`(?i)^(added|modified|removed|renamed) requirements`)
	requirementName = lazy(`(?i)^requirement\s*[:：]\s*`)
	scenarioName    = lazy(`(?i)^scenario\s*[:：]\s*`)
	specFile        = lazy(`(?i)(/spec)?\.md$`)
	renamed         = lazy(`(?i)^(from|to)\s*:\s*(?:#+\s*requirement\s*:\s*)?(.+)`)
)

func readOpenSpec(r *reader) {
	proposal := r.page("proposal.md")
	r.Request = proposal.title(openSpecTitle())
	r.limits(proposal, r.glance("design.md"))
	for _, h := range proposal.sections(purpose()) {
		r.addToGoal(h.takeBelow())
	}
	deltas, _ := doublestar.Glob(os.DirFS(r.dir), "specs/**/*.[mM][dD]", doublestar.WithFilesOnly())
	slices.Sort(deltas)
	for _, name := range deltas {
		r.deltas(r.page(name), specFile().ReplaceAllString(strings.TrimPrefix(name, "specs/"), ""))
	}
	tasks := r.page("tasks.md")
	steps := r.steps(tasks, isStep)
	all := groups(steps, func(s step) group { return byHeading(topHeading(s, steps)) })
	for _, g := range all {
		r.task(g, nil)
	}
	r.order(tasks, all)
}

// deltas takes what one capability's file adds, modifies, removes and renames.
func (r *reader) deltas(file *node, capability string) {
	for _, h := range file.sections(requirementName()) {
		name, verb := requirementName().ReplaceAllString(h.bare(), ""), ""
		if section := h.under(delta()); section != nil {
			verb = strings.ToUpper(delta().FindStringSubmatch(section.bare())[1]) + " "
		}
		cases := lists.Filter(h.sections(scenarioName()), func(s *node) bool { return s.under(requirementName()) == h })
		texts := lists.Map(cases, (*node).take)
		h.taken = true
		id := r.criterion(h, r.idFor("", capability, name), strings.TrimSpace(verb+"Requirement of "+capability+": "+name+"\n"+h.takeBelow()))
		for i, s := range cases {
			r.criterion(s, r.idFor(id+".", capability, scenarioName().ReplaceAllString(s.bare(), "")), texts[i])
		}
	}
	var from *node
	for _, n := range file.all() {
		switch m := renamed().FindStringSubmatch(n.bare()); {
		case m == nil || n.taken || n.under(delta()) == nil:
		case strings.EqualFold(m[1], "from"):
			from = n
		case from != nil:
			r.criterion(from, r.idFor("renamed.", capability, m[2]), "RENAMED Requirement of "+capability+"\n"+from.take()+"\n"+n.take())
			from = nil
		}
	}
}

// idFor spells a name, which is its id in OpenSpec, as one of gd's. If that is too long, loses letters or is taken,
// it ends in a digest, so that it does not depend on a place in a list.
func (r *reader) idFor(prefix, capability, name string) string {
	const most = 30
	id := doc.Slug(name)
	isForeign := strings.ContainsFunc(name, func(r rune) bool { return r > 0x2ff && !strings.ContainsRune("‘’“”–—", r) })
	if len(id) > most || id == "" || isForeign || slices.Contains(r.criterionIDs(), prefix+id) {
		id = strings.TrimLeft(strings.TrimRight(id[:min(len(id), most-5)], "-")+"-"+string(doc.HashOf(capability + "/" + name)[:4]), "-")
	}
	return prefix + id
}
