package load

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/store"
)

// Unrecorded lists the documents that have no ledger, and the items that have lost theirs. They are a few among all that the line ever did,
// so the folders are listed side by side, and only those few names are parsed.
func (r *Reader) Unrecorded() []doc.ID {
	var recorded map[string]bool
	listed := make(chan error, 1)
	go func() {
		ledgers, err := r.stems(store.Ledgers, ".jsonl")
		recorded = make(map[string]bool, len(ledgers))
		for _, stem := range ledgers {
			recorded[stem] = true
		}
		listed <- err
	}()
	plans, errPlans := r.stems(store.Plans, ".json")
	features, errFeatures := r.stems(store.Features, "")
	r.Fail(errors.Join(<-listed, errPlans, errFeatures))
	ids := r.Store.Lost()
	for _, stem := range append(plans, features...) {
		if recorded[stem] {
			continue
		}
		if id, err := doc.ParseID(stem); err == nil {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// stems lists the names in a folder that have the suffix, without it.
func (r *Reader) stems(folder store.Name, suffix string) ([]string, error) {
	// The last separator makes anything but a folder an error, where a FIFO would wait for a writer.
	dir, err := os.Open(r.Store.Path(folder) + string(os.PathSeparator))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(0)
	stems := names[:0]
	for _, name := range names {
		if stem, ok := strings.CutSuffix(name, suffix); ok {
			stems = append(stems, stem)
		}
	}
	return stems, err
}
