package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/atomicfile"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/plain"
)

// A Name is a file of the line, as a slash path from the main checkout.
type Name string

// The line's fixed files.
const (
	Planning     Name = ".planning"
	Settings          = Planning + "/gd.json"
	Routing           = Planning + "/routing.json"
	Pricing           = Planning + "/pricing.json"
	Targets           = Planning + "/targets.json"
	EnforceEdits      = Planning + "/ENFORCE_EDITS"
	Current           = Planning + "/CURRENT"
	GateResult        = Planning + "/gate-result.json"
	Plans             = Planning + "/plans"
	Features          = Planning + "/features"
	Worktrees         = Planning + "/worktrees"
	Ledgers           = Planning + "/ledger"

	ignore = Planning + "/.gitignore"
	kept   = Ledgers + "/kept"
	open   = Ledgers + "/open"
)

// In names a file in this folder.
func (n Name) In(name string) Name { return n + "/" + Name(name) }

// PlanFile names a plan's document.
func PlanFile(id doc.ID) Name { return Plans.In(string(id) + ".json") }

// FeatureFile names one of a feature's documents.
func FeatureFile(id doc.ID, kind doc.Kind) Name {
	return Features.In(string(id)).In(string(kind) + ".json")
}

// Path is where the file lies.
func (s Store) Path(name Name) string { return filepath.Join(s.Root, filepath.FromSlash(string(name))) }

// KeyPath is where the ledger's key lies. No clone or archive carries it.
func (s Store) KeyPath() string { return filepath.Join(s.Common, "gd-key") }

// WakePath is the file that sessions watch. It lies in git's directory, which outlasts `git clean`.
func (s Store) WakePath() string { return filepath.Join(s.Common, "gd-wake") }

// Has reports whether the file is there.
func (s Store) Has(name Name) bool {
	_, err := os.Lstat(s.Path(name))
	return err == nil
}

// Write replaces a file whole: a crash leaves the old content or the new.
func (s Store) Write(name Name, data []byte) error {
	return fileAt(s.Path(name)).Write(data)
}

// WriteUnsynced replaces a file that may be lost, so it does not wait for the disk.
func (s Store) WriteUnsynced(name Name, data []byte) error {
	file := fileAt(s.Path(name))
	if file.Unsynced = true; name == GateResult { // git would show a temporary file that a crash left beside it
		file.TempDir = path.Base(string(Ledgers))
	}
	return file.Write(data)
}

func fileAt(path string) atomicfile.File {
	return atomicfile.File{Root: filepath.Dir(path), Name: filepath.Base(path)}
}

// Ignore lists the line's local files in .planning/.gitignore, and keeps what other tools have put there.
func (s Store) Ignore() error {
	text, err := os.ReadFile(s.Path(ignore))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	have, added := strings.Fields(string(text)), ""
	for _, entry := range []string{"/CURRENT", "/gate-result.json", "/ledger/", "/worktrees/", "/retro/", "/surprise/"} {
		if !slices.Contains(have, entry) && !slices.Contains(have, entry[1:]) {
			added += entry + "\n"
		}
	}
	if added == "" {
		return nil
	}
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	return s.Write(ignore, append(text, added...))
}

// Sum is the digest under which data is kept.
func Sum(data []byte) doc.Hash {
	sum := sha256.Sum256(data)
	return doc.Hash(hex.EncodeToString(sum[:]))
}

// KeptFile names the file that holds what is kept under a digest.
func KeptFile(hash doc.Hash) Name { return kept.In(string(hash)) }

// Keep stores a document or an output under its digest. Nothing is kept as no digest.
func (s Store) Keep(data []byte) (doc.Hash, error) {
	if len(data) == 0 {
		return "", nil
	}
	hash := Sum(data)
	if _, err := s.Kept(hash); err == nil {
		return hash, nil
	}
	return hash, s.Write(KeptFile(hash), data)
}

// Kept reads what Keep stored, and refuses it if it has been changed.
func (s Store) Kept(hash doc.Hash) ([]byte, error) {
	if hash == "" {
		return nil, nil
	}
	data, err := os.ReadFile(s.Path(KeptFile(hash)))
	if err == nil && Sum(data) != hash {
		return nil, fmt.Errorf("%s has been changed since gd kept it", KeptFile(hash))
	}
	return data, err
}

// IDs lists, in order, the ids that name a folder's entries once the suffix is cut.
func (s Store) IDs(folder Name, suffix string) ([]doc.ID, error) {
	entries, err := os.ReadDir(s.Path(folder))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var ids []doc.ID
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), suffix); ok {
			if id, err := doc.ParseID(name); err == nil {
				ids = append(ids, id)
			}
		}
	}
	slices.Sort(ids)
	return ids, err
}

// CurrentID reads the id in CURRENT, which is empty if there is none.
func (s Store) CurrentID() doc.ID {
	data, _ := os.ReadFile(s.Path(Current))
	id, _ := doc.ParseID(strings.TrimSpace(string(plain.Decode(data))))
	return id
}
