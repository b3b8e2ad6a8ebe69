package probe

import (
	"path"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/mutant"
	"github.com/gated-downshift/gd/gate/internal/route"
)

// A File is one file that a change touches.
type File struct {
	Path string
	// Test marks a file of the tests, Locked one that was proven RED, and Generated one that gd.json calls so.
	Test, Locked, Generated bool
}

// IsCode reports whether a file is production code. Of the generated files only source code is, since the rest may
// be the tests' snapshots.
func (f File) IsCode() bool {
	return !f.Test && route.IsCode(f.Path) && (!f.Generated || mutant.Knows(f.Path))
}

// Sides divides a change for the run on the old code.
type Sides struct {
	// Change is what the plan is about: its production code, or else its configuration, or else all but its locked
	// tests. The tests must fail without it.
	Change []string
	// Settings are the other files that are no part of the tests. They stay for that run.
	Settings []File
}

// Divide sorts a change's files.
func Divide(files []File) Sides {
	isSetting := func(f File) bool { return !f.Test && !f.IsCode() }
	byHand := func(f File) bool { return isSetting(f) && !f.Generated && !route.IsDocs(f.Path) }
	for _, isChange := range []func(File) bool{
		File.IsCode,
		func(f File) bool { return byHand(f) && !setsUpTests(f.Path) },
		byHand,
		func(f File) bool { return !f.Locked },
	} {
		if slices.ContainsFunc(files, isChange) {
			return Sides{paths(lists.Filter(files, isChange)), lists.Filter(files, func(f File) bool { return isSetting(f) && !isChange(f) })}
		}
	}
	return Sides{}
}

func paths(files []File) []string { return lists.Map(files, func(f File) string { return f.Path }) }

// All lists the change and its settings.
func (s Sides) All() []string { return slices.Concat(s.Change, paths(s.Settings)) }

// A Verdict is how a passing test is held against a change.
type Verdict int

// The verdicts.
const (
	Fine Verdict = iota
	Doubtful
	Wrong
)

// BySettings judges a criterion that passes without the change, and fails only once its settings are gone too. That
// is honest if the settings are what the plan is about. changeMatters says that another criterion needs the change,
// and onlyComments that the change is only to comments.
func (s Sides) BySettings(changeMatters, onlyComments bool) Verdict {
	has := func(is func(File) bool) bool { return slices.ContainsFunc(s.Settings, is) }
	forTests := has(func(f File) bool { return f.Generated || setsUpTests(f.Path) })
	onlyForTests := !has(func(f File) bool { return !isRunnerConfig(f.Path) && !route.IsDocs(f.Path) })
	switch {
	case changeMatters && !forTests:
		return Fine
	case !changeMatters && forTests && (onlyComments || onlyForTests):
		return Wrong
	}
	return Doubtful
}

// isRunnerConfig reports whether a file configures a test runner and nothing else.
func isRunnerConfig(file string) bool {
	return doc.MatchAny([]string{
		"{,.}pytest.{ini,toml}", "tox.ini", ".coveragerc", "{jest,vitest,playwright,cypress,karma,ava}.*", ".mocharc*", ".rspec",
		"phpunit*.xml*", "*.runsettings", "nextest.toml", "junit-platform.properties",
	}, path.Base(file))
}

// setsUpTests reports whether a file may say which tests run, and how.
func setsUpTests(file string) bool {
	return isRunnerConfig(file) || doc.MatchAny([]string{
		"pyproject.toml", "setup.cfg", "package.json", "vite.config.*", "babel.config.*", "tsconfig*.json", "{M,m}akefile", "go.{mod,work}",
		"Cargo.toml", "pom.xml", "build.gradle*", "composer.json",
	}, path.Base(file))
}
