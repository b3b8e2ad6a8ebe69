package gate

import (
	"context"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/evidence"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/rule"
)

// A bench is a job's hold on one checkout. It works on the line as it was when the job began, and goes back under
// the lock for each write.
type bench struct {
	evidence.Work
	reader *reader
	job    Job
	// notes say what had to be finished before the job could begin.
	notes []string
}

// atBench waits for a checkout, finishes what an earlier holder left half done there, and calls do.
func (l *Line) atBench(ctx context.Context, job Job, dir string, do func(*bench) error) error {
	return l.atBenchWithin(ctx, ctx, job, dir, do)
}

func (l *Line) atBenchWithin(ctx, patience context.Context, job Job, dir string, do func(*bench) error) error {
	held, err := l.store.Take(patience, dir, job.IDs...)
	if err != nil {
		return err
	}
	defer held.Leave()
	b := &bench{reader: l.read(ctx), job: job}
	b.Work = evidence.Work{
		World: b.reader.world, Keep: l.store.Keep, Subject: job.Subject, Write: b.write,
		Intend: func(it *flow.Item, intent event.Intent) ([]Finding, error) {
			return b.writeIfStill(it, flow.Write{ID: it.ID, Data: intent})
		},
		Say: func(doing string) {
			if held.Say(doing); job.Progress != nil {
				job.Progress(doing)
			}
		},
	}
	for _, id := range b.Open() {
		if it := b.Item(id); it.Damage == nil && flow.Pending(it.Log) != nil && b.Dir(it) == dir {
			notes, err := b.Finish(ctx, it)
			if err != nil {
				return err
			}
			b.notes = append(append(b.notes, "finished an interrupted step of "+string(id)), notes...)
		}
	}
	return do(b)
}

// write appends what has happened whatever has been decided meanwhile, even if the job has been interrupted.
func (b *bench) write(writes ...flow.Write) error {
	if len(writes) == 0 {
		return nil
	}
	defer b.reloadAll(writes)
	return b.reader.line.change(context.WithoutCancel(b.reader.ctx), func(c *change) error { return c.append(writes...) })
}

// writeIfStill appends a job's result, unless the item has changed while the job was at work.
func (b *bench) writeIfStill(it *flow.Item, writes ...flow.Write) (lapsed []Finding, err error) {
	if len(writes) == 0 {
		return nil, nil
	}
	defer b.reloadAll(writes)
	err = b.reader.line.change(b.reader.ctx, func(c *change) error {
		now := c.Item(it.ID)
		if lapsed = c.world.May(b.job.Kind, now); len(lapsed) > 0 {
			return nil
		}
		if c.world.Binding(now) != b.Binding(it) || now.LastVerified().Content() != it.LastVerified().Content() {
			lapsed = []Finding{rule.NotReady.At("", string(it.ID)+" changed while gd was at work on it", "run it again")}
			return nil
		}
		return c.append(writes...)
	})
	return lapsed, err
}

func (b *bench) reloadAll(writes []flow.Write) {
	for _, w := range writes {
		b.reload(w.ID)
	}
}

// reload brings an item's log up to date. Its documents stay as the job found them.
func (b *bench) reload(id ID) {
	it := b.Item(id)
	b.reader.key, _ = b.reader.store.Key() // made by the first write; without it the ledger reads as damaged
	ledger := b.reader.store.Read(b.reader.key, id)
	it.Log, it.Damage = ledger.Log, ledger.Damage
}
