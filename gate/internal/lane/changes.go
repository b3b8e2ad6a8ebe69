package lane

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/store"
)

// A treeState is all that a pass could change and git can see, and the settings that it is judged by.
type treeState struct {
	tree, head git.OID
	settings   map[store.Name]doc.Hash
}

// offLimits reports whether a change is one that even a write pass may not make.
func offLimits(changed string) bool { return strings.HasPrefix(changed, string(store.Planning)+"/") }

func (s *Running) look() (now treeState, err error) {
	ctx, repo := context.WithoutCancel(s.ctx), git.Repo{Dir: s.Dir}
	now.settings = map[store.Name]doc.Hash{}
	for _, name := range []store.Name{store.Settings, store.Routing} {
		text, _ := os.ReadFile(s.Load.Store.Path(name)) // routing is optional
		now.settings[name] = store.Sum(text)
	}
	if now.head, err = repo.Head(ctx); err == nil {
		now.tree, err = repo.Snapshot(ctx)
	}
	return now, err
}

func (s *Running) since(before treeState) ([]string, error) {
	now, err := s.look()
	if err != nil {
		return nil, err
	}
	changes, err := git.Repo{Dir: s.Dir}.Diff(context.WithoutCancel(s.ctx), before.tree, now.tree)
	changed := lists.Map(changes, git.Change.Path)
	for name, hash := range now.settings {
		if before.settings[name] != hash {
			changed = append(changed, string(name))
		}
	}
	if now.head != before.head && s.Role != event.Executor { // under whom a commit is verify's to judge
		changed = append(changed, "HEAD")
	}
	slices.Sort(changed)
	return changed, err
}
