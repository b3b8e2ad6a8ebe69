package tui

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestNoKeyHasTwoMeanings(t *testing.T) {
	taken := map[string]scope{}
	for _, a := range actions() {
		for _, key := range a.keys {
			if taken[key]&a.in != 0 {
				t.Errorf("%s is bound a second time: %s", key, a.doc)
			}
			taken[key] |= a.in
		}
	}
}

func places(in scope) string {
	var names []string
	for _, place := range []struct {
		scope scope
		name  string
	}{
		{onPane | onWelcome | onCard | onHelp | onPrompt, "everywhere"},
		{onPane, "every view"},
		{onList, "lists"},
		{onLine, "Line"},
		{onQuality, "Quality"},
		{onCost, "Cost"},
		{onRetro, "Retro"},
		{onLog, "Log"},
		{onUnits, "units"},
		{onItem, "an item"},
		{onWelcome, "the welcome screen"},
		{onCard, "a card"},
		{onHelp, "help"},
		{onPrompt, "a text field"},
	} {
		if in&place.scope == place.scope {
			names, in = append(names, place.name), in&^place.scope
		}
	}
	return strings.Join(names, ", ")
}

func TestTheKeyReferenceIsCurrent(t *testing.T) {
	var page strings.Builder
	page.WriteString(`# Keys

<!-- Generated from tui/table.go by: go test ./tui -update -->

The keys of [the dashboard](dashboard.md). There, ` + "`?`" + ` lists those that work where you are, and a key that cannot act
says why. "Lists" means Line, Cost, Retro, Log and the list of a figure's units.
`)
	for _, g := range groups() {
		fmt.Fprintf(&page, "\n## %s\n\n| keys | action | where |\n|---|---|---|\n", g.name)
		for _, a := range g.actions {
			fmt.Fprintf(&page, "| `%s` | %s | %s |\n", strings.Join(a.names(), "` `"), a.doc, places(a.in))
		}
	}
	golden(t, filepath.Join("..", "docs", "keys.md"), page.String())
}
