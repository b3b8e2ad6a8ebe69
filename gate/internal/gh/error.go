package gh

import (
	"fmt"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/proc"
)

// A Kind says why a call failed. Test for one with errors.Is.
type Kind string

// The kinds of Error.
const (
	NotInstalled Kind = "not_installed"
	TooOld       Kind = "too_old"
	NoToken      Kind = "no_token"
	BadToken     Kind = "bad_token"
	MissingScope Kind = "missing_scope"
	NotOnGitHub  Kind = "not_on_github" // the repository has no remote on GitHub

	NoPR            Kind = "no_pull_request"
	HeadMoved       Kind = "head_moved"
	Queued          Kind = "queued"
	MergedElsewhere Kind = "merged_elsewhere" // at a head other than the one asked for
	NotMerged       Kind = "not_merged"

	NoStatusOption Kind = "no_status_option"
	Mismatch       Kind = "mismatch" // a change read back differently
	Truncated      Kind = "truncated"
)

func (k Kind) Error() string { return string(k) }

// An Error is a failure that has a known remedy.
type Error struct {
	Kind        Kind
	Reason, Fix string
}

func (e *Error) Error() string { return e.Reason + "; " + e.Fix }

func (e *Error) Unwrap() error { return e.Kind }

// explain picks an Error from what gh printed, because its exit status identifies only a missing token.
func explain(args []string, out proc.Output) error {
	said := strings.TrimSpace(out.Stderr)
	has := func(text string) bool { return strings.Contains(said, text) }
	first, _, _ := strings.Cut(said, "\n")
	switch {
	case out.Exit == 4:
		return &Error{NoToken, "gh is not signed in", "run `gh auth login`, or set GH_TOKEN"}
	case has("HTTP 401"), has("401 Unauthorized"):
		return &Error{BadToken, "GitHub rejected gh's token", "run `gh auth login`, or renew GH_TOKEN"}
	case has("required scopes"):
		fix := "run `gh auth refresh --scopes repo,project`, or give GH_TOKEN those scopes"
		return &Error{MissingScope, "gh's token lacks a scope that this needs", fix}
	case has("Resource not accessible by"):
		return &Error{MissingScope, "gh's token lacks a permission: " + first, "grant it, or run `gh auth login`"}
	case has("no git remotes"), has("none of the git remotes"), has("set the GH_HOST"):
		return &Error{NotOnGitHub, "this repository has no remote on GitHub", "add one with `git remote add`"}
	case has("no pull requests found"), has("Could not resolve to a PullRequest"):
		return &Error{NoPR, "there is no such pull request", "open one"}
	case has("unknown flag"), has("unknown command"), has("Unknown JSON field"):
		return &Error{TooOld, "gh is too old: " + first, "install gh 2.50 or later"}
	}
	return fmt.Errorf("gh %s: %s", strings.Join(args[:2], " "), said)
}
