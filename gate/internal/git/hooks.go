package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// noHooks keeps the user's hooks out of gd's scratch work.
const noHooks = "core.hooksPath=" + os.DevNull

// commitHooks shows tree to the hooks that precede a commit, as if it were staged, and returns the message they leave.
func (r Repo) commitHooks(ctx context.Context, tree OID, req CommitRequest) (string, error) {
	x, err := r.copyIndex(ctx)
	if err != nil {
		return "", err
	}
	defer x.discard()
	if _, err := x.run(ctx, "", "read-tree", "--reset", string(tree)); err != nil {
		return "", err
	}
	if _, err := x.run(ctx, "", "update-index", "-q", "--refresh"); err != nil {
		return "", err
	}
	file := filepath.Join(x.dir, "COMMIT_EDITMSG")
	if err := os.WriteFile(file, []byte(strings.TrimRight(req.Message, "\n")+"\n"), 0o600); err != nil {
		return "", err
	}

	config, failure := r.hooksConfig(ctx)
	if failure != nil {
		return "", failure
	}
	for _, hook := range [][]string{{"pre-commit"}, {"prepare-commit-msg", file, "message"}, {"commit-msg", file}} {
		_, err := r.do(ctx, call{args: hookArgs(hook[0], hook[1:]), config: config, env: []string{"GIT_INDEX_FILE=" + x.file(), "GIT_EDITOR=:"}})
		failure = refuseExit(err, HookFailed, "the "+hook[0]+" hook failed", "fix what it reports and try again")
		if failure != nil {
			break
		}
	}
	// Many formatters fail because they rewrote something, and that is the more useful thing to say.
	if err := x.checkUnchanged(ctx, tree, req.Files); err != nil {
		return "", err
	}
	if failure != nil {
		return "", failure
	}
	message, err := os.ReadFile(file)
	return string(message), err
}

// checkUnchanged refuses if the index no longer matches tree, or the disk no longer matches files.
func (x *index) checkUnchanged(ctx context.Context, tree OID, files []File) error {
	paths, err := records(x.run(ctx, "", "diff-index", "--cached", "--name-only", "-z", string(tree), "--"))
	if err != nil {
		return err
	}
	differ, err := x.repo.changedSinceSnapshot(ctx, files)
	if paths = append(paths, differ...); len(paths) == 0 {
		return err
	}
	slices.Sort(paths)
	return refuse(HookRewrote, "a commit hook changed what was verified",
		"verify again, and take in any file that the hook adds; if it only stages a change, make that change on the disk", slices.Compact(paths)...)
}

// runPostHook runs a hook such as post-commit. It ignores the result, as git does.
func (r Repo) runPostHook(ctx context.Context, hook string, args ...string) {
	config, _ := r.hooksConfig(ctx)
	_, _ = r.do(ctx, call{args: hookArgs(hook, args), config: config})
}

// hooksConfig points a linked working tree at the main checkout's hooks, if it lacks the folder that core.hooksPath
// names. Git would else run none, and say nothing. That is how husky lays them out: in a folder that git ignores.
func (r Repo) hooksConfig(ctx context.Context) ([]string, error) {
	if r.Main == "" || r.Main == r.Dir {
		return nil, nil
	}
	folder, err := optional(r.run(ctx, "config", "--type=path", "core.hooksPath"))
	if folder == "" || r.stat(folder) != nil {
		return nil, err
	}
	return []string{"core.hooksPath=" + r.at(r.Main).abs(folder)}, nil
}

func hookArgs(hook string, args []string) []string {
	return append([]string{"hook", "run", "--ignore-missing", hook, "--"}, args...)
}
