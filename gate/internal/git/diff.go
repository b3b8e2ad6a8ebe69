package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/diff"
)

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
	changes, err := r.DiffAll(ctx, from, to)
	return slices.DeleteFunc(changes, func(c Change) bool { return leftOutOfSnapshots(c.Path()) }), err
}

// DiffAll is Diff with nothing left out.
func (r Repo) DiffAll(ctx context.Context, from, to OID) ([]Change, error) {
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
		changes = append(changes, rawChange(pair[0][1:], pair[1]))
	}
	return changes, err
}

func rawChange(about, path string) Change {
	f := strings.Fields(about) // old mode, new mode, old object, new object, status
	return Change{side(path, f[0], f[2]), side(path, f[1], f[3])}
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

// asText is a diff that no setting of the user's colours, converts or renames.
var asText = []string{"--patch", "--no-ext-diff", "--no-textconv", "--no-color"}

// Patch is Diff as text. A file of over 16 MiB counts as binary. flags are more of git's.
func (r Repo) Patch(ctx context.Context, from, to OID, flags ...string) (string, error) {
	args, err := r.diffArgs(ctx, from, to, slices.Concat(asText, flags)...)
	if err != nil {
		return "", err
	}
	args = append(args, ":(exclude)"+planning, ":(exclude)"+hostWorktrees)
	patch, err := r.do(ctx, call{args: args, config: []string{"core.quotePath=false", "core.bigFileThreshold=16m"}, limit: 1 << 30})
	return strings.ToValidUTF8(patch, "\uFFFD"), err
}

// Show has git write the diff, or with stat its counts. On a terminal git uses its colours and its pager. Elsewhere
// the diff is whole, binary files included, and fit for git apply.
func (r Repo) Show(ctx context.Context, from, to OID, stat, terminal bool, out io.Writer) error {
	start, err := r.treeish(ctx, from)
	if err != nil {
		return err
	}
	args := []string{"diff", "--no-relative", "--src-prefix=a/", "--dst-prefix=b/"}
	switch {
	case stat:
		args = append(args, "--stat")
	case !terminal:
		args = slices.Concat(args, asText, []string{"--binary", "--unified=3", "--submodule=short"})
	}
	var said strings.Builder
	show := exec.CommandContext(ctx, "git", append(args, start, string(to), "--")...) // in gd's own process group, as a pager has to be
	show.Dir, show.Stdout, show.Stderr = r.Dir, out, &said
	show.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(strings.Fields(inherited), name)
	})
	if err := show.Run(); err != nil && (said.Len() > 0 || show.ProcessState == nil) { // and not a reader that has stopped early
		return fmt.Errorf("git diff failed (%w): %s", err, strings.TrimSpace(said.String()))
	}
	return nil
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
