package evidence

import (
	"context"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/plain"
)

// onlyTicked reports whether a change only ticks boxes in a file that an open item was imported from. That is no drift.
func (w Work) onlyTicked(ctx context.Context, repo git.Repo, it *flow.Item, c git.Change) bool {
	cameFrom := func(it *flow.Item) bool { return doc.IsSource(doc.ImportOf(it.Plan.Value, it.Spec.Value), c.Path()) }
	return (cameFrom(it) || slices.ContainsFunc(lists.Map(w.Open(), w.Item), cameFrom)) && IsTicking(ctx, repo, c)
}

// IsTicking reports whether a change does no more than tick boxes, or clear them, in a Markdown file. What cannot be
// read does more.
func IsTicking(ctx context.Context, repo git.Repo, c git.Change) bool {
	if !strings.HasSuffix(strings.ToLower(c.Path()), ".md") || c.Old.Blob == "" || c.New.Blob == "" || c.Old.Mode != c.New.Mode {
		return false
	}
	was, errWas := repo.ReadBlob(ctx, c.Old.Blob)
	is, errIs := repo.ReadBlob(ctx, c.New.Blob)
	return errWas == nil && errIs == nil && doc.Unticked(string(plain.Decode(was))) == doc.Unticked(string(plain.Decode(is)))
}
