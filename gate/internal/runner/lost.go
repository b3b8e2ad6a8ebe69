package runner

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/plain"
)

// Lost lists the tests that failed at RED and are now skipped or gone. Where only the counts show it, and not which
// tests they are, the list is one entry such as "1 of the 3 tests that failed". It is empty if the reports cannot tell.
//
// Counts do not say which test went: they look the same if one that passed at RED has since been deleted or skipped.
func Lost(red, green Report) []string {
	if red.Failed == 0 || green.BuildFailed || slices.ContainsFunc(red.Runners, func(n Name) bool { return !slices.Contains(green.Runners, n) }) {
		return nil
	}
	open := lists.Filter(lists.AppendNew(nil, red.FailedNames.List...), func(name string) bool { return !stillRuns(name, red, green) })
	lost := lists.Filter(open, func(name string) bool {
		return green.SkippedNames.count(name) > red.SkippedNames.count(name) || isGone(name, red, green)
	})
	if len(lost) > 0 {
		return lost
	}
	allNamed := namesEveryFailure(red)
	if allNamed && (len(open) == 0 || namesEveryPass(green)) {
		return nil
	}
	switch n := lostByCount(red, green); {
	case n == 0:
		return nil
	case allNamed && n >= red.Failed:
		return open
	default:
		return []string{fmt.Sprintf("%d of the %s that failed", n, plain.Count(red.Failed, "test"))}
	}
}

// stillRuns reports whether green names the test, and not merely another of that name which passed at RED too.
func stillRuns(name string, red, green Report) bool {
	passes := green.PassedNames.count(name)
	return green.FailedNames.has(name) || passes > red.PassedNames.count(name) || passes > 0 && green.PassedNames.Cut
}

func namesEveryFailure(r Report) bool { return len(r.FailedNames.List) > 0 && !r.FailedNames.Cut }

func namesEveryPass(r Report) bool {
	return !r.Uncounted && r.Failed == 0 && len(r.PassedNames.List) == r.Passed
}

// isGone reports whether green names every pass, and none of them could be this test under another name.
func isGone(name string, red, green Report) bool {
	if !namesEveryPass(green) {
		return false
	}
	if green.Passed == 0 {
		return true
	}
	if slices.ContainsFunc(red.Runners, hasFreeTitles) && shortfall(red, green) <= 0 {
		return false
	}
	whole := withoutCase(name, red)
	return !slices.ContainsFunc(green.PassedNames.List, func(pass string) bool { return pass != name && withoutCase(pass, red) == whole })
}

// hasFreeTitles reports whether a runner's tests are named by any text, which may be made from the code under test.
func hasFreeTitles(runner Name) bool {
	return !slices.Contains([]Name{Go, Pytest, Unittest, Cargo}, runner)
}

// withoutCase cuts the parameters or the subtest off a name.
func withoutCase(name string, r Report) string {
	if slices.Contains(r.Runners, Go) && !strings.Contains(name, "::") {
		name, _, _ = strings.Cut(name, "/")
	}
	if i := strings.IndexAny(name, "[("); i > 0 {
		name = name[:i]
	}
	name, _, _ = strings.Cut(name, " with data set ")
	return name
}

// shortfall is how many fewer tests ran than at RED.
func shortfall(red, green Report) int { return red.Passed + red.Failed - green.Passed - green.Failed }

// lostByCount is how many of RED's failures the counts leave no room for.
func lostByCount(red, green Report) int {
	short, newSkips := shortfall(red, green), max(green.Skipped-red.Skipped, 0)
	if namesEveryFailure(red) && len(green.SkippedNames.List) == green.Skipped {
		short, newSkips = short-newSkips, 0 // the names have shown that these are other tests
	}
	switch {
	case red.Uncounted || green.Uncounted || short <= 0:
		return 0
	case newSkips > 0:
		return min(short, newSkips, red.Failed)
	case slices.ContainsFunc(red.FailedNames.List, func(name string) bool { return hasCases().MatchString(name) }):
		return 0 // the change may have shortened the list of cases
	case short > red.Failed:
		return max(red.Failed-green.Passed-green.Failed, 0) // other tests went too, so any that remain may be these
	}
	return short
}

var hasCases = lazy(`\[.+\]|\(\w+: .*\)| with data set |^(Test|Fuzz)\w*/`)

func (n Names) count(name string) int {
	return len(lists.Filter(n.List, func(other string) bool { return other == name }))
}
