// Package specs reads the spec folders of other tools: Spec Kit, OpenSpec, Kiro and GSD. It gives what a folder states,
// and names what it could not place. It runs nothing and writes nothing. gd-hook does not link it.
package specs

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/lists"
)

// A Feature is what a folder states.
type Feature struct {
	Format        doc.Format
	Request, Goal string
	Criteria      []doc.SpecCriterion
	OutOfScope    []string
	Questions     []string
	// Tasks are in the source's order, and have no priority yet.
	Tasks []doc.Task
	// Steps counts the source's own tasks, and Ticked those that it calls done.
	Steps, Ticked int
	// Unclear lists what looks as if it matters and was not understood, and Unread what has no place in a feature.
	Unclear, Unread []Note
}

// A Note is about one place in the source. Line is 0 for a whole file.
type Note struct {
	File string `json:"file"`
	Line int    `json:"line,omitzero"`
	Text string `json:"text"`
}

func (n Note) String() string {
	if n.Line == 0 {
		return n.File + ": " + n.Text
	}
	return fmt.Sprintf("%s:%d: %s", n.File, n.Line, n.Text)
}

// bad is the error for a source that cannot be read.
func bad(file string, line int, cause, fix string) error {
	return fmt.Errorf("%s\nhint: %s", Note{file, line, cause}, fix)
}

type format struct {
	name doc.Format
	// mark matches the name of a file that such a folder has.
	mark string
	read func(*reader)
}

var formats = []format{
	{doc.GSD, gsdMark, readGSD},
	{doc.OpenSpec, "proposal.md", readOpenSpec},
	{doc.SpecKit, "spec.md", readSpecKit},
	{doc.Kiro, "requirements.md", readKiro},
}

// named lists the files in a folder whose names match a pattern, in any case.
func named(dir, pattern string) []string {
	entries, _ := os.ReadDir(dir) // Read has reported a folder that cannot be listed
	var names []string
	for _, e := range entries {
		if ok, _ := filepath.Match(pattern, strings.ToLower(e.Name())); ok && !e.IsDir() {
			names = append(names, e.Name())
		}
	}
	return names
}

func formatOf(dir string) (format, bool) {
	i := slices.IndexFunc(formats, func(f format) bool { return len(named(dir, f.mark)) > 0 })
	if i < 0 || len(named(dir, "roadmap.md")) > 0 && formats[i].name == doc.Kiro { // GSD's top folder has requirements too
		return format{}, false
	}
	return formats[i], true
}

// Read reads one feature's folder.
func Read(dir string) (Feature, error) {
	if _, err := os.ReadDir(dir); err != nil {
		return Feature{}, err
	}
	f, ok := formatOf(dir)
	if !ok {
		return Feature{}, notAFeature(dir)
	}
	r := &reader{dir: dir, Feature: Feature{Format: f.name}}
	if f.read(r); r.err != nil {
		return Feature{}, r.err
	}
	if len(r.Criteria)+len(r.Tasks) == 0 {
		file := r.path(named(dir, f.mark)[0])
		return Feature{}, bad(file, 0, "it holds no requirement, and its folder no task, in the form that "+f.name.Title()+" writes",
			"name the file itself to make it the request of a plan")
	}
	r.listLeftovers()
	return r.Feature, nil
}

func notAFeature(dir string) error {
	const shown = 3
	var found []string
	below, _ := doublestar.Glob(os.DirFS(dir), "{,.kiro/,.planning/,openspec/}{,specs/,changes/,phases/}*")
	for _, name := range below {
		if _, ok := formatOf(filepath.Join(dir, name)); ok && !strings.Contains(filepath.ToSlash(filepath.Join(dir, name)), "openspec/specs/") {
			found = lists.AppendNew(found, filepath.Join(dir, name))
		}
	}
	fix := "name a folder with spec.md (Spec Kit), proposal.md (OpenSpec), requirements.md (Kiro) or NN-NN-PLAN.md (GSD), or a Markdown file"
	if len(found) > 0 {
		fix = "name one, such as " + strings.Join(found[:min(len(found), shown)], ", ")
	}
	return bad(dir, 0, "this is not the folder of one feature", fix)
}
