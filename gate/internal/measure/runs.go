package measure

import (
	"cmp"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/spc"
)

// latestUse lists what each agent used of each model. A later event replaces an earlier one.
func latestUse(it *flow.Item) []event.Record[event.Used] {
	var used []event.Record[event.Used]
	for _, u := range event.All[event.Used](it.Log) {
		used = append(slices.DeleteFunc(used, func(old event.Record[event.Used]) bool {
			return old.Data.Spawn == u.Data.Spawn && old.Data.Model == u.Data.Model
		}), u)
	}
	return used
}

// RunOf is some usage as a run, which still lacks whose it is.
func RunOf(u event.Used) spc.Run {
	return spc.Run{Role: string(u.Role), Model: string(u.Model), Tokens: u.Tokens, Long: u.Long, LowerBound: u.LowerBound, Requests: u.Requests, First: u.First}
}

// addUse joins two uses of one model, of which the first began first.
func addUse(u, more event.Used) event.Used {
	u.Tokens, u.Long, u.USD = u.Tokens.Plus(more.Tokens), u.Long.Plus(more.Long), u.USD+more.USD
	u.Requests, u.LowerBound = u.Requests+more.Requests, u.LowerBound || more.LowerBound
	return u
}

// Merged adds later usage to a list that has one entry for each model, the one that was used last at its end.
func Merged(sum []event.Used, later ...event.Used) []event.Used {
	sum = slices.Clone(sum)
	for _, u := range later {
		if i := slices.IndexFunc(sum, func(old event.Used) bool { return old.Model == u.Model }); i >= 0 {
			u = addUse(sum[i], u)
			sum = slices.Delete(sum, i, i+1)
		}
		sum = append(sum, u)
	}
	return sum
}

// AgentRuns lists what each of an item's agents used, by the model that ran. Its share of sessions' turns is one run
// for each model.
func AgentRuns(it *flow.Item) []spc.Run {
	var runs []spc.Run
	var used []event.Record[event.Used]
	for _, u := range latestUse(it) {
		i := slices.IndexFunc(used, func(old event.Record[event.Used]) bool {
			return u.Data.Role != "" && old.Data.Role == u.Data.Role && old.Data.Model == u.Data.Model
		})
		if i >= 0 {
			used[i].Data = addUse(used[i].Data, u.Data)
		} else {
			used = append(used, u)
		}
	}
	for _, u := range used {
		run, spawn := RunOf(u.Data), it.SpawnOf(u.Data.Spawn)
		run.ID, run.Author, run.At = string(it.ID), string(it.Author()), u.At
		if spawn != nil {
			run.Role, run.Routed, run.At = string(spawn.Data.Role), string(spawn.Data.Model), spawn.At
			if spawn.Data.Role == event.Planner && isBudgeted(spawn.Data) {
				run.Role = spc.RoleAuthor
			}
		} else if run.Role == "" {
			continue
		}
		if c := event.Last[event.Checked](it.Log[:cmp.Or(spawn.Order(), u.Seq)]); c != nil {
			run.Tier = string(c.Data.Tier)
		}
		runs = append(runs, run)
	}
	return runs
}
