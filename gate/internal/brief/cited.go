package brief

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/plain"
)

// cited quotes the lines that a plan cites, with some around them, so that each agent need not look for them again.
// Hidden files are left for the host to allow, since they hold most secrets.
func (p *page) cited(it *flow.Item) {
	const around, mostCited, longestLine = 6, 12000, 300
	spans := rule.Spans(it.Plan.Value)
	var quoted strings.Builder
	for _, file := range lists.AppendNew(nil, lists.Map(spans, func(s rule.Span) string { return s.File })...) {
		if !fs.ValidPath(file) || strings.HasPrefix(path.Base(file), ".") {
			continue
		}
		data, _ := p.Tree(it).Read(file) // the plan gate says if it is not there
		n, shown := 0, -1
		for line := range strings.Lines(string(plain.Decode(data))) {
			n++
			if !slices.ContainsFunc(spans, func(s rule.Span) bool { return s.File == file && s.First-around <= n && n <= s.Last+around }) {
				continue
			}
			if shown != n-1 {
				fmt.Fprintf(&quoted, "\n%s\n", file)
			}
			shown = n
			fmt.Fprintf(&quoted, "%d\t%s\n", n, plain.Clip(strings.TrimRight(line, "\r\n"), longestLine))
		}
	}
	text := strings.TrimPrefix(quoted.String(), "\n")
	if text == "" {
		return
	}
	if len(text) > mostCited {
		text = text[:strings.LastIndexByte(text[:mostCited], '\n')] + "\n[cut here: read the rest in the files]"
	}
	p.heading("The code that it cites, as it was before any change")
	p.quote("", text)
}
