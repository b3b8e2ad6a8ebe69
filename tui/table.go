package tui

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/tui/internal/view"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

// groups is the action table. Within a scope, no key is in it twice. The footer offers actions in this order.
func groups() []group {
	return []group{
		{"Decide", decideActions()},
		{"Run the line", runActions()},
		{"On a card", cardActions()},
		{"Review", reviewActions()},
		{"View", viewActions()},
		{"Move", moveActions()},
		{"Type", fieldActions()},
		{"Anywhere", globalActions()},
	}
}

func decideActions() []action {
	next := opens("g", "", (*model).nextCard, "", "Open the selected item's card, or else the one that has waited longest")
	next.in, next.label = onPane, func(m *model) string {
		selected, _ := m.selected()
		switch r, own := m.pendingCard(selected); {
		case !own:
			return "next card"
		case r.kind == gate.CardScope || r.kind == gate.CardSpend || r.kind == gate.CardMerge:
			return "go"
		default:
			return string(r.kind)
		}
	}
	return []action{
		next,
		opens("a", "approve together", (*model).batchCard, "", "Open one spend card for a feature's waiting tasks, or for all waiting plans"),
		{
			keys: keys("m"), doc: "Step through all waiting merge cards; Esc skips one", in: onPane, label: when(func(m *model) bool { return len(m.waitingMerges()) > 1 }, "merge queue"),
			disabled: when(func(m *model) bool { return len(m.waitingMerges()) == 0 }, "No merge card waits."), run: starts((*model).startQueue),
		},
		opens("n", "send back", (*model).cardToSendBack, gate.VerbReject, "Send the selected item back with a note"),
		{
			keys: keys("r"), doc: "Run the item's next step, if gd runs it itself, such as verify, ci or merge", in: onSubject, writes: true,
			label: func(m *model) string {
				if job, _ := m.runnable(); job != nil {
					return "run " + string(job.Kind)
				}
				return ""
			},
			disabled: func(m *model) string { _, why := m.runnable(); return why },
			run:      starts((*model).runStep),
		},
		opens("E", "excuse", cardOfKind(gate.CardExcuse, "has nothing to excuse. You can excuse a check that also fails without the change, or CI that has not passed."), "",
			"Excuse a check that also fails without the change, or CI that has not passed"),
		opens("D", "dispute", cardOfKind(gate.CardDispute, "has no block to dispute."), "", "Dispute the newest block: record it as a mistake of its station. It unblocks nothing"),
		opens("I", "incident", cardOfKind(gate.CardIncident, "has no open incident. gd incident opens one."), "", "Close an open incident"),
		opens("X", "", cardOfKind(gate.CardCancel, "cannot be canceled now."), "", "Cancel the item"),
		{keys: keys("i"), doc: "Run gd init", in: onWelcome, writes: true, label: always("init"), run: starts((*model).runInit)},
	}
}

func cardActions() []action {
	hasQuestions := func(m *model) bool { return len(m.card.Questions) > 0 && m.card.Side() == view.Front }
	hasFiles := func(m *model) bool { return len(m.card.Paths) > 0 && m.card.Side() == view.Front }
	hasSeveralFields := func(m *model) bool { return m.card.Fields() > 1 && m.card.Side() == view.Front }
	hasDiff := func(m *model) bool { return m.card.Diff+m.card.Changes != "" }
	unless := func(holds func(*model) bool, why string) func(*model) string {
		return when(func(m *model) bool { return !holds(m) }, why)
	}
	return []action{
		{
			keys: keys("y"), doc: "Confirm", in: onCard,
			label: func(m *model) string { choice, _ := m.card.choiceToConfirm(); return choice.Label },
			disabled: func(m *model) string {
				if choice, ok := m.card.choiceToConfirm(); ok {
					return m.whyNotChoose(choice.Verb)
				}
				return "Pick a choice first, with one of the keys at the bottom of the card."
			},
			run: starts((*model).confirm),
		},
		picks("n", gate.VerbReject, "Send back with a note"),
		picks("i", gate.VerbInclude, "Take the ticked files into the change"),
		picks("o", gate.VerbOverride, "Escalation: override the reviewer, with a reason"),
		picks("r", gate.VerbRevise, "Escalation: revise by hand"),
		picks("s", gate.VerbSimplify, "Escalation: simplify the scope"),
		picks("c", gate.VerbCancel, "Cancel the item and keep its files"),
		picks("R", gate.VerbRestore, "Cancel the item and restore its files"),
		{
			keys: keys("1 2 3 4 5 6 7 8 9"), shown: "1-9", doc: "Question: choose an option", in: onCard,
			label: when(hasQuestions, "choose"), disabled: unless(hasQuestions, "There is no question on screen."),
			run: func(m *model, key string) tea.Cmd { m.chooseOption(key); return nil },
		},
		{
			keys: keys("t"), doc: "Question: answer in your own words", in: onCard,
			disabled: unless(hasQuestions, "There is no question on screen."), run: does((*model).typeAnswer),
		},
		{
			keys: keys("space"), doc: "Tick or untick a file", in: onCard,
			label: when(hasFiles, "tick"), disabled: unless(hasFiles, "There is no file to tick. PgDn scrolls."),
			run: does(func(m *model) { m.card.Tick() }),
		},
		{
			keys: keys("tab shift+tab"), doc: "Next or previous question or file", in: onCard,
			label: when(hasSeveralFields, "next"), disabled: unless(hasSeveralFields, "There is no other question or file."),
			run: func(m *model, key string) tea.Cmd { m.card.Step(direction(key)); return nil },
		},
		{
			keys: keys("d"), doc: "Review the change, or show what changed since you last decided", in: onCard, safeInBurst: true,
			label: func(m *model) string {
				if m.card.Kind == gate.CardMerge {
					return "review"
				}
				if m.card.Changes != "" {
					return "what changed"
				}
				return when(hasDiff, "diff")(m)
			},
			disabled: unless(hasDiff, "This card has no diff."), run: starts((*model).showDiff),
		},
		{keys: keys("p"), doc: "Show the whole plan", in: onCard, label: always("whole plan"), run: starts((*model).showPlans)},
		{
			keys: keys("g"), doc: "Open the card again, as it is now", in: onCard,
			label: when(func(m *model) bool { return m.card.stale }, "reopen"), run: starts((*model).reopen),
		},
	}
}

func direction(key string) widget.Motion {
	if key == "shift+tab" {
		return widget.Left
	}
	return widget.Right
}

func viewActions() []action {
	unselected := when(func(m *model) bool { return m.pane().Selected() == "" }, "No item is selected.")
	return []action{
		{keys: keys("enter"), doc: "Show the selected item", in: onList, label: always("details"), safeInBurst: true, disabled: unselected, run: does((*model).open)},
		{keys: keys("enter"), doc: "List the units that the selected figure counts", in: onQuality, label: always("units"), safeInBurst: true, run: does((*model).open)},
		{
			keys: keys("e"), doc: "Edit the item's document in $VISUAL or $EDITOR", in: onSubject, writes: true, disabled: unselected,
			label: when(func(m *model) bool { return m.paneScope() == onItem }, "edit"), run: starts((*model).edit),
		},
		{
			keys: keys("d"), doc: "Review the item's change", in: onSubject, disabled: unselected, safeInBurst: true,
			label: when(func(m *model) bool {
				item, _ := m.selected()
				return item.Station.Number() > gate.StationExecute.Number()
			}, "review"),
			run: starts(func(m *model) tea.Cmd { return m.openReview(m.pane().Selected()) }),
		},
		{keys: keys("/"), doc: "Filter the list", in: onList, label: always("filter"), safeInBurst: true, run: does((*model).startFilter)},
		{
			keys: keys("f"), doc: "Show or hide finished work", in: onLine, label: always("finished"),
			run: does(func(m *model) { m.home.ToggleFinished() }),
		},
		{
			keys: keys("T"), doc: "Add the team's receipts to the figures, or show this clone's alone", in: onLine | onQuality | onCost,
			label: func(m *model) string {
				if m.team {
					return "this clone"
				}
				return when(func(m *model) bool { return m.paneScope() != onLine }, "team")(m)
			},
			run: does((*model).toggleTeam),
		},
		{
			keys: keys("space"), doc: "Fold or unfold a feature's tasks", in: onLine,
			disabled: when(func(m *model) bool { return m.feature() == "" }, "Only a feature folds."),
			run:      does(func(m *model) { m.home.Fold(m.feature()) }),
		},
	}
}

func moveActions() []action {
	const scrolls, sideways = onPane | onCard | onReview | onHelp, onItem | onQuality | onCost | onRetro | onReview
	right := moves(sideways, "right l", widget.Right, "Next section, file, table, chart point or column")
	right.label = func(m *model) string {
		return map[scope]string{onItem: "next section", onQuality: "next point or column", onCost: "next table", onRetro: "next table"}[m.scope()]
	}
	return []action{
		moves(scrolls, "up k", widget.Up, "Up"),
		moves(scrolls, "down j", widget.Down, "Down"),
		moves(scrolls, "pgup ctrl+u ctrl+b", widget.PageUp, "A page up"),
		moves(scrolls, "pgdown ctrl+d ctrl+f", widget.PageDown, "A page down"),
		moves(scrolls, "home", widget.Home, "To the top"),
		moves(scrolls, "end G", widget.End, "To the end"),
		moves(sideways, "left h", widget.Left, "Previous section, file, table, chart point or column"),
		right,
		{
			keys: keys("tab shift+tab"), doc: "Next or previous view", in: onPane &^ onItem, safeInBurst: true,
			run: func(m *model, key string) tea.Cmd { m.goTo(direction(key).Cycle(m.tab, len(m.tabs))); return nil },
		},
		{
			keys: keys("tab shift+tab"), doc: "Next or previous section", in: onItem, safeInBurst: true,
			run: func(m *model, key string) tea.Cmd { m.move(direction(key)); return nil },
		},
		{
			keys: keys("1 2 3 4 5"), shown: "1-5", doc: "Line, Quality, Cost, Retro or Log", in: onPane, safeInBurst: true,
			run: func(m *model, key string) tea.Cmd { m.goTo(int(key[0] - '1')); return nil },
		},
	}
}

func fieldActions() []action {
	return []action{
		{
			keys: keys("enter"), doc: "Send the note, request or budget, save the answer or remark, keep the filter, or search", in: onPrompt,
			label: func(m *model) string {
				if m.prompt.decides {
					return "send"
				} else if m.prompt.field.Multiline {
					return "save"
				}
				return "done"
			},
			run: starts(func(m *model) tea.Cmd { return m.prompt.send() }),
		},
		{
			keys: keys("ctrl+j alt+enter"), doc: "Start a new line in a remark", in: onPrompt, label: when(func(m *model) bool { return m.prompt.field.Multiline }, "new line"),
			run: does(func(m *model) { m.prompt.field.Insert("\n") }),
		},
		edits("left", "One character left"),
		edits("right", "One character right"),
		edits("home ctrl+a", "To the start"),
		edits("end ctrl+e", "To the end"),
		edits("backspace ctrl+h", "Delete the character before the cursor"),
		edits("delete", "Delete the character after it"),
		edits("ctrl+w alt+backspace", "Delete a word"),
		edits("ctrl+u", "Delete to the start"),
	}
}

func globalActions() []action {
	const anywhere = onPane | onWelcome | onCard | onReview | onHelp | onPrompt
	return []action{
		{keys: keys("esc"), doc: "Back: close, clear the filter, or return to Line", in: anywhere, label: (*model).backLabel, safeInBurst: true, run: starts((*model).back)},
		{keys: keys("?"), doc: "Explain the figures in view, and list the keys that work here", in: onPane | onWelcome | onCard | onReview, safeInBurst: true, run: does((*model).showHelp)},
		{keys: keys("q"), doc: "Close the card", in: onCard, run: does(func(m *model) { m.card, m.queue = nil, queue{} })},
		{keys: keys("q ?"), doc: "Close the help", in: onHelp, run: starts((*model).back)},
		{keys: keys("q"), doc: "Quit; press it twice if an agent or a job is at work", in: onPane | onWelcome, run: starts((*model).quit)},
		{keys: keys("ctrl+z"), doc: "Suspend", in: anywhere, run: starts(func(*model) tea.Cmd { return tea.Suspend })},
		{keys: keys("ctrl+c"), doc: "Quit at once", in: anywhere, run: starts(func(*model) tea.Cmd { return tea.Quit })},
	}
}

func (m *model) backLabel() string {
	switch filter := m.filter(); {
	case m.scope() == onCard && m.card.Side() == view.Front && m.card.picked == nil:
		if m.queue.holds(m.card.Card.Card) {
			return "skip"
		}
		return "not now"
	case m.scope()&onPane == 0:
		return when(func(m *model) bool { return m.scope() != onWelcome }, "back")(m)
	case filter != nil && filter.String() != "":
		return "clear filter"
	case len(m.stack) > 0:
		return "back"
	}
	return ""
}
