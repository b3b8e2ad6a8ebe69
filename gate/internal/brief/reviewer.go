package brief

import (
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/present"
	"github.com/gated-downshift/gd/gate/internal/view"
)

func (p *page) reviewer(it *flow.Item) {
	if it.Kind == view.Feature {
		p.standing("split")
	} else {
		p.standing("reviewer")
	}
	p.where(it)
	if typed := it.Asked(); len(typed) > 0 {
		p.heading("What the person typed, oldest first")
		for _, text := range typed {
			p.quote("", text)
		}
		p.line("\nEarlier messages may be about work that is done, and one message may ask for several changes. Judge what")
		p.line("concerns this request: has the author kept it as it was meant?")
		p.list("Other open work, which is not yours to judge", present.OtherWork(p.World, it))
	} else if event.Last(it.Log, func(d event.Drafted) bool { return d.Requested }) == nil { // else gd has kept the words
		p.line("What the person typed is not known; the request below is in the author's words.")
	}
	if it.Kind == view.Feature {
		p.heading("The spec")
		p.imported(it)
		p.quote("json", string(doc.Pretty(it.Spec.Canonical)))
		p.heading("The split")
		p.quote("json", string(doc.Pretty(it.Decompose.Canonical)))
		p.design(it, it)
	} else {
		p.plan(it)
		p.cited(it)
		p.amended(it)
		p.fromSkill(catalogue)
	}
	if back := event.Last[event.Rejected](it.Log); back != nil {
		p.list("What the person said when they sent it back at "+string(back.Data.Card), []string{back.Data.Note})
	}
	if last := event.Last[event.Reviewed](it.Log); last != nil && last.Data.Review.Verdict == doc.Revise {
		var asked []string
		for _, remark := range last.Data.Review.Findings {
			asked = append(asked, strings.TrimSpace(remark.Source+" "+remark.Text))
		}
		p.list("What the last review asked of an earlier version", asked)
	}
	p.heading("Your verdict")
	p.standing("review-verdict")
	if it.Route.Waivable {
		p.line("\nAdd `\"waiver\": true` only if the criteria's commands alone would show a wrong implementation. It spares a verifier.")
	}
}
