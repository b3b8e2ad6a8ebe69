package demo

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gated-downshift/gd/gate"
)

// Subgroup is the number of plans to a point of the demo's control chart. The demo really runs each past plan while the
// person waits, so it has too few of them for the usual size.
const Subgroup = 5

// The shop's past is a row added to each of five shell tables, three times over. A shell script is tested in a
// millisecond.
var (
	products  = []string{"teapot", "mug", "kettle"}
	countries = []string{"canada", "japan", "norway"}
	tables    = []struct {
		name string
		keys []string
	}{{"price", products}, {"postage", countries}, {"weight", products}, {"stock", products}, {"duty", countries}}
)

// A mishap is the thing that goes wrong with one of those plans.
type mishap int

const (
	none          mishap = iota
	badCitation          // the plan gate blocks its first draft
	disputedBlock        // the plan gate blocks its first draft, and the block is disputed
	sentBack             // the reviewer says REVISE
	wrongValue           // a plan that names no break paths fails verification
	noBreakPaths         // a plan that names no break paths passes verification
	extraOutput          // the verifier says FAIL
)

var mishaps = map[string]mishap{
	"price-mug": badCitation, "stock-teapot": badCitation,
	"weight-kettle":  disputedBlock,
	"duty-japan":     sentBack,
	"postage-canada": wrongValue, "postage-norway": wrongValue,
	"weight-mug":  noBreakPaths,
	"duty-canada": extraOutput,
}

func (d *Demo) playHistory(ctx context.Context, progress func(string)) error {
	for round := range products {
		progress(fmt.Sprintf("the shop's past: %d of %d plans", round*len(tables), len(products)*len(tables)))
		var parts []*part
		for i, table := range tables {
			r := row{table: table.name, key: table.keys[round], value: 350 + 125*round + 40*i}
			id := r.table + "-" + r.key
			parts = append(parts, r.part(gate.ID(id), fmt.Sprintf("add %s to the %s table", r.key, r.table), mishaps[id]))
		}
		land := d.commitByHand
		if round == len(products)-1 {
			land = d.merge
		}
		if err := d.verify(ctx, parts); err != nil {
			return err
		}
		if err := land(ctx, parts); err != nil {
			return err
		}
	}
	progress("the shop's past: an incident, and its fix")
	if err := d.adoptCI(ctx); err != nil {
		return err
	}
	if err := d.decide(ctx, "weight-kettle", gate.CardDispute, gate.VerbDispute, "scripted: one row in a table needs no design pattern"); err != nil {
		return err
	}
	if _, err := d.line.Incident(ctx, "postage-japan", "scripted: parcels to Japan cost 640, so each one lost money", gate.ChannelTerminal); err != nil {
		return err
	}
	fix := row{table: "postage", key: "japan", value: 640}.part("postage-japan-fix", "charge what a parcel to Japan costs", noBreakPaths)
	if _, err := d.line.New(ctx, gate.Draft{Kind: gate.KindPlan, ID: fix.id, Request: fix.request(), Fixes: "postage-japan"}); err != nil {
		return err
	}
	if err := d.verify(ctx, []*part{fix}); err != nil {
		return err
	}
	return d.merge(ctx, []*part{fix})
}

// adoptCI turns CI on after most of the history, so that the demo's start need not run CI for each plan. A session
// also edits the CI script without a plan, so that the edit gate has something to record.
func (d *Demo) adoptCI(ctx context.Context) error {
	remark := edit{"ci.sh": func(old string) string { return old + "echo the tables are sound\n" }}
	if err := d.inSession(ctx, remark); err != nil {
		return err
	}
	settings := filepath.Join(d.line.Planning(), "gd.json")
	text, err := os.ReadFile(settings)
	if err == nil {
		err = write(settings, strings.Replace(string(text), `"glossary"`, `"ci": {"command": "sh ci.sh"},`+"\n"+`  "glossary"`, 1))
	}
	if err != nil {
		return err
	}
	return run(ctx, d.Root(), "git", "commit", "--quiet", "--message", "Adopt CI", "ci.sh", settings)
}
