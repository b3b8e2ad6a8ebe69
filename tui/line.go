package tui

import (
	"context"
	"slices"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/retro"
	"github.com/gated-downshift/gd/spc"
)

// A line is all that the dashboard asks of a repository. Every method may be slow, so the model calls them only
// through do.
type line interface {
	// Watch reports changes until ctx ends.
	Watch(ctx context.Context, report func(change))
	// Read gives the line as it is after a change. Calls do not overlap.
	Read(context.Context, change) (snapshot, error)
	Init(context.Context) (notes []string, err error)
	Settle(context.Context) (notes []string, err error)
	Detail(context.Context, gate.ID) (gate.Detail, error)
	Card(context.Context, gate.CardKind, ...gate.ID) (gate.Card, error)
	Decide(context.Context, gate.Decision) ([]gate.Outcome, error)
	Run(context.Context, gate.Job) ([]gate.Outcome, error)
	Review(context.Context, gate.ID) (gate.Review, error)
	WholeFile(ctx context.Context, id gate.ID, path string) (gate.WholeFile, error)
	SetRemark(ctx context.Context, id gate.ID, old, now gate.Remark) error
	MarkRead(context.Context, gate.ID, gate.ChangedFile) error
	SendBack(ctx context.Context, id gate.ID, note string) ([]gate.Outcome, error)
	Study(context.Context) (retro.Report, error)
	Request(ctx context.Context, words string) (gate.ID, error)
	// Runner makes a runner, and is not slow.
	Runner(gate.RunOptions) runner
	AtWork() []gate.AtWork
	NotifyOfCard(ctx context.Context, command string, item gate.Item) error
}

// A runner takes every step that is not a person's. Only Poke is never slow.
type runner interface {
	Run(context.Context) (gate.RunState, error)
	State() gate.RunState
	Poke()
	Pause(bool)
	SetBudget(usd float64)
	Stop(gate.ID)
	Resume(gate.ID)
}

// A change says what to read again, besides the unfinished items.
type change struct {
	ids  []gate.ID
	all  bool
	head bool // git's HEAD has moved
}

func (c change) and(other change) change {
	ids := slices.Concat(c.ids, other.ids)
	slices.Sort(ids)
	return change{slices.Compact(ids), c.all || other.all, c.head || other.head}
}

// A snapshot is the line at one moment.
type snapshot struct {
	project, branch string
	unarmed         bool
	shadow          bool
	problems        []gate.Finding
	open            []gate.Item
	recent          []gate.Entry
	history         history // nil before gd init
	// team adds the receipts in git to history, and is slow. The findings are about those that cannot be read.
	team func() (history, []gate.Finding, error)
}

// A history gives the figures that are slow to compute, because they cover all past work.
type history interface {
	Finished() []gate.Item
	Board(spc.Options) spc.Board
	Costs() spc.Costs
}
