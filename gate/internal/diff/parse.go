package diff

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	godiff "github.com/sourcegraph/go-diff/diff"
)

// Parse reads a unified diff. If some of it cannot be read, the whole text is in Notes, so that nothing is hidden.
func Parse(text string) Patch { return parse(text, godiff.ParseOptions{}) }

// ParseExact is Parse, but a line that ends as on Windows keeps its carriage return.
func ParseExact(text string) Patch { return parse(text, godiff.ParseOptions{KeepCR: true}) }

func parse(text string, o godiff.ParseOptions) Patch {
	var patch Patch
	reader := godiff.NewMultiFileDiffReaderOptions(strings.NewReader(text), o)
	for {
		file, rest, err := reader.ReadFileWithTrailingContent()
		if err != nil && !errors.Is(err, io.EOF) {
			return Patch{Notes: linesOf(text)}
		}
		if file != nil {
			patch.Files = append(patch.Files, fileOf(file))
		}
		if patch.Notes = append(patch.Notes, linesOf(rest)...); err != nil {
			return patch
		}
	}
}

func linesOf(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

func fileOf(d *godiff.FileDiff) File {
	byGit := len(d.Extended) > 0 && strings.HasPrefix(d.Extended[0], "diff --git ")
	name := func(name, prefix string) string {
		switch {
		case name == "/dev/null":
			return ""
		case byGit:
			return strings.TrimPrefix(name, prefix)
		}
		return name
	}
	file := File{Old: name(d.OrigName, "a/"), New: name(d.NewName, "b/")}
	file.Notes = slices.DeleteFunc(d.Extended, func(line string) bool {
		return strings.HasPrefix(line, "diff --git ") || strings.HasPrefix(line, "index ")
	})
	for _, h := range d.Hunks {
		file.Hunks = append(file.Hunks, hunkOf(h))
	}
	return file
}

func hunkOf(h *godiff.Hunk) Hunk {
	header := fmt.Sprintf("@@ -%d,%d +%d,%d @@ %s", h.OrigStartLine, h.OrigLines, h.NewStartLine, h.NewLines, h.Section)
	hunk := Hunk{Header: strings.TrimSpace(header), Lines: slices.Grow([]Line(nil), bytes.Count(h.Body, []byte("\n")))}
	first := func(start, count int32) int {
		if count == 0 { // an empty side is named by the line before it
			return int(start) + 1
		}
		return int(start)
	}
	old, now, read := first(h.OrigStartLine, h.OrigLines), first(h.NewStartLine, h.NewLines), 0
	for raw := range strings.Lines(string(h.Body)) {
		read += len(raw)
		text, ended := strings.CutSuffix(raw, "\n")
		line := Line{Kind: Unchanged, Old: old, New: now, NoNewline: !ended || read == int(h.OrigNoNewlineAt)}
		if text != "" {
			line.Kind, line.Text = Kind(text[:1]), text[1:]
		}
		if line.Kind != Added {
			old++
		}
		if line.Kind != Removed {
			now++
		}
		hunk.Lines = append(hunk.Lines, line)
	}
	return hunk
}
