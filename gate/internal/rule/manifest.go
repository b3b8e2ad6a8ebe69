package rule

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
)

var pathNotFound = Rule{
	Name: "PATH_NOT_FOUND", Station: Plan,
	Why: "A plan that changes a file which is not there was written without looking.",
	check: func(p *pass) {
		for i, e := range p.plan.Manifest {
			pointer, name, found := at("file_manifest", i, "path"), doc.Quote(e.Path), p.inspect(e.Path)
			switch {
			case e.Action == doc.Create || found.fault != nil:
			case e.Action == doc.Rename && (e.IsGlob() || doc.IsGlob(e.To)):
				p.report(pointer, fmt.Sprintf("a rename moves one file, not %s to %s", name, doc.Quote(e.To)),
					`list each file, or use one "delete" glob and one "create" glob`)
			case found.node == Dir && e.Action == doc.Rename:
				p.report(pointer, name+" is a folder, not a file", `rename each file, or use one "delete" glob and one "create" glob`)
			case found.node == Dir:
				p.report(pointer, name+" is a folder, not a file", "name its files, or write "+doc.Quote(e.Path+"/**"))
			case found.node == Missing && e.IsGlob():
				p.report(pointer, name+" matches no file", `correct the glob (* stays in one folder, ** spans them), or make the action "create"`)
			case found.node == Missing:
				p.report(pointer, fmt.Sprintf("there is no %s to %s", name, e.Action), `correct the path, or make the action "create"`)
			}
		}
	},
}

var pathExists = Rule{
	Name: "PATH_EXISTS", Station: Plan,
	Why: "Creating a file that is already there would overwrite work that the plan has not read.",
	check: func(p *pass) {
		vacated := map[string]bool{}
		for _, e := range p.plan.Manifest {
			vacated[e.Path] = e.Action == doc.Delete || e.Action == doc.Rename
		}
		for i, e := range p.plan.Manifest {
			switch {
			case e.Action == doc.Create && !e.IsGlob():
				p.reportIfTaken(at("file_manifest", i, "path"), e.Path, vacated, `make the action "modify", or choose another path`)
			case e.Action == doc.Rename && e.To == e.Path:
				p.report(at("file_manifest", i, "to"), doc.Quote(e.To)+" is renamed to itself", `correct "to", or drop it and make the action "modify"`)
			case e.Action == doc.Rename && !doc.IsGlob(e.To) && !strings.EqualFold(e.To, e.Path):
				// A disk that ignores case finds the old name under the new one, so a rename that changes only case is
				// allowed.
				p.reportIfTaken(at("file_manifest", i, "to"), e.To, vacated, `choose another path, or "modify" that file and "delete" this one`)
			}
		}
	},
}

func (p *pass) reportIfTaken(pointer, name string, vacated map[string]bool, fix string) {
	switch found := p.inspect(name); {
	case found.fault != nil:
	case found.node == File:
		p.report(pointer, doc.Quote(name)+" already exists", fix)
	case found.node == Dir:
		p.report(pointer, doc.Quote(name)+" already exists, as a folder", "name a file inside it")
	default:
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			if !vacated[folder] && p.inspect(folder).node == File {
				p.report(pointer, fmt.Sprintf("%s cannot be made, because %s is a file", doc.Quote(name), doc.Quote(folder)), "choose another path")
			}
		}
	}
}

var overbuiltUnjustified = Rule{
	Name: "OVERBUILT_UNJUSTIFIED", Station: Plan, Shadow: true,
	Why: "Many new files for a small change are the usual sign of a design bigger than its problem.",
	check: func(p *pass) {
		created := slices.DeleteFunc(slices.Clone(p.plan.Manifest), func(e doc.Entry) bool { return e.Action != doc.Create })
		n, most := p.route.Files.CountProduction(created), p.routing.Tiers[p.route.Tier].MaxNewFiles
		if most > 0 && n > most && blank(p.plan.SimplicityJustification) {
			p.report("/simplicity_justification", fmt.Sprintf("%s may create %d production files, and this one creates %d", p.tier(), most, n),
				`create fewer, or say in "simplicity_justification" why each is needed`)
		}
	},
}
