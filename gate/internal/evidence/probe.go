package evidence

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/probe"
	"github.com/gated-downshift/gd/gate/internal/proc"
	"github.com/gated-downshift/gd/gate/internal/rule"
)

// A command is one that tests the change, with how it ran on the real code.
type command struct {
	name, dir, line, expected string
	clean                     probe.Run
}

func (r run) asProbe() probe.Run {
	return probe.Run{Passed: failure(r) == "" && !slices.Contains(r.Saw, false), TimedOut: r.TimedOut, Broke: broke(r) != "", Tests: r.Tests, Took: r.Took}
}

// rerun runs a command on files that are not the change's own.
func (w Work) rerun(ctx context.Context, t *trial, c command, label string, timeout time.Duration) (run, error) {
	if !slices.ContainsFunc(t.reran, func(other command) bool { return other.name == c.name }) {
		t.reran = append(t.reran, c)
	}
	return w.try(ctx, label, proc.Command{Line: c.line, Dir: c.dir, Watch: []string{c.expected}, Timeout: min(timeout, w.Settings.Timeout())})
}

// commandOf finds how a criterion's command ran on the real code.
func (t *trial) commandOf(c doc.Criterion) command {
	return t.criteria[slices.IndexFunc(t.criteria, func(ran command) bool { return ran.line == c.VerifyCommand && ran.expected == c.Expected })]
}

// stillPasses runs on the real code each command that a probe has run on other code, so that nothing which was built
// from that stays behind. It also shows a test that does not give the same answer twice.
func (w Work) stillPasses(ctx context.Context, t *trial) error {
	for _, c := range t.reran {
		label := c.name + " again"
		r, err := w.rerun(ctx, t, c, label, w.Settings.Timeout())
		if err != nil {
			return err
		}
		if r.asProbe().Passed || !c.clean.Passed || !t.sound() {
			continue
		}
		ran, err := w.record(label, c.line, r)
		ran.OK = false
		t.Runs = append(t.Runs, ran)
		if name, isCheck := strings.CutPrefix(c.name, "check "); isCheck {
			t.checkFailed(name, fmt.Sprintf("%s, `%s`, %s", c.name, c.line, failure(r)), false, flaky)
			return err
		}
		t.fail(rule.CriterionFailed.At("", fmt.Sprintf("%s: `%s` passed, and then failed on the same code", c.name, c.line),
			"make the test independent of earlier runs and of chance, then verify again; if an earlier run on faulty code can harm it, a person sets `mutation` in gd.json"))
		return err
	}
	return nil
}

// keepingGenerated runs do, and then puts back the generated files that it has changed. They would land otherwise,
// as a command made them from faulty code.
func (w Work) keepingGenerated(ctx context.Context, t *trial, do func() error) error {
	// Another plan's executor may be writing them too.
	if len(w.Settings.Generated) == 0 || slices.ContainsFunc(w.Neighbours(t.it), func(other *flow.Item) bool { return w.Grant(other) != nil }) {
		return do()
	}
	before, err := t.repo.Snapshot(ctx)
	if err != nil {
		return err
	}
	failed := do()
	ctx = context.WithoutCancel(ctx)
	after, err := t.repo.Snapshot(ctx)
	if err != nil || after == before {
		return errors.Join(failed, err)
	}
	changes, err := t.repo.Diff(ctx, before, after)
	changes = lists.Filter(changes, func(c git.Change) bool { return w.generated(c.Path()) })
	w.About = t.it
	return errors.Join(failed, err, w.repo(w.Dir(t.it)).Restore(ctx, lists.Map(changes, olds), nil, ""))
}
