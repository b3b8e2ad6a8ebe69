// Package receipt holds what gd commits for other clones to read: a receipt for each change, and the incidents against
// it. Anybody can write such a file, so what is read here is only reported, and never stands in for a review or a go.
// The package is pure.
package receipt

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	strict "github.com/go-json-experiment/json"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/spc"
)

// version is the format of the files that this gd writes, and the newest that it reads.
const version = 1

// Folder holds the receipts.
const Folder = ".planning/receipts"

// Path names an item's receipt.
func Path(id doc.ID) string { return Folder + "/" + string(id) + ".json" }

// IDOf is the item whose receipt a path names, or is empty.
func IDOf(path string) doc.ID {
	id, _ := doc.ParseID(strings.TrimSuffix(strings.TrimPrefix(path, Folder+"/"), ".json"))
	if path != Path(id) {
		return ""
	}
	return id
}

// A Receipt is what an item's ledger said when its work was committed. It is a stored format: add to it, and never
// change a field. It has no list of plain values, since a JSON formatter would lay that out anew.
type Receipt struct {
	Version int       `json:"version"`
	ID      doc.ID    `json:"id"`
	Kind    view.Kind `json:"kind"`
	Title   string    `json:"title"`
	// Hash is the plan's, or that of a feature's documents.
	Hash    doc.Hash  `json:"sha256"`
	At      time.Time `json:"at"`
	Tier    doc.Tier  `json:"tier,omitempty"`
	Feature doc.ID    `json:"feature,omitempty"`
	Task    string    `json:"task,omitempty"`
	Tasks   []Task    `json:"tasks,omitempty"`

	Files    []File    `json:"files,omitempty"`
	Commands []Command `json:"commands,omitempty"`
	Mutants  *Mutants  `json:"mutants,omitempty"`
	Doubts   []Doubt   `json:"doubts,omitempty"`
	// CI is empty if its answer was still to come.
	CI event.CIState `json:"ci,omitempty"`

	Author    string     `json:"author,omitempty"`
	Executor  string     `json:"executor,omitempty"`
	Verdicts  []Verdict  `json:"verdicts,omitempty"`
	Decisions []Decision `json:"decisions,omitempty"`

	// Units are those for the board. A task's are in its feature's receipt, since they share its outcomes.
	Units []spc.Unit `json:"units,omitempty"`
	Runs  []spc.Run  `json:"runs,omitempty"`
	// USD is what Runs cost by the author's price list. With LowerBound, some of them could not be priced.
	USD        *float64 `json:"usd,omitempty"`
	LowerBound bool     `json:"lower_bound,omitempty"`
}

// A Task names the plan that did one of a feature's tasks.
type Task struct {
	ID   string `json:"id"`
	Plan doc.ID `json:"plan"`
}

// A File is one path's blob before and after the change. An empty blob means that the path is absent.
type File struct {
	Path   string    `json:"path"`
	Before event.OID `json:"before,omitempty"`
	After  event.OID `json:"after,omitempty"`
	// Included marks a file outside the plan that a person took into the change.
	Included bool `json:"included,omitempty"`
}

// A Command is one that gd ran. OK says that it did what was wanted of it, which for RED is to fail.
type Command struct {
	Label   string `json:"label"`
	Command string `json:"command"`
	Exit    int    `json:"exit"`
	OK      bool   `json:"ok"`
}

// Mutants counts the small faults that gd made in the change, by what became of them.
type Mutants struct {
	Caught   int `json:"caught"`
	Survived int `json:"survived"`
	Unbuilt  int `json:"unbuilt,omitempty"`
	TimedOut int `json:"timed_out,omitempty"`
}

// A Doubt is one that some verification raised.
type Doubt struct {
	view.Doubt
	Ending Ending `json:"ending"`
}

// An Ending says what became of a doubt.
type Ending string

// The endings.
const (
	Changed Ending = "changed" // a later version of the change no longer raised it
	Cleared Ending = "cleared" // a verifier read it, and passed the change
	Stands  Ending = "stands"
)

// A Verdict is a reviewer's or a verifier's. Current is false if it was on an earlier version.
type Verdict struct {
	Role    event.Role `json:"role"`
	Model   string     `json:"model"`
	Verdict string     `json:"verdict"`
	Current bool       `json:"current"`
}

// A Decision is a person's: a go, or something that they let pass.
type Decision struct {
	Card    view.CardKind `json:"card"`
	Verb    view.Verb     `json:"verb"`
	Channel view.Channel  `json:"channel,omitempty"`
	At      time.Time     `json:"at"`
}

// Encode lays a receipt or a record out as JSON formatters do.
func Encode[T Receipt | Record](file T) ([]byte, error) {
	var text bytes.Buffer
	out := json.NewEncoder(&text)
	out.SetIndent("", "  ")
	out.SetEscapeHTML(false)
	err := out.Encode(file)
	return text.Bytes(), err
}

// Parse reads the receipt that is filed under an id. Fields that it does not know count for nothing.
func Parse(id doc.ID, data []byte) (*Receipt, error) {
	var r Receipt
	err := strict.Unmarshal(plain.Decode(data), &r)
	if err = cmp.Or(checkVersion(r.Version, err), r.check(id)); err != nil {
		return nil, fmt.Errorf("%s is no receipt that gd can read: %w", Path(id), err)
	}
	return &r, nil
}

// checkVersion puts a newer format before whatever else could not be decoded.
func checkVersion(found int, decoding error) error {
	switch {
	case found > version:
		return event.ErrNewer
	case decoding != nil:
		return errors.New(strings.TrimPrefix(strings.TrimPrefix(decoding.Error(), "jsontext: "), "json: "))
	case found != version:
		return errors.New(`"version" is missing`)
	}
	return nil
}

func (r *Receipt) check(id doc.ID) error {
	switch {
	case r.ID != id:
		return fmt.Errorf("its id is %s", doc.Quote(string(r.ID)))
	case r.Kind != view.Plan && r.Kind != view.Feature:
		return errors.New(`"kind" is neither plan nor feature`)
	case r.Hash == "":
		return errors.New(`"sha256" is missing`)
	}
	for _, u := range r.Units {
		if err := u.Validate(); err != nil {
			return fmt.Errorf("in a unit, %w", err)
		}
		if u.ID != string(id) && !slices.ContainsFunc(r.Tasks, func(t Task) bool { return string(t.Plan) == u.ID }) {
			return fmt.Errorf("it holds a unit of %s", doc.Quote(u.ID))
		}
	}
	for _, run := range r.Runs {
		if run.ID != string(id) || isNegative(run.Tokens) || isNegative(run.Long) || isNegative(run.First) {
			return errors.New("a run is another item's, or counts fewer than no tokens")
		}
	}
	return nil
}

func isNegative(t spc.Tokens) bool {
	return min(t.Input, t.Output, t.CacheRead, t.CacheWrite, t.CacheWriteHour) < 0
}

// Verdict is a role's verdict on the item as it was committed, or nil.
func (r *Receipt) Verdict(role event.Role) *Verdict {
	for _, v := range slices.Backward(r.Verdicts) {
		if v.Role == role && v.Current {
			return &v
		}
	}
	return nil
}
