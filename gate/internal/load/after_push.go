package load

import (
	"context"
	"fmt"
	"time"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/evidence"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/gh"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/pushed"
	"github.com/gated-downshift/gd/gate/internal/store"
)

// ReadLandedCI records what CI says of the landed items that await it, and of those named, if they are pushed. It
// reports whether any is, and its notes name the files of new incidents. It holds no lock while it asks GitHub.
func (l *Loader) ReadLandedCI(ctx context.Context, named ...doc.ID) (anyPushed bool, notes []string, err error) {
	r := l.Read(ctx)
	items := lists.Filter(lists.Map(lists.AppendNew(named, l.awaitingCI()...), r.Item), func(it *flow.Item) bool {
		return it.Damage == nil && pushed.LandedUnseen(it.Log) && !pushed.IsDecided(it.Log)
	})
	work := evidence.Work{World: r.World, Keep: l.Store.Keep, Hubs: map[string]gh.Client{}}
	pushes, err := work.Pushes(ctx, items)
	for _, push := range pushes {
		run, err := work.ReadPush(ctx, push)
		if err == nil {
			err = l.Change(ctx, func(c *Change) error {
				err := c.Append(run.Writes(lists.Map(push.IDs, c.Item))...)
				notes = append(notes, c.Told...)
				return err
			})
		}
		if err != nil {
			return true, notes, err
		}
	}
	return len(pushes) > 0, notes, err
}

func (l *Loader) awaitingCI() []doc.ID { return store.ReadNote[[]doc.ID](l.Store, store.AwaitingCI) }

// FollowCI calls ReadLandedCI now and then until ctx ends. What fails is tried again, and gd ci says why it does.
func (l *Loader) FollowCI(ctx context.Context, every time.Duration) {
	// unpushed is the state in which nothing was pushed, and so needs no second search.
	for unpushed := ""; ; {
		if ids := l.awaitingCI(); len(ids) > 0 {
			branches, _ := git.Repo{Dir: l.Store.Root}.TrackingState(ctx)
			if now := fmt.Sprint(ids, branches); now != unpushed {
				if anyPushed, _, err := l.ReadLandedCI(ctx); err == nil && !anyPushed {
					unpushed = now
				}
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(every):
		}
	}
}
