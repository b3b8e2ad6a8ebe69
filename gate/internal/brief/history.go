package brief

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/present"
	"github.com/gated-downshift/gd/gate/internal/review"
)

// The functions in this file tell an agent what has happened to a plan before it came.

// amended shows what has changed in a plan since an executor last had it, and the work that is there already.
func (p *page) amended(it *flow.Item) {
	earlier := event.Last(it.Log, func(s event.Spawned) bool { return s.Grant != nil && s.Subject != it.Plan.Hash })
	if earlier == nil || event.Last(it.Log.After(earlier.Seq), func(v event.Verified) bool { return v.Hash == it.Plan.Hash }) != nil {
		return
	}
	p.heading("What the amendment changed")
	p.line("An executor has worked on an earlier version of this plan.\n")
	p.quote("diff", udiff.Unified("the earlier plan", "this plan", string(doc.Pretty(p.Kept(earlier.Data.Subject))), string(doc.Pretty(it.Plan.Canonical))))
	if work := p.WorkSoFar(it); work != "" {
		p.heading("The work that is in the files already")
		p.line("The plan's grounds describe the code before this diff. What it has changed does not make them false.\n")
		p.diff(work)
	}
}

func (p *page) diff(text string) {
	if len(text) > mostDiff {
		text = strings.ToValidUTF8(text[:mostDiff], "") + "\n[cut here: read the rest in the files]"
	}
	p.quote("diff", text)
}

// advice tells whoever types what the reviewer found, which files a person has allowed, and the person's remarks.
func (p *page) advice(it *flow.Item) {
	p.list("The reviewer approved, and noted this. Heed it where the plan leaves room", lists.Map(present.Advice(p.World, it), func(r doc.Remark) string {
		return strings.TrimSpace(r.Source + " " + r.Text)
	}))
	p.list("The person lets you edit these too", it.Excusals().Included)
	remarks, _ := review.Sent(it)
	if len(remarks) == 0 {
		return
	}
	p.heading("The person's remarks")
	p.line("See to each, unless that is done. Its line may have moved since. In your report, give each a line that starts with its name, as in `%s: renamed it`.", remarks[0].Name())
	for _, r := range remarks {
		p.line("\n%s, at %s:", r.Name(), r.Place())
		if len(r.Quote) > 0 {
			p.quote("diff", strings.Join(r.Quote, "\n"))
		}
		p.quote("", r.Text)
	}
}
