package e2e

import (
	"strconv"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/testdata/mockcodex"
)

func TestCodexSendsBackWhatAnotherModelWrote(t *testing.T) {
	t.Parallel()
	if !mockcodex.Enter(t) {
		return
	}
	const revision = `{"verdict":"REVISE","checks":{"feasibility":{"pass":true,"evidence":"read"},"completeness":{"pass":false,"evidence":"read"},
"scope":{"pass":true,"evidence":"read"}},"findings":[{"blocking":true,"source":"greet.sh:1","text":"cover the empty name"}],"waiver":false}`
	s := newCodexShop(t, "")
	s.write(".planning/plans/greet.json", strings.NewReplacer(`"other"`, `"greet"`, `"feature":null,`, "", `,"inferred":null`, "", `"ui_surface":null,`, "", `,"to":null`, "").Replace(helloPlan))
	const criteria = `[{"id":"C1","statement":"It greets."}]`
	s.write(".planning/features/f/spec.json", `{"feature":"f","request":"greet","complexity":"medium","goal":"It greets.","criteria":`+criteria+`,
"invariants":[{"statement":"Short output.","limit":"1 line"}]}`)
	s.write(".planning/features/f/decompose.json", `{"feature":"f","spec_criteria":`+criteria+`,
"tasks":[{"id":"T1","title":"Greet","covers":["C1"],"depends_on":[],"priority":1,"verify_command":"sh greet.sh"}]}`)
	for _, id := range []string{"greet", "f"} {
		s.Play(mockcodex.Say(`{"verdict":"APPROVE"}`))
		s.exits(1, "lane codex review "+id, "SCHEMA_INVALID")
		s.Play(mockcodex.Say(revision))
		s.exits(1, "lane codex review "+id, "REVISE: cover the empty name")
		s.exits(1, "lane codex review "+id, "VERDICT_STANDS")
	}
	for round, says := range []string{"REVISE: cover", "REVIEW_ESCALATED"} {
		const spec = ".planning/features/f/spec.json"
		s.write(spec, strings.Replace(s.read(spec), `"goal":"`, `"goal":"`+strconv.Itoa(round), 1))
		s.Play(mockcodex.Say(revision))
		s.exits(1, "lane codex review f", says)
	}
}
