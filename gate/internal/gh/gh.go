// Package gh reads CI, lands pull requests and mirrors a Project through the user's gh, 2.50 or later.
//
// gh exits 0 for much that is not success, so nothing here trusts an exit status: every list is checked for being
// whole, and every change is read back.
package gh

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/gated-downshift/gd/gate/internal/proc"
)

// A Client runs gh in Dir. For CI and pull requests, get it from ForRemote.
type Client struct {
	Dir string

	repo repository
	// forkOwner is set if branches are pushed to a fork of repo.
	forkOwner string
	// gitDir, if set, is the repository whose remotes gh sees.
	gitDir string
}

const timeout = 5 * time.Minute

func (c Client) run(ctx context.Context, stdin string, args ...string) ([]byte, error) {
	env := []string{
		"GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1",
		// These would colour the JSON, hide the error in debug output, or point gh at another repository.
		"CLICOLOR_FORCE", "GH_FORCE_TTY", "GH_DEBUG", "DEBUG", "GIT_DIR", "GIT_WORK_TREE",
	}
	if c.gitDir != "" {
		env = append(env, "GH_REPO", "GIT_DIR="+c.gitDir)
	}
	out, err := proc.Run(ctx, proc.Program{Path: "gh", Args: args, Dir: c.Dir, Stdin: []byte(stdin), Timeout: timeout, Env: env})
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, &Error{NotInstalled, "gh is not installed", "install gh 2.50 or later from https://cli.github.com"}
	case err != nil:
		return nil, err
	case out.Exit != 0:
		return nil, explain(args, out)
	}
	return out.Stdout, nil
}

// runJSON runs gh and decodes what it prints.
func runJSON[T any](ctx context.Context, c Client, args ...string) (T, error) {
	var answer T
	out, err := c.run(ctx, "", args...)
	if err != nil {
		return answer, err
	}
	if err := json.Unmarshal(out, &answer); err != nil {
		return answer, fmt.Errorf("read the answer of gh %s: %w", strings.Join(args[:2], " "), err)
	}
	return answer, nil
}

// checkSHA refuses values that gh would accept without an error: an empty SHA drops its filter or guard, and a short
// one matches nothing.
func checkSHA(sha string) error {
	if _, err := hex.DecodeString(sha); err != nil || len(sha) != 40 && len(sha) != 64 || sha != strings.ToLower(sha) {
		return fmt.Errorf("%q is not the full name of a commit", sha)
	}
	return nil
}

func short(sha string) string { return sha[:min(len(sha), 7)] }
