package tui

import (
	"errors"
	"testing"

	"github.com/gated-downshift/gd/gate"
)

func TestTheTeamsFiguresNeverStandUnderThisClonesHeading(t *testing.T) {
	f := shop()
	f.team = func() (history, []gate.Finding, error) {
		return shopPast(900), []gate.Finding{{Rule: "DOC_UNREADABLE", Message: "tax.json is no receipt"}}, nil
	}
	r := start(t, f, Options{}, 160, 48).press("3")
	own := r.screen
	total := r.m.state.Costs.Total

	r.holding = true
	r.press("T").shows("Team figures")
	equal(t, "the costs while the receipts are read", r.m.state.Costs == nil, true)
	r.release()
	r.shows("Team figures", "canceled", "tax.json is no receipt")
	equal(t, "the team's costs are this clone's", r.m.state.Costs.Total.Runs == total.Runs, false)
	equal(t, "the screen after a second T", r.press("T").screen, own)

	f.team = func() (history, []gate.Finding, error) { return nil, nil, errors.New("git is gone") }
	start(t, f, Options{}, 160, 48).press("3 T").shows("The receipts cannot be read: git is gone").hides("Team figures")
}
