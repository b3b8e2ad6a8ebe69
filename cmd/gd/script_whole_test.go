package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

// testscript's own stop and skip end a story as passed, and no command of ours can take their names.
func TestScriptsRunToTheirEnd(t *testing.T) {
	stories, err := filepath.Glob("../../testdata/script/*.txtar")
	if err != nil || len(stories) == 0 {
		t.Fatal("no stories", err)
	}
	early := regexp.MustCompile(`(?m)^(! )?(stop|skip)\b.*`)
	for _, story := range stories {
		text, err := os.ReadFile(story)
		if err != nil {
			t.Fatal(err)
		}
		if line := early.Find(text); line != nil {
			t.Errorf("%s ends early, as passed, at %q; the command that ends an agent must be called finish", story, line)
		}
	}
}
