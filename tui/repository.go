package tui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/retro"
	"github.com/gated-downshift/gd/watcher"
)

// initPollInterval is how often the dashboard checks whether gd init has been run elsewhere.
const initPollInterval = time.Second

// A repository is the line of a real repository, in which gd may be set up or removed while it is shown.
type repository struct {
	dir    string
	script Script
	// followsCI has Watch also read CI for work that landed unpushed.
	followsCI bool
	line      atomic.Pointer[gate.Line] // nil until gd init has run
	// started carries the watcher from the first read after gd init to Watch. It is nil if nothing will watch.
	started chan *watcher.Watcher

	// Only Read uses these.
	watcher *watcher.Watcher
	last    *gate.Snapshot
}

func (r *repository) Watch(ctx context.Context, report func(change)) {
	for {
		select {
		case <-ctx.Done():
			return
		case w := <-r.started:
			context.AfterFunc(ctx, func() { w.Close() })
			if r.followsCI {
				defer r.line.Load().FollowCI(ctx)()
			}
			r.forwardChanges(w, report)
			return
		case <-time.After(initPollInterval):
			if r.line.Load() == nil {
				report(change{all: true})
			}
		}
	}
}

// close stops watching. Nothing else may be using the repository.
func (r *repository) close() {
	if r.watcher != nil {
		r.watcher.Close()
	}
}

func (r *repository) forwardChanges(w *watcher.Watcher, report func(change)) {
	files := r.line.Load().HeadFiles()
	head := fingerprint(files)
	for seen := range w.Changes() {
		was := head
		head = fingerprint(files)
		c := change{all: seen.All, head: head != was}
		for _, id := range seen.IDs {
			c.ids = append(c.ids, gate.ID(id))
		}
		report(c)
	}
}

// open finds the line. It starts the watcher before anything is read, so that no change can fall between the two.
func (r *repository) open() error {
	l, err := gate.Open(r.dir)
	if err != nil {
		return err
	}
	if r.started == nil || r.watcher != nil {
		r.line.Store(l)
		return nil
	}
	if r.watcher, err = watcher.Start(l.Planning(), watcher.Options{Also: l.HeadFiles()}); err != nil {
		return err
	}
	r.line.Store(l)
	r.started <- r.watcher
	return nil
}

// fingerprint changes when any of the files does. The watcher merges their changes with others, and does not name them.
func fingerprint(files []string) (text string) {
	for _, file := range files {
		if info, err := os.Stat(file); err == nil {
			text += fmt.Sprint(file, info.Size(), info.ModTime().UnixNano())
		}
	}
	return text
}

// garbagePercent is how much garbage a live dashboard may hold once it has read the line. Go's default doubles its memory.
const garbagePercent = 40

func (r *repository) Read(ctx context.Context, c change) (snapshot, error) {
	var err error
	if last := r.last; last != nil && !c.all {
		r.last, err = r.line.Load().Refresh(ctx, last, c.ids)
	} else if r.last, err = nil, r.open(); err == nil {
		r.last, err = r.line.Load().Snapshot(ctx)
	}
	if err != nil {
		if r.last = nil; errors.Is(err, gate.ErrUnarmed) {
			return snapshot{unarmed: true}, nil
		}
		return snapshot{}, err
	}
	s := r.last
	if r.started != nil {
		debug.SetGCPercent(garbagePercent)
	}
	if r.watcher != nil {
		var features []string
		for _, item := range s.Open {
			if item.Kind == gate.KindFeature {
				features = append(features, string(item.ID))
			}
		}
		r.watcher.Follow(features)
	}
	team := func() (history, []gate.Finding, error) {
		team, err := s.Team()
		if err != nil {
			return nil, nil, err
		}
		return team, team.Problems[len(s.Problems):], nil
	}
	return snapshot{project: s.Project, branch: s.Branch, shadow: s.Shadow, problems: s.Problems, open: s.Open, recent: s.Recent, history: s, team: team}, nil
}

func (r *repository) Init(ctx context.Context) ([]string, error) { return gate.Init(ctx, r.dir) }

func (r *repository) Settle(ctx context.Context) ([]string, error) { return r.line.Load().Settle(ctx) }

func (r *repository) Detail(ctx context.Context, id gate.ID) (gate.Detail, error) {
	return r.line.Load().Detail(ctx, id)
}

func (r *repository) Card(ctx context.Context, kind gate.CardKind, ids ...gate.ID) (gate.Card, error) {
	return r.line.Load().Card(ctx, kind, ids...)
}

func (r *repository) Decide(ctx context.Context, d gate.Decision) ([]gate.Outcome, error) {
	return r.line.Load().Decide(ctx, d)
}

func (r *repository) Run(ctx context.Context, job gate.Job) ([]gate.Outcome, error) {
	return r.line.Load().Run(ctx, job)
}

func (r *repository) Review(ctx context.Context, id gate.ID) (gate.Review, error) {
	return r.line.Load().Review(ctx, id)
}

func (r *repository) WholeFile(ctx context.Context, id gate.ID, path string) (gate.WholeFile, error) {
	return r.line.Load().WholeFile(ctx, id, path)
}

func (r *repository) SetRemark(ctx context.Context, id gate.ID, old, now gate.Remark) error {
	return r.line.Load().SetRemark(ctx, id, old, now)
}

func (r *repository) MarkRead(ctx context.Context, id gate.ID, file gate.ChangedFile) error {
	return r.line.Load().MarkRead(ctx, id, file)
}

func (r *repository) SendBack(ctx context.Context, id gate.ID, note string) ([]gate.Outcome, error) {
	return r.line.Load().SendBack(ctx, id, note, gate.ChannelDashboard)
}

func (r *repository) Study(ctx context.Context) (retro.Report, error) {
	return retro.Study(ctx, r.line.Load())
}

func (r *repository) Request(ctx context.Context, words string) (gate.ID, error) {
	return r.line.Load().Request(ctx, "", words)
}

func (r *repository) Runner(o gate.RunOptions) runner {
	made := r.line.Load().Runner(o)
	made.Script = r.script
	return made
}

func (r *repository) AtWork() []gate.AtWork {
	if l := r.line.Load(); l != nil {
		return l.AtWork()
	}
	return nil
}

func (r *repository) NotifyOfCard(ctx context.Context, command string, item gate.Item) error {
	return r.line.Load().NotifyOfCard(ctx, command, item)
}
