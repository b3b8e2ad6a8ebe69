package doc

import (
	"slices"
	"strings"
)

// An Action is what a manifest entry does to its path.
type Action string

// The actions. A rename names its new path in To.
const (
	Create Action = "create"
	Modify Action = "modify"
	Delete Action = "delete"
	Rename Action = "rename"
)

// An Entry is one line of a plan's manifest. Path is a file or a glob, from the repository's root.
type Entry struct {
	Path   string `json:"path"`
	Action Action `json:"action"`
	To     string `json:"to,omitempty"`
	Change string `json:"change,omitempty"`
}

// IsGlob reports whether the entry can stand for more than one file.
func (e Entry) IsGlob() bool { return IsGlob(e.Path) }

// Matches reports whether the entry lets path change. A rename matches both of its ends. No glob reaches into
// .git or .planning.
func (e Entry) Matches(path string) bool {
	return (Match(e.Path, path) || e.To != "" && e.To == path) && !Protected(path)
}

// Covers reports whether the manifest lets path change.
func (p Plan) Covers(path string) bool {
	return slices.ContainsFunc(p.Manifest, func(e Entry) bool { return e.Matches(path) })
}

// IsTest reports whether RED locks path: whether a failing test that is not inline names it.
func (p Plan) IsTest(path string) bool {
	return slices.ContainsFunc(p.Criteria, func(c Criterion) bool {
		return c.FailingTest != nil && !c.FailingTest.Inline && MatchAny(c.FailingTest.Files, path)
	})
}

// Paths lists the manifest's paths and globs as written, with both ends of a rename, each once.
func (p Plan) Paths() []string {
	var paths []string
	for _, e := range p.Manifest {
		paths = append(paths, e.Path, e.To)
	}
	return distinct(paths)
}

// Overlap returns a path that both plans may change. Two globs overlap unless their fixed parts rule it out, and
// paths that differ only in case overlap, since many disks hold them as one file.
func (p Plan) Overlap(other Plan) (path string, ok bool) {
	theirs := other.Paths()
	for i, path := range theirs {
		theirs[i] = strings.ToLower(path)
	}
	for _, path := range p.Paths() {
		a := strings.ToLower(path)
		if i := slices.IndexFunc(theirs, func(b string) bool { return mayOverlap(a, b) }); i >= 0 {
			if IsGlob(path) {
				return other.Paths()[i], true
			}
			return path, true
		}
	}
	return "", false
}

func mayOverlap(a, b string) bool {
	if !IsGlob(a) || !IsGlob(b) {
		return Match(a, b) || Match(b, a)
	}
	headA, tailA := fixedEnds(a)
	headB, tailB := fixedEnds(b)
	return (strings.HasPrefix(headA, headB) || strings.HasPrefix(headB, headA)) &&
		(strings.HasSuffix(tailA, tailB) || strings.HasSuffix(tailB, tailA))
}

// fixedEnds returns what every match of a glob starts and ends with. The tail loses its slash because ** may stand
// for no folder at all.
func fixedEnds(glob string) (head, tail string) {
	head, tail = glob[:strings.IndexAny(glob, "*?{")], glob[strings.LastIndexAny(glob, "*?}")+1:]
	return head, strings.TrimPrefix(tail, "/")
}
