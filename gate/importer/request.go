package importer

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/draft"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/specs"
	"github.com/gated-downshift/gd/gate/internal/store"
	"github.com/gated-downshift/gd/gate/plain"
)

// A request is a text that gd run is to write a plan for.
type request struct {
	title, text string
	left        []string
}

func readRequest(name string, from io.Reader) (request, error) {
	text, err := specs.Text(name, from)
	if text = strings.TrimSpace(text); err == nil && text == "" {
		err = fmt.Errorf("%s is empty\nhint: a request needs some words", name)
	}
	return request{title: strings.TrimPrefix(specs.Title(text), "Plan: "), text: text}, err
}

func (r request) id(w flow.World) doc.ID { return draft.NameFor(w, cmp.Or(r.title, r.text)) }

func (r request) outline() string { return doc.Unticked(r.text) + "\n" }

func (r request) item(_ *load.Change, from doc.Imported, result *Result) ([]file, []flow.Write, error) {
	const longestSubject = 72
	seed := doc.Plan{ID: result.ID, Request: r.text, Title: plain.Clip(r.title, longestSubject), Imported: from}
	result.Summary, result.Left = doc.Quote(cmp.Or(r.title, strings.Join(strings.Fields(r.text), " "))), r.left
	plan := file{store.PlanFile(result.ID), doc.PlanSkeleton(seed)}
	return []file{plan}, []flow.Write{{ID: result.ID, Data: event.Drafted{Requested: true}}}, fits(doc.Parse[doc.Plan](string(plan.name), plan.text).Problems)
}

// fits is the error for a source that is past the limits of a document.
func fits(problems []doc.Problem) error {
	if len(problems) == 0 {
		return nil
	}
	return fmt.Errorf("the source does not fit a document of gd's: %s\nhint: split it, and import each part", problems[0].Message)
}
