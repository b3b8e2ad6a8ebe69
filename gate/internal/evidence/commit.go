package evidence

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// The trailers of gd's commits.
const (
	refsTrailer    = "Refs: "
	planTrailer    = "GD-Plan-SHA256: "
	featureTrailer = "GD-Feature: "
	issueTrailer   = "GD-Issue: "
)

// verifiedCommit is the commit on the item's own branch that holds its verified content, or empty.
func verifiedCommit(it *flow.Item) event.OID {
	v := it.LastVerified()
	if it.Kind == view.Feature {
		return v.Head
	}
	content := v.Content()
	// The remedy for a refused landing may have added to the branch.
	since := max(event.Last[event.Rebased](it.Log).Order(), event.Last[event.Unlanded](it.Log).Order())
	if c := event.Last[event.Committed](it.Log.After(since)); c != nil && c.Data.Content == content {
		return c.Data.Commit
	}
	return ""
}

// commit commits exactly a plan's verified files and its documents, in the checkout where it lives.
func (w Work) commit(ctx context.Context, it *flow.Item) (Result, error) {
	return w.commitFiles(ctx, it, it.LastVerified())
}

func (w Work) commitFiles(ctx context.Context, it *flow.Item, v event.Verified) (Result, error) {
	dir := w.Dir(it)
	repo := w.repo(dir)
	head, err := repo.Head(ctx)
	if err != nil {
		return Result{}, err
	}
	if b := w.Owner(it).Branched(); b != nil && w.Branch(dir) != b.Branch {
		command := "git -C " + flow.Quoted(repo.Dir) + " switch "
		tip, err := repo.BranchHead(ctx, b.Branch)
		if tip == "" { // it was renamed or deleted
			command += "-c "
		}
		return refused(rule.LandRefused.At("", dir+" is not on "+b.Branch, "switch it back with `"+command+b.Branch+"`")), err
	}
	if it.Branched() == nil {
		if findings, err := overtakenSince(ctx, repo, it, head); err != nil || len(findings) > 0 {
			return refused(findings...), err
		}
	}
	documents, err := w.documents(ctx, it, head)
	if err != nil {
		return Result{}, err
	}
	files := lists.Map(v.Files, inGit)
	done := event.Committed{Commit: event.OID(head), Content: v.Content(), Paths: flow.Paths(v.Files)}
	if there, err := holds(ctx, repo, head, slices.Concat(files, documents)); err != nil {
		return Result{}, err
	} else if there && it.Kind == view.Feature {
		return Result{}, nil
	} else if there && w.Owner(it).Branched() != nil { // as after a rebase, or a stage that changed nothing
		return Result{}, w.Write(w.committed(it, dir, done)...)
	}

	return w.makeCommit(ctx, it, git.CommitRequest{Parent: head, Files: files, Extra: documents, Message: w.message(it)}, done)
}

// makeCommit adds the receipts to a commit, and moves HEAD to it.
func (w Work) makeCommit(ctx context.Context, it *flow.Item, req git.CommitRequest, done event.Committed) (_ Result, err error) {
	dir, head := w.Dir(it), req.Parent
	repo := w.repo(dir)
	var receipts []git.File
	defer func() {
		if !w.advanced && len(receipts) > 0 {
			err = cmp.Or(err, takeBack(context.WithoutCancel(ctx), repo, receipts))
		}
	}()
	if receipts, err = w.writeReceipts(ctx, it, head); err != nil {
		return Result{}, err
	}
	w.Say("committing, through your commit hooks")
	req.Extra = append(req.Extra, receipts...)
	commit, err := repo.Commit(ctx, req)
	// A hook that has only laid gd's own files out anew gets them as it likes them.
	if touchedOnly(err, pathsOf(req.Extra)) {
		documents, errDocuments := w.documents(ctx, it, head)
		formatted, errReceipts := w.writeReceipts(ctx, it, head)
		if err := cmp.Or(errDocuments, errReceipts); err != nil {
			return Result{}, err
		}
		if extra := slices.Concat(documents, formatted); !slices.Equal(extra, req.Extra) {
			req.Extra, receipts = extra, formatted
			commit, err = repo.Commit(ctx, req)
		}
	}
	if err != nil {
		return w.uncommitted(ctx, it, err)
	}
	done.Commit = event.OID(commit)
	intent := event.Commit{Committed: done, Parent: event.OID(head), Extra: pathsOf(req.Extra)}
	// The user's hooks may have taken minutes, in which the go may have lapsed.
	if findings, err := w.Intend(it, event.Intent{Dir: dir, Commit: &intent}); err != nil || len(findings) > 0 {
		return refused(findings...), err
	}
	moved := repo.Advance(ctx, commit, head, slices.Concat(intent.Paths, intent.Extra))
	w.advanced = moved == nil
	notes, err := w.Finish(context.WithoutCancel(ctx), it)
	if err != nil || moved != nil && flow.Landed(it.Log) == nil && verifiedCommit(it) == "" {
		return refusalOf(rule.LandRefused, cmp.Or(err, moved))
	}
	return noted(append([]string{fmt.Sprintf("committed %s on %s", commit.Short(), cmp.Or(w.Branch(dir), "HEAD"))}, notes...)...), nil
}

// touchedOnly reports whether a commit hook has stopped a commit, and has changed no file but some of these.
func touchedOnly(cause error, paths []string) bool {
	no, ok := errors.AsType[*git.Refusal](cause)
	return ok && (no.Kind == git.HookFailed || no.Kind == git.HookRewrote) &&
		!slices.ContainsFunc(no.Paths, func(path string) bool { return !slices.Contains(paths, path) })
}

// uncommitted is the refusal of a commit. If a commit hook has formatted locked tests, they are locked as they are
// now: the hook is the person's own, and verify shows again that they fail on the old code.
func (w Work) uncommitted(ctx context.Context, it *flow.Item, cause error) (Result, error) {
	switch no, ok := errors.AsType[*git.Refusal](cause); {
	case ok && no.Kind == git.HookFailed:
		verb := "merge"
		if w.Stage(it) != view.StageDone && w.TaskCommand(it) != "" {
			verb = "stage done"
		} else if len(w.May(view.MergeJob, it)) > 0 {
			verb = "ci"
		}
		no.Fix += "; if it is the message that the hook refuses, give another with `gd " + verb + " " + string(it.ID) + " -m MESSAGE`"
	case ok && no.Kind == git.HookRewrote:
		locks, repo := it.Locks(), w.repo(w.Dir(it))
		now, err := repo.Snapshot(ctx)
		if err != nil {
			return Result{}, err
		}
		tests, err := repo.Lookup(ctx, now, lists.Filter(no.Paths, func(path string) bool { return locks[path].Blob != "" }))
		if tests = lists.Filter(tests, func(f git.File) bool { return f.Blob != "" && stored(f) != locks[f.Path] }); err == nil && len(tests) > 0 {
			err = cmp.Or(w.pinWork(ctx, it, now, true), w.write(it, event.Reformatted{Files: lists.Map(tests, stored)}))
		}
		if err != nil {
			return Result{}, err
		}
	}
	return refusalOf(rule.LandRefused, cause)
}

// Checkpoint commits a staged task's verified work on its feature's branch. The task stays open.
func (w Work) Checkpoint(ctx context.Context, it *flow.Item) (Result, error) {
	return w.commit(ctx, it)
}

// committed gives the events of a commit that HEAD has reached. That is a landing, unless the plan has a branch of
// its own or a staged reviewer is still to come.
func (w Work) committed(it *flow.Item, dir string, c event.Committed) []flow.Write {
	var writes []flow.Write
	if w.Owner(it).Branched() != nil {
		writes = append(writes, flow.Write{ID: it.ID, Data: c})
	}
	if it.Branched() == nil && flow.Landed(it.Log) == nil && (!w.IsStaged(it) || w.IsVerified(it)) {
		writes = append(writes, w.Land(it, event.Landed{Commit: c.Commit, Target: w.Branch(dir)})...)
	}
	return writes
}

// overtakenSince finds the verified files that a commit has changed since they were verified.
func overtakenSince(ctx context.Context, repo git.Repo, it *flow.Item, head git.OID) ([]rule.Finding, error) {
	v := it.LastVerified()
	commits, err := repo.Diff(ctx, git.OID(v.Head), head)
	if err != nil && repo.Lost(ctx, git.OID(v.Head)) {
		return []rule.Finding{baseMoved(it, "", "history has been rewritten since "+string(it.ID)+" was verified")}, nil
	}
	var findings []rule.Finding
	for _, c := range commits {
		if slices.Contains(flow.Paths(v.Files), c.Path()) && !slices.Contains(v.Files, stored(c.New)) {
			findings = append(findings, baseMoved(it, c.Path(), "a commit has changed "+c.Path()+" since it was verified"))
		}
	}
	return findings, err
}

func holds(ctx context.Context, repo git.Repo, tree git.OID, files []git.File) (bool, error) {
	found, err := repo.Lookup(ctx, tree, pathsOf(files))
	return err == nil && slices.Equal(found, files), err
}
