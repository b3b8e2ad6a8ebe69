// Package gate is the one brain of gd. The hook, the command line and the dashboard all ask it, and only translate.
//
// Every call loads what it needs afresh, decides, and appends what it decided to the ledger. A refusal is a
// result; an error means that nothing was decided, which also means no.
package gate

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/store"
)

var (
	// ErrNoRepository means that a folder lies in no git repository.
	ErrNoRepository = store.ErrNoRepository
	// ErrUnarmed means that the repository has no .planning/gd.json.
	ErrUnarmed = errors.New("has no .planning/gd.json")
)

// A Line is one repository's line. It is safe for concurrent use, also beside other processes.
type Line struct {
	store store.Store
	load  *load.Loader
}

// Open finds the line that dir belongs to, from any subfolder or linked worktree. It starts no process.
func Open(dir string) (*Line, error) {
	s, err := store.Find(dir)
	if err != nil {
		return nil, err
	}
	if !s.Armed() {
		return nil, fmt.Errorf("%s %w", s.Root, ErrUnarmed)
	}
	return &Line{store: s, load: &load.Loader{Store: s, Now: time.Now}}, nil
}

// Root is the main checkout.
func (l *Line) Root() string { return l.store.Root }

// Planning is the folder that holds the line's files.
func (l *Line) Planning() string { return l.store.Path(store.Planning) }

// HeadFiles are the files outside Planning that change when a commit is made or a branch is switched.
func (l *Line) HeadFiles() []string { return l.store.HeadFiles() }

// A Refusal is the error of a call that has nothing to give but the gate's no.
type Refusal struct {
	Findings []Finding
}

func (r *Refusal) Error() string {
	lines := make([]string, len(r.Findings))
	for i, f := range r.Findings {
		lines[i] = f.String()
	}
	return strings.Join(lines, "\n")
}
