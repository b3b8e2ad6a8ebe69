package specs

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/plain"
)

// A reader fills in a feature from one folder. After its first error, the feature is of no use.
type reader struct {
	Feature
	dir string
	err error
	// pages are the files whose leftovers are listed by section.
	pages []*node
}

func (r *reader) path(name string) string { return filepath.ToSlash(filepath.Join(r.dir, name)) }

func (r *reader) fail(err error) { r.err = cmp.Or(r.err, err) }

func (r *reader) unclear(at *node, format string, args ...any) {
	r.Unclear = lists.AppendNew(r.Unclear, Note{at.file, at.line, fmt.Sprintf(format, args...)})
}

var (
	conflict = lazy(`(?ms)^<{7} .*^>{7} `)
	// Editors and web pages leave these, and Markdown takes none of them for a space.
	oddSpaces = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\u200b", "", "\ufeff", "")
)

// text reads a file, named from the folder and in any case. One that is not there is empty.
func (r *reader) text(name string) (file, text string) {
	dir, base := filepath.Split(name)
	names := lists.Filter(named(filepath.Join(r.dir, dir), "*"), func(other string) bool { return strings.EqualFold(other, base) })
	if len(names) == 0 {
		return r.path(name), ""
	}
	file = r.path(dir + names[0])
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() { // a FIFO would wait for a writer
		r.fail(bad(file, 0, "it is not a regular file", "replace it with one"))
		return file, ""
	}
	f, err := os.Open(file)
	if err == nil {
		defer f.Close()
		text, err = Text(file, f)
	}
	if r.fail(err); strings.TrimSpace(text) == "" {
		r.unclear(&node{file: file}, "it is empty")
	}
	return file, norm.NFC.String(oddSpaces.Replace(text))
}

// markdown reads a Markdown file. hidden is the place from which a fence or a comment that is never closed hides it.
func (r *reader) markdown(name string) (root *node, hidden Note) {
	file, text := r.text(name)
	_, body := cutFrontMatter(text)
	root, hidden = parse(file, body)
	if at := conflict().FindStringIndex(body); at != nil && !slices.ContainsFunc(root.all(), func(n *node) bool { return n.kind == code && conflict().MatchString(n.text) }) {
		r.fail(bad(file, lineAt(body, at[0]), "it holds a merge conflict", "resolve it"))
	}
	return root, hidden
}

// glance reads a file of which only a part belongs to the feature, so that a hidden end need not stop the import.
func (r *reader) glance(name string) *node {
	root, hidden := r.markdown(name)
	if hidden.Text != "" {
		r.Unclear = append(r.Unclear, hidden)
	}
	return root
}

// page reads a whole file, and sees to it that what is not taken from it is listed.
func (r *reader) page(name string) *node {
	root, hidden := r.markdown(name)
	if hidden.Text != "" {
		r.fail(bad(hidden.File, hidden.Line, hidden.Text, "close it"))
	}
	r.pages = append(r.pages, root)
	return root
}

// criterion adds one, and gives its id, which differs from the source's only if that is taken.
func (r *reader) criterion(at *node, id, statement string) string {
	if statement == "" {
		r.unclear(at, "%s has no words", id)
		return id
	}
	free := freeID(id, r.criterionIDs())
	if free != id {
		r.unclear(at, "%s is there twice, so this one is %s", id, free)
	}
	r.Criteria = append(r.Criteria, doc.SpecCriterion{ID: free, Statement: statement})
	return free
}

func (r *reader) criterionIDs() []string {
	return lists.Map(r.Criteria, func(c doc.SpecCriterion) string { return c.ID })
}

func (r *reader) taskIDs() []string {
	return lists.Map(r.Tasks, func(t doc.Task) string { return t.ID })
}

func freeID(id string, taken []string) string {
	free := id
	for n := 2; slices.Contains(taken, free); n++ {
		free = fmt.Sprintf("%s-%d", id, n)
	}
	return free
}

func (r *reader) addToGoal(text string) {
	r.Goal = strings.TrimSpace(r.Goal + "\n" + strings.TrimSuffix(text, ": "))
}

var (
	outOfScope    = lazy(`(?i)^[\d. ]*(out[- ]of[- ]scope|non[- ]?goals)\b`)
	openQuestions = lazy(`(?i)^[\d. ]*(open|unresolved|outstanding) questions\W*$`)
	needsAnswer   = lazy(`\[NEEDS CLARIFICATION\s*[:-]|[:：]\**\s*\[?NEEDS CLARIFICATION|\[NEEDS CLARIFICATION\]\W*$`)
	// These sections of a template speak of the spec itself.
	template    = lazy(`(?i)checklist|execution (flow|status)|quick guidelines`)
	nothingOpen = lazy(`(?i)^\W*(none|n/a|no open|no unresolved)\b|^(~~|\[x\])|^.*(?-i:\bRESOLVED\b)`)
)

// limits takes what some files leave out of scope, and what they leave open.
func (r *reader) limits(files ...*node) {
	for _, file := range files {
		for _, n := range file.all() {
			if n.kind != code && needsAnswer().MatchString(n.text) && n.under(openQuestions()) == nil && n.under(template()) == nil {
				r.Questions = lists.AppendNew(r.Questions, n.text)
			}
		}
		r.OutOfScope = lists.AppendNew(r.OutOfScope, takeEntries(file, outOfScope())...)
		r.Questions = lists.AppendNew(r.Questions, takeEntries(file, openQuestions())...)
	}
}

func takeEntries(file *node, title *regexp.Regexp) []string {
	var texts []string
	for _, section := range file.sections(title) {
		for _, entry := range lists.Filter(section.entries(), func(n *node) bool { return !n.taken }) {
			if text := entry.take(); text != "" && !nothingOpen().MatchString(text) {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

// matters matches what reads like a step, a requirement or a scenario.
var matters = lazy(`(?m)^\W*(\[[ xX]\] |T\d{3}\b.*\[US|(FR|NFR|SC)-\d+\W*:|(Requirement|Scenario):|\**(Given|GIVEN|WHEN)\b)|\bSHALL\b`)

// listLeftovers names all that has found no place, so that nothing is dropped in silence.
func (r *reader) listLeftovers() {
	for _, page := range r.pages {
		var sections []string
		for _, n := range lists.Filter(page.all(), func(n *node) bool { return !n.taken && n.kind != header && n.text != "" }) {
			if n.kind != code && matters().MatchString(n.text) && n.under(template()) == nil {
				r.unclear(n, "%s has no place", doc.Quote(n.text))
			} else if n.kind != heading && !n.isLabel() {
				sections = lists.AppendNew(sections, sectionOf(n))
			}
		}
		if len(sections) > 0 {
			r.Unread = append(r.Unread, Note{File: page.file, Text: strings.Join(sections, "; ")})
		}
	}
	var others []string
	_ = fs.WalkDir(os.DirFS(r.dir), ".", func(name string, e fs.DirEntry, err error) error {
		isPage := func(page *node) bool { return page.file == r.path(name) }
		if err == nil && !e.IsDir() && e.Name()[0] != '.' && !slices.ContainsFunc(r.pages, isPage) {
			others = append(others, name)
		}
		return nil
	})
	if len(others) > 0 {
		r.Unread = append(r.Unread, Note{File: r.path("."), Text: strings.Join(others, ", ")})
	}
}

var label = lazy(`^\*\*([^*]{1,40}?)(?:\*\*:|:\*\*)`)

// sectionOf names the widest section around a node from which nothing was taken, or else its label or its own section.
func sectionOf(n *node) string {
	name := ""
	if m := label().FindStringSubmatch(n.text); m != nil && n.kind == paragraph {
		name = m[1]
	}
	for up := n.parent; up != nil; up = up.parent {
		switch title := plain.Clip(up.bare(), 40); {
		case up.kind != heading:
		case up.level <= 1:
			return cmp.Or(name, "the top")
		case slices.ContainsFunc(up.all(), func(c *node) bool { return c.taken }):
			return cmp.Or(name, "part of "+title)
		default:
			name = title
		}
	}
	return name
}
