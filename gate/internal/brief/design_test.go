package brief

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// decided is a line in which every file says what it decided, but for gone.md and long.md.
type decided struct{ flow.Source }

func (decided) Tree(*flow.Item) rule.Tree { return decisions{} }

type decisions struct{ rule.Tree }

func (decisions) Read(path string) ([]byte, error) {
	switch path {
	case "gone.md":
		return nil, fs.ErrNotExist
	case "long.md":
		return []byte(strings.Repeat("at length ", mostDecisions)), nil
	}
	return []byte(path + " decided it"), nil
}

func designed(adrs []string, acts ...flowtest.Act) *flowtest.Line {
	design := flowtest.AmendFeature(func(_ *doc.Spec, _ *doc.Decompose, d *doc.Design) { d.ADRs = adrs })
	l := flowtest.Play(flowtest.Feature, design, flowtest.All(acts...), flowtest.Task("t1"))
	l.Source = decided{l.Source}
	return l
}

func TestWhoeverPlansJudgesOrTypesGetsTheDesign(t *testing.T) {
	l := designed([]string{"./adr/1.md"})
	for _, brief := range []string{
		For(l.World, event.Reviewer, l.Item("shop")), For(l.World, event.Planner, l.It), For(l.World, event.Reviewer, l.It), For(l.World, event.Executor, l.It),
		For(l.World, event.Verifier, l.It), ForLane(l.World, l.It), ForPost(l.World, view.Coder, l.It), ForPost(l.World, view.Debugger, l.It),
	} {
		holds(t, brief, `"architectural_surface": false`, "adr/1.md decided it")
	}
}

func TestOnlyProseOfADesignThatPassesIsQuoted(t *testing.T) {
	executor := func(l *flowtest.Line) string { return For(l.World, event.Executor, l.It) }
	holds(t, executor(designed([]string{"gone.md", "long.md", ".env", "../out.md", ".git/a.md", "last.md"})),
		`"gone.md" cannot be read`, `"long.md" is too long`, "!at length", "!.env decided", "!out.md decided", "!a.md decided", "last.md decided")
	holds(t, executor(designed(nil)), "!The feature's design")
	holds(t, executor(designed([]string{"a.md"}, flowtest.Invalid(rule.Design))), "!The feature's design")
}
