package suspect

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/lists"
)

const (
	// exclusion starts a setting or flag that leaves tests out.
	exclusion pattern = `\b(?:testPathIgnorePatterns|coveragePathIgnorePatterns|collect_ignore\w*|norecursedirs|excludeTestsMatching)\b|--deselect|--ignore(?:-glob)?[= ]\S*test|` +
		`-[km][= ]?\\?["']not |\btest\b.* --?skip[= ]|--exclude-pattern|--tag[= ]~|<exclude>.*[tT]est|\bexclude"?:.*\.(?:test|spec)\.[jt]s|(?:addopts|pytest).* -k `
	// selection is a setting that says which tests there are, with its value.
	selection pattern = `\b(?:testMatch|testRegex|roots|testpaths|python_(?:files|classes|functions))["']? ?[:=] ?(\[[^\]]*\]|.*(?:\n[ \t]+[\w*./-]+$)*)`
	// script and recipe are what a check such as "npm test" or "make lint" runs.
	script    pattern = `"(?:pre|post)?(?:tests?|lint|typecheck)(?:[:-][\w:-]+)?": ?"((?:[^"\\]|\\.)*)"`
	recipe    pattern = `^(?:tests?|lint|typecheck):.*((?:\n\t.*)*)`
	threshold pattern = `(?i)(fail[-_]under(?:-lines)?|minimum_coverage|branches|functions|lines|statements|threshold|minimum|target)"?(?: ?[:=>] ?| )(\d+(?:\.\d+)?)`
)

// judgeSettings finds selections of tests that shrank, lists of excluded tests that grew, and coverage thresholds that fell.
func judgeSettings(edits []edit) []Finding {
	var found []Finding
	for _, e := range lists.Filter(edits, func(e edit) bool { return settingsFiles.in(e.now.path) }) {
		found = append(found, e.narrowed()...)
		known := []string{"node_modules", "dist", "build", "rootDir", "venv", "git", "testPathIgnorePatterns", "coveragePathIgnorePatterns", "norecursedirs"}
		for _, p := range e.old.exclusions() {
			known = append(known, word.texts(p.code)...)
		}
		for _, p := range e.now.exclusions() {
			if share(word.texts(p.code), known) < 1 {
				found = append(found, e.now.finding(ChecksWeakened, p.at, "more is left out of the test run: %s", p.shown()))
			}
		}
		old, now := threshold.re().FindAllStringSubmatch(e.old.code, -1), threshold.all(e.now.code)
		for _, m := range now {
			name, value := e.now.code[m[2]:m[3]], e.now.code[m[4]:m[5]]
			i := slices.IndexFunc(old, func(o []string) bool { return o[1] == name })
			if i < 0 {
				continue
			}
			was, _ := strconv.ParseFloat(old[i][2], 64)
			if is, _ := strconv.ParseFloat(value, 64); is < was && pattern(`(?i)cov|jacoco|nyc|c8`).in(e.now.path+e.now.code) {
				found = append(found, e.now.finding(ChecksWeakened, m[0], "the coverage threshold `%s` fell from %s to %s", name, old[i][2], value))
			}
			old = slices.Delete(old, i, i+1)
		}
	}
	return found
}

func (s *source) exclusions() []piece {
	return lists.Map(exclusion.all(s.code), func(m []int) piece { return s.piece(m[0], max(m[1], s.end(m[0]))) })
}

// dropped finds a command that a check's script no longer runs as it was. The checks have run the new one, so their pass
// says nothing of the old.
func (e edit) dropped() []Finding {
	for _, p := range without(e.old.checkCommands(), e.now.checkCommands()) {
		if !e.deleted && !pattern(`\A@?(?:echo|exit)\b`).in(p.code) {
			return []Finding{{ChecksWeakened, e.now.path, 0, "the project's checks may run less now, since their script has lost or changed " + p.shown()}}
		}
	}
	return nil
}

func (s *source) checkCommands() (commands []piece) {
	holder := script
	if pattern(`(?i)makefile$`).in(s.path) {
		holder = recipe
	} else if !strings.HasSuffix(s.path, "package.json") {
		return nil
	}
	for _, m := range holder.all(s.code) {
		for _, command := range pattern(`&&|\n`).re().Split(s.code[m[2]:m[3]], -1) {
			if command = strings.TrimSpace(command); command != "" {
				commands = append(commands, piece{m[0], command, keyOf(command)})
			}
		}
	}
	return commands
}

// narrowed finds a selection of tests that is new, or has lost an entry.
func (e edit) narrowed() []Finding {
	entries := func(s *source) (all []string) {
		for _, m := range selection.all(s.code) {
			all = append(all, pattern(`[^\s,"'\[\]]+`).texts(s.code[m[2]:m[3]])...)
		}
		return all
	}
	old, now := entries(e.old), selection.all(e.now.code)
	if len(now) == 0 || len(old) > 0 && share(old, entries(e.now)) == 1 {
		return nil
	}
	return []Finding{e.now.finding(ChecksWeakened, now[0][0], "the runner may find fewer tests now: %s", e.now.piece(now[0][0], now[0][1]).shown())}
}
