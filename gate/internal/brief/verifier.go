package brief

import (
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/flow"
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
		p.replay(it)
		p.heading("Its diff")
		diff := string(p.Kept(it.LastVerified().Patch))
		if len(diff) > mostDiff {
			diff = strings.ToValidUTF8(diff[:mostDiff], "") + "\n[cut here: read the rest in the files]"
		}
		p.quote("diff", diff)
		p.heading("What gd ran")
		for _, ran := range it.Runs() {
			p.output(ran)
		}
	}
	p.heading("Your verdict")
	p.standing("verify-verdict")
}

func (p *page) replay(it *flow.Item) {
	p.list("Careful", it.LateProofs())
	provable, _ := it.Replayable(flow.Installs(flow.Paths(it.LastVerified().Files)), false)
	if len(provable) == 0 {
		return
	}
	shows := "its commands passed before it too"
	if slices.ContainsFunc(provable, func(c doc.Criterion) bool { return c.FailingTest != nil }) {
		shows = "the tests fail without it"
	}
	p.line("\nRun `gd red %s --replay`. It sets the change aside for a moment, and passes only if %s.", it.ID, shows)
}
