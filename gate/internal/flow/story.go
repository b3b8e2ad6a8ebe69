package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/spc"
)

// A Story is a unit, with what was said of it on its way down the line.
type Story struct {
	spc.Unit
	outcomes Shared // a feature's
	Feature  doc.ID
	// Plan names the kept version that stands for the unit: of a run of blocked drafts, the one that was disputed,
	// or else the last. It is empty for a draft that was not JSON.
	Plan       doc.Hash
	GroundedBy string
	// Blocks are the findings against its drafts, the newest of each rule.
	Blocks []rule.Finding
	// Shadow names the shadow rules that it broke when its first executor started, or else when it was last judged.
	Shadow []string
	// Objections are what was held against it at review and later, oldest first.
	Objections []Objection
	// Paths are the production entries of the manifest that its executor was granted.
	Paths   []string
	Dispute *Dispute
}

// An Objection is one thing that a judge, a person or gd's own verification held against a unit.
type Objection struct {
	Station rule.Station `json:"station"`
	// Kind is a rule's name, a review's failed check, or the class that a judge gave.
	Kind string `json:"kind"`
	// Source and Text may be a model's words.
	Source string `json:"source,omitempty"`
	Text   string `json:"text"`
}

// A Dispute is someone's word that a block was wrong.
type Dispute struct {
	Rules   []string `json:"rules"`
	Channel string   `json:"channel"`
	Note    string   `json:"note"`
}

// Stories tells the story of each of an item's units, and of a feature as a whole. Both come as from Units.
func Stories(id doc.ID, log event.Log) (stories []Story, shared Story) {
	t := tally{id: id, contents: map[doc.Hash]*spc.Unit{}, now: &spc.Unit{Stations: map[string]spc.Outcome{}}}
	told := map[*spc.Unit]*Story{}
	of := func(u *spc.Unit) *Story {
		told[u] = cmp.Or(told[u], &Story{})
		return told[u]
	}
	var blocked *Story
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
				s.excuse(d)
			}
		case event.Disputed:
			if blocked != nil {
				blocked.Dispute = &Dispute{Rules: texts(d.Rules), Channel: string(d.Channel), Note: d.Note}
			}
		}
		of(about).hear(e.Data)
	}
	units, outcomes := Units(id, log)
	for i, u := range t.units {
		of(u).Unit = units[i]
		stories = append(stories, *of(u))
	}
	if len(stories) == 0 {
		shared = *of(t.now)
		shared.outcomes, shared.ID = outcomes, string(id)
	}
	return stories, shared
}

func (s *Story) hear(data event.Data) {
	switch d := data.(type) {
	case event.Checked:
		s.checked(d)
	case event.Spawned:
		if d.Grant != nil {
			paths := doc.Plan{Manifest: d.Grant.Manifest}.Paths()
			s.Paths = append([]string{}, slices.DeleteFunc(paths, func(p string) bool { return !route.IsProduction(p) })...)
		}
	case event.Reviewed:
		if d.Review.Verdict == doc.Revise {
			s.remarks(rule.Review, failedCheck(d.Review.Checks), d.Review.Findings)
		}
	case event.Judged:
		if d.Verification.Verdict == doc.Fail {
			s.remarks(rule.Verify, "unclassified", d.Verification.Findings)
		}
	case event.Verified:
		for _, f := range d.Failures {
			if f.Rule == rule.Drift.Name || slices.Contains(Faults(d), f) {
				s.Objections = append(s.Objections, Objection{rule.Verify, string(f.Rule), f.Path, f.Message})
			}
		}
	case event.Incident:
		s.Objections = append(s.Objections, Objection{Station: rule.OnCall, Kind: "incident", Text: d.Note})
	}
}

// excuse forgets drift that was left out, and so was not the plan's. A file that was taken in is one that it missed.
func (s *Story) excuse(e event.Excused) {
	s.Objections = slices.DeleteFunc(s.Objections, func(o Objection) bool {
		return o.Kind == string(rule.Drift.Name) && !e.Include && slices.Contains(e.Paths, o.Source)
	})
}

func (s *Story) checked(c event.Checked) {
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

// remarks takes a judge's blocking findings, or all of them if it marked none so.
func (s *Story) remarks(station rule.Station, otherwise string, remarks []doc.Remark) {
	marked := slices.ContainsFunc(remarks, func(r doc.Remark) bool { return r.Blocking })
	for _, r := range remarks {
		if r.Blocking || !marked {
			kind := cmp.Or(strings.ToLower(strings.TrimSpace(r.Class)), otherwise)
			s.Objections = append(s.Objections, Objection{station, kind, r.Source, r.Text})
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

// SharedBy gives the outcomes that a feature's story holds for its tasks.
func SharedBy(feature Story) Shared { return feature.outcomes }
