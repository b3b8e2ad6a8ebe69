package evidence

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// A document is the text that a commit is to hold of a plan, or of one of a feature's files.
type document struct {
	name string
	text []byte
}

// documents stores the plan, and a task's feature, as they were judged. Those that git ignores, or that lie behind a link, stay out. A worktree
// gets a copy, which its commit hooks look for, and without which they would show there as deleted.
func (w Work) documents(ctx context.Context, it *flow.Item, head git.OID) ([]git.File, error) {
	repo := w.repo(w.Dir(it))
	var all []document
	if it.Kind == view.Plan {
		all = append(all, asWritten(w, repo, it.Plan))
	}
	if f := w.Owner(it); f.Kind == view.Feature {
		all = append(all, asWritten(w, repo, f.Spec), asWritten(w, repo, f.Decompose), asWritten(w, repo, f.Design))
	}
	public, err := w.repo(flow.Main).Committable(ctx, lists.Map(all, func(d document) string { return d.name }))
	if err != nil {
		return nil, err
	}
	var files, copies []git.File
	for _, d := range lists.Filter(all, func(d document) bool { return slices.Contains(public, d.name) }) {
		file, err := repo.Store(ctx, d.name, d.text)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
		// In a checkout that is not gd's own, another version is somebody's draft.
		if _, missing := os.Lstat(filepath.Join(repo.Dir, d.name)); w.Owner(it).Branched() != nil || missing != nil && w.Dir(it) != flow.Main {
			copies = append(copies, file)
		}
	}
	committed, err := repo.Lookup(ctx, head, flow.Paths(lists.Map(copies, stored)))
	if err != nil {
		return nil, err
	}
	return files, repo.Restore(ctx, copies, committed, "")
}

// asWritten prefers the checkout's own copy, which a commit hook may have formatted.
func asWritten[T doc.Document](w Work, repo git.Repo, file doc.File[T]) document {
	return document{file.Name, doc.AsWritten(file, filepath.Join(repo.Dir, file.Name), w.Abs(file.Name))}
}
