package git

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/diff"
	"github.com/gated-downshift/gd/gate/internal/proc"
)

// patchLimit is more than a person or a model will read.
const patchLimit = 1 << 20

// A Change is one path's state in two trees. Both sides carry the path, even an absent one.
type Change struct {
	Old File `json:"old"`
	New File `json:"new"`
}

// Path is the changed path.
func (c Change) Path() string { return c.New.Path }

// Diff lists the files that differ between two commits or trees, by path. A rename is a deletion and an addition.
// What a Snapshot leaves out is not listed.
func (r Repo) Diff(ctx context.Context, from, to OID) ([]Change, error) {
	changes, err := r.diffAll(ctx, from, to)
	return slices.DeleteFunc(changes, func(c Change) bool { return leftOutOfSnapshots(c.Path()) }), err
}

func (r Repo) diffAll(ctx context.Context, from, to OID) ([]Change, error) {
	if from == to {
		return nil, nil
	}
	args, err := r.diffArgs(ctx, from, to, "--raw", "-z", "--no-abbrev")
	if err != nil {
		return nil, err
	}
	return rawChanges(r.run(ctx, args...))
}

// rawChanges reads the output of --raw -z.
func rawChanges(out string, err error) ([]Change, error) {
	fields, err := records(out, err)
	var changes []Change
	for pair := range slices.Chunk(fields, 2) {
		about := strings.Fields(pair[0][1:]) // old mode, new mode, old object, new object, status
		changes = append(changes, Change{side(pair[1], about[0], about[2]), side(pair[1], about[1], about[3])})
	}
	return changes, err
}

func side(path, mode, blob string) File {
	if mode == "000000" {
		return File{Path: path}
	}
	return File{Path: path, Mode: mode, Blob: OID(blob)}
}

func (r Repo) diffArgs(ctx context.Context, from, to OID, format ...string) ([]string, error) {
	a, errFrom := r.treeish(ctx, from)
	b, errTo := r.treeish(ctx, to)
	args := append([]string{"diff-tree", "-r", "--no-renames", "--ignore-submodules=none"}, format...)
	return append(args, "--end-of-options", a, b, "--"), errors.Join(errFrom, errTo)
}

// Patch is Diff as text, for the given paths or for all. No setting of the user's colours or converts it. Past 1 MiB
// it is cut, and its last line says so.
func (r Repo) Patch(ctx context.Context, from, to OID, paths ...string) (string, error) {
	args, err := r.diffArgs(ctx, from, to, "--patch", "--no-ext-diff", "--no-textconv", "--no-color")
	if err != nil {
		return "", err
	}
	args = append(args, ":(exclude)"+planning, ":(exclude)"+hostWorktrees)
	batches := slices.Collect(slices.Chunk(literal(paths), maxPathArgs))
	if len(paths) == 0 {
		batches = [][]string{nil}
	}
	patch := ""
	for _, specs := range batches {
		out, err := r.do(ctx, call{args: slices.Concat(args, specs), config: []string{"core.quotePath=false"}, limit: patchLimit + 1})
		if err != nil && !errors.Is(err, proc.ErrFlood) {
			return "", err
		}
		if patch += out; len(patch) > patchLimit {
			patch = patch[:strings.LastIndexByte(patch[:patchLimit], '\n')+1] + "[the diff is cut here, at 1 MiB]\n"
			break
		}
	}
	return strings.ToValidUTF8(patch, "\uFFFD"), nil
}

// ChangedLines gives the hunks, with no unchanged lines, of each of these paths between two commits or trees.
func (r Repo) ChangedLines(ctx context.Context, from, to OID, paths []string) (map[string][]diff.Hunk, error) {
	args, err := r.diffArgs(ctx, from, to, "--unified=0", "--text", "--histogram", "--no-ext-diff", "--no-textconv", "--no-color")
	if err != nil {
		return nil, err
	}
	hunks := map[string][]diff.Hunk{}
	for specs := range slices.Chunk(literal(paths), maxPathArgs) {
		out, err := r.run(ctx, slices.Concat(args, specs)...)
		if err != nil {
			return nil, err
		}
		for _, file := range diff.Parse(out).Files {
			hunks[file.Path()] = file.Hunks
		}
	}
	return hunks, nil
}
