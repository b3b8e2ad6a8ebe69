// Package evidence does the line's slow work: it proves RED, verifies, asks CI and lands. It runs outside the
// repository's lock, and returns events for the caller to append once it has checked that they still apply.
package evidence

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/gh"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/proc"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/runner"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/spc"
)

// Work is what one job works with. Its caller has locked the checkout in which the job's items live.
type Work struct {
	flow.World
	// Keep stores an output or a diff.
	Keep func([]byte) (doc.Hash, error)
	// Write appends at once, for an intent and for what cannot be taken back. The items' logs follow.
	Write func(...flow.Write) error
	// Intend appends an intent to land, unless the item may no longer do what this job was let in to do.
	Intend func(*flow.Item, event.Intent) ([]rule.Finding, error)
	// Prices gives the price list, for a receipt.
	Prices func() spc.Prices
	// Say tells whoever watches what is being done now.
	Say func(doing string)
	// Subject replaces the request as the first line of a commit, and any further lines of it replace the claim.
	Subject string
	// AllChecks runs also the checks whose paths the change does not touch.
	AllChecks bool
	// Env is added to the environment of the project's commands.
	Env []string

	// About is the item in whose ledger the job names what it has had to take out of its way.
	About *flow.Item
	// Crowded holds the commands that have been seen to look into other items' worktrees.
	Crowded map[string]bool
	// Hubs holds the client of each remote that has been looked up.
	Hubs map[string]gh.Client
	// advanced says that this job has itself moved HEAD, and run the post-commit hook.
	advanced bool
}

// A Result is what a job found for one item.
type Result struct {
	Failures []rule.Finding
	Notes    []string
	Runs     []event.Ran
	Doubts   []view.Doubt
	// Writes are still to be appended.
	Writes []flow.Write
}

func refused(findings ...rule.Finding) Result { return Result{Failures: findings} }

func noted(notes ...string) Result { return Result{Notes: notes} }

func (w Work) repo(dir string) git.Repo {
	return git.Repo{Dir: w.Abs(dir), Main: w.Abs(flow.Main), Wants: w.isPlanned, Tell: w.tell}
}

// isPlanned reports whether a file may be part of an open plan's change.
func (w Work) isPlanned(path string) bool {
	return w.generated(path) || slices.ContainsFunc(w.Begun(), func(id doc.ID) bool {
		it := w.Item(id)
		return it.Plan.Value.Covers(path) || it.Held().Covers(path) || slices.Contains(it.Excusals().Included, path)
	})
}

func (w Work) write(it *flow.Item, data ...event.Data) error {
	writes := make([]flow.Write, len(data))
	for i, d := range data {
		writes[i] = flow.Write{ID: it.ID, Data: d}
	}
	return w.Write(writes...)
}

// A run is how a command ended, with what its test runner said.
type run struct {
	proc.Result
	Tests runner.Report
	// strayed says that its output names a worktree of gd's or of the host's.
	strayed bool
}

// tryHere runs one command where it is, and reads its whole output as it is printed.
func (w Work) tryHere(ctx context.Context, label string, c proc.Command) (r run, err error) {
	w.Say(label + ": " + c.Line)
	var reader runner.Reader
	c.Env = slices.Concat(c.Env, w.Env)
	c.Progress = func(line string) {
		reader.Line(line)
		r.strayed = r.strayed || namesAWorktree(line)
	}
	r.Result, err = proc.Shell(ctx, c)
	r.Tests = reader.Report()
	return r, err
}

// shell runs one command in a folder of a checkout, and keeps its output. Whether it did well is for the caller.
func (w Work) shell(ctx context.Context, dir, label, line string, watch ...string) (run, event.Ran, error) {
	r, err := w.try(ctx, label, proc.Command{Line: line, Dir: dir, Timeout: w.Settings.Timeout(), Watch: watch})
	if err != nil {
		return r, event.Ran{}, err
	}
	ran, err := w.record(label, line, r)
	return r, ran, err
}

func (w Work) record(label, line string, r run) (event.Ran, error) {
	output, err := w.Keep([]byte(r.Output))
	return event.Ran{Label: label, Command: line, Exit: r.Exit, OK: r.Exit == 0, Output: output}, err
}

func (w Work) checkDir(dir string, check doc.Check) string {
	return filepath.Join(w.Abs(dir), filepath.FromSlash(check.Cwd))
}

// refusalOf turns git's expected no into a finding of one rule. Any other error stays an error.
func refusalOf(r rule.Rule, err error) (Result, error) {
	var no *git.Refusal
	if !errors.As(err, &no) {
		return Result{}, err
	}
	path := ""
	if len(no.Paths) > 0 {
		path = no.Paths[0]
	}
	return refused(r.At(path, no.Reason, no.Fix)), nil
}

func stored(f git.File) event.File {
	return event.File{Path: f.Path, Mode: f.Mode, Blob: event.OID(f.Blob)}
}

func inGit(f event.File) git.File { return git.File{Path: f.Path, Mode: f.Mode, Blob: git.OID(f.Blob)} }

func olds(c git.Change) git.File { return c.Old }

func news(c git.Change) git.File { return c.New }
