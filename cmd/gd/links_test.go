package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	localLink  = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInPlace = regexp.MustCompile(`[^\w -]`)
)

// placesIn gives a page's headings as GitHub names them in a link.
func placesIn(page []byte) (places []string) {
	for _, h := range heading.FindAllSubmatch(page, -1) {
		places = append(places, strings.ReplaceAll(notInPlace.ReplaceAllString(strings.ToLower(string(h[1])), ""), " ", "-"))
	}
	return places
}

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	repo, inReadme := os.DirFS("../.."), map[string]bool{}
	pages, _ := fs.Glob(repo, "docs/*.md")
	for _, name := range append(pages, "README.md") {
		text, err := fs.ReadFile(repo, name)
		if err != nil {
			t.Fatal(err)
		}
		for _, link := range localLink.FindAllStringSubmatch(string(text), -1) {
			target := name
			if link[1] != "" {
				target = path.Join(path.Dir(name), link[1])
			}
			if page, err := fs.ReadFile(repo, target); err != nil || link[2] != "" && !slices.Contains(placesIn(page), link[2]) {
				t.Errorf("%s links to %s#%s, which is not there", name, target, link[2])
			}
			inReadme[target] = inReadme[target] || name == "README.md"
		}
	}
	for _, name := range pages {
		if !inReadme[name] {
			t.Errorf("the README does not link to %s", name)
		}
	}
}
