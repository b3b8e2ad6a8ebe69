package evidence

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
)

// Snapshot takes and pins a base for a plan, from its checkout as it is now.
func Snapshot(ctx context.Context, w flow.World, it *flow.Item) (event.Base, error) {
	dir := w.Dir(it)
	repo := Work{World: w}.repo(dir)
	head, err := startCommit(ctx, repo, it)
	if err != nil {
		return event.Base{}, err
	}
	tree, err := repo.Snapshot(ctx)
	if err != nil {
		return event.Base{}, err
	}
	base := event.Base{Dir: dir, Tree: event.OID(tree), Head: event.OID(head)}
	return base, Pin(ctx, w, it.ID, base.Tree)
}

// startCommit is the commit that an item's change starts from: HEAD, or where its own branch leaves its target.
func startCommit(ctx context.Context, repo git.Repo, it *flow.Item) (git.OID, error) {
	head, err := repo.Head(ctx)
	b := it.Branched()
	if err != nil || b == nil {
		return head, err
	}
	target, err := targetHead(ctx, repo, b.Target)
	if err != nil {
		return "", err
	}
	return repo.MergeBase(ctx, head, target)
}

func targetHead(ctx context.Context, repo git.Repo, branch string) (git.OID, error) {
	head, err := repo.BranchHead(ctx, branch)
	if err == nil && head == "" {
		err = errors.New("the target branch " + doc.Quote(branch) + " is gone: create it again, or have a person cancel the item")
	}
	return head, err
}

// Intact reports whether every file that a verification watched is as it was then.
func Intact(root string, v event.Verified) bool {
	for path, was := range v.Watched {
		if now, err := digest(root, path); err != nil || now != was {
			return false
		}
	}
	return true
}

func watch(root string, paths []string) (map[string]doc.Hash, error) {
	watched := map[string]doc.Hash{}
	for _, path := range paths {
		var err error
		if watched[path], err = digest(root, path); err != nil {
			return nil, err
		}
	}
	return watched, nil
}

// digest sums a file's kind, execute bit and bytes. A path that holds no file has none.
func digest(root, path string) (doc.Hash, error) {
	path = filepath.Join(root, filepath.FromSlash(path))
	info, err := os.Lstat(path)
	if err != nil {
		if errors.Is(err, fs.ErrPermission) {
			return "", err
		}
		return "", nil
	}
	sum := sha256.New()
	sum.Write([]byte((info.Mode() & (fs.ModeType | 0o100)).String()))
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		target, _ := os.Readlink(path)
		sum.Write([]byte(target))
	case info.Mode().IsRegular():
		f, err := os.Open(path)
		if err != nil {
			return "", err
		}
		defer f.Close()
		if _, err := io.Copy(sum, f); err != nil {
			return "", err
		}
	}
	return doc.Hash(hex.EncodeToString(sum.Sum(nil)[:16])), nil
}
