package specs

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/lists"
)

const (
	specKit  = "spec-kit/004-gift-cards"
	openSpec = "openspec/add-gift-cards"
	kiro     = "kiro/gift-cards"
	gsd      = "gsd/phases/02-gift-cards"
)

var fixtures, _ = filepath.Abs("../../../testdata/specs")

func read(t *testing.T, dir string) Feature {
	t.Helper()
	f, err := Read(dir)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

func criteriaOf(f Feature) []string {
	return lists.Map(f.Criteria, func(c doc.SpecCriterion) string { return c.ID + " = " + c.Statement })
}

func tasksOf(f Feature) []string {
	return lists.Map(f.Tasks, func(t doc.Task) string {
		return fmt.Sprintf("%s %s, covers %v, after %v, %d steps", t.ID, t.Title, t.Covers, t.DependsOn, len(t.Steps))
	})
}

// inFolder writes files, given as names and texts in turn, to a new working directory.
func inFolder(t *testing.T, files ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for i := 0; i < len(files); i += 2 {
		if os.MkdirAll(filepath.Dir(files[i]), 0o755) != nil || os.WriteFile(files[i], []byte(files[i+1]), 0o644) != nil {
			t.Fatal("cannot write", files[i])
		}
	}
}

func TestEachFormatKeepsWhatItStates(t *testing.T) {
	for dir, want := range map[string]struct {
		request, goal                           string
		criteria, tasks, open, without, unclear []string
		steps, ticked                           int
	}{
		specKit: {
			request: "Gift cards: sell gift cards, and take them at the till",
			goal:    "US1 Buy a card (Priority: P1): A shopper buys a card for a friend.\nUS2 Pay with a card (Priority: P2): Zoë spends it.",
			criteria: []string{
				"US1.1 = **Given** an empty cart, **When** a card of 20 € is bought, **Then** its balance is 20 €.",
				"US1.1a = **Given** a card of 0 €, **When** it is bought, **Then** the till refuses.",
				"US1.2 = **Given** a new card, **When** it is printed, **Then** it shows its code.",
				"US2.1 = **Given** a card of 20 €, **When** it pays for 5 €, **Then** 15 € are left.",
				"FR-001 = A code MUST have 16 digits:\n- the last is a check digit",
				"FR-001a = A code MUST NOT be used twice.",
				"FR-002 = A card MUST expire after [NEEDS CLARIFICATION: one year or three?]",
				"SC-001 = A sale takes under 2 seconds.",
			},
			tasks: []string{
				"phase-1 Setup, covers [FR-001 FR-001a], after [], 2 steps",
				"phase-2 User Story 1 - Buy a card (Priority: P1), covers [US1.1 US1.1a US1.2], after [phase-1], 3 steps",
				"phase-3 User Story 2 - Pay with a card (Priority: P2), covers [US2.1], after [phase-2 phase-1], 2 steps",
				"phase-4 Polish, covers [], after [phase-2 phase-3], 1 steps",
			},
			open:    []string{"**FR-002**: A card MUST expire after [NEEDS CLARIFICATION: one year or three?]", "**Storage**: NEEDS CLARIFICATION"},
			without: []string{"Refunds to a card"},
			unclear: []string{"tasks.md:27: spec.md has no FR-044", `tasks.md:38: the dependency in "Phase 3: Depends on the bank's answer" names no task`},
			steps:   7, ticked: 2,
		},
		openSpec: {
			request: "Add gift cards", goal: "Shoppers ask for them.\n- The till sells and takes cards.",
			criteria: []string{
				"card-balance = ADDED Requirement of gifts: Card balance\nA card SHALL keep its balance.",
				"card-balance.part-is-spent = Scenario: Part is spent\n- **WHEN** a card of 20 € pays for 5 €\n- **THEN** 15 € are left",
				"3a5d = ADDED Requirement of gifts: 有効期限\nA card SHALL show when it expires.",
				"card-balance-8e40 = MODIFIED Requirement of shop/checkout: Card balance\nThe till SHALL show a card's balance.",
				"paper-vouchers = REMOVED Requirement of shop/checkout: Paper vouchers\n**Reason**: Cards replace them.",
				"renamed.pay-in-cash = RENAMED Requirement of shop/checkout\nFROM: `### Requirement: Pay`\nTO: `### Requirement: Pay in cash`",
			},
			tasks: []string{"1 Cards, covers [], after [], 3 steps", "2 The till, covers [], after [], 1 steps"},
			open:  []string{"Does a card expire?"}, without: []string{"Refunds to a card"},
			unclear: []string{`specs/shop/checkout/spec.md:18: "The till SHALL beep." has no place`},
			steps:   4, ticked: 1,
		},
		kiro: {
			goal: "The shop sells gift cards.\nRequirement 1: Selling: As a shopper, I want to buy a card.\nRequirement 2: As a friend, I want to spend it.",
			criteria: []string{
				"1.1 = WHEN a card is bought THEN the till SHALL print its code",
				"1.2 = IF its price is 0 € THEN the till SHALL refuse it",
				"1.4 = WHILE the bank is away the till SHALL sell no card",
				"2.1 = WHEN a card pays THEN the till SHALL lower its balance",
				"2.2 = WHEN it is empty THEN the till SHALL say so",
			},
			tasks: []string{
				"1 Sell cards, covers [1.1 1.2 1.4], after [], 4 steps",
				"3 Take cards, covers [2.1 2.2], after [1], 2 steps",
				"4 Write the help page, covers [], after [], 1 steps",
			},
			unclear: []string{`tasks.md:7: "9.9" names no requirement`, `tasks.md:17: "groundwork for 1.1" names no requirement`},
			steps:   7, ticked: 1,
		},
		gsd: {
			request: "Gift cards", goal: "The shop sells cards, and takes them",
			criteria: []string{
				"GIFT-01 = A shopper can buy a card", "GIFT-02 = A card can pay", "GIFT-03 = A card expires",
				"02-02.1 = A new card holds its price", "02-02.2 = The till says: sold",
			},
			tasks: []string{
				"02-02 Sell a card, covers [GIFT-01 02-02.1 02-02.2], after [], 5 steps",
				"02-01 Take a card at the till, covers [GIFT-02], after [02-02], 2 steps",
			},
			without: []string{"Refunds | The bank has none"},
			unclear: []string{
				"02-02-PLAN.md:35: gd does not stop at a checkpoint: it is kept as a step, for you to check before the merge",
				`02-02-PLAN.md:35: "MISSING - a person looks" is no command`,
				"02-01-PLAN.md: REQUIREMENTS.md has no words for GIFT-09",
				`02-01-PLAN.md: it depends on "01-03", which is no plan of this phase: see that it is done first`,
			},
			steps: 4, ticked: 3,
		},
	} {
		t.Run(dir, func(t *testing.T) {
			t.Chdir(filepath.Join(fixtures, dir))
			f := read(t, ".")
			equal(t, "request and goal", []string{f.Request, f.Goal}, []string{want.request, want.goal})
			equal(t, "criteria", criteriaOf(f), want.criteria)
			equal(t, "tasks", tasksOf(f), want.tasks)
			equal(t, "questions", f.Questions, want.open)
			equal(t, "out of scope", f.OutOfScope, want.without)
			equal(t, "unclear", lists.Map(f.Unclear, Note.String), want.unclear)
			equal(t, "steps and ticks", []int{f.Steps, f.Ticked}, []int{want.steps, want.ticked})
		})
	}
}

func TestStepsCommandsAndLeftoversKeepTheirWords(t *testing.T) {
	t.Chdir(fixtures)
	equal(t, "steps", read(t, kiro).Tasks[0].Steps[1:3], []string{
		"1.1 Add the table\n- Index it by code\n- _Requirements: 1.1-1.2_", "1.2 Test the sale\n- **Validates: Requirements 1.4, 9.9**\n(optional)",
	})
	equal(t, "commands", lists.Map(read(t, gsd).Tasks, func(t doc.Task) string { return t.VerifyCommand }),
		[]string{"( cd gifts && go vet . # quick\n) && ( go test ./gifts )", ""})
	equal(t, "unread", lists.Map(read(t, openSpec).Unread, Note.String), []string{openSpec + "/proposal.md: Impact", openSpec + ": design.md"})
}

func TestAFileAsPeopleSaveItReadsTheSame(t *testing.T) {
	replace := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	for name, save := range map[string]func(string) string{
		"CRLF":             replace("\n", "\r\n"),
		"CR":               replace("\n", "\r"),
		"trailing spaces":  replace("\n", "  \n"),
		"no-break spaces":  replace("] ", "]\u00a0", "# ", "#\u00a0"),
		"colours":          replace("\n#", "\n\x1b[1m#", "\n-", "\n\x1b[32m-"),
		"decomposed":       norm.NFD.String,
		"no final newline": func(s string) string { return strings.TrimRight(s, "\n") },
		"byte order mark":  func(s string) string { return "\ufeff" + s },
		"UTF-16": func(s string) string {
			s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return s
		},
	} {
		t.Run(name, func(t *testing.T) {
			var files []string
			_ = fs.WalkDir(os.DirFS(fixtures), ".", func(path string, _ fs.DirEntry, _ error) error {
				if text, err := os.ReadFile(filepath.Join(fixtures, path)); err == nil {
					files = append(files, path, save(string(text)))
				}
				return nil
			})
			for _, dir := range []string{specKit, openSpec, kiro, gsd} {
				t.Chdir(fixtures)
				want := read(t, dir)
				inFolder(t, files...)
				equal(t, dir, read(t, dir), want)
			}
		})
	}
}

func TestStepsAreGroupedByWhatTheSourceHas(t *testing.T) {
	const spec = "### User Story 1 - Buy\n1. Given a, when b, then c\n### User Story 2 - Pay\n1. Given d, when e, then f\n"
	var flat strings.Builder
	for i := range 65 {
		fmt.Fprintf(&flat, "- [ ] T%03d Do it\n", i+1)
	}
	for name, c := range map[string]struct {
		tasks string
		want  []string
	}{
		"stories": {"- [ ] T1 [US2] a\n- [ ] T2 [US1] b\n- [ ] T3 [US2] c (depends on T2)\n", []string{
			"US2 Pay, covers [US2.1], after [US1], 2 steps", "US1 Buy, covers [US1.1], after [], 1 steps",
		}},
		"steps as headings": {"### Phase 1: Stories US1-US2\n#### T001: a\n- [ ] it builds\n#### T002: b\n", []string{
			"phase-1 Stories US1-US2, covers [US1.1 US2.1], after [], 2 steps",
		}},
		"before and blocks": {"## Phase 3.1: A\n- [ ] T1 a\n## Phase 3.2: B\n- [ ] T2 b\n## Phase 3.3: Polish\n- [ ] T3 c\n## Dependencies\n- T1 blocks T2\n- Everything before polish\n", []string{
			"phase-3.1 A, covers [], after [], 1 steps", "phase-3.2 B, covers [], after [phase-3.1], 1 steps", "phase-3.3 Polish, covers [], after [phase-3.1 phase-3.2], 1 steps",
		}},
		"nothing": {flat.String(), nil},
	} {
		t.Run(name, func(t *testing.T) {
			inFolder(t, "Spec.md", spec, "TASKS.md", c.tasks)
			if f := read(t, "."); c.want != nil {
				equal(t, "tasks", tasksOf(f), c.want)
			} else {
				equal(t, "sizes", lists.Map(f.Tasks, func(t doc.Task) int { return len(t.Steps) }), []int{8, 8, 8, 8, 8, 8, 8, 8, 1})
			}
		})
	}
}

func TestStepsMayBeHeadings(t *testing.T) {
	const tasks = "## Phase 1: A\n### Task 1.1: a\n- [x] it builds\n### Task 1.2: b\n- [x] it runs\n- [ ] it stops\n## Phase 2: B\n### Task 2.1: c\n- [ ] 2.1.1 d\n"
	for _, mark := range []string{"proposal.md", "spec.md", "requirements.md"} {
		inFolder(t, mark, "# A\n", "tasks.md", tasks)
		f := read(t, ".")
		equal(t, mark, lists.Map(f.Tasks, func(t doc.Task) []string { return t.Steps }),
			[][]string{{"Task 1.1: a\n- [ ] it builds", "Task 1.2: b\n- [ ] it runs\n- [ ] it stops"}, {"2.1.1 d"}})
		equal(t, "ticks", f.Ticked, 1)
	}
}

func TestADependencyIsReadAndNeverInvented(t *testing.T) {
	const steps = "## Phase 1: A\n- [ ] 1.1 a\n## Phase 2: B\n- [ ] 2.1 b\n## Phase 3: C\n- [ ] 3.1 c\n\n"
	for words, want := range map[string]string{
		"**Depends on**: Phase 2 — unlike Phase 1":                                 "[phase-2]",
		"  - **Dependencies**: Task 1.1":                                           "[phase-1]",
		"  - **Dependencies**: none, unlike Task 1.1":                              "[]",
		"## Dependencies\n- Phase 3 (Tasks 3.1) depends on Phase 1 and 2":          "[phase-1 phase-2]",
		"## Dependencies\n- Phase 2 is short, but Phase 3 comes after Phase 1":     "[phase-1]",
		"## Dependencies\n- Task 1.1 must be done before Task 3.1":                 "[phase-1]",
		"## Dependencies\n- Phase 3: Starts after Phase 1, independent of Phase 2": "[phase-1]",
		"## Dependencies\n- Phase 3: After Phase 1, in parallel with Phase 2":      "[phase-1]",
		"## Dependencies\n- Phase 1 does not block Phase 3":                        "[]",
		"## Dependencies\n- Phase 3 no longer depends on Phase 1":                  "[]",
	} {
		for _, mark := range []string{"proposal.md", "spec.md"} {
			inFolder(t, mark, "# A\n", "tasks.md", steps+words+"\n")
			got := lists.Map(read(t, ".").Tasks, func(t doc.Task) string { return fmt.Sprint(t.DependsOn) })
			equal(t, words, got, []string{"[]", "[]", want})
		}
	}
}

func TestCriteriaAreFoundWhereRealSpecsPutThem(t *testing.T) {
	for name, c := range map[string]struct{ files, want []string }{
		"a story in another language": {
			[]string{"spec.md", "### 用户故事 2 — 付款（优先级：P1）\n**验收场景**：\n1. **假设** 有卡，**当** 付款，**那么** 余额减少\n"},
			[]string{"US2.1 = **假设** 有卡，**当** 付款，**那么** 余额减少"},
		},
		"scenarios under headings": {
			[]string{"spec.md", "### Acceptance Scenarios\n#### Buying\n1. a\n#### Paying\n1. b\n"}, []string{"AS1 = a", "AS2 = b"},
		},
		"a capability without a folder": {
			[]string{"proposal.md", "# A\n", "specs/[id].md", "### Requirement: Pay\nIt SHALL.\n"}, []string{"pay = Requirement of [id]: Pay\nIt SHALL."},
		},
	} {
		inFolder(t, c.files...)
		equal(t, name, criteriaOf(read(t, ".")), c.want)
	}
}

func TestWhatCannotBeReadIsListed(t *testing.T) {
	for want, files := range map[string][]string{
		"design.md:2: this code fence is never closed, so it hides the rest of the file":     {"design.md", "\n```\n## Open Questions\n"},
		`tasks.md: it has no step that starts with a box, and no heading such as "Task 1.1"`: {"tasks.md", "1. Sell it\n"},
		`tasks.md:5: no dependency was read from "依存関係"`:                                     {"tasks.md", "## 1. A\n- [ ] a\n## 2. B\n- [ ] b\n## 依存関係\n- 2 は 1 の後\n"},
	} {
		inFolder(t, append(files, "proposal.md", "# A\n", "specs/a/spec.md", "### Requirement: A\n")...)
		equal(t, "unclear", lists.Map(read(t, ".").Unclear, Note.String), []string{want})
	}
}

func TestATitleMayHaveNoBreakSpaces(t *testing.T) {
	equal(t, "title", Title("#\u00a0Gift\u00a0cards\n"), "Gift cards")
}

func TestARequirementMayBeARowAHeadingOrThereTwice(t *testing.T) {
	inFolder(t, "spec.md", "| id | words |\n|-|-|\n| FR-001 | a row |\n\n**FR-002:** a line\nFR-002: again\n\n- **FR-003 (US1)** - a remark\n  - **FR-003a** - below it\n- UTF-8: no requirement\n\n#### FR-004: a heading\nand its text\n", "tasks.md", "")
	f := read(t, ".")
	equal(t, "criteria", criteriaOf(f), []string{
		"FR-001 = a row", "FR-002 = a line", "FR-002-2 = again", "FR-003 = (US1) - a remark", "FR-003a = below it", "FR-004 = a heading\nand its text",
	})
	equal(t, "unclear", f.Unclear, []Note{{"spec.md", 6, "FR-002 is there twice, so this one is FR-002-2"}, {"tasks.md", 0, "it is empty"}})
}

func TestBadInputGetsItsFileLineAndCause(t *testing.T) {
	const ok = "- **FR-001**: a\n"
	for want, files := range map[string][]string{
		"spec.md:3: this code fence is never closed":                {"spec.md", ok + "\n```\n- **FR-002**: b\n"},
		"tasks.md:2: this comment is never closed":                  {"spec.md", ok, "tasks.md", "\n<!-- soon\n- [ ] T001 a\n"},
		"spec.md:2: it holds a merge conflict":                      {"spec.md", ok + "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n"},
		"spec.md:2: this is not UTF-8 text":                         {"spec.md", ok + "caf\xe9\n"},
		"spec.md: it is larger than 512 KiB":                        {"spec.md", strings.Repeat("a", mostBytes+1)},
		"requirements.md: it holds no requirement":                  {"requirements.md", "Some words.\n"},
		"spec.md: this is a spec of OpenSpec":                       {"spec.md", "### Requirement: A\nIt SHALL.\n"},
		"01-01-PLAN.md:5: truths is not valid YAML":                 {"01-01-PLAN.md", "---\nmust_haves:\n  truths:\n    - a\n    - \"a\\.b\"\n---\n"},
		"01-01-PLAN.md:2: this <task> is never closed":              {"01-01-PLAN.md", "<tasks>\n<task>\n<task>\n</task>\n</tasks>\n"},
		".: this is not the folder of one feature\nhint: name one,": {".kiro/specs/a/requirements.md", ok},
		".: this is not the folder of one feature\nhint: name a f":  {"ROADMAP.md", ok, "REQUIREMENTS.md", ok},
	} {
		t.Run(want, func(t *testing.T) {
			inFolder(t, files...)
			if _, err := Read("."); err == nil || !strings.HasPrefix(err.Error(), want) || !strings.Contains(err.Error(), "\nhint: ") {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestTheFoldersToNameAreEachOfferedOnce(t *testing.T) {
	inFolder(t, "phases/01-a/01-01-PLAN.md", "a", "phases/02-b/02-01-PLAN.md", "b")
	_, err := Read(".")
	equal(t, "error", filepath.ToSlash(fmt.Sprint(err)), ".: this is not the folder of one feature\nhint: name one, such as phases/01-a, phases/02-b")
}

func FuzzRead(f *testing.F) {
	for i, name := range []string{specKit + "/tasks.md", openSpec + "/specs/gifts/spec.md", kiro + "/tasks.md", gsd + "/02-02-PLAN.md", specKit + "/spec.md", kiro + "/requirements.md"} {
		text, _ := os.ReadFile(filepath.Join(fixtures, name))
		f.Add(uint8(i), string(text))
	}
	f.Fuzz(func(t *testing.T, format uint8, text string) {
		inFolder(t, []string{"spec.md", "proposal.md", "requirements.md", "01-01-PLAN.md"}[format%4], text, "tasks.md", text, "specs/a/spec.md", text)
		feature, _ := Read(".")
		for _, task := range feature.Tasks {
			if task.ID == "" || strings.TrimSpace(task.Title) == "" {
				t.Errorf("a task lacks its id or its title: %+v", task)
			}
		}
	})
}
