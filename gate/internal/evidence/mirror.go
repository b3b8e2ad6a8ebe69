package evidence

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/gh"
	"github.com/gated-downshift/gd/gate/internal/present"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// Mirror makes the GitHub Project show a feature's rows, and reads each change back. The ledger is the truth, so a
// Status that somebody else has changed is a refusal before anything is set, unless overwrite is set. Without a
// Project it does nothing.
func (w Work) Mirror(ctx context.Context, feature *flow.Item, rows []view.StagedTask, overwrite bool) ([]rule.Finding, error) {
	if w.Settings.Project == nil {
		return nil, nil
	}
	w.Say("mirroring to the GitHub Project")
	err := w.mirror(ctx, feature, rows, overwrite)
	if no, ok := errors.AsType[*gh.Error](err); ok {
		return []rule.Finding{rule.MirrorFailed.At("", no.Reason, no.Fix)}, nil
	}
	return nil, err
}

func (w Work) mirror(ctx context.Context, feature *flow.Item, rows []view.StagedTask, overwrite bool) error {
	project, err := gh.Client{Dir: w.Abs(flow.Main)}.OpenProject(ctx, w.Settings.Project.Owner, w.Settings.Project.Number)
	if err != nil {
		return err
	}
	items, err := project.Items(ctx)
	if err != nil {
		return err
	}
	shown := make([]gh.Item, len(rows))
	for n, row := range rows {
		known := flow.Mirror(feature, row.Task)
		// The title finds an item that was added just before a crash. Nothing else of an item's text is read.
		i := slices.IndexFunc(items, func(item gh.Item) bool {
			return known != nil && item.ID == known.Item || known == nil && item.Title == itemTitle(row)
		})
		if i >= 0 {
			shown[n] = items[i]
		}
		shows := view.Stage(shown[n].Status)
		if known != nil && !overwrite && !sameStatus(shows, known.Status) && !sameStatus(shows, row.Stage) {
			return &gh.Error{
				Kind: gh.Mismatch, Fix: "run `gd stage sync " + string(feature.ID) + "` to put the ledger's word back",
				Reason: fmt.Sprintf("the Project has %s as %q, where gd left it as %q", row.Task, shows, known.Status),
			}
		}
	}
	for n, row := range rows {
		if err := w.mirrorRow(ctx, project, shown[n], row); err != nil {
			return err
		}
	}
	return nil
}

func itemTitle(row view.StagedTask) string {
	return fmt.Sprintf("[%s %s] %s", row.Feature, row.Task, present.OneLine(row.Title))
}

func sameStatus(a, b view.Stage) bool { return strings.EqualFold(string(a), string(b)) }

func (w Work) mirrorRow(ctx context.Context, project *gh.Project, item gh.Item, row view.StagedTask) (err error) {
	if item.ID == "" {
		if item, err = project.AddDraft(ctx, itemTitle(row), "gd sets this item's Status from its ledger."); err != nil {
			return err
		}
	}
	if !sameStatus(view.Stage(item.Status), row.Stage) {
		if err := project.SetStatus(ctx, item.ID, string(row.Stage)); err != nil {
			return err
		}
	}
	feature, now := w.Item(row.Feature), event.Mirrored{Task: row.Task, Item: item.ID, Status: row.Stage}
	if known := flow.Mirror(feature, row.Task); known != nil && *known == now {
		return nil
	}
	return w.write(feature, now)
}
