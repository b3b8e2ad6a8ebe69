package git

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A Push is one move of a remote branch, as this clone saw it. CI runs on its Tip, and not on the commits under that.
type Push struct {
	Tip OID
	// Before is where the branch was, and At when it moved. Both are zero if git has no record of that.
	Before OID
	At     time.Time
}

// PushOf finds the push that brought a commit to a branch that has it now.
func (r Repo) PushOf(ctx context.Context, branch Tracking, commit OID) (Push, error) {
	tip, err := r.Resolve(ctx, branch.Ref())
	if err != nil {
		return Push{}, err
	}
	later, err := r.run(ctx, "rev-list", "--ancestry-path", string(commit)+".."+string(tip), "--")
	if err != nil {
		return Push{}, err
	}
	holders := append(strings.Fields(later), string(commit))
	moves, err := r.run(ctx, "log", "--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%H %gd", branch.Ref(), "--")
	push, since := Push{Tip: tip}, 0
	for move := range strings.Lines(moves) { // newest first
		id, selector, _ := strings.Cut(move, " ")
		if !slices.Contains(holders, id) {
			break
		}
		var seconds int64
		_, stamp, _ := strings.Cut(selector, "@{")
		if _, err := fmt.Sscanf(stamp, "%d}", &seconds); err != nil {
			return Push{}, fmt.Errorf("read the reflog of %s: %w", branch, err)
		}
		push, since = Push{Tip: OID(id), At: time.Unix(seconds, 0)}, since+1
	}
	if since > 0 {
		push.Before, _ = r.Resolve(ctx, fmt.Sprintf("%s@{%d}", branch.Ref(), since)) // a new branch was nowhere
	}
	return push, err
}

// TrackingState is a text that changes whenever a remote-tracking branch does.
func (r Repo) TrackingState(ctx context.Context) (string, error) {
	return r.run(ctx, "for-each-ref", "--format=%(objectname) %(refname)", "refs/remotes/")
}
