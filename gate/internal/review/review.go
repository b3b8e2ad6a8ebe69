// Package review decides what a person sees of a change, and where their remarks go. It is pure.
package review

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/gated-downshift/gd/gate/internal/diff"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// lockfiles are generated whether or not gd.json says so.
var lockfiles = []string{"**/*.lock", "**/*-lock.{json,yaml}", "**/*.lock.json", "**/*.lockfile", "**/go.sum", "**/npm-shrinkwrap.json", "**/*.min.{js,css}"}

// Class says what a file of an item's change is for.
func Class(w flow.World, it *flow.Item, path string) view.FileClass {
	switch {
	case doc.MatchAny(w.Settings.Generated, path) || doc.MatchAny(lockfiles, path):
		return view.GeneratedFile
	case it.IsTestSide(path) || it.Kind == view.Feature && route.Files{Tests: w.Settings.Tests}.IsTest(path):
		return view.TestFile
	}
	return view.CodeFile
}

// Rank gives the order in which to read an item's files.
func Rank(w flow.World, it *flow.Item) func(path string) int {
	return func(path string) int {
		return slices.Index([]view.FileClass{view.CodeFile, view.TestFile, view.GeneratedFile}, Class(w, it, path))
	}
}

// Files lists the files of a patch. Each of all that the patch lacks is listed too, as not loaded.
func Files(w flow.World, it *flow.Item, patch string, all []event.File) []view.ChangedFile {
	versions, inPatch := map[string]event.File{}, map[string]bool{}
	for _, f := range all {
		versions[f.Path] = f
	}
	var files []view.ChangedFile
	add := func(f view.ChangedFile) {
		path := f.Diff.Path()
		f.Class, f.Version, inPatch[path] = Class(w, it, path), string(versions[path].Blob), true
		files = append(files, f)
	}
	parsed := diff.ParseExact(patch)
	for i, f := range parsed.Files {
		added, removed, whole := diff.Count(f)
		if whole = whole && (len(parsed.Notes) == 0 || i < len(parsed.Files)-1); !whole { // an earlier gd cut a long diff short
			f.Hunks = nil
		}
		add(view.ChangedFile{Diff: f, Added: added, Removed: removed, Unloaded: !whole || diff.IsBinary(f)})
	}
	for _, f := range all {
		if !inPatch[f.Path] && (len(parsed.Notes) > 0 || patch == "") {
			add(view.ChangedFile{Diff: diff.File{Old: f.Path, New: f.Path}, Unloaded: true})
		}
	}
	rank := Rank(w, it)
	slices.SortStableFunc(files, func(a, b view.ChangedFile) int { return cmp.Compare(rank(a.Diff.Path()), rank(b.Diff.Path())) })
	return files
}

// LastDecided is the version of a change that a person last decided on, or nil.
func LastDecided(it *flow.Item) *event.Record[event.Verified] {
	if back := event.Last(it.Log, flow.IsSentBack); back != nil && it.IsTask() {
		return event.Last[event.Verified](it.Log[:back.Seq])
	}
	seen := it.LastSeen(view.MergeCard)
	return event.Last(it.Log, func(v event.Verified) bool { return seen != nil && v.Patch == seen.Patch })
}

// Since is the diff from that version to the verified one. It is empty if they are the same.
func Since(w flow.World, it *flow.Item) string {
	if was, now := LastDecided(it), it.LastVerified(); was != nil && was.Data.Patch != now.Patch {
		return string(w.Kept(now.Since))
	}
	return ""
}

// UnprovenWords is the warning against each of UnprovenTests.
const UnprovenWords = "an executor has written test code here since RED. Even an added line can weaken a test, so read it"

// UnprovenTests lists the test files that an executor was let write after RED: locked ones that it has added to, and
// those that a person has allowed it.
func UnprovenTests(plan *flow.Item) (paths []string) {
	for _, v := range event.All[event.Verified](plan.Log) {
		paths = lists.AppendNew(paths, flow.Paths(v.Data.Relocked)...)
	}
	return lists.AppendNew(paths, lists.Filter(plan.Excusals().Included, plan.IsTestSide)...)
}

// Annotate puts at their lines the doubts, the verifiers' findings and the remarks that were sent last.
func Annotate(w flow.World, it *flow.Item, r *view.Review) {
	put := func(path string, note view.LineNote) {
		at := slices.IndexFunc(r.Files, func(f view.ChangedFile) bool { return f.Diff.Path() == path })
		if at >= 0 {
			r.Files[at].Notes = append(r.Files[at].Notes, note)
			return
		}
		if path != "" {
			note.Label += " · " + view.Remark{Path: path, Line: note.Line}.Place()
		}
		note.Line = 0
		r.Notes = append(r.Notes, note)
	}
	for _, plan := range w.Plans(it) {
		v := plan.LastVerified()
		moved := mover(w, plan, r.Files, plan != it || !r.Verified)
		for _, path := range UnprovenTests(plan) {
			put(path, view.LineNote{Label: "careful", Texts: []view.Text{{Text: UnprovenWords, Tone: view.Warning}}})
		}
		for _, d := range v.Doubts {
			label := "doubt"
			if d.Kind == view.MutantSurvived {
				label = "surviving mutant"
			}
			put(d.Path, view.LineNote{Line: moved(d.Path, d.Line), Label: label, Texts: []view.Text{{Text: d.Message, Tone: view.Warning}}})
		}
		if j := w.VerifierVerdict(plan, v.Content()); j != nil {
			for _, f := range j.Data.Verification.Findings {
				path, line := source(f.Source)
				note := view.LineNote{Line: moved(path, line), Label: "verifier", Texts: []view.Text{{Text: f.Text}}}
				if f.Blocking {
					note.Label, note.Texts[0].Tone = "verifier, blocking", view.Bad
				}
				put(path, note)
			}
		}
	}
	for _, a := range Answers(w, it, r.Files) {
		put(a.Path, view.LineNote{Line: a.Line, Label: "your remark " + a.Name(), Texts: a.Texts()})
	}
}

// mover gives where a line of a plan's verified change is among some files. If they are of a later version, such as
// its feature's, the line is found by its text.
func mover(w flow.World, plan *flow.Item, files []view.ChangedFile, later bool) func(path string, line int) int {
	then := sync.OnceValue(func() []view.ChangedFile { return Files(w, plan, string(w.Kept(plan.LastVerified().Patch)), nil) })
	return func(path string, line int) int {
		if !later {
			return line
		}
		for _, l := range linesOf(then(), path) {
			if l.Kind != diff.Removed && l.New == line {
				return Find(view.Remark{Path: path, Line: line, Quote: []string{string(l.Kind) + l.Text}}, files)
			}
		}
		return line
	}
}

func linesOf(files []view.ChangedFile, path string) []diff.Line {
	at := slices.IndexFunc(files, func(f view.ChangedFile) bool { return f.Diff.Path() == path })
	if at < 0 {
		return nil
	}
	return slices.Concat(lists.Map(files[at].Diff.Hunks, func(h diff.Hunk) []diff.Line { return h.Lines })...)
}

// source reads a place that a model has written, such as "./cart.go:12-14".
func source(text string) (path string, line int) {
	parts := regexp.MustCompile(`^(?:\./)?(.*?)(?::(\d+).*)?$`).FindStringSubmatch(text)
	if parts == nil {
		return text, 0
	}
	line, _ = strconv.Atoi(parts[2])
	return parts[1], line
}
