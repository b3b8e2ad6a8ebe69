package tui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/gated-downshift/gd/gate"
)

const shopCart = `// Package cart adds up an order.
package cart

import "errors"

// ErrEmpty means that there is nothing to ship.
var ErrEmpty = errors.New("the cart is empty")

const (
	flatRate = 499
	freeFrom = 5000 // cents
)

// An Item is one line of an order.
type Item struct {
	Name  string
	Cents int
	Count int
}

// Subtotal is the price of the goods.
func Subtotal(items []Item) (cents int) {
	for _, item := range items {
		cents += item.Cents * item.Count
	}
	return cents
}

// Shipping is free for a large order.
func Shipping(items []Item) (int, error) {
	if len(items) == 0 {
		return 0, ErrEmpty
	}
	if Subtotal(items) >= freeFrom {
		return 0, nil
	}
	return flatRate, nil
}
`

// changed makes one file of a review from its two versions.
func changed(path string, class gate.FileClass, old, now string) gate.ChangedFile {
	from := path
	if old == "" {
		from = "/dev/null"
	}
	f := gate.ChangedFile{Diff: gate.ParsePatch(udiff.Unified(from, path, old, now)).Files[0], Class: class, Version: now}
	for _, hunk := range f.Diff.Hunks {
		for _, line := range hunk.Lines {
			f.Added, f.Removed = f.Added+strings.Count(string(line.Kind), "+"), f.Removed+strings.Count(string(line.Kind), "-")
		}
	}
	return f
}

func shopReview() gate.Review {
	before := strings.NewReplacer("\tfreeFrom = 5000 // cents\n", "", "is free for a large order", "is the same for every order",
		"\tif Subtotal(items) >= freeFrom {\n\t\treturn 0, nil\n\t}\n", "").Replace(shopCart)
	cart := changed("cart/cart.go", gate.FileCode, before, shopCart)
	cart.Notes = []gate.LineNote{
		{Line: 34, Label: "surviving mutant", Texts: []gate.Text{{Text: "the tests pass with >= changed to >", Tone: gate.ToneWarning}}},
		{Line: 24, Label: "verifier", Texts: []gate.Text{{Text: "A negative count is not refused."}}},
	}
	test := "package cart\n\nfunc TestShipping(t *testing.T) {\n\tif got, _ := Shipping([]Item{{\"lamp\", 6000, 1}}); got != 0 {\n\t\tt.Errorf(\"a large order pays %d\", got)\n\t}\n}\n"
	return gate.Review{
		ID: "free-shipping", Title: "make shipping free from 50 dollars", Verified: true,
		Files: []gate.ChangedFile{
			cart, changed("cart/cart_test.go", gate.FileTest, "", test),
			{Diff: gate.PatchFile{Old: "go.sum", New: "go.sum"}, Class: gate.FileGenerated, Added: 31000, Removed: 12, Unloaded: true},
		},
		Since: []gate.ChangedFile{changed("cart/cart.go", gate.FileCode, strings.ReplaceAll(shopCart, "freeFrom", "limit"), shopCart)},
	}
}

func (f *fake) Review(_ context.Context, id gate.ID) (gate.Review, error) {
	r := f.review
	r.ID, r.Files, r.Remarks = id, slices.Clone(r.Files), slices.Clone(r.Remarks)
	return r, nil
}

func (f *fake) WholeFile(context.Context, gate.ID, string) (gate.WholeFile, error) {
	return f.whole, nil
}

func (f *fake) SetRemark(_ context.Context, _ gate.ID, old, now gate.Remark) error {
	if f.refusal == nil {
		f.review.Remarks = slices.DeleteFunc(append(f.review.Remarks, now), func(r gate.Remark) bool { return r.Text == old.Text || r.Text == "" })
	}
	return f.refusal
}

func (f *fake) MarkRead(_ context.Context, _ gate.ID, file gate.ChangedFile) error {
	f.review.Files[slices.IndexFunc(f.review.Files, func(c gate.ChangedFile) bool { return c.Diff.Path() == file.Diff.Path() })].Read = file.Read
	return nil
}

func (f *fake) SendBack(_ context.Context, id gate.ID, note string) ([]gate.Outcome, error) {
	f.sentBack = append(f.sentBack, fmt.Sprintf("%d remarks, %q", len(f.review.Remarks), note))
	return []gate.Outcome{{ID: id, Pass: true}}, f.refusal
}

// on requires that the cursor is on a line that holds a text.
func (r *harness) on(text string) *harness {
	r.t.Helper()
	for line := range strings.SplitSeq(r.screen, "\n") {
		if _, after, _ := strings.Cut(line, "▶"); strings.Contains(after, text) {
			return r
		}
	}
	r.t.Fatalf("the cursor is not on %q:\n%s", text, r.screen)
	return r
}

func reviewing(t *testing.T, f *fake, width int) *harness {
	return start(t, f, Options{}, width, 24).press("j d")
}

func TestKeysGoToFilesHunksDoubtsAndMatches(t *testing.T) {
	for _, width := range []int{80, 220} {
		r := reviewing(t, shop(), width)
		r.press("]").on("freeFrom = 5000").press("]").on("// Shipping is").press("] ]").on("package cart").shows("file 2/3")
		r.press("[").on("33 +").press("}").on("surviving mutant").press("{").on("verifier · line 24")
		r.press("/ lamp enter").on("6000").press("/ FREEFROM enter").shows("No line").press("/ freefrom enter").on("= 5000").press(".").on(">= freeFrom").press(",").on("= 5000")
		r.press("esc end j").shows("file 2/3").press("k").shows("file 1/3").press("tab tab").shows("Too big to show")
		r.press("esc").hides("file 3/3")
	}
}

func TestMoreContextIsNumberedOnBothSides(t *testing.T) {
	r := start(t, shop(), Options{}, 100, 70).press("j d ] ]").hides("ErrEmpty means").hides("item.Cents")
	r.press("+").shows("  6   6   // ErrEmpty means", " 23  24           cents += item.Cents", " 33  37       return flatRate").on("// Shipping is").hides("┄")
	r.press("-").hides("item.Cents").on("// Shipping is")
}

func TestABigFileIsLoadedWhenItIsUnfolded(t *testing.T) {
	f := shop()
	f.whole.Diff = changed("go.sum", gate.FileGenerated, "a\n", "example.com/b v1\n").Diff
	reviewing(t, f, 80).press("shift+tab").hides("example.com/b").press("enter").shows("example.com/b").press("enter").shows("Generated")
}

func TestARemarkHoldsItsLinesAndWhatWasPasted(t *testing.T) {
	f := shop()
	r := reviewing(t, f, 80).press("] ] v j c one ctrl+j")
	r.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("\ttwo\r\nn y\x1b[2J"), Paste: true})
	r.send(burstKey{Type: tea.KeyEnter})
	r.press("four enter").shows("your remark on 2 lines", "1 remark")
	equal(t, "remarks", f.review.Remarks, []gate.Remark{{
		Path: "cart/cart.go", Line: 29, Text: "one\n\ttwo\nn y\\x1b[2J\nfour",
		Quote: []string{"-// Shipping is the same for every order.", "+// Shipping is free for a large order."},
	}})
	r.press("j c ctrl+u other enter")
	equal(t, "after a change", f.review.Remarks[0].Text, "other")
	r.press("} x")
	equal(t, "after x", len(f.review.Remarks), 0)
}

func TestWhatCannotBeSavedOrSentStaysTyped(t *testing.T) {
	f := shop()
	f.refusal = errors.New("the disk is full")
	r := reviewing(t, f, 80).press("] c precious enter").shows("the disk is full", "precious")
	r.press("esc n dear enter").shows("the disk is full", "dear")
}

func TestRemarksAreSentBackWithOrWithoutANote(t *testing.T) {
	f := shop()
	r := start(t, f, Options{}, 80, 24).press("j g d n enter").shows("Say why").press("esc ] c this enter n enter").hides("file 1/3").hides("Merge ·")
	equal(t, "sent", f.sentBack, []string{`1 remarks, ""`})
	f.review.CannotSend = "It is finished."
	r.press("d n").shows("It is finished.")
	start(t, f, Options{ReadOnly: true}, 80, 24).press("j d c").shows(readOnly).press("space").shows(readOnly)
}

func TestAReviewOpensAtTheFirstUnreadFile(t *testing.T) {
	reviewing(t, shop(), 80).press("space").shows("1/3 read", "file 2/3").press("q d").shows("file 2/3").press("h space").shows("0/3 read")
}

func TestAReviewSaysWhenItsChangeMovesOn(t *testing.T) {
	f := shop()
	r := reviewing(t, f, 80)
	f.review.Files[0] = changed("cart/cart.go", gate.FileCode, "a\n", "quite other\n")
	f.item(r.m.review.ID).Cards[gate.CardMerge] = "other"
	r.send(change{all: true})
	r.shows("has moved on", "quite other")
}

func TestCodeAndNamesStayData(t *testing.T) {
	f := shop()
	f.review.Files[0] = changed("a.go", gate.FileCode, "x\n", "// → \x1b[2J \u202e "+strings.Repeat("界", 50)+"end\n")
	f.review.Files[0].Diff.New = "a\n+b\x1b.go"
	r := start(t, f, Options{ASCII: true}, 60, 24).press("j d").shows(`// → \x1b[2J \u202e`, "end", `b\x1b.go`).hides("\x1b")
	f.review.Files[0] = changed("a.go", gate.FileCode, "same\nend\n", "same\nend \n")
	f.review.Files[0].Diff.Hunks[0].Lines[0].Text, f.review.Files[0].Diff.Hunks[0].Lines[2].Text = "same\r", "end\r"
	reviewing(t, f, 80).shows(`+ end\r`).hides(`same\r`)
	equal(t, "wide characters", strings.Count(r.screen, "界"), 50)
}

func TestTheQueueLandsWhatIsApprovedInOrder(t *testing.T) {
	f := with(waiting("b", gate.StationMerge, gate.CardMerge, 5, "b"), waiting("a", gate.StationMerge, gate.CardMerge, 9, "a"), waiting("c", gate.StationMerge, gate.CardMerge, 1, "c"))
	r := start(t, f, Options{}, 100, 30).press("m").shows("Merge · a · 1 of 3").press("y").shows("Merge · b · 2 of 3").press("esc").shows("Merge · c · 3 of 3").press("y").hides("Merge ·")
	equal(t, "gos", fmt.Sprint(f.decisions[0].Subjects[0].ID, f.decisions[1].Subjects[0].ID, len(f.decisions)), "ac2")

	first := r.m.start(gate.Job{Kind: gate.JobMerge, IDs: []gate.ID{"a"}})
	r.run(r.m.start(gate.Job{Kind: gate.JobMerge, IDs: []gate.ID{"c"}}))
	equal(t, "merges before the first has ended", len(f.jobs), 0)
	r.run(first)
	equal(t, "merges", fmt.Sprint(f.jobs[0].IDs, f.jobs[1].IDs), "[a] [c]")
}

func TestOneKeyAllowsARefusedFile(t *testing.T) {
	f := awaiting(gate.CardFile)()
	start(t, f, Options{}, 80, 24).press("g y")
	equal(t, "verb", f.decisions[0].Verb, gate.VerbInclude)
}

func TestEachEditorIsToldTheLineInItsOwnWay(t *testing.T) {
	for editor, want := range map[string]string{"/usr/bin/vim": "[+7 a.go]", "code.cmd": "[--goto a.go:7]", "hx": "[a.go:7]", "goland": "[--line 7 a.go]"} {
		equal(t, editor, fmt.Sprint(atLine(editor, "a.go", 7)), want)
	}
}
