package gate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/spc"
)

// A follower refreshes one snapshot along a story, as the dashboard does.
type follower struct {
	*story
	last *Snapshot
}

func (f *follower) text(values ...any) string {
	data, err := json.Marshal(values)
	f.ok(err)
	return string(data)
}

// agrees compares the refreshed figures with those worked out from nothing.
func (f *follower) agrees(changed ...ID) {
	f.Helper()
	cold, err := f.Snapshot(f.Context())
	if f.ok(err); f.last == nil {
		f.last = cold
	}
	f.last, err = f.Refresh(f.Context(), f.last, changed)
	f.ok(err)
	f.alike(f.last, cold)

	team, errTeam := f.last.Team()
	coldTeam, err := cold.Team()
	f.ok(cmp.Or(errTeam, err))
	f.alike(team, coldTeam)
	// All the work is this clone's, so its receipts add nothing.
	outcomes := func(u spc.Unit) string { return fmt.Sprint(u.ID, u.Stations) }
	f.equal(f.text(lists.Map(team.Units(), outcomes), len(team.Runs())), f.text(lists.Map(cold.Units(), outcomes), len(cold.Runs())))
}

func (f *follower) alike(refreshed, cold *Snapshot) {
	f.Helper()
	for _, o := range []spc.Options{{}, {Tier: "complex"}, {}} {
		o.Now, o.Targets = time.Now(), cold.targets
		got, want := refreshed.Board(o), spc.Compute(cold.Units(), nil, o)
		for i := range got.Stations {
			got.Stations[i].WIP, got.Stations[i].Waiting, got.Stations[i].Oldest = 0, 0, nil
		}
		f.equal(f.text(got, refreshed.Costs()), f.text(want, spc.Cost(cold.Runs(), cold.prices)))
	}
}

func TestARefreshedSnapshotMeasuresAsAFreshOne(t *testing.T) {
	t.Parallel()
	f := &follower{story: newStory(t, "")}
	f.plan("c")
	verdict, usage := approval, []Usage{{Model: "own-model", Tokens: spc.Tokens{Input: 1e6}}}
	_, err := f.Report(t.Context(), Report{Spawn: f.start(RoleReviewer, "c"), Text: &verdict, Usage: usage})
	f.ok(err)
	f.say(VerbCancel, CardCancel, "c")
	f.agrees()
	first := f.last.past

	f.put(".planning/pricing.json", `{"models":{"own-model":{"input":3,"output":0,"cache_read":0,"cache_write_5m":0,"cache_write_1h":0}}}`)
	f.agrees()
	f.equal(f.text(f.last.Costs().Total.USD), "[3]")

	f.built()
	f.agrees("a", "b")
	f.gives(f.job(JobVerify, "f"))
	f.gives(f.job(JobCI, "f"))
	f.say(VerbGo, CardMerge, "f")
	f.agrees("f")
	if f.last.past != first || len(first.digests) != 1 {
		t.Error("the past was summed again, though none of it had changed")
	}

	f.last = nil
	f.agrees()
	_, err = f.Incident(t.Context(), "f", "it broke", ChannelTerminal)
	f.ok(err)
	f.agrees()
	f.say(VerbClose, CardIncident, "f")
	f.agrees()
}
