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
	// Covered says that the person need not be asked: the call is on a spend card that has its go, or writes a plan.
	Covered bool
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
	covered, findings, err := l.judgeCall(ctx, call)
	if err != nil || len(findings) > 0 {
		return Permission{Failures: findings}, err
	}
	if doubts := guard.NeedsAsking(call, guarded); len(doubts) > 0 {
		// The line's agents work in the background, and nothing in their briefs calls for such a thing.
		return Permission{Failures: doubts, Ask: call.Role == ""}, nil
	}
	p := Permission{Covered: covered}
	if p.Own, p.Routine = guard.Known(call.Shell); p.Own && call.Role == "" {
		l.noteLastSession(call.Session)
		l.serve(ctx, call.Session, guard.Mentions(call.Shell)...)
		for _, id := range guard.TakesUp(call.Shell) {
			if l.recorded(id) {
				l.noteAuthor(ctx, id, "", call.Session)
			}
		}
	}
	if id := l.documentOf(call.Edit); id != "" && call.Role == "" && call.Model != nil {
		l.noteAuthor(ctx, id, route.Model(call.Model()), call.Session)
		l.serve(ctx, call.Session, id)
		p.Covered = true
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
func (l *Line) judgeCall(ctx context.Context, call Call) (covered bool, findings []Finding, err error) {
	if !guard.Acts(call) || call.Role == "" && !call.Resumes && (call.Edit == "" || !l.store.Has(store.EnforceEdits)) {
		return false, nil, nil
	}
	r, items := l.load.ReadSpawn(ctx, event.SpawnID(call.Spawn))
	var spawn event.Spawned
	var it *flow.Item
	if len(items) > 0 {
		if it = items[0]; it.SpawnOf(event.SpawnID(call.Spawn)) != nil {
			spawn = it.SpawnOf(event.SpawnID(call.Spawn)).Data
		}
	}
	switch {
	case call.Resumes:
		findings = []Finding{guard.Resumed()}
	case call.Role == "":
		findings = unplannedEdit(r, call.Edit)
	default:
		covered, findings = agentCall(r, call, it, spawn)
	}
	if r.Err != nil && !call.Resumes { // whose sender has no role, so an error would not stop it
		return false, nil, r.Err
	}
	if len(findings) > 0 {
		blocks := guard.Blocks(r.World, findings) || spawn.Unattended != nil
		if l.refuse(ctx, call, findings, !blocks); blocks {
			return false, findings, nil
		}
	}
	for _, it := range items {
		l.store.NoteAlive(it.ID, r.World.Now)
	}
	return covered, nil, nil
}

// agentCall judges a call by one of the line's agents. The item is nil if gd did not start it on one that is open.
func agentCall(r *load.Reader, call Call, it *flow.Item, spawn event.Spawned) (covered bool, findings []Finding) {
	w, executes := r.World, call.Role == RoleExecutor
	if executes {
		findings = guard.Granted(w, it, event.SpawnID(call.Spawn))
	}
	if len(findings) == 0 {
		findings = guard.BeyondRole(call, guard.PostOf(spawn) != "")
	}
	if len(findings) == 0 && executes && call.Shell != nil {
		findings = guard.MayRun(w, it, call.Shell, r.Store.CurrentID)
	}
	switch {
	case len(findings) > 0 || it == nil:
		return false, findings
	case call.Edit != "":
		return edit(r, it, spawn, call.Edit)
	case call.Shell == nil:
		return false, nil
	case spawn.Unattended == nil:
		return guard.HasGo(it, spawn) && guard.IsApproved(w, it, call.Shell), nil
	}
	return guard.Unattended(w, it, spawn, *call.Shell, func(path string) bool {
		if !filepath.IsAbs(path) {
			path = call.Shell.Dir + string(filepath.Separator) + path
		}
		covered, _ := edit(r, it, spawn, path)
		return covered
	})
}

// edit judges an executor's change to a file.
func edit(r *load.Reader, it *flow.Item, spawn event.Spawned, absolute string) (covered bool, findings []Finding) {
	covered = spawn.Unattended != nil || guard.HasGo(it, spawn)
	for _, file := range tree.Meanings(absolute) {
		path, inside := tree.Within(r.Abs(r.World.Dir(it)), file)
		listed := inside && it.MayEdit(path)
		if !inside {
			return false, []Finding{guard.Outside(r.World, it, file)}
		} else if !listed && spawn.Unattended != nil {
			return false, []Finding{guard.Outside(r.World, it, path)}
		}
		if findings := guard.MayEdit(r.World, it, path); len(findings) > 0 {
			return false, findings
		}
		covered = covered && listed
	}
	return covered, nil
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
