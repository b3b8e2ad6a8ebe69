package importer

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/lists"
)

func TestFit(t *testing.T) {
	routing := doc.Routing{Tiers: map[doc.Tier]doc.TierRoute{doc.Medium: {MaxTasks: 2}, doc.Complex: {MaxTasks: 3}}}
	task := func(id string, steps int, after ...string) doc.Task {
		return doc.Task{ID: id, Title: id, Covers: []string{"C" + id}, Steps: slices.Repeat([]string{id}, steps), DependsOn: after, VerifyCommand: "t " + id}
	}
	for name, c := range map[string]struct {
		tasks []doc.Task
		tier  doc.Tier
		want  []string
	}{
		"a task waits for a later one": {[]doc.Task{task("a", 1, "b"), task("b", 1)}, doc.Medium, []string{"b 2 [Cb] [] [b] t b", "a 1 [Ca] [b] [a] t a"}},
		"a cycle stays for the gate":   {[]doc.Task{task("a", 1, "b"), task("b", 1, "a")}, doc.Medium, []string{"a 1 [Ca] [b] [a] t a", "b 2 [Cb] [a] [b] t b"}},
		"too many are joined": {[]doc.Task{task("a", 2), task("b", 1), task("c", 1, "b", "a"), task("d", 2, "c")}, doc.Complex, []string{
			"a 1 [Ca] [] [a a] t a", "b; c 2 [Cb Cc] [a] [b c] ( t b ) && ( t c )", "d 4 [Cd] [b] [d d] t d",
		}},
	} {
		tier, tasks := fit(c.tasks, routing)
		got := lists.Map(tasks, func(t doc.Task) string {
			return fmt.Sprintf("%s %d %v %v %v %s", t.Title, t.Priority, t.Covers, t.DependsOn, t.Steps, t.VerifyCommand)
		})
		if tier != c.tier || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %s %q", name, tier, got)
		}
	}
}
