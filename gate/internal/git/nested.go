package git

import (
	"context"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// withOwnWork lists the repositories at or under a folder that hold something which no clone would bring back.
func (r Repo) withOwnWork(ctx context.Context, folder string) (found []File) {
	_ = fs.WalkDir(os.DirFS(r.Dir), strings.TrimSuffix(folder, "/"), func(name string, entry fs.DirEntry, _ error) error {
		if entry == nil || entry.Name() != ".git" { // a folder that cannot be read cannot be emptied either
			return nil
		}
		nested := Repo{Dir: r.abs(path.Dir(name))}
		if files, err := nested.run(ctx, "status", "--porcelain", "--untracked-files=normal", "--ignored"); err != nil || files != "" || nested.hasOwnCommits(ctx) {
			found = append(found, File{Path: path.Dir(name)})
		}
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	slices.SortFunc(found, func(a, b File) int { return strings.Compare(a.Path, b.Path) }) // each before those inside it
	return found
}

// hasOwnCommits reports whether a repository may have a commit or a stash that it was not given.
func (r Repo) hasOwnCommits(ctx context.Context) bool {
	own, err := r.run(ctx, "rev-list", "--max-count=1", "--all", "--not", "--remotes", "--tags", "--glob="+pinRef("*"))
	return err != nil || own != ""
}
