// Package git snapshots, restores, commits and lands files by running git 2.36 or later.
//
// Paths are slash-separated, relative to the top of the working tree, and literal: never patterns or options. An
// expected failure, such as a conflict, is a *Refusal; any other error means that git itself did not work.
package git

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gated-downshift/gd/gate/internal/proc"
	"github.com/gated-downshift/gd/gate/internal/store"
)

// A Repo is one working tree, main or linked. Dir is its top folder.
type Repo struct {
	Dir string
	// Main, if set, is the checkout from which a linked working tree borrows the commit hooks and submodules that it lacks.
	Main string
	// Wants, if set, reports whether an untracked file is to be stored however large it is.
	Wants func(path string) bool
	// Tell, if set, hears of everything that GiveUp keeps or names.
	Tell func(Kept) error
}

// at is another working tree of the same repository.
func (r Repo) at(dir string) Repo {
	r.Dir = dir
	return r
}

// An OID is the full name of a git object. As a commit or tree, "" is the unborn branch and its empty tree.
type OID string

// Short abbreviates the name for people.
func (o OID) Short() string { return string(o[:min(len(o), 7)]) }

// timeout is long enough for commit hooks that run a test suite.
const timeout = 30 * time.Minute

// inherited names what a calling git (gd may run in a hook or an alias) leaves in the environment, and what would
// point gd's git at another repository or change how it reads paths.
const inherited = `GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_PREFIX GIT_NAMESPACE GIT_OBJECT_DIRECTORY
GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_LITERAL_PATHSPECS GIT_GLOB_PATHSPECS GIT_NOGLOB_PATHSPECS GIT_ICASE_PATHSPECS
GIT_DIFF_OPTS`

// A call is one run of git.
type call struct {
	args  []string
	stdin string
	// config holds name=value overrides.
	config []string
	env    []string
	limit  int
}

// An exitError is a non-zero exit of git, with what it printed.
type exitError struct {
	command string
	status  int
	said    string
}

func (e *exitError) Error() string {
	return fmt.Sprintf("git %s exited %d: %s; mend what git says and try again, or see `gd doctor`", e.command, e.status, strings.TrimRight(e.said, "."))
}

// exited reports whether err is git ending with this status, which is how many of its commands answer no.
func exited(err error, status int) bool {
	exit, ok := errors.AsType[*exitError](err)
	return ok && exit.status == status
}

// do returns what git printed, even when there is an error.
func (r Repo) do(ctx context.Context, c call) (string, error) {
	var args []string
	for _, setting := range c.config {
		args = append(args, "-c", setting)
	}
	out, err := proc.Run(ctx, proc.Program{
		Path: "git", Args: append(args, c.args...), Dir: r.Dir, Stdin: []byte(c.stdin), Timeout: timeout, Limit: c.limit,
		Env: slices.Concat(strings.Fields(inherited), []string{"GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0"}, c.env),
	})
	switch {
	case errors.Is(err, exec.ErrNotFound):
		err = fmt.Errorf("%w; install git 2.36 or later", err)
	case err == nil && out.Exit != 0:
		exit := &exitError{c.args[0], out.Exit, strings.TrimSpace(out.Stderr)}
		if fault := store.DiskFault(r.Dir); fault != "" { // which git often reports only as a lock that it cannot take
			exit.said += "; " + fault
		}
		err = exit
	}
	return string(out.Stdout), err
}

func (r Repo) run(ctx context.Context, args ...string) (string, error) {
	return r.do(ctx, call{args: args})
}

// line is the one-line answer of a call.
func line(out string, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return strings.TrimSuffix(out, "\n"), nil
}

// optional is line for commands that exit 1 when there is no answer.
func optional(out string, err error) (string, error) {
	if exited(err, 1) {
		return "", nil
	}
	return line(out, err)
}

func oid(out string, err error) (OID, error) {
	name, err := line(out, err)
	return OID(name), err
}

// records splits the output of -z.
func records(out string, err error) ([]string, error) {
	if err != nil || out == "" {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00"), nil
}

// terminated joins the input of -z.
func terminated(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return strings.Join(items, "\x00") + "\x00"
}

// literal marks each path as literal. The flag --literal-pathspecs would also reach the user's hooks, through the
// environment.
func literal(paths []string) []string {
	specs := make([]string, len(paths))
	for i, path := range paths {
		specs[i] = ":(literal)" + path
	}
	return specs
}

// maxPathArgs keeps a command line within what Windows allows.
const maxPathArgs = 100

// abs turns a path of the working tree, or one that git printed, into one that this process can open.
func (r Repo) abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(r.Dir, path)
}

// gitDir is this working tree's own git folder, as an absolute path.
func (r Repo) gitDir(ctx context.Context) (string, error) {
	if dir := store.GitDir(r.Dir); dir != "" {
		return filepath.Abs(dir)
	}
	return line(r.run(ctx, "rev-parse", "--absolute-git-dir")) // for its error
}

// gitPath is where git keeps one of its own files, in this working tree's folder or in the common one.
func (r Repo) gitPath(ctx context.Context, name string) (string, error) {
	path, err := line(r.run(ctx, "rev-parse", "--git-path", name))
	return r.abs(path), err
}

// setting reads a boolean from git's configuration.
func (r Repo) setting(ctx context.Context, name string) (bool, error) {
	value, err := optional(r.run(ctx, "config", "--type=bool", name))
	return value == "true", err
}

// Version is git's version, as in "2.39.5".
func (r Repo) Version(ctx context.Context) (string, error) {
	version, err := line(r.run(ctx, "version"))
	return strings.TrimPrefix(version, "git version "), err
}
