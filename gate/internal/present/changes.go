package present

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// changesSince adds a row that names what differs from the card that the person last decided on, and gives the diff.
func changesSince(w flow.World, it *flow.Item, card view.CardKind, r *rows) string {
	was, now := it.LastSeen(card), w.Seen(it, card)
	if was == nil || was.Digest == now.Digest {
		return ""
	}
	var names []string
	var diff strings.Builder
	compare := func(name string, old doc.Hash, now []byte) {
		before := w.Kept(old)
		names = append(names, changedFields(before, now)...)
		diff.WriteString(udiff.Unified(name+" as you last saw it", name, string(doc.Pretty(before)), string(doc.Pretty(now))))
	}
	if was.Docs != nil {
		compare(it.Spec.Name, was.Docs.Spec, it.Spec.Canonical)
		compare(it.Decompose.Name, was.Docs.Decompose, it.Decompose.Canonical)
		compare(it.Design.Name, was.Docs.Design, it.Design.Canonical)
	} else {
		compare(it.Plan.Name, was.Hash, it.Plan.Canonical)
	}
	if !slices.Equal(was.Commands, now.Commands) {
		names = append(names, "the commands")
		diff.WriteString(udiff.Unified("commands as you last saw them", "commands", plain.Join(was.Commands, "\n")+"\n", plain.Join(now.Commands, "\n")+"\n"))
	}
	if len(names) == 0 {
		names = []string{"its feature, its executor or how it lands"}
	}
	r.say("Changed", view.Warning, "since you last saw it: "+plain.Join(names, ", "))
	return diff.String()
}

// changedFields names the top-level fields in which two documents differ.
func changedFields(before, after []byte) []string {
	was, _ := doc.Trusted[map[string]jsontext.Value](before)
	now, _ := doc.Trusted[map[string]jsontext.Value](after)
	names := lists.AppendNew(slices.Sorted(maps.Keys(now)), slices.Sorted(maps.Keys(was))...)
	return slices.DeleteFunc(names, func(name string) bool { return bytes.Equal(was[name], now[name]) })
}
