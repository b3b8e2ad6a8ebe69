package tui

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

func reviewActions() []action {
	// looks makes an action that changes only what is shown.
	looks := func(list, label, doc string, run func(*model, string) tea.Cmd) action {
		return action{keys: keys(list), doc: doc, in: onReview, label: always(label), safeInBurst: true, run: run, disabled: noFiles}
	}
	steps := func(list, label, doc, none string, next func(*review, int) bool) action {
		return looks(list, label, doc, func(m *model, key string) tea.Cmd {
			m.seek(next(m.review, forward(key, list)), none)
			return nil
		})
	}
	since := looks("w", "", "Show only what has changed since you last decided, or all of it again", does(func(m *model) { m.review.ToggleSince() }))
	since.disabled = when(func(m *model) bool { return len(m.review.Since) == 0 }, "You have not decided on an earlier version.")
	since.label = func(m *model) string {
		if m.review.IsSince() {
			return "whole change"
		}
		return "what changed"
	}
	return append(remarkActions(),
		since,
		looks("tab shift+tab", "file", "Next or previous file", func(m *model, key string) tea.Cmd { m.review.Move(direction(key)); return nil }),
		steps("] [", "hunk", "Next or previous hunk", "No hunk is shown.", (*review).NextHunk),
		steps("} {", "doubt", "Next or previous doubt, finding or remark", "There is no doubt, finding or remark.", (*review).NextNote),
		looks("/", "search", "Search the changed files; a query in lower case matches either case", does((*model).startSearch)),
		steps(". ,", "", "Next or previous match", "No line has that. / starts a search.", (*review).NextMatch),
		looks("+ -", "context", "Show more or fewer unchanged lines", func(m *model, key string) tea.Cmd { return m.widen(forward(key, "+ -")) }),
		looks("enter", "", "Fold or unfold the file", starts((*model).fold)),
		looks("s", "", "Set old and new side by side, or in one column", does(func(m *model) { m.review.ToggleSplit() })),
		looks("f", "", "Hide or show the list of files", does(func(m *model) { m.review.ToggleList() })),
		action{keys: keys("e"), doc: "Open the file at this line in $VISUAL or $EDITOR", in: onReview, writes: true, label: always("edit"), disabled: noFiles, run: starts((*model).editAtLine)},
		action{keys: keys("q d"), doc: "Close the review", in: onReview, run: starts((*model).closeReview)},
	)
}

func remarkActions() []action {
	onRemark := func(m *model) bool { return m.review.Path() != "" && m.review.Remark().Text != "" }
	return []action{
		{keys: keys("c"), doc: "Write a remark on the line or range, or change the one under the cursor", in: onReview, writes: true, label: always("remark"), disabled: noFiles, run: does((*model).writeRemark)},
		{
			keys: keys("x"), doc: "Delete the remark under the cursor", in: onReview, writes: true, label: always("delete"),
			disabled: when(func(m *model) bool { return !onRemark(m) }, "The cursor is not on a remark of yours."),
			run:      starts(func(m *model) tea.Cmd { return m.setRemark(m.review.Remark(), gate.Remark{}) }),
		},
		{
			keys: keys("n"), doc: "Send the change back with all your remarks", in: onReview, writes: true, label: always("send back"),
			disabled: func(m *model) string { return m.review.CannotSend }, run: does((*model).sendBack),
		},
		{
			keys: keys("g"), doc: "Go to the merge card", in: onReview, label: always("card"), run: starts((*model).reviewToCard),
			disabled: func(m *model) string {
				if item, _ := m.state.Item(m.review.ID); item.Cards[gate.CardMerge] == "" {
					return string(m.review.ID) + " has no merge card now."
				}
				return ""
			},
		},
		{keys: keys("space"), doc: "Mark the file as read until it changes, and go on to the next", in: onReview, writes: true, label: always("read"), disabled: noFiles, run: starts((*model).markRead)},
		{keys: keys("v"), doc: "Begin a range of lines, or drop it", in: onReview, safeInBurst: true, disabled: noFiles, run: does(func(m *model) { m.review.ToggleRange() })},
	}
}

func noFiles(m *model) string {
	if m.review.Path() == "" {
		return "Nothing has changed."
	}
	return ""
}

// forward is 1 for the first key of a list, and -1 for the other.
func forward(key, list string) int {
	if key == keys(list)[0] {
		return 1
	}
	return -1
}

func (m *model) moveInReview(motion widget.Motion) {
	if m.review.Path() != "" {
		m.review.Move(motion)
	}
}
