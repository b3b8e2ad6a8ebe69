package flow_test

import (
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	. "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/view"
)

func planning(task string) string {
	return "gd new plan shop-" + task + " --feature shop --task " + task
}

func TestAFeatureOffersTheTasksThatAreFree(t *testing.T) {
	done := func(id doc.ID) Act { return Meanwhile(Task(id), Green, Landed) }
	urgent := AmendFeature(func(_ *doc.Spec, d *doc.Decompose, _ *doc.Design) { d.Tasks[1].Priority = -1 })
	table{
		{"none is planned", After{UpToTasks}, "execute ready -> " + planning("t1") + "; " + planning("t2")},
		{"one has priority", After{urgent, UpToTasks}, "execute ready -> " + planning("t2") + "; " + planning("t1")},
		{"one is planned", After{UpToTasks, Meanwhile(Task("t1"))}, "execute ready -> " + planning("t2")},
		{"its plan was canceled", After{UpToTasks, Meanwhile(Task("t2"), Task("t1"), Canceled)}, "execute ready -> " + planning("t1")},
		{"the usual id is taken", After{UpToTasks, Meanwhile(Task("t2"), Plan("shop-t1"), Plan("shop-t1-2"))}, "execute ready -> gd new plan shop-t1-3 --feature shop --task t1"},
		{"all that are free are planned", After{UpToTasks, Meanwhile(Task("t1"), Task("t2"))}, executing},
		{"a dependency is done", After{UpToTasks, done("t1")}, "execute ready -> " + planning("t2") + "; " + planning("t3")},
		{"all are done, and one has a second plan", After{TasksDone, Meanwhile(Task("t1-b"))}, executing},
		{"all are done, and a plan is for no task", After{TasksDone, Meanwhile(Task("t9"))}, executing},
	}.ask(t, stands, Feature)
}

func TestAnOfferedIDIsAlwaysAnID(t *testing.T) {
	named := AmendFeature(func(_ *doc.Spec, d *doc.Decompose, _ *doc.Design) { d.Tasks[0].ID = "AZ/09 `{:é-and so on" })
	l := Play(Feature, named, UpToTasks)
	same(t, "the id", l.Locate(l.It).Steps[0].Plan, "shop-az-09------and")
}

func TestTheGraphOfAFeature(t *testing.T) {
	l := Play(Feature, UpToTasks, Task("t1"), Green, Landed, Task("t2"), Green, Landed, Task("t2-b"), Task("t3"), Elsewhere, On("shop"))
	same(t, "the graph", l.Graph(l.It), []view.Task{
		{ID: "t1", Title: "first", DependsOn: []string{}, Plan: "t1", Done: true},
		{ID: "t2", Title: "second", DependsOn: []string{}, Plan: "t2-b"},
		{ID: "t3", Title: "third", DependsOn: []string{"t1"}},
	})
	same(t, "its finished plans", lists.Map(l.Plans(l.It), (*flow.Item).Title), []string{"mend t1", "mend t2"})
	same(t, "a plan's own", IDs(l.Plans(l.Item("cart"))), "cart")

	waits := AmendFeature(func(_ *doc.Spec, d *doc.Decompose, _ *doc.Design) { d.Tasks[0].DependsOn = []string{"t2"} })
	l = Play(Feature, waits, Task("t1"), Task("t2"), Task("t3"), Landed, Incident, On("shop"))
	same(t, "its open plans, the free one first", IDs(l.TaskPlans(l.It)), "t2 t1")
}

// reopenedBy is a failure of the feature with this output.
func reopenedBy(output string) Act {
	return func(l *Line) { l.Append(flow.Reopen(l.Item("shop"), event.Reopened{}, output)...) }
}

func TestAFailureReopensTheTaskThatItNames(t *testing.T) {
	for _, c := range []struct {
		after        After
		output, want string
	}{
		{After{TasksDone}, "t1.go:3 and t2.go:9", "t2 reopened, shop reopened"},
		{After{TasksDone}, "no file", "t3 reopened, shop reopened"},
		{After{TasksDone, reopenedBy("t3.go")}, "t3.go", "t2 reopened, shop reopened"},
		{After{Feature}, "t1.go", ""},
	} {
		same(t, c.output, written(flow.Reopen(Play(c.after...).It, event.Reopened{}, c.output)), c.want)
	}
	table{
		{"the feature waits for it", nil, executing},
		{"the task needs an executor", After{On("t2")}, "execute ready, CI_NOT_GREEN -> haiku executor on t2 in /repo/trees/shop"},
		{"that executor has finished", After{On("t2"), Attempt}, "verify ready -> gd verify t2"},
		{"the task was not at fault", After{On("t2"), Verified}, "merge ready -> gd merge t2"},
	}.ask(t, stands, TasksDone, reopenedBy("t2.go"))
}
