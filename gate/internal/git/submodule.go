package git

import (
	"context"
	"os"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/store"
)

// submodules lists those of HEAD.
func (r Repo) submodules(ctx context.Context) ([]File, error) {
	if r.stat(".gitmodules") == nil {
		return nil, nil
	}
	files, err := r.List(ctx, "HEAD")
	return slices.DeleteFunc(files, func(f File) bool { return f.Mode != ModeSubmodule }), err
}

// FillSubmodules checks out, in a linked working tree, each submodule that the main checkout has, at the commit that
// HEAD names. It clones the main checkout's copy, so it needs no network. One with work of its own is left as it is.
func (r Repo) FillSubmodules(ctx context.Context) error {
	all, err := r.submodules(ctx)
	if err != nil {
		return err
	}
	for _, f := range all {
		sub := Repo{Dir: r.abs(f.Path), Main: r.at(r.Main).abs(f.Path)}
		if store.GitDir(sub.Main) == "" {
			continue
		}
		err := sub.checkOut(ctx, f.Blob)
		if err == nil {
			err = sub.FillSubmodules(ctx)
		}
		if err != nil {
			return refuseExit(err, Conflict, "the submodule "+f.Path+" cannot be checked out at "+f.Blob.Short(),
				"run `git submodule update --init --recursive` in "+r.Main+", and try again")
		}
	}
	return nil
}

func (r Repo) checkOut(ctx context.Context, commit OID) error {
	// The mark tells a commit that gd checked out from one that somebody has made or chosen since.
	const mark = "refs/gd/filled"
	if entries, _ := os.ReadDir(r.Dir); len(entries) == 0 {
		if _, err := r.at(r.Main).do(ctx, call{args: []string{"clone", "--quiet", "--no-checkout", "--", r.Main, r.Dir}, config: []string{noHooks}}); err != nil {
			return err
		}
	}
	if store.GitDir(r.Dir) == "" {
		return nil
	}
	head, _ := r.Head(ctx)
	if filled, err := r.find(ctx, mark); r.stat(store.GitDir(r.Dir)+"/index") != nil && (err != nil || head != filled || head == commit) {
		return err
	}
	for _, args := range [][]string{{"fetch", "--quiet", "--", r.Main, "HEAD"}, {"checkout", "--quiet", "--detach", string(commit)}, {"update-ref", mark, string(commit)}} {
		if _, err := r.do(ctx, call{args: args, config: []string{noHooks}}); err != nil {
			return err
		}
	}
	return nil
}
