package gate

import (
	"context"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/evidence"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/gh"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/spc"
)

// A jobRun is a job that has a checkout to itself. It works on the line as it was when the job began, and takes the
// repository's lock for each write.
type jobRun struct {
	evidence.Work
	line   *Line
	reader *load.Reader
	job    Job
	// notes say what had to be finished before the job could begin.
	notes []string
}

// newJob starts a job that has no checkout to itself yet, and so may touch no working file.
func (l *Line) newJob(ctx context.Context, job Job) *jobRun {
	j := &jobRun{line: l, reader: l.load.Read(ctx), job: job}
	j.Work = evidence.Work{
		World: j.reader.World, Keep: l.store.Keep, Subject: job.Subject, Write: j.write, Crowded: map[string]bool{}, Hubs: map[string]gh.Client{},
		Prices: func() spc.Prices { prices, _ := j.reader.Prices(); return prices },
		Intend: func(it *flow.Item, intent event.Intent) ([]Finding, error) {
			return j.writeIfStill(it, flow.Write{ID: it.ID, Data: intent})
		},
	}
	return j
}

// inCheckout waits for a checkout, finishes what an earlier holder left half done there, and calls do.
func (l *Line) inCheckout(ctx context.Context, job Job, dir string, do func(*jobRun) error) error {
	return l.inCheckoutWithin(ctx, ctx, job, dir, do)
}

func (l *Line) inCheckoutWithin(ctx, patience context.Context, job Job, dir string, do func(*jobRun) error) error {
	held, err := l.store.LockForJob(patience, dir, job.IDs...)
	if err != nil {
		return err
	}
	defer held.Unlock()
	if err := l.store.Reconnect(dir); err != nil {
		return err
	}
	j := l.newJob(ctx, job)
	j.Say = func(doing string) {
		if held.Say(doing); job.Progress != nil {
			job.Progress(doing)
		}
	}
	if j.notes, err = j.RemoveMutant(ctx, dir); err != nil {
		return err
	}
	for _, id := range j.Open() {
		if it := j.Item(id); it.Damage == nil && flow.Pending(it.Log) != nil && j.Dir(it) == dir {
			notes, err := j.Finish(ctx, it)
			if err != nil {
				return err
			}
			j.notes = append(append(j.notes, "finished an interrupted step of "+string(id)), notes...)
		}
	}
	return do(j)
}

// write appends the events even if the item changed while the job ran, or the job was interrupted.
func (j *jobRun) write(writes ...flow.Write) error {
	if len(writes) == 0 {
		return nil
	}
	defer j.reloadAll(writes)
	return j.line.load.Change(context.WithoutCancel(j.reader.Ctx), func(c *load.Change) error { return c.Append(writes...) })
}

// writeIfStill appends a job's result, unless the item has changed while the job was at work.
func (j *jobRun) writeIfStill(it *flow.Item, writes ...flow.Write) (lapsed []Finding, err error) {
	if len(writes) == 0 {
		return nil, nil
	}
	defer j.reloadAll(writes)
	err = j.line.load.Change(j.reader.Ctx, func(c *load.Change) error {
		now := c.Item(it.ID)
		if lapsed = c.World.May(j.job.Kind, now); len(lapsed) > 0 {
			return nil
		}
		if c.World.Binding(now) != j.Binding(it) || now.LastVerified().Content() != it.LastVerified().Content() {
			lapsed = []Finding{rule.NotReady.At("", string(it.ID)+" changed while gd was at work on it", "run it again")}
			return nil
		}
		return c.Append(writes...)
	})
	return lapsed, err
}

func (j *jobRun) reloadAll(writes []flow.Write) {
	for _, w := range writes {
		j.reader.Reload(w.ID)
	}
}
