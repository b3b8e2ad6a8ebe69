package evidence

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/proc"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/store"
)

// The functions in this file keep one item's work from failing another's commands.

var worktreeFolders = []string{string(store.Worktrees), ".claude/worktrees"}

func namesAWorktree(text string) bool {
	return slices.ContainsFunc(worktreeFolders, func(folder string) bool { return strings.Contains(filepath.ToSlash(text), folder+"/") })
}

// try runs one command. Some tools, such as jest, collect the tests of every worktree that lies in the main
// checkout. Once a command is seen to do so, it runs in a copy that has none.
func (w Work) try(ctx context.Context, label string, c proc.Command) (run, error) {
	key, main := c.Dir+"\n"+c.Line, w.repo(flow.Main)
	if !w.Crowded[key] {
		r, err := w.tryHere(ctx, label, c)
		within, _ := filepath.Rel(main.Dir, c.Dir)
		if err != nil || !r.strayed || !filepath.IsLocal(within) || namesAWorktree(within) || !hasWorktrees(main.Dir) {
			return r, err
		}
		w.Crowded[key] = true
	}
	return w.tryApart(ctx, label+", away from the worktrees", c, main, nil)
}

func hasWorktrees(main string) bool {
	return slices.ContainsFunc(worktreeFolders, func(folder string) bool {
		entries, _ := os.ReadDir(filepath.Join(main, folder))
		return len(entries) > 0
	})
}

// tryApart runs a command in a copy of its checkout that has these versions of some files.
func (w Work) tryApart(ctx context.Context, label string, c proc.Command, checkout git.Repo, versions []git.File) (run, error) {
	temp, err := os.MkdirTemp("", "gd-copy-")
	if err != nil {
		return run{}, err
	}
	defer os.RemoveAll(temp)
	temp = store.Resolve(temp)
	if err := checkout.CopyTo(ctx, temp, versions); err != nil {
		return run{}, fmt.Errorf("copying the checkout to %s: %w", temp, err)
	}
	within, _ := filepath.Rel(checkout.Dir, c.Dir)
	c.Dir = filepath.Join(temp, within)
	r, err := w.tryHere(ctx, label, c)
	r.Output = strings.ReplaceAll(r.Output, temp, checkout.Dir)
	return r, err
}

// tryAlone runs a command without the unfinished work of some other plans. It uses a copy, since their executors may
// be at work.
func (w Work) tryAlone(ctx context.Context, label string, c proc.Command, it *flow.Item, others []*flow.Item) (run, error) {
	repo := w.repo(w.Dir(it))
	now, err := repo.Snapshot(ctx)
	if err != nil {
		return run{}, err
	}
	var before []git.File
	for _, other := range others {
		changes, err := repo.Diff(ctx, git.OID(other.Base().Tree), now)
		if err != nil {
			return run{}, err
		}
		before = append(before, lists.Map(lists.Filter(changes, func(c git.Change) bool { return other.Held().Covers(c.Path()) }), olds)...)
	}
	c.Timeout = w.Settings.Timeout()
	return w.tryApart(ctx, label+", without "+string(others[0].ID), c, repo, before)
}

// unfinished lists the plans beside one whose tests fail on purpose, or whose executors are at work.
func (w Work) unfinished(trials []*trial, it *flow.Item) []*flow.Item {
	return lists.Filter(w.Neighbours(it), func(other *flow.Item) bool {
		if i := slices.IndexFunc(trials, func(t *trial) bool { return t.it == other }); i >= 0 {
			return flow.LeavesRed(other, trials[i].Verified)
		}
		return w.IsUnfinished(other)
	})
}

// spoiler names the plan whose unfinished work is all that makes some commands fail, or is nil.
func (w Work) spoiler(ctx context.Context, all []*trial, t *trial, failing ...command) (*flow.Item, error) {
	others := w.unfinished(all, t.it)
	if len(others) == 0 || len(failing) == 0 {
		return nil, nil
	}
	for _, c := range failing {
		r, err := w.tryAlone(ctx, c.name, proc.Command{Line: c.line, Dir: c.dir, Watch: []string{c.expected}}, t.it, others)
		if err != nil || !r.asProbe().Passed {
			return nil, err
		}
	}
	return others[0], nil
}

// waitForSpoilers lets a plan wait whose criteria fail only beside another's work, as when that breaks their build.
func (w Work) waitForSpoilers(ctx context.Context, all []*trial) error {
	for _, t := range all {
		failing := lists.Filter(t.criteria, func(c command) bool { return !c.clean.Passed })
		other, err := w.spoiler(ctx, all, t, failing...)
		if err != nil {
			return err
		}
		if other != nil {
			t.Failures, t.halted = lists.Filter(t.Failures, func(f rule.Finding) bool { return f.Rule != rule.CriterionFailed.Name }), true
			t.waits(failing[0].name, fmt.Sprintf("%s fails beside the unfinished work of %s, and passes without it", failing[0].name, other.ID), other)
		}
	}
	return nil
}

func (t *trial) waits(what, why string, other *flow.Item) {
	fix := fmt.Sprintf("let %[2]s finish, then run `gd verify %[1]s %[2]s`", t.it.ID, other.ID)
	if !t.it.IsTask() {
		fix += fmt.Sprintf("; or run `gd branch %s` for a worktree of its own", t.it.ID)
	}
	t.fail(rule.ChecksWaiting.At(what, why, fix))
}

// shellAlone is shell, but if the run is not as wanted beside other plans' unfinished work, it is made without that.
func (w Work) shellAlone(ctx context.Context, it *flow.Item, label, line, watch string, fault func(run) string) (run, event.Ran, error) {
	dir := w.Abs(w.Dir(it))
	r, ran, err := w.shell(ctx, dir, label, line, watch)
	others := w.unfinished(nil, it)
	if err != nil || r.Exit == 0 || fault(r) == "" || len(others) == 0 {
		return r, ran, err
	}
	alone, err := w.tryAlone(ctx, label, proc.Command{Line: line, Dir: dir, Watch: []string{watch}}, it, others)
	if err != nil || fault(alone) != "" {
		return r, ran, err
	}
	ran, err = w.record(label, line, alone)
	return alone, ran, err
}
