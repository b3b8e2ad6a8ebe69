package store

import (
	"errors"
	"os"
	"path"
	"path/filepath"

	"github.com/gated-downshift/gd/gate/internal/doc"
)

// `git clean -x` takes the ledger and every document that is not committed. So each unfinished item has a spare copy
// of its documents in git's folder, which also shows that the item was there.

func (s Store) spare(id doc.ID) string { return filepath.Join(GitDir(s.Root), "gd-open", string(id)) }

// KeepSpare keeps a spare copy of one of an item's documents. Nothing depends on it, so it may fail.
func (s Store) KeepSpare(id doc.ID, name Name, text []byte) {
	file := fileAt(filepath.Join(s.spare(id), path.Base(string(name))))
	file.Unsynced = true
	_ = file.Write(text)
}

// DropSpare removes the spare copies of a finished item.
func (s Store) DropSpare(id doc.ID) { _ = os.RemoveAll(s.spare(id)) }

// HasSpare reports whether an item was unfinished when it last had a ledger.
func (s Store) HasSpare(id doc.ID) bool {
	_, err := os.Lstat(s.spare(id))
	return err == nil
}

// Lost lists the unfinished items whose ledger is gone.
func (s Store) Lost() []doc.ID {
	var ids []doc.ID
	entries, _ := os.ReadDir(s.spare(""))
	for _, entry := range entries {
		if id, err := doc.ParseID(entry.Name()); err == nil && !s.Has(LedgerFile(id)) {
			ids = append(ids, id)
		}
	}
	return ids
}

// PutBackSpare writes those of an item's documents that are missing, and names them.
func (s Store) PutBackSpare(id doc.ID) (names []Name, err error) {
	for _, name := range []Name{PlanFile(id), FeatureFile(id, doc.KindSpec), FeatureFile(id, doc.KindDecompose), FeatureFile(id, doc.KindDesign)} {
		text, missing := os.ReadFile(filepath.Join(s.spare(id), path.Base(string(name))))
		if missing == nil && !s.Has(name) {
			names, err = append(names, name), errors.Join(err, s.Write(name, text))
		}
	}
	return names, err
}
