// Package importer is gd import. It turns another tool's spec folder into a feature, and any other Markdown into the
// request of a plan. It is no part of gate, so that gd-hook links no Markdown and no YAML library.
package importer

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/draft"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/specs"
	"github.com/gated-downshift/gd/gate/internal/store"
)

// Options say what to import.
type Options struct {
	// Source is a folder, a file, "-" for Input, or a GitHub issue's URL or number.
	Source string
	Input  io.Reader
	// ID is made from the source's name if it is empty.
	ID     gate.ID
	DryRun bool
}

// A Result says what an import made, or would make.
type Result struct {
	ID     gate.ID    `json:"id"`
	Kind   gate.Kind  `json:"kind"`
	Format doc.Format `json:"format"`
	From   string     `json:"from"`
	// Files are those that were written. A dry run writes none, and nor does importing again.
	Files []string `json:"files"`
	// Again says that the source had been imported. Changes is then a unified diff of what it has come to say.
	Again   bool   `json:"again"`
	Changes string `json:"changes,omitempty"`
	// Summary counts what a feature holds, and Tasks has a line for each of its tasks.
	Summary string   `json:"summary,omitempty"`
	Tasks   []string `json:"tasks"`
	// Left is what the author has to add or decide.
	Left []string `json:"left"`
	// Unclear is what was not understood, and Unread what stays in the source alone.
	Unclear []specs.Note `json:"not_understood"`
	Unread  []specs.Note `json:"not_carried_over"`
}

// A source is what was read, ready to become an item.
type source interface {
	// id is the one that the item gets if none is given.
	id(w flow.World) doc.ID
	// outline is what the source says, as text that is the same for as long as it says the same.
	outline() string
	// item gives the files and events of a new item, and describes it in the result.
	item(c *load.Change, from doc.Imported, result *Result) ([]file, []flow.Write, error)
}

type file struct {
	name store.Name
	text []byte
}

// Import starts an item from a source, and makes it current. If that source has been imported, it only says what has
// changed. It runs none of the source's commands, and overwrites nothing. If the id is taken, the error is a
// *gate.Refusal.
func Import(ctx context.Context, line *gate.Line, o Options) (Result, error) {
	s, err := store.Find(line.Root())
	if err != nil {
		return Result{}, err
	}
	src, from, err := read(ctx, s, o)
	if err != nil {
		return Result{}, err
	}
	from.Hash = store.Sum([]byte(src.outline()))
	result := Result{Kind: gate.KindPlan, Format: from.Format, From: from.From}
	if f, ok := src.(feature); ok {
		result.Kind, result.Unclear = gate.KindFeature, f.Unclear
	}
	err = (&load.Loader{Store: s, Now: time.Now}).Change(ctx, func(c *load.Change) error {
		c.Drafts = true
		result.ID = cmp.Or(o.ID, src.id(c.World))
		candidates := []doc.ID{result.ID}
		if o.ID == "" {
			candidates = slices.Concat(candidates, c.Open())
		}
		if it := importedBefore(c.Reader, from, candidates); it != nil {
			result.ID, result.Again, result.Changes = it.ID, true, changes(c.Store, it, src)
			return nil
		}
		if _, _, findings := draft.Start(c.World, flow.Draft{Kind: result.Kind, ID: result.ID}); len(findings) > 0 {
			findings[0].Fix += ", with --id"
			return &gate.Refusal{Findings: findings}
		}
		files, writes, err := src.item(c, from, &result)
		if err = cmp.Or(err, c.Err); err != nil || o.DryRun {
			return err
		}
		if _, err := s.Keep([]byte(src.outline())); err != nil {
			return err
		}
		for _, f := range files {
			if err := s.Write(f.name, f.text); err != nil {
				return err
			}
			result.Files = append(result.Files, s.Path(f.name))
		}
		return cmp.Or(c.Append(writes...), s.WriteUnsynced(store.Current, []byte(result.ID+"\n")))
	})
	return result, err
}

func importOf(it *flow.Item) doc.Imported { return doc.ImportOf(it.Plan.Value, it.Spec.Value) }

// importedBefore finds the first of some items that came from this place. Standard input is no place, so there it takes the same words.
func importedBefore(r *load.Reader, from doc.Imported, ids []doc.ID) *flow.Item {
	for _, id := range ids {
		it := r.Item(id)
		r.LoadDocuments(it) // a finished item has none loaded
		if was := importOf(it); was.From == from.From && (from.From != standardInput || was.Hash == from.Hash) {
			return it
		}
	}
	return nil
}

// changes compares a source with what it said when it was imported, so that the author's edits do not show. Another
// clone has not kept that, and compares with the documents.
func changes(s store.Store, it *flow.Item, now source) string {
	hash := importOf(it).Hash
	if hash == store.Sum([]byte(now.outline())) {
		return ""
	}
	label := "the source as it was imported"
	was, err := s.Kept(hash)
	if err != nil {
		label, was = fmt.Sprintf("%s as it is now, with its author's edits", it.ID), []byte(outlineOf(it))
	}
	return udiff.Unified(label, "the source now", string(was), now.outline())
}

func outlineOf(it *flow.Item) string {
	if it.Kind == gate.KindPlan {
		return request{text: it.Plan.Value.Request}.outline()
	}
	return outline(it.Spec.Value, it.Decompose.Value.Tasks)
}
