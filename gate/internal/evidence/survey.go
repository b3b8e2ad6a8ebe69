package evidence

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/litter"
	"github.com/gated-downshift/gd/gate/internal/proc"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/suspect"
)

// A survey sorts everything that has changed in a checkout since a plan's base.
type survey struct {
	repo      git.Repo
	now, head git.OID
	// all is every change. own is the plan's part of it, and drift what nobody accounts for.
	all, own, drift []git.Change
	// moved holds the files that commits have changed since the base, as they are committed now.
	moved map[string]git.File
}

func (w Work) survey(ctx context.Context, it *flow.Item, now git.OID) (survey, error) {
	base := it.Base()
	s := survey{repo: w.repo(w.Dir(it)), now: now, moved: map[string]git.File{}}
	var err error
	if s.head, err = startCommit(ctx, s.repo, it); err != nil {
		return s, err
	}
	if s.head != git.OID(base.Head) {
		commits, err := s.repo.Diff(ctx, git.OID(base.Head), s.head)
		if err != nil && s.repo.Lost(ctx, git.OID(base.Head)) { // the base snapshot is the nearest thing to it
			commits, err = s.repo.Diff(ctx, git.OID(base.Tree), s.head)
		}
		if err != nil {
			return s, err
		}
		for _, c := range commits {
			s.moved[c.Path()] = c.New
		}
	}
	if s.all, err = s.repo.Diff(ctx, git.OID(base.Tree), now); err != nil {
		return s, err
	}

	s.all = lists.Filter(s.all, func(c git.Change) bool { return !isLitter(it, c.Path()) && !s.isMasked(it, c) })
	plan, held, excused, neighbours := it.Plan.Value, it.Held(), it.Excusals(), w.Neighbours(it)
	for _, c := range s.all {
		path := c.Path()
		theirs := func(other *flow.Item) bool {
			return other.Held().Covers(path) || slices.Contains(other.Excusals().Included, path)
		}
		switch {
		case held.Covers(path) && (plan.Covers(path) || !it.Plan.OK()), slices.Contains(excused.Included, path):
			s.own = append(s.own, c)
		case slices.ContainsFunc(neighbours, theirs):
		case plan.Covers(path):
			s.own = append(s.own, c)
		case s.moved[path] == c.New:
		case w.generated(path):
			s.own = append(s.own, c)
		case !excused.Leaves(stored(c.New)) && !w.onlyTicked(ctx, s.repo, it, c):
			s.drift = append(s.drift, c)
		}
	}
	return s, nil
}

// isLitter reports whether a file is one that tools leave behind, and that the plan does not name in full.
func isLitter(it *flow.Item, path string) bool {
	return litter.Is(path) && !slices.Contains(it.Plan.Value.Paths(), path) && !slices.Contains(it.Held().Paths(), path)
}

// isMasked reports whether a file only seems changed, because a sandbox hides it now.
func (s survey) isMasked(it *flow.Item, c git.Change) bool {
	return s.repo.Masked(c.Path()) && !it.Plan.Value.Covers(c.Path())
}

// excuseMade tells some plans that the files which one of gd's commands has made, such as a coverage report, are no drift.
func (w Work) excuseMade(ctx context.Context, items []*flow.Item, now git.OID, by doc.ID, changes []git.Change) error {
	for _, it := range lists.Filter(items, func(it *flow.Item) bool { return it.Damage == nil }) {
		s, err := w.survey(ctx, it, now)
		made := lists.Filter(s.drift, func(c git.Change) bool {
			return slices.ContainsFunc(changes, func(made git.Change) bool { return made.Path() == c.Path() && made.Old.Blob == "" }) && c.Old.Blob == ""
		})
		if err == nil && len(made) > 0 {
			err = w.write(it, event.Excused{Paths: lists.Map(made, git.Change.Path), LeftBy: by})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w Work) surveyNow(ctx context.Context, it *flow.Item) (survey, error) {
	now, err := w.repo(w.Dir(it)).Snapshot(ctx)
	if err != nil {
		return survey{}, err
	}
	return w.survey(ctx, it, now)
}

// granted lists the changes that a plan's executors were let make, whatever its manifest has come to say since.
// Generated files are among them only where no other plan can have written them.
func (w Work) granted(it *flow.Item, s survey) []git.Change {
	alone := len(w.Neighbours(it)) == 0
	return lists.Filter(s.all, func(c git.Change) bool {
		return it.Held().Covers(c.Path()) || alone && w.generated(c.Path()) && s.moved[c.Path()] != c.New
	})
}

func (w Work) generated(path string) bool { return doc.MatchAny(w.Settings.Generated, path) }

// overtaken finds the manifest's files that a commit has changed under the plan. Committing what was on disk at
// the base, or what is on disk now, changes nothing under it.
func (s survey) overtaken(it *flow.Item) []rule.Finding {
	var findings []rule.Finding
	for _, path := range slices.Sorted(maps.Keys(s.moved)) {
		if !it.Plan.Value.Covers(path) || it.Checkpointed(path) {
			continue
		}
		i := slices.IndexFunc(s.all, func(c git.Change) bool { return c.Path() == path })
		if i >= 0 && s.all[i].Old != s.moved[path] && s.all[i].New != s.moved[path] {
			findings = append(findings, baseMoved(it, path, "a commit has changed "+path+" since "+string(it.ID)+" was started"))
		}
	}
	return findings
}

func baseMoved(it *flow.Item, path, message string) rule.Finding {
	return rule.BaseMoved.At(path, message, fmt.Sprintf("run `gd rebase %[1]s`, then `gd verify %[1]s`", it.ID))
}

// format runs the project's formatter and gives the snapshot after it. What it alone touches outside the plans'
// files is excused, so that a formatter that sweeps the tree makes no drift.
func (w Work) format(ctx context.Context, items []*flow.Item) (git.OID, []event.Ran, error) {
	repo := w.repo(w.Dir(items[0]))
	before, err := repo.Snapshot(ctx)
	if err != nil || w.Settings.Format == "" {
		return before, nil, err
	}
	r, err := w.tryHere(ctx, "format", proc.Command{Line: w.Settings.Format, Dir: repo.Dir, Timeout: w.Settings.Timeout()})
	if err != nil {
		return "", nil, err
	}
	ran, err := w.record("format", w.Settings.Format, r)
	if err != nil {
		return "", nil, err
	}
	after, err := repo.Snapshot(ctx)
	if err != nil || after == before {
		return after, []event.Ran{ran}, err
	}
	for _, it := range append(w.Neighbours(items[0]), items[0]) {
		if err := w.excuseFormatter(ctx, it, before, after); err != nil {
			return "", nil, err
		}
	}
	return after, []event.Ran{ran}, nil
}

func (w Work) excuseFormatter(ctx context.Context, it *flow.Item, before, after git.OID) error {
	was, err := w.survey(ctx, it, before)
	if err != nil {
		return err
	}
	is, err := w.survey(ctx, it, after)
	drifted := lists.Map(was.drift, git.Change.Path)
	swept := lists.Filter(is.drift, func(c git.Change) bool { return !slices.Contains(drifted, c.Path()) })
	if err != nil || len(swept) == 0 || it.Damage != nil {
		return err
	}
	return w.write(it, event.Excused{Left: lists.Map(lists.Map(swept, news), stored), LeftBy: "format"})
}

// unlocked finds the locked tests that are not as they were at RED. Those that an executor was allowed to add to,
// and has only added to, are given apart.
func (w Work) unlocked(ctx context.Context, it *flow.Item, s survey) (findings []rule.Finding, added []event.File, err error) {
	locks := it.Locks()
	files, err := s.repo.Lookup(ctx, s.now, slices.Sorted(maps.Keys(locks)))
	for _, file := range files {
		lock, why := locks[file.Path], " is not the test that was proven RED"
		if lock.Blob == event.OID(file.Blob) || w.generated(file.Path) {
			continue
		}
		if it.MayAddToTests() && file.Blob != "" {
			was, errWas := s.repo.ReadBlob(ctx, git.OID(lock.Blob))
			is, errIs := s.repo.ReadBlob(ctx, file.Blob)
			if err := cmp.Or(errWas, errIs); err != nil {
				return nil, nil, err
			}
			line, ok := suspect.OnlyAdds(file.Path, was, is)
			if ok {
				added = append(added, stored(file))
				continue
			}
			why = fmt.Sprintf(" may be added to, but near line %d what was there is changed or turned off", line)
		}
		findings = append(findings, rule.TestChanged.At(file.Path, file.Path+why,
			fmt.Sprintf("put it back with `git cat-file blob %s > %s`; if the change is right, the conductor proves it with `gd red %s --replay`",
				lock.Blob[:12], flow.Quoted(file.Path), it.ID)))
	}
	return findings, added, err
}
