package hook

import (
	"strings"
	"sync"
	"testing"

	"github.com/gated-downshift/gd/gate"
)

// atTheCard is a session that has just shown its spend card.
func atTheCard(t *testing.T) *host {
	h := newHost(t)
	h.review()
	h.wantText("the card", h.send("Stop").SystemMessage, "Spend", "cart/cart.go", "Type go")
	return h
}

func (h *host) prompt(text string) reply { return h.send("UserPromptSubmit", object{"prompt": text}) }

func (h *host) types(text string) { h.prompt(text); h.typed(text) }

func TestATypedGoCounts(t *testing.T) {
	for _, text := range []string{"go", "Go.", "GO", " Go ahead\n", "go free-shipping"} {
		h := atTheCard(t)
		h.want("a second stop", h.send("Stop"), "")
		h.types(text)
		h.wantEvents("go", 0)
		r := h.tool(spawnOf(executor))
		if r.Specific.UpdatedInput == nil {
			t.Fatalf("after %q the spawn gave %s", text, r.Stdout)
		}
		h.wantText("the person's message", r.SystemMessage, "is recorded")
		h.wantText("the model's", r.Specific.AdditionalContext, "is recorded")
		h.wantEvents("go", 1, `"channel":"typed"`)
	}
}

func TestWhatIsNoGo(t *testing.T) {
	for name, happen := range map[string]func(*host){
		"don't go":       func(h *host) { h.types("don't go") },
		"go look at X":   func(h *host) { h.types("go look at X") },
		"another id":     func(h *host) { h.types("go away") },
		"scheduled":      func(h *host) { h.typed("go"); h.prompt("go") },
		"taken back":     func(h *host) { h.types("go"); h.types("wait") },
		"other session":  func(h *host) { h.session = "session-2"; h.want("its stop", h.send("Stop"), ""); h.types("go") },
		"a changed card": func(h *host) { h.settings(`, "checks": {"test": "make"}`); h.types("go") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := atTheCard(t)
			happen(h)
			h.want("the spawn", h.tool(spawnOf(executor)), "GO_MISSING")
		})
	}
}

func TestAGoNeedsItsCardShownWhole(t *testing.T) {
	h := newHost(t)
	h.review()
	h.types("go")
	h.want("before any card", h.tool(spawnOf(executor)), "GO_MISSING")
	h.settings(`, "checks": {"test": "echo ` + strings.Repeat("x", 10_000) + `"}`)
	h.wantText("the stop", h.send("Stop").SystemMessage, "too long", "gd go free-shipping")
	h.types("go")
	h.want("after a card that was too long", h.tool(spawnOf(executor)), "GO_MISSING")
}

func TestABuriedCardIsRecalledInOneLine(t *testing.T) {
	h := atTheCard(t)
	h.types("what is a guard clause?")
	if text := h.send("Stop").SystemMessage; !strings.Contains(text, "still waits") || strings.Contains(text, "\n") {
		t.Errorf("the stop showed %q", text)
	}
	h.decide(planID, gate.CardSpend, gate.VerbGo)
	h.want("go, once it is decided", h.prompt("go"), "")
}

func TestAGoConfirmedAtAStopWakesTheSession(t *testing.T) {
	h := atTheCard(t)
	h.types("go")
	r := h.send("Stop")
	if r.Exit != 0 || r.Decision != "" || !strings.Contains(r.SystemMessage, "is recorded") || h.read(h.path(".git/gd-wake")) == "" {
		t.Errorf("the stop gave %+v", r)
	}
	h.wantText("the news", h.rung().Stderr, "next for free-shipping")
}

func TestParallelCallsConfirmAGoOnce(t *testing.T) {
	h := atTheCard(t)
	h.types("go")
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if r := h.tool(bash("gd next")); r.outcome() != "allow" || strings.Contains(r.Stdout, "did not count") {
				t.Errorf("a call gave %s", r.Stdout)
			}
		})
	}
	group.Wait()
	h.wantEvents("go", 1)
}

func TestAGoNeverCountsForAnEarlierCard(t *testing.T) {
	h := atTheCard(t)
	h.prompt("go") // scheduled or withdrawn, so it stays unconfirmed
	h.settings(`, "checks": {"test": "echo ` + strings.Repeat("x", 10_000) + `"}`)
	h.wantText("the stop", h.send("Stop").SystemMessage, "too long")
	h.settings("")
	h.types("go")
	h.want("the spawn", h.tool(spawnOf(executor)), "GO_MISSING")
}

func TestATypedReplyAnswersTheQuestionThatWasShown(t *testing.T) {
	for name, c := range map[string]struct {
		happen func(*host)
		want   string
	}{
		"words":                {func(h *host) { h.types("Only the goods.") }, "Only the goods."},
		"a number":             {func(h *host) { h.types("2") }, "after tax"},
		"a later answer":       {func(h *host) { h.types("why?"); h.send("Stop"); h.types("Answer: 1") }, "before tax"},
		"a question":           {func(h *host) { h.types("does it matter?") }, ""},
		"later talk":           {func(h *host) { h.types("why?"); h.send("Stop"); h.types("thanks") }, ""},
		"a go":                 {func(h *host) { h.types("go") }, ""},
		"a model's own prompt": {func(h *host) { h.typed("2"); h.prompt("2") }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHost(t)
			h.write(planFile, strings.Replace(h.read(h.path(planFile)), `"claim"`, `"open_questions": [{"id": "Q1", "question": "With tax?", "options": ["before tax", "after tax"]}], "claim"`, 1))
			h.review()
			h.wantText("the card", h.send("Stop").SystemMessage, "With tax?", "after tax", "next message answers")
			c.happen(h)
			if shown := h.send("Stop").SystemMessage; c.want == "" {
				h.wantEvents("answered", 0)
			} else {
				h.wantEvents("answered", 1, `"answer":"`+c.want+`"`, `"channel":"typed"`)
				h.wantText("what follows", shown, "Type go", c.want)
			}
		})
	}
}
