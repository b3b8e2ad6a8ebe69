package measure

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/spc"
)

// minutely makes a log whose events are a minute apart.
func minutely(from int, data ...event.Data) event.Log {
	var log event.Log
	for i, d := range data {
		log = append(log, event.Event{Seq: i + 1, At: time.Unix(int64(60*(from+i)), 0), Data: d})
	}
	return log
}

// sketch writes a unit as its hash and its stations, with a failed one in capitals.
func sketch(u spc.Unit) string {
	words := []string{u.SHA256}
	for _, station := range rule.Stations() {
		switch u.Stations[string(station)] {
		case spc.Pass:
			words = append(words, string(station))
		case spc.Fail:
			words = append(words, strings.ToUpper(string(station)))
		}
	}
	if u.Abandoned {
		words = append(words, "abandoned")
	}
	if u.Disputed {
		words = append(words, "disputed")
	}
	return plain.Join(words, " ")
}

func failing(r rule.Rule, path string) []rule.Finding { return []rule.Finding{r.At(path, "", "")} }

func TestUnits(t *testing.T) {
	var (
		one, two = event.Checked{Hash: "1"}, event.Checked{Hash: "2"}
		bad      = func(hash doc.Hash) event.Checked {
			return event.Checked{Hash: hash, Failures: failing(rule.SchemaInvalid, "")}
		}
		feature = func(hash doc.Hash, at ...rule.Station) event.Checked {
			return event.Checked{Hash: hash, Docs: &event.Docs{}, Failures: make([]rule.Finding, len(at)), Stations: at}
		}
		revise   = event.Reviewed{Hash: "1", Review: doc.Review{Verdict: doc.Revise}}
		green    = event.Verified{Hash: "1"}
		forJudge = event.Verified{Hash: "1", NeedsVerifier: true}
		wrong    = event.Verified{Failures: failing(rule.CriterionFailed, "")}
		drift    = event.Verified{Failures: failing(rule.Drift, "x"), Drift: []string{"x"}}
		grant    = event.Spawned{Grant: &event.Grant{}}
	)
	for want, data := range map[string][]event.Data{
		"a PLAN disputed; 1 plan":        {bad("a"), bad("b"), event.Disputed{}, bad("c"), one},
		"a PLAN; 1 plan REVIEW disputed": {bad("a"), one, revise, event.Disputed{Station: rule.Review}},
		"a PLAN disputed; 1 plan REVIEW": {bad("a"), one, revise, event.Disputed{Station: rule.Plan}},
		"a SPEC disputed; a DESIGN; 1 DECOMPOSE disputed; d SPEC": {
			feature("a", rule.Spec, rule.Spec, rule.Design), feature("b", rule.Spec), feature("c"),
			event.Disputed{Station: rule.Spec},
			event.Reviewed{Hash: "1", Shares: event.Shares{"t": ""}, Review: revise.Review},
			feature("d", rule.Spec),
			event.Disputed{Station: rule.Decompose},
		},
		"1 plan; a PLAN":                          {one, bad("a"), one, bad("1"), one},
		"1 plan REVIEW abandoned; 2 plan":         {one, event.Reviewed{Hash: "1", Review: doc.Review{Verdict: doc.Revise}}, two},
		"1 plan execute VERIFY merge":             {one, wrong, grant, green, event.Landed{}},
		"1 plan EXECUTE VERIFY":                   {one, event.Verified{Failures: failing(rule.RedMissing, "")}},
		"1 plan execute verify":                   {one, drift, event.Excused{}, green, grant},
		"1 plan execute VERIFY abandoned":         {one, drift, grant, green, event.Canceled{}},
		"1 plan execute":                          {one, event.Verified{Failures: failing(rule.CheckFailed, "lint"), RedAnyway: []string{"lint"}}, forJudge},
		"1 plan execute VERIFY abandoned; 2 plan": {one, forJudge, two, event.Judged{Content: forJudge.Content()}},
		"1 plan execute verify CI":                {one, green, event.CI{State: event.CIGreen}, event.CI{State: event.CIRed}},
		"1 plan execute verify merge ONCALL":      {one, green, event.Landed{}, event.CI{State: event.CIRed, AfterLanding: true}, event.Incident{}},
		"1 plan execute verify CI MERGE ONCALL": {
			one, green,
			event.CI{State: event.CIUnknown},
			event.CI{State: event.CIRed},
			event.CI{State: event.CIGreen},
			event.Rejected{Seen: event.Seen{Card: view.MergeCard}},
			event.Landed{},
			event.Incident{},
		},
	} {
		units, _ := Units("a", minutely(0, data...))
		if got := plain.Join(lists.Map(units, sketch), "; "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheVersionThatMadeCIRedCarriesIt(t *testing.T) {
	task := func(hash doc.Hash) event.Checked { return event.Checked{Hash: hash, Feature: "f"} }
	units, _ := Units("a", minutely(0, task("1"), event.Verified{}, event.Landed{}, event.Reopened{Station: rule.CI}, task("2"), event.Verified{}, event.Landed{}))
	_, shared := Units("f", append(minutely(3, event.CI{State: event.CIRed}), minutely(9, event.CI{State: event.CIGreen}, event.Landed{})...))
	got := fmt.Sprint(lists.Map(units, func(u spc.Unit) string { return sketch(Carry(u, shared)) + ";" }))
	if want := "[1 plan execute verify CI abandoned; 2 plan execute verify ci merge;]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWaitingForAPersonIsBookedApart(t *testing.T) {
	units, _ := Units("a", minutely(0, event.Checked{Hash: "1"}, event.Go{Seen: event.Seen{Card: view.SpendCard}}, event.Used{}, event.Stopped{Report: "done"}))
	if got, want := units[0].Times["execute"], (spc.Span{Seconds: 180, Waiting: 60}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
