package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

// ErrUnknownRevision says that a name matches no object.
var ErrUnknownRevision = errors.New("unknown revision")

const heads = "refs/heads/"

// Head is the current commit, or "" before the first one.
func (r Repo) Head(ctx context.Context) (OID, error) { return r.find(ctx, "HEAD") }

// Branch is the current branch, even if it has no commit yet, or "" when HEAD is detached.
func (r Repo) Branch(ctx context.Context) (string, error) {
	ref, err := optional(r.run(ctx, "symbolic-ref", "--quiet", "HEAD"))
	return strings.TrimPrefix(ref, heads), err
}

// BranchHead is the commit of a local branch, or "" if there is none. A tag of the same name does not count.
func (r Repo) BranchHead(ctx context.Context, branch string) (OID, error) {
	return r.find(ctx, heads+branch)
}

// Resolve names the object that rev stands for, through any tags, or fails with ErrUnknownRevision.
func (r Repo) Resolve(ctx context.Context, rev string) (OID, error) {
	id, err := r.find(ctx, rev)
	if id != "" {
		// The suffix ^{} also checks that the object exists; without it, rev-parse prints any full name back.
		id, err = r.find(ctx, string(id)+"^{}")
	}
	if err == nil && id == "" {
		err = fmt.Errorf("%w %q", ErrUnknownRevision, rev)
	}
	return id, err
}

// Lost reports whether git no longer holds an object, as after a rewrite of history.
func (r Repo) Lost(ctx context.Context, id OID) bool {
	_, err := r.Resolve(ctx, string(id))
	return id != "" && errors.Is(err, ErrUnknownRevision)
}

func (r Repo) find(ctx context.Context, rev string) (OID, error) {
	return oid(optional(r.run(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", rev)))
}

// TreeOf is the tree of a commit or tree, and the empty tree for "".
func (r Repo) TreeOf(ctx context.Context, rev OID) (OID, error) {
	if rev == "" {
		return oid(r.run(ctx, "mktree"))
	}
	return r.Resolve(ctx, string(rev)+"^{tree}")
}

// treeish is rev, or the empty tree for "".
func (r Repo) treeish(ctx context.Context, rev OID) (string, error) {
	if rev != "" {
		return string(rev), nil
	}
	tree, err := r.TreeOf(ctx, "")
	return string(tree), err
}

// MergeBase is the newest commit that a and b share, or "" if they share none.
func (r Repo) MergeBase(ctx context.Context, a, b OID) (OID, error) {
	if a == "" || b == "" {
		return "", nil
	}
	return oid(optional(r.run(ctx, "merge-base", "--end-of-options", string(a), string(b))))
}

// IsAncestor reports whether descendant is ancestor or follows it. Every commit follows "".
func (r Repo) IsAncestor(ctx context.Context, ancestor, descendant OID) (bool, error) {
	if ancestor == "" || ancestor == descendant {
		return true, nil
	}
	if descendant == "" {
		return false, nil
	}
	_, err := r.run(ctx, "merge-base", "--is-ancestor", "--end-of-options", string(ancestor), string(descendant))
	if exited(err, 1) {
		return false, nil
	}
	return err == nil, err
}

// Pin keeps an object from garbage collection, as refs/gd/name.
func (r Repo) Pin(ctx context.Context, name string, id OID) error {
	return r.updatePin(ctx, name, "--", pinRef(name), string(id))
}

// Unpin undoes Pin, if that is still to do.
func (r Repo) Unpin(ctx context.Context, name string) error {
	return r.updatePin(ctx, name, "-d", pinRef(name))
}

// Pins lists the names of the pins under a folder, such as an item's id, or of all.
func (r Repo) Pins(ctx context.Context, folder string) ([]string, error) {
	out, err := r.run(ctx, "for-each-ref", "--format=%(refname:lstrip=2)", pinRef(folder))
	return strings.Fields(out), err
}

// HasBranch reports whether this repository, or a remote as it was last fetched, has a branch of exactly this name.
func (r Repo) HasBranch(ctx context.Context, branch string) (bool, error) {
	out, err := r.run(ctx, "for-each-ref", "--format=%(refname)", heads+branch, "refs/remotes/*/"+branch)
	return slices.ContainsFunc(strings.Fields(out), func(ref string) bool { return ref == heads+branch || strings.HasPrefix(ref, "refs/remotes/") }), err
}

// updatePin removes a lock that outlasts a second. Only gd writes these refs, so the lock was left by a git that gd
// started and that was killed.
func (r Repo) updatePin(ctx context.Context, name string, args ...string) error {
	update := call{args: append([]string{"update-ref"}, args...), config: []string{"core.filesRefLockTimeout=1000"}}
	_, err := r.do(ctx, update)
	if err == nil {
		return nil
	}
	if lock, unknown := r.gitPath(ctx, pinRef(name)+".lock"); unknown == nil && os.Remove(lock) == nil {
		_, err = r.do(ctx, update)
	}
	return err
}

func pinRef(name string) string { return "refs/gd/" + name }

// swapRef moves ref only if it is still at from.
func (r Repo) swapRef(ctx context.Context, ref string, from, to OID, why string) error {
	_, err := r.run(ctx, "update-ref", "-m", "gd: "+why, "--", ref, string(to), string(from))
	if err != nil {
		if now, findErr := r.find(ctx, ref); findErr == nil && now != from {
			return moved(ref, from, now)
		}
	}
	return err
}

func moved(ref string, from, to OID) error {
	name := func(id OID) string {
		if id == "" {
			return "no commit"
		}
		return id.Short()
	}
	reason := fmt.Sprintf("%s moved from %s to %s", strings.TrimPrefix(ref, heads), name(from), name(to))
	return refuse(HeadMoved, reason, "bring the change up to date and verify it again")
}
