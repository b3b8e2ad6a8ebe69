package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// Borrow makes an empty folder a repository of its own that reads this one's objects. Nothing that is done there
// reaches this one, and none of its hooks run there.
func (r Repo) Borrow(ctx context.Context, dir string) (Repo, error) {
	scratch := Repo{Dir: dir, Main: r.Dir}
	objects, errObjects := r.gitPath(ctx, "objects")
	shallow, errShallow := r.gitPath(ctx, "shallow")
	format, err := line(r.run(ctx, "rev-parse", "--show-object-format"))
	if err := errors.Join(errObjects, errShallow, err); err != nil {
		return scratch, err
	}
	if _, err := scratch.run(ctx, "init", "--quiet", "--template=", "--object-format="+format); err != nil {
		return scratch, err
	}
	if ends, missing := os.ReadFile(shallow); missing == nil {
		err = os.WriteFile(scratch.abs(".git/shallow"), ends, 0o600)
	}
	return scratch, errors.Join(err, os.WriteFile(scratch.abs(".git/objects/info/alternates"), []byte(filepath.ToSlash(objects)+"\n"), 0o600))
}

// Become makes the files of a repository from Borrow those of a commit. Only what git ignores stays.
func (r Repo) Become(ctx context.Context, commit OID) error {
	for _, command := range []string{"checkout --quiet --force --detach " + string(commit), "clean --quiet -ffd"} {
		if _, err := r.do(ctx, call{args: strings.Fields(command), config: []string{noHooks}}); err != nil {
			return err
		}
	}
	return r.FillSubmodules(ctx)
}

// IsShallow reports whether the history is cut short, as in a clone made with --depth.
func (r Repo) IsShallow(ctx context.Context) (bool, error) {
	said, err := line(r.run(ctx, "rev-parse", "--is-shallow-repository"))
	return said == "true", err
}
