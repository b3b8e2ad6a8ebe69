package evidence

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gated-downshift/gd/gate/internal/detect"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/gh"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/pushed"
)

// startGrace is how long after a push more checks may start, so that those which have passed are not yet all.
const startGrace = time.Minute

// HasRemoteCI reports whether a push to a remote would start GitHub workflows, by what can be seen without the network.
func HasRemoteCI(ctx context.Context, root, remote string) bool {
	if !detect.HasWorkflows(root) {
		return false
	}
	address, _, _ := git.Repo{Dir: root}.RemoteURLs(ctx, remote) // git's trouble must not hold up a landing
	return address != ""
}

// writeLanding appends writes. If they land the item ahead of CI, they say so, and so does the note.
func (w Work) writeLanding(ctx context.Context, it *flow.Item, writes []flow.Write) (notes []string, err error) {
	for i, write := range writes {
		if landed, is := write.Data.(event.Landed); is && pushed.LandsUnseen(it, landed) && HasRemoteCI(ctx, w.Abs(flow.Main), w.Remote()) {
			landed.AwaitsCI = true
			writes[i].Data = landed
			notes = []string{"CI not seen yet: once this is pushed, the dashboard reads it, and so does `" + flow.CommandLine("ci", it.ID) + "`"}
		}
	}
	return notes, w.Write(writes...)
}

// A PushedWork is the landed items that one push took to a remote, in the order in which they landed.
type PushedWork struct {
	IDs    []doc.ID
	remote string
	push   git.Push
}

// Pushes sorts landed items by the push that took them. It leaves out those that are not pushed, and does not use the
// network.
func (w Work) Pushes(ctx context.Context, items []*flow.Item) (pushes []PushedWork, err error) {
	items = slices.SortedStableFunc(slices.Values(items), func(a, b *flow.Item) int { return flow.Landed(a.Log).At.Compare(flow.Landed(b.Log).At) })
	for _, it := range items {
		branch, commit, err := w.pushedAs(ctx, it)
		if err != nil {
			return nil, err
		}
		if commit == "" {
			continue
		}
		push, err := w.repo(flow.Main).PushOf(ctx, branch, commit)
		if err != nil {
			return nil, err
		}
		if push.At.IsZero() {
			push.At = flow.Landed(it.Log).At
		}
		if i := slices.IndexFunc(pushes, func(p PushedWork) bool { return p.push.Tip == push.Tip }); i >= 0 {
			pushes[i].IDs = append(pushes[i].IDs, it.ID)
		} else {
			pushes = append(pushes, PushedWork{[]doc.ID{it.ID}, branch.Remote(), push})
		}
	}
	return pushes, nil
}

// pushedAs finds a landed item's commit on a remote-tracking branch, or gives "". After a rebase it goes by the trailers.
func (w Work) pushedAs(ctx context.Context, it *flow.Item) (git.Tracking, git.OID, error) {
	repo, landed := w.repo(flow.Main), flow.Landed(it.Log).Data
	commit, target := git.OID(landed.Commit), git.Tracking(w.Remote()+"/"+landed.Target)
	if repo.Lost(ctx, commit) {
		commit = ""
	}
	if branch, err := repo.PushedTo(ctx, commit, target); err != nil || branch != "" {
		return branch, commit, err
	}
	tip, _ := repo.Resolve(ctx, target.Ref()) // the branch may never have been pushed
	commits, err := repo.Log(ctx, commit, tip)
	if i := slices.IndexFunc(commits, func(c git.Commit) bool { return slices.Contains(Refs(c.Message), it.ID) }); i >= 0 {
		return target, commits[i].ID, err
	}
	return "", "", err
}

// ReadPush asks GitHub about a push.
func (w Work) ReadPush(ctx context.Context, p PushedWork) (run pushed.Run, err error) {
	var status gh.Status
	hub, err := w.hub(ctx, p.remote)
	if err == nil {
		status, err = hub.ChecksOfPush(ctx, string(p.push.Tip))
	}
	switch {
	case errors.Is(err, gh.NotOnGitHub):
		run.Reading, err = event.CI{State: event.CISkipped, Summary: p.remote + " is not on GitHub"}, nil
	case err != nil:
	case status.State == gh.None:
		run.Reading, err = w.unlisted(ctx, p.push.Tip, p.push.At)
	case status.State == gh.Green && w.Now.Sub(p.push.At) < startGrace:
		run.Reading = event.CI{State: event.CIPending, Summary: status.Summary + ", and more may start"}
	default:
		run.Reading, err = w.readingOf(ctx, hub, status)
	}
	run.Reading.Commit = event.OID(p.push.Tip)
	if err != nil || status.State != gh.Red {
		return run, err
	}
	if run.Output = string(w.Kept(run.Reading.Run.Output)); p.push.Before == "" {
		return run, nil
	}
	before, err := hub.ChecksOfPush(ctx, string(p.push.Before))
	run.RedBefore = !slices.ContainsFunc(failedNames(status), func(name string) bool { return !slices.Contains(failedNames(before), name) })
	return run, err
}

func failedNames(status gh.Status) []string {
	return lists.Map(lists.Filter(status.Runs, gh.Run.Failed), func(run gh.Run) string { return run.Name })
}
