// Package demo runs a line on a made-up project, with scripts in place of models. The scripts take the place of Claude
// Code: they send the hook its payloads and obey its answers. The runner, the gates, git and the tests are the real ones.
package demo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gated-downshift/gd/gate"
	_ "github.com/gated-downshift/gd/gate/lexer" // lets verify choose mutants
)

// Banner says on screen what is not real.
const Banner = "Demo: scripted agents with made-up tokens. Gates, git and tests are real."

// A Demo is one temporary repository, and the scripts for its agents.
type Demo struct {
	// Dir holds the repository and the sessions' transcripts.
	Dir string

	line    *gate.Line
	serial  atomic.Int64
	restore func()
	// pace is how long a scripted agent takes over one action, and opens when the first may end.
	pace  time.Duration
	opens time.Time

	mu    sync.Mutex
	parts map[gate.ID]*part
}

// New makes the shop in a temporary folder. Until Close, the process's environment keeps git from the user's
// configuration and hooks, so one process can hold only one demo at a time.
func New(ctx context.Context) (d *Demo, err error) {
	for _, program := range []string{"git", "go"} {
		if _, err := exec.LookPath(program); err != nil {
			return nil, fmt.Errorf("the demo runs real Go tests in a real git repository, so %s must be on PATH: %w", program, err)
		}
	}
	temp, err := os.MkdirTemp("", "gd-demo-")
	if err != nil {
		return nil, err
	}
	d = &Demo{Dir: temp, restore: isolate()}
	if err := d.createShop(ctx); err != nil {
		return nil, errors.Join(err, d.Close(false))
	}
	return d, nil
}

func (d *Demo) createShop(ctx context.Context) error {
	dir, err := filepath.EvalSymlinks(d.Dir) // git reports real paths, and macOS's temporary folder is a link
	if err != nil {
		return err
	}
	if d.line, err = openShop(ctx, filepath.Join(dir, "shop")); err != nil {
		return err
	}
	d.parts, err = liveParts()
	return err
}

// Root is the shop's repository.
func (d *Demo) Root() string { return d.line.Root() }

// Close puts the environment back, and removes the demo's folder unless it is to be kept.
func (d *Demo) Close(keep bool) error {
	if d.restore(); keep {
		return nil
	}
	return os.RemoveAll(d.Dir)
}

// Prepare plays the example shop's history, and then takes each open item as far as it is when the dashboard opens.
func (d *Demo) Prepare(ctx context.Context, progress func(doing string)) error {
	// Go may have to compile its testing package first, which it can do meanwhile.
	warming, stop := context.WithCancel(ctx)
	warm := make(chan struct{})
	go func() {
		defer close(warm)
		_ = run(warming, d.Root(), "go", "build", "testing", "testing/internal/testdeps") // at worst the first test is slow
	}()
	defer func() { stop(); <-warm }()

	if err := d.playHistory(ctx, progress); err != nil {
		return fmt.Errorf("playing the demo's history: %w", err)
	}
	for _, startingItem := range startingItems {
		progress("today's work: " + string(startingItem.id))
		if err := d.set(ctx, startingItem); err != nil {
			return fmt.Errorf("setting up %s: %w", startingItem.id, err)
		}
	}
	return nil
}

// A startingItem is an open item, and how far it has come when the dashboard opens.
type startingItem struct {
	id gate.ID
	// agents counts those that have worked on it. With jobs, it has then had its go and one executor before those.
	agents int64
	jobs   []gate.JobKind
}

var startingItems = []startingItem{
	{"show-dollars", 2, []gate.JobKind{gate.JobVerify, gate.JobCI}}, // its hollow test is doubted on the merge card
	{feature, 1, nil},                                    // it waits for the scope go
	{"free-shipping", 2, nil},                            // it waits for the spend go
	{"receipt-footer", 1, nil},                           // the plan gate blocks it
	{"welcome-coupon", 2, nil},                           // the reviewer says REVISE
	{"bulk-discount", 2, []gate.JobKind{gate.JobVerify}}, // which fails
}

func (d *Demo) set(ctx context.Context, s startingItem) error {
	err := d.ask(ctx, d.part(s.id))
	if err == nil {
		err = d.runUntil(ctx, s.agents, s.id)
	}
	if err != nil || s.jobs == nil {
		return err
	}
	err = d.build(ctx, s.id)
	for i := 0; err == nil && i < len(s.jobs); i++ {
		_, err = d.line.Run(ctx, gate.Job{Kind: s.jobs[i], IDs: []gate.ID{s.id}})
	}
	return err
}

// pause lets a person see one action before the next.
func (d *Demo) pause(ctx context.Context) error {
	select {
	case <-ctx.Done():
	case <-time.After(d.pace + max(time.Until(d.opens), 0)):
	}
	return ctx.Err()
}
