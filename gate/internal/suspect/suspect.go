// Package suspect reads a change as text, and says where it may have taken a shortcut to make the tests pass.
// It parses no language fully, so a finding is a reason to look and never a proof.
package suspect

import (
	"cmp"
	"fmt"
	"slices"
)

// A File is one changed file. Old is nil for a new file, and New for a deleted one. A renamed file is two Files.
type File struct {
	Path     string
	Old, New []byte
	// Test says that the file is a test or serves tests, so that the rules for production code do not apply.
	Test bool
	// Locked says that the file's tests were seen to fail without the change, so that they may expect other values now.
	Locked bool
}

// A Kind is a family of findings.
type Kind string

// The kinds of finding.
const (
	TestDeleted    Kind = "test_deleted"
	TestSkipped    Kind = "test_skipped"
	TestLoosened   Kind = "test_loosened"
	TestRewritten  Kind = "test_rewritten"
	TestHollow     Kind = "test_hollow"
	ChecksWeakened Kind = "checks_weakened"
	CodeGamesTests Kind = "code_games_tests"
	StubLeft       Kind = "stub_left"
	CodeUnused     Kind = "code_unused"
)

// A Finding is one suspicious place.
type Finding struct {
	Kind Kind
	Path string
	// Line is in the new file. It is 0 for something that is gone.
	Line int
	// Message is a sentence for a person, without the path or a full stop.
	Message string
}

// An edit is a File, read.
type edit struct {
	old, now              *source
	test, locked, deleted bool
}

// Change lists what is suspicious in a whole change, by path and line.
func Change(files []File) []Finding {
	var edits []edit
	for _, f := range files {
		old := read(f.Path, f.Old, f.Test)
		edits = append(edits, edit{old, read(f.Path, f.New, f.Test || len(old.tests) > 0), f.Test, f.Locked, f.New == nil})
	}
	return judge(edits)
}

func judge(edits []edit) []Finding {
	found := slices.Concat(judgeTests(edits), judgeSigns(edits), judgeSettings(edits), judgeAnswers(edits), judgeUnused(edits))
	for _, e := range edits {
		switch {
		case slices.ContainsFunc(found, func(f Finding) bool { return f.Path == e.now.path }): // which says more than these
		case e.test && !e.locked:
			found = append(found, e.rewritten()...)
		default:
			found = append(found, e.dropped()...)
		}
	}
	slices.SortStableFunc(found, func(a, b Finding) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line) })
	return slices.Compact(found)
}

func (s *source) finding(kind Kind, at int, format string, args ...any) Finding {
	return Finding{kind, s.path, s.line(at), fmt.Sprintf(format, args...)}
}

// A Test is one test in a file. A Go subtest is part of its test.
type Test struct {
	Name string
	// First and Last are its lines, with its annotations.
	First, Last int
	// Asserts is false for a test that is always skipped or that checks nothing. A test that runs code, and says that
	// the code must not crash, asserts that.
	Asserts bool
}

// Tests lists the tests in a file. It finds none in a language that it does not know.
func Tests(path string, content []byte) []Test {
	var found []Test
	s := read(path, content, true)
	for _, t := range s.tests {
		found = append(found, Test{t.name, s.line(t.start), s.line(t.end), t.hollow() == ""})
	}
	return found
}
