// Package gate is the one brain of gd. The hook, the command line and the dashboard all ask it, and only translate.
//
// Every call loads what it needs afresh, decides, and appends what it decided to the ledger. A refusal is a
// result; an error means that nothing was decided, which also means no.
package gate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gated-downshift/gd/assets"
	"github.com/gated-downshift/gd/gate/atomicfile"
	"github.com/gated-downshift/gd/gate/internal/detect"
	"github.com/gated-downshift/gd/gate/internal/git"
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
		if open, _ := s.Open(); len(open) > 0 {
			return nil, fmt.Errorf("%s %w, though %s is open\nhint: switch it back to the branch that has that file, or else run `gd init`", s.Root, ErrUnarmed, open[0])
		}
		return nil, fmt.Errorf("%s %w", s.Root, ErrUnarmed)
	}
	return &Line{store: s, load: &load.Loader{Store: s, Now: time.Now}}, nil
}

// Init arms the repository that holds dir, with the checks that its project suggests, and says what it did. It runs
// none of them, and changes no file that is there already, other than to add to .planning/.gitignore.
func Init(ctx context.Context, dir string) (notes []string, err error) {
	s, err := store.Find(dir)
	if err != nil {
		return nil, err
	}
	repo := git.Repo{Dir: s.Root}
	if sparse, _ := repo.LeavesOutPlanning(ctx); sparse { // without git, the line is armed all the same
		if err := repo.TakeInPlanning(ctx); err != nil {
			return nil, err
		}
		notes = append(notes, "added .planning to the sparse checkout")
	}
	file := string(store.Settings)
	if s.Checkout != s.Root {
		file, notes = s.Path(store.Settings), append(notes, "this is a linked worktree, and the line of a repository is kept in its main checkout")
	}
	if err := errors.Join(s.Ignore(), os.MkdirAll(s.Path(store.Plans), 0o755)); err != nil {
		return nil, err
	}
	if s.Armed() {
		notes = append(notes, file+" is there already")
	} else if more, err := writeSettings(s); err != nil {
		return nil, err
	} else {
		notes = append(append(notes, "wrote "+file), more...)
	}
	for _, d := range diagnoseCI((&load.Loader{Store: s, Now: time.Now}).Read(ctx)) {
		notes = append(notes, d.Message+": "+d.Fix)
	}
	return notes, nil
}

// writeSettings writes the first gd.json, and says what is in it.
func writeSettings(s store.Store) (notes []string, err error) {
	settings, gaps := detect.Settings(s.Root)
	text, err := json.Marshal(settings, jsontext.WithIndent("  "))
	if err != nil {
		return nil, err
	}
	for _, check := range settings.Checks {
		notes = append(notes, "check "+check.Name+": "+check.Run)
	}
	if settings.Setup != "" {
		notes = append(notes, "setup of a worktree: "+settings.Setup)
	}
	if notes = append(notes, gaps...); len(gaps) > 0 {
		notes = append(notes, "to get what was left out, install what is missing, delete "+string(store.Settings)+" and run `gd init` again")
	}
	if len(settings.Checks) == 0 {
		notes = append(notes, `found no checks: until "checks" names some, only a plan's own criteria are run`)
	}
	return notes, s.Write(store.Settings, append(text, '\n'))
}

// InitCI writes the GitHub Actions workflow that rechecks each pull request into the checkout that holds dir, and says
// what it did. It changes no file that is there already.
func InitCI(dir string) (note string, err error) {
	const name = ".github/workflows/gd-recheck.yml"
	s, err := store.Find(dir)
	if err != nil {
		return "", err
	}
	path, want := filepath.Join(s.Checkout, name), assets.RecheckWorkflow()
	if _, err := os.Lstat(path); err != nil {
		return "wrote " + name + ": add your toolchain and dependencies at the place that it marks, and commit it",
			atomicfile.File{Root: s.Checkout, Name: filepath.FromSlash(name)}.Write([]byte(want))
	}
	if have, _ := os.ReadFile(path); string(have) != want {
		return name + " differs from what this gd would write, and is left as it is: for a new one, move it away and run `gd init --ci` again", nil
	}
	return name + " is there already", nil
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
