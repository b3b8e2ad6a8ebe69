package evidence

import (
	"cmp"
	"context"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/present"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// message keeps a plan's words apart from the trailers, and on lines of their own, so that they can pass for none.
func (w Work) message(it *flow.Item) string {
	trailers := refsTrailer + string(it.ID) + "\n"
	if it.Kind == view.Plan {
		trailers += planTrailer + string(it.Plan.Hash) + "\n"
	}
	if feature := w.Owner(it); feature.Kind == view.Feature {
		trailers += featureTrailer + string(feature.ID) + "\n"
	}
	trailers += issueLine(it)
	_, body, _ := strings.Cut(w.Subject, "\n")
	return w.subject(it) + "\n\n" + present.CommitBody(cmp.Or(strings.TrimSpace(body), it.Plan.Value.Claim+it.Spec.Value.Goal)) + "\n\n" + trailers
}

// issueLine is the trailer that names the issue which a plan was imported from, or else empty.
func issueLine(it *flow.Item) string {
	if url := doc.IssueURL(it.Plan.Value.Imported); url != "" {
		return issueTrailer + url + "\n"
	}
	return ""
}

func (w Work) subject(it *flow.Item) string {
	subject, _, _ := strings.Cut(w.Subject, "\n")
	return cmp.Or(present.OneLine(subject), present.CommitSubject(it))
}

// ByTrailers lists the items that the messages in a commit's history show gd to have landed, in any clone.
func ByTrailers(ctx context.Context, root string, head git.OID) (map[doc.ID]bool, error) {
	landed := map[doc.ID]bool{}
	if head == "" {
		return landed, nil
	}
	commits, err := git.Repo{Dir: root}.Log(ctx, "", head, ".planning")
	for _, c := range commits {
		for _, id := range Refs(c.Message) {
			landed[id] = true
		}
	}
	return landed, err
}

// Refs lists the items that gd's trailers in a commit message name, a plan before its feature. They count in any
// paragraph, since a squash joins messages, but only together: no later line of a plan's own words starts like one.
func Refs(message string) []doc.ID {
	var ids []doc.ID
	for paragraph := range strings.SplitSeq(strings.ReplaceAll(message, "\r\n", "\n"), "\n\n") {
		if !strings.Contains(paragraph, "\n"+planTrailer) && !strings.Contains(paragraph, "\n"+featureTrailer) {
			continue
		}
		for line := range strings.Lines(paragraph) {
			for _, trailer := range []string{refsTrailer, featureTrailer} {
				if id, ok := strings.CutPrefix(line, trailer); ok {
					ids = append(ids, doc.ID(strings.TrimSpace(id)))
				}
			}
		}
	}
	return ids
}
