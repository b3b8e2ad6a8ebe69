package gate

import (
	"context"

	"github.com/gated-downshift/gd/gate/internal/store"
)

// Init arms the repository that holds dir, and says what it did. It changes no file that is there already, other
// than to add to .planning/.gitignore.
func Init(_ context.Context, dir string) (notes []string, err error) {
	s, err := store.Find(dir)
	if err != nil {
		return nil, err
	}
	if err := s.Ignore(); err != nil {
		return nil, err
	}
	if s.Armed() {
		return []string{string(store.Settings) + " is there already"}, nil
	}
	return []string{"wrote " + string(store.Settings)}, s.Write(store.Settings, []byte("{\n  \"version\": 1\n}\n"))
}
