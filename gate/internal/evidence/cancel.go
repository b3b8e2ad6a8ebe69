package evidence

import (
	"context"
	"fmt"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
)

// takeOut makes the intent to put a plan's files back as it found them, or as another's commit has left them.
func (w Work) takeOut(ctx context.Context, it *flow.Item, s survey, dir, why string) (event.Intent, error) {
	granted := w.granted(it, s)
	back := event.Restore{From: lists.Map(lists.Map(granted, news), stored), Ref: string(it.ID) + "/" + why}
	for _, c := range granted {
		want, committed := s.moved[c.Path()]
		if !committed || it.Checkpointed(c.Path()) {
			want = c.Old
		}
		back.Want = append(back.Want, stored(want))
	}
	// An intent that cannot be carried out would hold up every later job in the checkout.
	if err := s.repo.CanRestore(ctx, lists.Map(back.Want, inGit)); err != nil {
		return event.Intent{}, err
	}
	return event.Intent{Dir: dir, Restore: &back}, s.repo.Pin(ctx, back.Ref, s.now)
}

// Leave gives the events that go with canceling a plan: what it leaves to the others in its checkout and, if its
// files are to go back, the intent that Finish carries out.
func (w Work) Leave(ctx context.Context, it *flow.Item, restore bool) ([]flow.Write, error) {
	dir := w.Dir(it)
	if it.Branched() != nil || it.Base() == nil || !w.IsCheckout(dir) || !restore && len(w.Neighbours(it)) == 0 {
		if restore { // there is only tidying to do
			return []flow.Write{{ID: it.ID, Data: event.Intent{Dir: flow.Main}}}, nil
		}
		return nil, nil
	}
	s, err := w.surveyNow(ctx, it)
	if err != nil || !restore {
		return w.LeaveCheckout(it, lists.Map(lists.Map(w.granted(it, s), news), stored)), err
	}
	intent, err := w.takeOut(ctx, it, s, dir, "canceled")
	if err != nil {
		return nil, err
	}
	return append(w.LeaveCheckout(it, intent.Restore.Want), flow.Write{ID: it.ID, Data: intent}), nil
}

// Uncommit says how to take a canceled task's checkpoints off its feature's branch, once its files are put back.
func (w Work) Uncommit(ctx context.Context, it *flow.Item) ([]string, error) {
	b, paths := w.Owner(it).Branched(), it.CommittedPaths()
	if b == nil || !it.IsTask() || len(paths) == 0 || !w.IsCheckout(b.Dir) {
		return nil, nil
	}
	repo := w.repo(b.Dir)
	files, err := repo.Lookup(ctx, "HEAD", paths)
	if err == nil {
		files, err = repo.Differing(ctx, files)
	}
	if err != nil || len(files) == 0 {
		return nil, err
	}
	// A file that the task deleted is new to git again, and has to be added.
	run := "git -C " + flow.Quoted(w.Abs(b.Dir)) + " --literal-pathspecs"
	names := strings.Join(lists.Map(files, func(f git.File) string { return flow.Quoted(f.Path) }), " ")
	return []string{fmt.Sprintf("its files are put back, but %s still holds its commits: run `%[2]s add -f -- %[3]s && %[2]s commit -m 'Take out %[4]s' -- %[3]s`",
		b.Branch, run, names, it.ID)}, nil
}

// discard removes a canceled item's worktree and branch, after pinning what they hold. It adds the pins to notes.
func (w Work) discard(ctx context.Context, it *flow.Item, notes []string) ([]string, error) {
	b, repo, there := it.Branched(), w.repo(flow.Main), w.repo(it.Branched().Dir)
	tip, err := repo.BranchHead(ctx, b.Branch)
	files, _ := repo.Resolve(ctx, "refs/gd/"+string(it.ID)+"/canceled")
	head := tip
	if err == nil && w.IsCheckout(b.Dir) {
		// A second try must not pin a worktree that the first has half emptied.
		if head, err = there.Head(ctx); err == nil && files == "" {
			files, err = there.Snapshot(ctx)
		}
	}
	pin := func(name string, id git.OID, what string) {
		if name = string(it.ID) + "/" + name; err == nil && id != "" {
			if err = repo.Pin(ctx, name, id); err == nil {
				notes = append(notes, what+" kept as refs/gd/"+name)
			}
		}
	}
	pin("canceled", files, "its work is")
	pin("canceled-branch", tip, "its branch is")
	if head != tip {
		pin("canceled-head", head, "the commit that its worktree was on is")
	}
	if err == nil {
		err = repo.DiscardWorktree(ctx, there.Dir, files)
	}
	if err != nil {
		return notes, err
	}
	return notes, repo.DeleteBranch(ctx, b.Branch)
}
