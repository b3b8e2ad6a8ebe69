package git

import (
	"errors"
	"fmt"
	"strings"
)

// A Kind says why git or gd refused.
type Kind string

// The kinds of Refusal.
const (
	HookFailed     Kind = "hook_failed"
	HookRewrote    Kind = "hook_rewrote"
	DiskDiffers    Kind = "disk_differs"
	InProgress     Kind = "in_progress" // a merge, rebase, cherry-pick or revert
	NoIdentity     Kind = "no_identity"
	SigningFailed  Kind = "signing_failed"
	HeadMoved      Kind = "head_moved"
	Conflict       Kind = "conflict"
	NotFastForward Kind = "not_fast_forward"
	PushRejected   Kind = "push_rejected"
	Uncommitted    Kind = "uncommitted" // going on would lose work
	Sandboxed      Kind = "sandboxed"
	TooLarge       Kind = "too_large"
)

// A Refusal is an expected failure, with its remedy. gd has changed nothing that the user sees.
type Refusal struct {
	Kind        Kind
	Reason, Fix string
	// Paths are the files at fault, if any.
	Paths []string
}

func (r *Refusal) Error() string { return r.Reason + "; " + r.Fix }

func refuse(kind Kind, reason, fix string, paths ...string) error {
	const shown = 10
	if len(paths) > 0 {
		reason += ": " + strings.Join(paths[:min(len(paths), shown)], ", ")
	}
	if len(paths) > shown {
		reason += fmt.Sprintf(" and %d more", len(paths)-shown)
	}
	return &Refusal{Kind: kind, Reason: reason, Fix: fix, Paths: paths}
}

// refuseExit turns a non-zero exit of git into a Refusal that quotes it, and passes any other error, or none, through.
func refuseExit(err error, kind Kind, reason, fix string) error {
	exit, ok := errors.AsType[*exitError](err)
	if !ok {
		return err
	}
	if exit.said != "" {
		reason += ": " + exit.said
	}
	return refuse(kind, reason, fix)
}
