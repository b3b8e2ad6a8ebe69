package git

import (
	"context"
	"slices"
	"strings"
)

// LeavesOutPlanning reports whether this is a sparse checkout that does not name .planning. Git would take that
// folder off the disk, the ledger with it, the next time that it applies its patterns.
func (r Repo) LeavesOutPlanning(ctx context.Context) (bool, error) {
	if sparse, err := r.setting(ctx, "core.sparseCheckout"); err != nil || !sparse {
		return false, err
	}
	patterns, err := r.run(ctx, "sparse-checkout", "list")
	return !slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool { return strings.Trim(pattern, "/") == planning }), err
}

// TakeInPlanning adds .planning to a sparse checkout.
func (r Repo) TakeInPlanning(ctx context.Context) error {
	_, err := r.run(ctx, "sparse-checkout", "add", planning)
	return err
}
