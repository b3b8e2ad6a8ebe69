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

// A document is the text that a commit is to hold of a plan, of one of a feature's files, or of a receipt.
type document struct {
	name string
	text []byte
}

// documents stores the plan, and a task's feature, as they were judged. A worktree gets a copy, which its commit hooks
// look for, and without which they would show there as deleted.
func (w Work) documents(ctx context.Context, it *flow.Item, head git.OID) ([]git.File, error) {
	repo := w.repo(w.Dir(it))
	var all []document
	if it.Kind == view.Plan {
		all = append(all, asWritten(w, repo, it.Plan))
	}
	if f := w.Owner(it); f.Kind == view.Feature {
		all = append(all, asWritten(w, repo, f.Spec), asWritten(w, repo, f.Decompose), asWritten(w, repo, f.Design))
	}
	files, err := w.store(ctx, repo, all)
	if err != nil {
		return nil, err
	}
	// In a checkout that is not gd's own, another version is somebody's draft.
	return files, copyOut(ctx, repo, head, lists.Filter(files, func(f git.File) bool {
		_, missing := os.Lstat(filepath.Join(repo.Dir, f.Path))
		return w.Owner(it).Branched() != nil || missing != nil && w.Dir(it) != flow.Main
	}))
}

// store leaves out the documents that git ignores, or that lie behind a link.
func (w Work) store(ctx context.Context, repo git.Repo, all []document) (files []git.File, err error) {
	public, err := w.repo(flow.Main).Committable(ctx, lists.Map(all, func(d document) string { return d.name }))
	if err != nil {
		return nil, err
	}
	for _, d := range lists.Filter(all, func(d document) bool { return slices.Contains(public, d.name) }) {
		file, err := repo.Store(ctx, d.name, d.text)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// copyOut writes files over the versions that head holds.
func copyOut(ctx context.Context, repo git.Repo, head git.OID, files []git.File) error {
	committed, err := repo.Lookup(ctx, head, pathsOf(files))
	if err != nil {
		return err
	}
	return repo.Restore(ctx, files, committed, "")
}

// takeBack undoes copyOut, so that no receipt lies around for work that was not committed.
func takeBack(ctx context.Context, repo git.Repo, files []git.File) error {
	head, err := repo.Head(ctx)
	if err != nil {
		return err
	}
	committed, err := repo.Lookup(ctx, head, pathsOf(files))
	if err != nil {
		return err
	}
	return repo.Restore(ctx, committed, files, "")
}

func pathsOf(files []git.File) []string {
	return lists.Map(files, func(f git.File) string { return f.Path })
}

// asWritten prefers the checkout's own copy, which a commit hook may have formatted.
func asWritten[T doc.Document](w Work, repo git.Repo, file doc.File[T]) document {
	return document{file.Name, doc.AsWritten(file, filepath.Join(repo.Dir, file.Name), w.Abs(file.Name))}
}
