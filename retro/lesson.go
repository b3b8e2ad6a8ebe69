package retro

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/spc"
)

// A Block is one rule's record of stopping drafts.
type Block struct {
	Rule string `json:"rule"`
	// Count is how often the rule blocked a plan, with a series of blocked drafts counted once. Disputed is how many of
	// those blocks were disputed.
	Count    int `json:"count"`
	Disputed int `json:"disputed"`
	// Message and Fix are from its newest finding.
	Message string `json:"message"`
	Fix     string `json:"fix"`
}

func blocks(stories []gate.Story) []Block {
	byRule := map[string]Block{}
	for _, s := range stories {
		for _, f := range s.Blocks {
			b := byRule[string(f.Rule)]
			b.Rule, b.Message, b.Fix = string(f.Rule), f.Message, f.Fix
			if b.Count++; s.Dispute != nil && slices.Contains(s.Dispute.Rules, b.Rule) {
				b.Disputed++
			}
			byRule[b.Rule] = b
		}
	}
	return ranked(byRule, func(b Block) float64 { return float64(b.Count) })
}

// A Theme is one kind of finding at one station. It carries its newest example.
type Theme struct {
	gate.Objection
	// Items are the plans and features that got this finding, each once however many rounds it took.
	Items []string `json:"items"`
}

func themes(stories []gate.Story) []Theme {
	type occurrence struct{ theme, id string }
	byKind, seen := map[string]Theme{}, map[occurrence]bool{}
	for _, s := range stories {
		for _, o := range s.Objections {
			key := string(o.Station) + " " + o.Kind
			t := Theme{o, byKind[key].Items}
			if !seen[occurrence{key, s.ID}] {
				t.Items = append(t.Items, s.ID)
			}
			byKind[key], seen[occurrence{key, s.ID}] = t, true
		}
	}
	return ranked(byKind, func(t Theme) float64 { return float64(len(t.Items)) })
}

// A WeakSpot is a production file, or a manifest's glob, with a record of failure.
type WeakSpot struct {
	Path string `json:"path"`
	// Failed is the share that failed at verification or later, among the units that changed the file and reached
	// verification.
	Failed spc.Rate `json:"failed"`
}

// weakSpots ranks by failures times their rate, so that neither one failure in one nor a few in a busy file come first.
func weakSpots(stories []gate.Story) []WeakSpot {
	failed, verified := map[string]int{}, map[string]int{}
	for _, s := range stories {
		if outcome(s, gate.StationVerify) == "" {
			continue
		}
		bad := slices.ContainsFunc(gate.Stations()[gate.StationVerify.Number():], func(at gate.Station) bool { return outcome(s, at) == spc.Fail })
		for _, path := range s.Paths {
			if verified[path]++; bad {
				failed[path]++
			}
		}
	}
	spots := map[string]WeakSpot{}
	for path, n := range failed {
		spots[path] = WeakSpot{path, spc.NewRate(n, verified[path])}
	}
	return ranked(spots, func(w WeakSpot) float64 { return float64(w.Failed.Count) * *w.Failed.Rate })
}

// Edited is a file that was edited with no plan to cover it.
type Edited struct {
	Path string `json:"path"`
	// Count is the number of findings, and Blocked of those that stopped the edit.
	Count   int       `json:"count"`
	Blocked int       `json:"blocked"`
	Last    time.Time `json:"last"`
}

func edits(strays []gate.Stray) []Edited {
	byPath := map[string]Edited{}
	for _, edit := range where(strays, func(s gate.Stray) bool { return s.Finding.Rule == "EDIT_UNPLANNED" }) {
		e := byPath[edit.Finding.Path]
		e.Path, e.Last = edit.Finding.Path, edit.At
		if e.Count++; !edit.Shadow {
			e.Blocked++
		}
		byPath[e.Path] = e
	}
	return ranked(byPath, func(e Edited) float64 { return float64(e.Count) })
}

// ranked lists a map's values by falling weight, and equals by their keys.
func ranked[T any](byKey map[string]T, weight func(T) float64) []T {
	list := make([]T, 0, len(byKey))
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		list = append(list, byKey[key])
	}
	slices.SortStableFunc(list, func(a, b T) int { return cmp.Compare(weight(b), weight(a)) })
	return list
}
