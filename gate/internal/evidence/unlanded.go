package evidence

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/litter"
	"github.com/gated-downshift/gd/gate/internal/probe"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// mostTriedAlone is how many of the files that will not land are set aside one at a time, to name the one needed.
const mostTriedAlone = 5

// needsOnlyWhatLands runs the criteria without the files that will not land, as a fresh clone would. It sets aside
// only those that the change may need, since the rest are the person's own business.
func (w Work) needsOnlyWhatLands(ctx context.Context, t *trial) error {
	now, outside, err := w.notLanding(ctx, t)
	if err != nil || len(outside) == 0 {
		return err
	}
	failsWithout := func(changes ...git.Change) (failed string, err error) {
		err = w.without(ctx, t.it, now, changes, func() error {
			for _, c := range t.criteria {
				r, err := w.rerun(ctx, t, c, c.name+" with only what lands", probe.Patience(c.clean.Took))
				if err != nil || !r.asProbe().Passed {
					failed = c.name
					return err
				}
			}
			return nil
		})
		return failed, err
	}
	failed, err := failsWithout(outside...)
	if err != nil || failed == "" {
		return err
	}
	needed := outside
	if len(outside) > 1 {
		needed = nil
		for _, c := range outside[:min(len(outside), mostTriedAlone)] {
			if alone, err := failsWithout(c); err != nil {
				return err
			} else if alone != "" {
				needed = append(needed, c)
			}
		}
	}
	for _, c := range needed {
		t.doubt(view.FileNotLanding, c.Path(), 0, "%s needs this file as it is now, but it is uncommitted or ignored and will not land, so a fresh clone fails", failed)
	}
	if len(needed) == 0 {
		t.doubt(view.FileNotLanding, "", 0, "%s needs files that are uncommitted or ignored and will not land, so a fresh clone fails. They are among: %s",
			failed, plain.Clip(plain.Join(lists.Map(outside, git.Change.Path), ", "), 300))
	}
	return nil
}

// notLanding lists the files that the change may need and that a fresh clone would not have as they are now. The
// snapshot that it gives holds them. What the commands have just written, they would write in a fresh clone too.
func (w Work) notLanding(ctx context.Context, t *trial) (now git.OID, outside []git.Change, err error) {
	contents := map[string][]byte{}
	for _, f := range t.files {
		contents[f.Path] = f.now
	}
	atWork := lists.Filter(w.Neighbours(t.it), func(other *flow.Item) bool { return w.Grant(other) != nil })
	mayNeed := func(path string) bool {
		info, missing := os.Lstat(filepath.Join(t.repo.Dir, path))
		lands := slices.ContainsFunc(t.own, func(c git.Change) bool { return c.Path() == path && (c.New.Blob != "" || missing != nil) })
		return !lands && (missing != nil || info.Mode().IsRegular() && info.Size() <= mostRead && info.ModTime().Before(t.began)) &&
			!litter.Is(path) && !t.repo.Masked(path) && probe.MayNeed(contents, path) &&
			!slices.ContainsFunc(atWork, func(other *flow.Item) bool { return other.Held().Covers(path) })
	}
	uncommitted, err := t.repo.Diff(ctx, t.head, t.now)
	if err != nil {
		return "", nil, err
	}
	outside = lists.Filter(uncommitted, func(c git.Change) bool { return mayNeed(c.Path()) })
	ignored, err := newlyIgnored(ctx, t)
	if ignored = lists.Filter(ignored, mayNeed); err != nil || len(ignored) == 0 {
		return t.now, outside, err
	}
	for _, path := range ignored {
		data, err := os.ReadFile(filepath.Join(t.repo.Dir, path))
		if err != nil {
			return "", nil, err
		}
		file, err := t.repo.Store(ctx, path, data)
		if err != nil {
			return "", nil, err
		}
		outside = append(lists.Filter(outside, func(c git.Change) bool { return c.Path() != path }), git.Change{Old: git.File{Path: path}, New: file})
	}
	now, err = t.repo.Overlay(ctx, t.now, lists.Map(outside, news))
	return now, outside, err
}

// newlyIgnored lists the ignored files that were written since the work began, or that git did not ignore then. It
// looks into an ignored folder only if that is as new, so that installed packages and old builds are left alone.
func newlyIgnored(ctx context.Context, t *trial) ([]string, error) {
	ignored, err := t.repo.IgnoredOnDisk(ctx)
	var found []string
	for _, entry := range ignored {
		name, isFolder := strings.CutSuffix(entry, "/")
		if !isFolder {
			info, missing := os.Lstat(filepath.Join(t.repo.Dir, name))
			wasSeen := slices.ContainsFunc(t.all, func(c git.Change) bool { return c.Path() == name })
			if missing == nil && (wasSeen || info.ModTime().After(t.it.BeganAt()) && !probe.IsBuilt(name)) {
				found = append(found, name)
			}
		} else if slices.ContainsFunc(t.files, func(f changedFile) bool { return probe.NewlyIgnores(f.Path, f.old, f.now, name) }) {
			_ = fs.WalkDir(os.DirFS(t.repo.Dir), name, func(path string, entry fs.DirEntry, err error) error {
				if err == nil && !entry.IsDir() && !probe.IsBuilt(path) {
					found = append(found, path)
				}
				return nil // a folder that cannot be read cannot be set aside either
			})
		}
	}
	return found, err
}
