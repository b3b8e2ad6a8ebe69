package brief

import (
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/present"
	"github.com/gated-downshift/gd/gate/internal/replay"
	"github.com/gated-downshift/gd/gate/internal/view"
)

func (p *page) verifier(items []*flow.Item) {
	p.standing("verifier")
	if slices.ContainsFunc(items, func(it *flow.Item) bool { return it.Route.Visual }) {
		p.heading("Look at the running app")
		p.standing("verifier-visual")
	}
	p.where(items[0])
	for _, it := range items {
		p.plan(it)
		p.list("Careful", replay.LateProofs(it))
		p.doubts(it, "gd's doubts: settle each one")
		p.heading("Its diff")
		p.diff(string(p.Kept(it.LastVerified().Patch)))
		p.heading("What gd ran")
		p.line("%s", strings.Join(present.ProbeWords(it.LastVerified().Probe), "\n"))
		for _, ran := range it.Runs() {
			p.output(ran)
		}
	}
	p.heading("Your verdict")
	p.standing("verify-verdict")
}

func (p *page) doubts(it *flow.Item, heading string) {
	p.list(heading, lists.Map(it.LastVerified().Doubts, view.Doubt.String))
}
