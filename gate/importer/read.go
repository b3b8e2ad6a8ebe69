package importer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/gh"
	"github.com/gated-downshift/gd/gate/internal/specs"
	"github.com/gated-downshift/gd/gate/internal/store"
)

const standardInput = "standard input"

// read finds out what kind of source is meant, and reads it. A file goes before an issue of the same name.
func read(ctx context.Context, s store.Store, o Options) (source, doc.Imported, error) {
	if o.Source == "-" {
		src, err := readRequest(standardInput, o.Input)
		return src, doc.Imported{Format: doc.Markdown, From: standardInput}, err
	}
	info, err := os.Stat(o.Source)
	switch ref, isIssue := gh.ParseIssue(o.Source); {
	case err != nil && isIssue:
		return readIssue(ctx, gh.Client{Dir: s.Root}, ref)
	case errors.Is(err, fs.ErrNotExist):
		return nil, doc.Imported{}, fmt.Errorf("%s does not exist\nhint: name a spec's folder, a Markdown file, an issue's number or URL, or - for standard input", o.Source)
	case err != nil:
		return nil, doc.Imported{}, err
	}
	path, err := filepath.Abs(o.Source)
	if err != nil {
		return nil, doc.Imported{}, err
	}
	if info.IsDir() {
		stated, err := specs.Read(o.Source)
		return feature{stated, filepath.Base(path)}, doc.Imported{Format: stated.Format, From: place(s, path)}, err
	}
	f, err := os.Open(o.Source)
	if err != nil {
		return nil, doc.Imported{}, err
	}
	defer f.Close()
	src, err := readRequest(o.Source, f)
	if !info.Mode().IsRegular() { // a pipe's name says nothing of what it holds
		return src, doc.Imported{Format: doc.Markdown, From: standardInput}, err
	}
	return src, doc.Imported{Format: doc.Markdown, From: place(s, path)}, err
}

// place names a path in a document, which gets committed: from its checkout's root, and never with a home folder.
func place(s store.Store, path string) string {
	path = store.Resolve(path)
	for _, dir := range []string{path, filepath.Dir(path)} {
		if own, err := store.Find(dir); err == nil && own.Root == s.Root {
			if rel, err := filepath.Rel(own.Checkout, path); err == nil && filepath.IsLocal(rel) {
				return filepath.ToSlash(rel)
			}
		}
	}
	return filepath.Base(path) + ", outside the repository"
}

func readIssue(ctx context.Context, client gh.Client, ref gh.IssueRef) (source, doc.Imported, error) {
	issue, err := client.Issue(ctx, ref)
	if err != nil {
		return nil, doc.Imported{}, err
	}
	src, err := readRequest(issue.URL, strings.NewReader(issue.Title+"\n\n"+issue.Body))
	if src.title = issue.Title; issue.State != "OPEN" {
		src.left = []string{"the issue is closed: see that it is still wanted"}
	}
	return src, doc.Imported{Format: doc.Issue, From: issue.URL}, err
}
