package git

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
)

// The folders that hold gd's documents and other working trees, neither of which is the user's code.
const (
	planning      = ".planning"
	hostWorktrees = ".claude/worktrees"
)

func leftOutOfSnapshots(path string) bool {
	return within(path, planning) || within(path, hostWorktrees)
}

// Snapshot stores the working files as a tree, untracked ones included, and leaves the real index alone. It leaves out
// ignored files, nested repositories, .planning and .claude/worktrees. A submodule counts as its commit. An untracked
// file over 32 MiB that is not wanted is replaced by a note of its size and time, and a file that a sandbox masks
// stays as the index has it. Pin the tree to keep it.
func (r Repo) Snapshot(ctx context.Context) (OID, error) {
	x, err := r.copyIndex(ctx)
	if err != nil {
		return "", err
	}
	defer x.discard()

	// These three scans take most of a snapshot's time. They only read, so they run at once.
	var entries, edits, others []string
	var errs [3]error
	var scans sync.WaitGroup
	scans.Go(func() { entries, errs[0] = records(x.run(ctx, "", "ls-files", "-z", "-v")) })
	scans.Go(func() { edits, errs[1] = x.edits(ctx) })
	scans.Go(func() {
		others, errs[2] = records(x.run(ctx, "", "ls-files", "-z", "--others", "--exclude-standard",
			"--exclude=/"+planning, "--exclude=/"+hostWorktrees))
	})
	scans.Wait()
	for _, err := range errs {
		if err != nil {
			return "", err
		}
	}

	hidden, err := x.clearSkipBits(ctx, entries)
	if err != nil {
		return "", err
	}
	if hidden {
		if edits, err = x.edits(ctx); err != nil {
			return "", err
		}
	}
	if err := x.applyScans(ctx, entries, edits, others); err != nil {
		return "", err
	}
	tree, err := x.writeTree(ctx)
	if err != nil {
		return "", err
	}
	return r.withoutPlanning(ctx, tree)
}

// edits gives a status letter and a path, in turn, for each tracked file that may have changed.
func (x *index) edits(ctx context.Context) ([]string, error) {
	return records(x.run(ctx, "", "diff-files", "-z", "--name-status", "--no-renames", "--ignore-submodules=dirty"))
}

// clearSkipBits clears the bits that make git overlook edits, and reports whether there were any. entries is the output of
// ls-files -v. Files that a sparse checkout leaves off the disk keep their bit: they are not deleted.
func (x *index) clearSkipBits(ctx context.Context, entries []string) (bool, error) {
	var assumed, skipped []string
	for _, entry := range entries {
		tag, path := entry[0], entry[2:]
		if tag == 'h' || tag == 's' {
			assumed = append(assumed, path)
		}
		if tag == 'S' || tag == 's' {
			skipped = append(skipped, path)
		}
	}
	if len(skipped) > 0 {
		sparse, err := x.repo.setting(ctx, "core.sparseCheckout")
		if err != nil {
			return false, err
		}
		skipped = slices.DeleteFunc(skipped, func(path string) bool { return sparse && x.repo.stat(path) == nil })
	}
	return len(assumed)+len(skipped) > 0,
		errors.Join(x.update(ctx, assumed, "--no-assume-unchanged"), x.update(ctx, skipped, "--no-skip-worktree"))
}

// applyScans brings the index up to date with the disk, reading only the files that the scans named.
func (x *index) applyScans(ctx context.Context, entries, edits, others []string) error {
	var read []string
	var known []File
	for edit := range slices.Chunk(edits, 2) {
		switch status, path := edit[0], edit[1]; {
		case within(path, hostWorktrees), isSpecial(x.repo.stat(path)):
		case status == "D":
			known = append(known, File{Path: path})
		default:
			read = append(read, path)
		}
	}
	for _, entry := range entries {
		if path := entry[2:]; within(path, hostWorktrees) {
			known = append(known, File{Path: path})
		}
	}
	for _, path := range others {
		switch info := x.repo.stat(path); {
		case strings.HasSuffix(path, "/"): // a nested repository
		case x.repo.Masked(path):
		case x.repo.leavesOut(ctx, path, info):
			f, err := x.repo.placeholder(ctx, path, info)
			if err != nil {
				return err
			}
			known = append(known, f)
		default:
			read = append(read, path)
		}
	}
	if err := x.set(ctx, known); err != nil {
		return err
	}
	return x.update(ctx, read, "--add", "--remove", "--replace")
}

// withoutPlanning edits the top of the tree, which is far cheaper than writing a large index once more.
func (r Repo) withoutPlanning(ctx context.Context, tree OID) (OID, error) {
	top, err := records(r.run(ctx, "ls-tree", "-z", string(tree)))
	i := slices.IndexFunc(top, func(entry string) bool {
		_, name, _ := strings.Cut(entry, "\t")
		return name == planning
	})
	if i < 0 {
		return tree, err
	}
	return oid(r.do(ctx, call{args: []string{"mktree", "-z", "--missing"}, stdin: terminated(slices.Delete(top, i, i+1))}))
}
