package audit

import (
	"fmt"
	"strings"
	"testing"
)

func TestOnlyAListOfReadOnlyToolsPasses(t *testing.T) {
	for header, want := range map[string]string{
		"tools: Read, Grep, Glob":                    "",
		`tools: "Read Grep" # to look`:               "",
		"tools: [Read, 'Grep']":                      "",
		"tools:\n  - Read\n  - Glob":                 "",
		"tools: >\n  Read,\n  Grep":                  "",
		"tools: Read,\n  Write":                      `"Write" is not`,
		"tools:\n  - Read\n\n  # more\n  - Edit":     `"Edit" is not`,
		"tools: Read, Bash(git log:*)":               `"Bash(git" is not`,
		"tools: Read, mcp__files__read":              `"mcp__files__read" is not`,
		"tools: '*'":                                 `"*" is not`,
		"tools: read":                                `"read" is not`,
		"tools: Read\nmemory: project":               "gives it Write",
		"tools: Read\nhooks: {Stop: []}":             "runs commands",
		"tools: Read\nmcpServers: [files]":           "starts programs",
		"name: a":                                    "lists no tools",
		"disallowedTools: Write, Edit, Bash":         "lists no tools",
		"description: |\n  tools: Read":              "lists no tools",
		"tools:":                                     "lists no tools",
		"tools: []":                                  "lists no tools",
		"tools: ' , '":                               "lists no tools",
		"tools: {Read: true}":                        "neither a list",
		"tools: true":                                "neither a list",
		"tools: [Read":                               "cannot be read",
		"tools: Read\ntools: Write":                  "cannot be read",
		"description: one --- two\ntools: Read":      "line 2 holds ---",
		"name: a\n---\ntools: Read":                  "lists no tools",
		"writers: &w [Write]\nname: a\ntools: *w":    `"Write" is not`,
		"name: a\ndescription: Reads\ntools: [Glob]": "",
	} {
		clean := "---\n" + header + "\n---\nYou read.\n"
		for _, text := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n")} {
			o := judge("a.md", []byte(text), nil)
			if o.Pass != (want == "") || !strings.Contains(fmt.Sprint(o.Failures), want) {
				t.Errorf("%q: pass is %v with %v, want %q", text, o.Pass, o.Failures, want)
			}
		}
	}
}

func TestAFileWithoutWholeFrontMatterFails(t *testing.T) {
	for _, text := range []string{"", "tools: Read\n", "\n---\ntools: Read\n---\n", "---\ntools: Read\n", "---\n---\n"} {
		if o := judge("a.md", []byte(text), nil); o.Pass || len(o.Failures) != 1 {
			t.Errorf("%q: %+v", text, o)
		}
	}
}
