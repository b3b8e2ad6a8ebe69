// Package dispute finds the blocks in an item's ledger that someone may call wrong. It is pure.
package dispute

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/plain"
)

// A Block is one station's no to one version of an item: its rules' findings, or its reviewer's REVISE.
type Block struct {
	Station  rule.Station
	Findings []rule.Finding
}

// Of lists the blocks that an event records, in the order of their stations.
func Of(data event.Data) []Block {
	switch d := data.(type) {
	case event.Checked:
		if d.Docs == nil && len(d.Failures) > 0 {
			return []Block{{rule.Plan, d.Failures}}
		}
		var blocks []Block
		for i, station := range d.Stations[:min(len(d.Stations), len(d.Failures))] {
			if i == 0 || station != d.Stations[i-1] {
				blocks = append(blocks, Block{Station: station})
			}
			last := &blocks[len(blocks)-1]
			last.Findings = append(last.Findings, d.Failures[i])
		}
		return blocks
	case event.Reviewed:
		if d.Review.Verdict != doc.Revise {
			return nil
		}
		station := rule.Review
		if len(d.Shares) > 0 { // only a split has tasks
			station = rule.Decompose
		}
		return []Block{{station, rule.Revised(d.Review, "")}}
	}
	return nil
}

// StationOf is the station whose block was disputed.
func StationOf(d event.Disputed) rule.Station { return cmp.Or(d.Station, rule.Plan) }

// Open lists each station's newest block, unless that has been disputed. The newest comes first.
func Open(log event.Log) []Block {
	var open []Block
	seen := map[rule.Station]bool{}
	for _, e := range slices.Backward(log) {
		if d, ok := e.Data.(event.Disputed); ok {
			seen[StationOf(d)] = true
		}
		for _, b := range Of(e.Data) {
			if !seen[b.Station] {
				open, seen[b.Station] = append(open, b), true
			}
		}
	}
	return open
}

// Against gives the event that disputes the open block at a station, or the newest if none is named.
func Against(open []Block, at rule.Station, by event.By) (event.Disputed, []rule.Finding) {
	i := slices.IndexFunc(open, func(b Block) bool { return at == "" || b.Station == at })
	if i < 0 {
		return event.Disputed{}, []rule.Finding{rule.NotReady.At("", fmt.Sprintf("there is no block to dispute at %q", at),
			"name one of: "+plain.Join(lists.Map(open, func(b Block) rule.Station { return b.Station }), ", "))}
	}
	disputed := event.Disputed{Station: open[i].Station, By: by}
	for _, f := range open[i].Findings {
		disputed.Rules = lists.AppendNew(disputed.Rules, f.Rule)
	}
	return disputed, nil
}
