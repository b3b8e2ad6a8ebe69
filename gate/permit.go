package gate

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/guard"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/store"
	"github.com/gated-downshift/gd/gate/internal/tree"
)

type (
	// A Call is one tool call, as what it would do.
	Call = flow.Call
	// A Shell is what a command line would run.
	Shell = flow.Shell
	// A Command is one run of gd in a command line.
	Command = flow.Command
)

// A Permission is the gate's answer to a call. The zero value has no objection.
type Permission struct {
	// Failures say why the call may not go ahead. With Ask, a person may let it.
	Failures []Finding
	Ask      bool
	// Own says that each gd in its command line names a command that gd has, and Routine that none of them needs
	// a permission prompt.
	Own, Routine bool
}

// Permit judges a tool call. For a caller with no role it reads no ledger, unless the call names an item or the
// edit gate is armed.
func (l *Line) Permit(ctx context.Context, call Call) (Permission, error) {
	call = guard.IgnoreScratch(call, l.isScratch)
	guarded := guard.Protected{
		Ledger: l.store.Path(store.Ledgers), Key: l.store.KeyPath(), Refs: filepath.Join(l.store.Common, "refs", "gd"),
		Settings: []string{l.store.Path(store.Settings), l.store.Path(store.Routing), l.store.Path(store.EnforceEdits)},
		Recorded: l.recorded,
	}
	if forbidden := guard.Forbidden(call, guarded); len(forbidden) > 0 {
		l.refuse(ctx, call, forbidden, false)
		return Permission{Failures: forbidden}, nil
	}
	if findings, err := l.judgeCall(ctx, call); err != nil || len(findings) > 0 {
		return Permission{Failures: findings}, err
	}
	if doubts := guard.NeedsAsking(call, guarded); len(doubts) > 0 {
		// The line's agents work in the background, and nothing in their briefs calls for such a thing.
		return Permission{Failures: doubts, Ask: call.Role == ""}, nil
	}
	var p Permission
	if p.Own, p.Routine = guard.Known(call.Shell); p.Own && call.Role == "" {
		l.noteLastSession(call.Session)
		for _, id := range guard.TakesUp(call.Shell) {
			if l.recorded(id) {
				l.noteAuthor(ctx, id, "", call.Session)
			}
		}
	}
	if id := l.documentOf(call.Edit); id != "" && call.Role == "" && call.Model != nil {
		l.noteAuthor(ctx, id, route.Model(call.Model()), call.Session)
	}
	return p, nil
}

// isScratch reports whether a folder lies in the system's temporary folder, and in no checkout of the line's repository.
func (l *Line) isScratch(dir string) bool {
	dir = RealPath(dir)
	under := func(parent string) bool { return strings.HasPrefix(dir, RealPath(parent)+string(filepath.Separator)) }
	if !under(os.TempDir()) && !under("/tmp") || under(l.store.Root) || under(l.store.Common) || dir == RealPath(l.store.Common) {
		return false
	}
	at, err := store.Find(dir)
	return errors.Is(err, store.ErrNoRepository) || err == nil && RealPath(at.Common) != RealPath(l.store.Common)
}

func (l *Line) recorded(id ID) bool { return l.store.Has(store.LedgerFile(id)) }

// judgeCall applies the rules that settings can turn to shadow, and gives the findings that block.
func (l *Line) judgeCall(ctx context.Context, call Call) ([]Finding, error) {
	if !guard.Acts(call) || call.Role == "" && !call.Resumes && (call.Edit == "" || !l.store.Has(store.EnforceEdits)) {
		return nil, nil
	}
	r, items := l.load.ReadSpawn(ctx, event.SpawnID(call.Spawn))
	var findings []Finding
	switch {
	case call.Resumes:
		findings = []Finding{guard.Resumed()}
	case call.Role == "":
		findings = unplannedEdit(r, call.Edit)
	case call.Role == RoleExecutor:
		findings = executorCall(r, call, items)
	default:
		findings = guard.BeyondRole(call)
	}
	if r.Err != nil && !call.Resumes { // whose sender has no role, so an error would not stop it
		return nil, r.Err
	}
	if len(findings) > 0 {
		blocks := guard.Blocks(r.World, findings)
		if l.refuse(ctx, call, findings, !blocks); blocks {
			return findings, nil
		}
	}
	for _, it := range items {
		l.store.NoteAlive(it.ID, r.World.Now)
	}
	return nil, nil
}

func executorCall(r *load.Reader, call Call, items []*flow.Item) []Finding {
	var it *flow.Item
	if len(items) > 0 {
		it = items[0]
	}
	if findings := guard.Granted(r.World, it, event.SpawnID(call.Spawn)); len(findings) > 0 {
		return findings
	}
	if findings := guard.BeyondRole(call); len(findings) > 0 {
		return findings
	}
	if call.Shell != nil {
		return guard.MayRun(r.World, it, call.Shell, r.Store.CurrentID)
	}
	for _, file := range tree.Meanings(call.Edit) {
		path, inside := tree.Within(r.Abs(r.World.Dir(it)), file)
		if !inside {
			return []Finding{guard.Outside(r.World, it, file)}
		}
		if findings := guard.MayEdit(r.World, it, path); len(findings) > 0 {
			return findings
		}
	}
	return nil
}

// unplannedEdit has no objection while the settings are broken, since that must not stop the user's own work.
func unplannedEdit(r *load.Reader, edit string) []Finding {
	for _, file := range tree.Meanings(edit) {
		at, err := store.Find(filepath.Dir(file))
		if err != nil || at.Common != r.Store.Common || len(r.World.Problems) > 0 {
			continue
		}
		path, _ := tree.Within(at.Checkout, file)
		if findings := guard.Unplanned(r.World, r.Store.Rel(at.Checkout), path); len(findings) > 0 {
			return findings
		}
	}
	return nil
}

// noteAuthor records who works on an item, if that is news. If it fails, the next spawn names them instead.
func (l *Line) noteAuthor(ctx context.Context, id ID, author route.Model, session string) {
	news := func(it *flow.Item) []flow.Write { return flow.Authored(it, cmp.Or(author, it.Author()), session) }
	key, err := l.store.Key()
	ledger := l.store.Read(key, id)
	if err != nil || len(news(&flow.Item{ID: id, Log: ledger.Log, Damage: ledger.Damage})) == 0 {
		return
	}
	l.tryChange(ctx, func(c *load.Change) error { return c.Append(news(c.Item(id))...) })
}

// documentOf names the item whose document a file is, or is empty.
func (l *Line) documentOf(file string) ID {
	if filepath.Ext(file) != ".json" {
		return ""
	}
	path, _ := tree.Within(RealPath(l.Planning()), RealPath(file)) // .planning may be a link
	path = string(store.Planning.In(path))
	stem := strings.TrimSuffix(filepath.Base(path), ".json")
	if id, err := doc.ParseID(stem); err == nil && store.Name(path) == store.PlanFile(id) {
		return id
	}
	id, err := doc.ParseID(filepath.Base(filepath.Dir(path)))
	kind := doc.Kind(stem)
	if err == nil && slices.Contains([]doc.Kind{doc.KindSpec, doc.KindDecompose, doc.KindDesign}, kind) && store.Name(path) == store.FeatureFile(id, kind) {
		return id
	}
	return ""
}

// RealPath follows the symbolic links in an absolute path, as far as the path exists.
func RealPath(path string) string { return store.Resolve(path) }
