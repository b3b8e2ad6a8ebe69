package demo

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gated-downshift/gd/gate"
)

// Subgroup is the number of plans to a point of the demo's control chart. Each plan of the shop's past is really
// played while a person waits, so there are too few for the usual size.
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

// A mishap is what goes wrong with one of those plans.
type mishap int

const (
	none        mishap = iota
	miscited           // the plan gate blocks its first draft
	patternless        // so it does here, and the block is disputed
	untested           // the reviewer says REVISE
	mistyped           // a plan that names no break paths fails verification
	hasty              // a plan that names none, and gets away with it
	meddling           // the verifier says FAIL
)

var mishaps = map[string]mishap{
	"price-mug": miscited, "stock-teapot": miscited,
	"weight-kettle":  patternless,
	"duty-japan":     untested,
	"postage-canada": mistyped, "postage-norway": mistyped,
	"weight-mug":  hasty,
	"duty-canada": meddling,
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
	fix := row{table: "postage", key: "japan", value: 640}.part("postage-japan-fix", "charge what a parcel to Japan costs", hasty)
	if _, err := d.line.New(ctx, gate.Draft{Kind: gate.KindPlan, ID: fix.id, Fixes: "postage-japan"}); err != nil {
		return err
	}
	if err := d.verify(ctx, []*part{fix}); err != nil {
		return err
	}
	return d.merge(ctx, []*part{fix})
}

// adoptCI comes late in the shop's life, which spares the start a run of it for each plan. The conductor touches the script
// with no plan, so the edit gate has something to record.
func (d *Demo) adoptCI(ctx context.Context) error {
	remark := edit{"ci.sh": func(old string) string { return old + "echo the tables are sound\n" }}
	if err := d.host.conductor().apply(ctx, remark); err != nil {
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
