package measure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/dispute"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/spc"
)

// Stories tells the story of each of an item's units, and of a feature as a whole.
func Stories(id doc.ID, log event.Log, files route.Files) (stories []flow.Story, feature flow.Story) {
	t := tally{id: id, contents: map[doc.Hash]*spc.Unit{}, now: &spc.Unit{Stations: map[string]spc.Outcome{}}}
	told := map[*spc.Unit]*flow.Story{}
	of := func(u *spc.Unit) *flow.Story {
		told[u] = cmp.Or(told[u], &flow.Story{})
		return told[u]
	}
	var blocked *flow.Story
	for _, e := range log {
		t.take(e)
		about := t.now
		switch d := e.Data.(type) {
		case event.Checked:
			if len(d.Failures) > 0 && about.Stations[string(rule.Plan)] == spc.Fail {
				blocked = of(about)
			}
		case event.Reviewed:
			about = cmp.Or(t.version(d.Hash), about)
		case event.Excused:
			for _, s := range told {
				dropExcused(s, d)
			}
		case event.Disputed:
			said := &flow.Dispute{Rules: texts(d.Rules), Channel: string(d.Channel), Note: d.Note}
			if len(t.units) == 0 { // a feature has one story for all its blocks
				said.Rules = lists.AppendNew(cmp.Or(of(about).Dispute, &flow.Dispute{}).Rules, said.Rules...)
				of(about).Dispute = said
			} else if blocked != nil && dispute.StationOf(d) == rule.Plan {
				blocked.Dispute = said
			}
		}
		addEvent(of(about), e.Data, files)
	}
	units, _ := Units(id, log)
	for i, u := range t.units {
		of(u).Unit = units[i]
		stories = append(stories, *of(u))
	}
	if len(stories) == 0 {
		feature = *of(t.now)
		feature.ID = string(id)
	}
	return stories, feature
}

func addEvent(s *flow.Story, data event.Data, files route.Files) {
	switch d := data.(type) {
	case event.Checked:
		addCheck(s, d)
	case event.Spawned:
		if d.Grant != nil {
			paths := doc.Plan{Manifest: d.Grant.Manifest}.Paths()
			s.Paths = append([]string{}, slices.DeleteFunc(paths, func(p string) bool { return !files.IsProduction(p) })...)
		}
	case event.Red: // what it locks is a test, whatever its name
		for _, proof := range d.Proofs {
			s.Paths = slices.DeleteFunc(s.Paths, func(p string) bool {
				return slices.ContainsFunc(proof.Locks, func(f event.File) bool { return f.Path == p })
			})
		}
	case event.Reviewed:
		if d.Review.Verdict == doc.Revise {
			addRemarks(s, rule.Review, failedCheck(d.Review.Checks), d.Review.Findings)
		}
	case event.Judged:
		if d.Verification.Verdict == doc.Fail {
			addRemarks(s, rule.Verify, "unclassified", d.Verification.Findings)
		}
	case event.Verified:
		for _, f := range d.Failures {
			if f.Rule == rule.Drift.Name || slices.Contains(flow.Faults(d), f) {
				s.Objections = append(s.Objections, flow.Objection{Station: rule.Verify, Kind: string(f.Rule), Source: f.Path, Text: f.Message})
			}
		}
	case event.Incident:
		s.Objections = append(s.Objections, flow.Objection{Station: rule.OnCall, Kind: "incident", Text: d.Note})
	}
}

// dropExcused forgets drift that was left out, and so was not the plan's. A file that was taken in is one that it missed.
func dropExcused(s *flow.Story, e event.Excused) {
	s.Objections = slices.DeleteFunc(s.Objections, func(o flow.Objection) bool {
		return o.Kind == string(rule.Drift.Name) && !e.Include && slices.Contains(e.Paths, o.Source)
	})
}

func addCheck(s *flow.Story, c event.Checked) {
	if s.Dispute == nil {
		s.Plan = c.Hash
	}
	s.Feature, s.GroundedBy = cmp.Or(c.Feature, s.Feature), cmp.Or(c.GroundedBy, s.GroundedBy)
	if started := s.Paths != nil; !started {
		s.Shadow = texts(c.Shadow)
	}
	for _, f := range c.Failures {
		s.Blocks = append(slices.DeleteFunc(s.Blocks, func(old rule.Finding) bool { return old.Rule == f.Rule }), f)
	}
}

// addRemarks takes a judge's blocking findings, or all of them if it marked none so.
func addRemarks(s *flow.Story, station rule.Station, otherwise string, remarks []doc.Remark) {
	marked := slices.ContainsFunc(remarks, func(r doc.Remark) bool { return r.Blocking })
	for _, r := range remarks {
		if r.Blocking || !marked {
			kind := cmp.Or(strings.ToLower(strings.TrimSpace(r.Class)), otherwise)
			s.Objections = append(s.Objections, flow.Objection{Station: station, Kind: kind, Source: r.Source, Text: r.Text})
		}
	}
}

func failedCheck(c doc.ReviewChecks) string {
	switch {
	case !c.Feasibility.Pass:
		return "feasibility"
	case !c.Completeness.Pass:
		return "completeness"
	case !c.Scope.Pass:
		return "scope"
	}
	return "unclassified"
}

func texts(names []rule.Name) []string {
	return lists.Map(names, func(n rule.Name) string { return string(n) })
}
