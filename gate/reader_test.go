package gate

import (
	"strings"
	"testing"
)

// The reader spares the schema for a version that has passed. No other version, and no other file, may gain by that.
func TestOnlyAVersionThatPassedIsSparedItsSchema(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.approved("a")
	good := s.get(".planning/plans/a.json")
	spawn := s.start(RoleExecutor, "a")
	edit := func(rules ...string) {
		t.Helper()
		p, err := s.Permit(t.Context(), Call{Role: RoleExecutor, Spawn: spawn, Edit: s.Root() + "/test/a.sh"})
		s.ok(err)
		s.gives(Outcome{Pass: len(p.Failures) == 0, Failures: p.Failures}, rules...)
	}
	edit()

	s.put(".planning/plans/a.json", strings.Replace(good, `"request"`, `"reqest":"x","request"`, 1))
	edit("NO_GRANT")
	for range 2 { // the second time, the ledger knows this version
		s.refuses(RoleExecutor, "a", "SCHEMA_INVALID")
	}
	s.put(".planning/plans/a.json", good)
	edit()

	s.put(".planning/gd.json", good)
	edit("NO_GRANT", "SCHEMA_INVALID")
}
