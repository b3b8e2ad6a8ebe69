package gh

import (
	"strings"
	"testing"

	"github.com/gated-downshift/gd/testdata/mockhub"
)

func TestProjectOfManyItems(t *testing.T) {
	withHub(t, func(hub *mockhub.Hub, c Client) {
		ctx := t.Context()
		hub.SetProject(230)
		p := must(c.OpenProject(ctx, "o", 1))
		item := must(p.AddDraft(ctx, "--help", "@file\nline"))
		equal(t, must(p.Status(ctx, item.ID)), "")
		equal(t, p.SetStatus(ctx, item.ID, "agent ready"), nil)
		equal(t, hub.Items()[230].Moves, []string{"Agent Ready"})

		items := must(p.Items(ctx))
		equal(t, len(items), 231)
		equal(t, items[0], Item{ID: "PVTI_1", Title: "Item 1"})
		equal(t, items[230], Item{item.ID, "--help", "@file\nline", "Agent Ready"})

		hub.Move(item.ID, "Done")
		equal(t, must(p.Status(ctx, item.ID)), "Done")
	})
}

func TestProjectFailures(t *testing.T) {
	withHub(t, func(hub *mockhub.Hub, c Client) {
		ctx := t.Context()
		hub.SetProject(2, "Todo", "Done")
		p := must(c.OpenProject(ctx, "@me", 1))
		fails(t, p.SetStatus(ctx, "PVTI_1", "Coding"), NoStatusOption)
		if err := p.Require("Planned", "Done", "Coding"); !strings.Contains(err.Error(), `"Planned", "Coding"`) {
			t.Error(err)
		}
		if status, err := p.Status(ctx, "deleted"); err == nil {
			t.Errorf("a missing item is %q", status)
		}
		hub.SetFaults(mockhub.Faults{StuckStatus: true, HiddenItems: 1})
		fails(t, p.SetStatus(ctx, "PVTI_1", "Done"), Mismatch)
		fails(t, errOf(p.Items(ctx)), Truncated)
		hub.SetFaults(mockhub.Faults{NoProjectScope: true})
		fails(t, p.SetStatus(ctx, "PVTI_1", "Done"), MissingScope)
		fails(t, errOf(c.OpenProject(ctx, "o", 1)), MissingScope)
	})
}
