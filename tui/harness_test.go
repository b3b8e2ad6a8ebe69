package tui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/retro"
	"github.com/gated-downshift/gd/spc"
	"github.com/gated-downshift/gd/tui/internal/theme"
)

// A fake is a line that shows what a test gives it, and records what it is asked.
type fake struct {
	snapshot
	past     past
	card     func(gate.CardKind) gate.Card
	detail   func(gate.Item) gate.Detail
	outcomes []gate.Outcome // of a decision; one that passes if nil
	readErr  error
	run      func(context.Context, gate.Job) []gate.Outcome
	runner   fakeRunner
	agents   []gate.AtWork
	refusal  error // of a request, and of the user's command

	review   gate.Review
	whole    gate.WholeFile
	sentBack []string

	requests, told []string
	reads          []change
	settles        int
	studies        int
	report         retro.Report
	decisions      []gate.Decision
	jobs           []gate.Job
}

func shop() *fake {
	return &fake{
		snapshot: snapshot{project: "shop", branch: "main", open: shopItems(), recent: shopEntries()},
		past:     shopPast(260), report: shopRetro(), card: shopCard, detail: shopDetail, review: shopReview(), whole: gate.WholeFile{Text: shopCart},
	}
}

// with is a shop with only these items open.
func with(items ...gate.Item) *fake {
	f := shop()
	f.open = items
	return f
}

func (f *fake) item(id gate.ID) *gate.Item {
	for _, items := range [][]gate.Item{f.open, f.past.finished} {
		if at := slices.IndexFunc(items, func(item gate.Item) bool { return item.ID == id }); at >= 0 {
			return &items[at]
		}
	}
	return nil
}

func (f *fake) Watch(context.Context, func(change)) {}

func (f *fake) Read(_ context.Context, c change) (snapshot, error) {
	if f.reads = append(f.reads, c); f.unarmed {
		return snapshot{unarmed: true}, nil
	}
	snap, past := f.snapshot, f.past
	snap.open = slices.Clone(f.open)
	for i, item := range f.open {
		snap.open[i].Cards = maps.Clone(item.Cards)
		past.work = append(past.work, spc.Work{Station: string(item.Station), Since: item.Since, Waiting: item.WaitingFor != ""})
	}
	snap.history = past
	return snap, f.readErr
}

func (f *fake) Init(context.Context) ([]string, error) {
	f.unarmed = false
	return []string{"wrote .planning/gd.json"}, nil
}

func (f *fake) Settle(context.Context) ([]string, error) {
	f.settles++
	return nil, nil
}

func (f *fake) Detail(_ context.Context, id gate.ID) (gate.Detail, error) {
	if item := f.item(id); item != nil {
		return f.detail(*item), nil
	}
	return gate.Detail{}, errors.New("there is no item " + string(id))
}

func (f *fake) Card(_ context.Context, kind gate.CardKind, ids ...gate.ID) (gate.Card, error) {
	card := f.card(kind)
	card.Title += strings.ToUpper(string(kind[:1])) + string(kind[1:])
	for _, id := range ids {
		digest, ok := f.item(id).Cards[kind]
		if !ok {
			return card, fmt.Errorf("%s has no %s card", id, kind)
		}
		card.Title += " · " + string(id)
		card.Subjects = append(card.Subjects, gate.Subject{ID: id, Digest: digest})
	}
	return card, nil
}

func (f *fake) Decide(_ context.Context, d gate.Decision) ([]gate.Outcome, error) {
	if f.decisions = append(f.decisions, d); f.outcomes != nil {
		return f.outcomes, nil
	}
	return []gate.Outcome{{ID: d.Subjects[0].ID, Pass: true}}, nil
}

func (f *fake) Run(ctx context.Context, job gate.Job) ([]gate.Outcome, error) {
	if f.jobs = append(f.jobs, job); f.run != nil {
		return f.run(ctx, job), nil
	}
	return []gate.Outcome{{ID: job.IDs[0], Pass: true}}, nil
}

func (f *fake) Study(context.Context) (retro.Report, error) {
	f.studies++
	return f.report, nil
}

type tester interface {
	Helper()
	Fatalf(string, ...any)
}

// A harness runs the model as Bubble Tea would, but in one goroutine and with a clock that the test moves.
type harness struct {
	t      tester
	m      *model
	screen string
	bells  int
	title  string
	quit   bool
	clock  time.Time
	timers map[time.Duration][]applyResult
	// holding keeps commands from running until release.
	holding bool
	held    []tea.Cmd
}

func start(t tester, l line, o Options, width, height int) *harness {
	r := &harness{t: t, clock: noon, timers: map[time.Duration][]applyResult{}}
	o.Out = r
	r.m = newModel(context.Background(), l, o, theme.New(lipgloss.NewRenderer(io.Discard), theme.Dark, o.ASCII))
	r.m.now = func() time.Time { return r.clock }
	r.m.after = func(d time.Duration, then applyResult) tea.Cmd {
		r.timers[d] = append(r.timers[d], then)
		return nil
	}
	r.run(r.m.Init())
	r.send(tea.WindowSizeMsg{Width: width, Height: height})
	return r
}

// Write takes what the model says to the terminal besides its frames.
func (r *harness) Write(p []byte) (int, error) {
	if title, ok := strings.CutPrefix(string(p), "\x1b]2;"); ok {
		r.title = strings.TrimSuffix(title, "\a")
	} else {
		equal(r.t, "written", string(p), "\a")
		r.bells++
	}
	return len(p), nil
}

func (r *harness) send(msg tea.Msg) {
	_, cmd := r.m.Update(msg)
	r.screen = r.m.View()
	r.run(cmd)
}

func (r *harness) run(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	if r.holding {
		r.held = append(r.held, cmd)
		return
	}
	switch msg := cmd().(type) {
	case nil:
	case tea.BatchMsg:
		for _, cmd := range msg {
			r.run(cmd)
		}
	case tea.QuitMsg:
		r.quit = true
	default:
		r.send(msg)
	}
}

func (r *harness) release() {
	held := r.held
	r.holding, r.held = false, nil
	r.run(tea.Batch(held...))
}

// pass moves the clock, and fires the timers that were set for that long.
func (r *harness) pass(d time.Duration) {
	due := r.timers[d]
	delete(r.timers, d)
	r.clock = r.clock.Add(d)
	for _, then := range due {
		r.send(then)
	}
}

// key is a named key, or else letters that arrive in one read.
func key(name string) tea.KeyMsg {
	for kind := tea.KeyF20; kind <= tea.KeyBackspace; kind++ {
		if kind != tea.KeyRunes && kind.String() == name {
			return tea.KeyMsg{Type: kind}
		}
	}
	if name == "space" {
		return tea.KeyMsg{Type: tea.KeySpace, Runes: []rune{' '}}
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)}
}

func (r *harness) press(names string) *harness {
	for name := range strings.FieldsSeq(names) {
		r.send(key(name))
	}
	return r
}

func (r *harness) shows(texts ...string) *harness {
	r.t.Helper()
	for _, text := range texts {
		if !strings.Contains(r.screen, text) {
			r.t.Fatalf("the screen lacks %q:\n%s", text, r.screen)
		}
	}
	return r
}

func (r *harness) hides(text string) *harness {
	r.t.Helper()
	if strings.Contains(r.screen, text) {
		r.t.Fatalf("the screen shows %q:\n%s", text, r.screen)
	}
	return r
}

func equal[T any](t tester, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}
