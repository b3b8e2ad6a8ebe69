package guard

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// A Naming holds the ways in which a spawn can name its items.
type Naming struct {
	// PlanID and PlanPath are fields of the spawn. They are also looked for as lines of the prompt.
	PlanID, PlanPath, Prompt string
	// Current is the id in CURRENT.
	Current doc.ID
}

// named lists what each explicit binding says.
func (n Naming) named() [][]string {
	fromPath := func(file string) []string {
		return []string{strings.TrimSuffix(path.Base(strings.ReplaceAll(file, `\`, "/")), ".json")}
	}
	var named [][]string
	if n.PlanID != "" {
		named = append(named, []string{n.PlanID})
	}
	for line := range strings.Lines(n.Prompt) {
		key, value, _ := strings.Cut(strings.TrimLeft(line, " \t>*-`"), ":")
		switch value = strings.Trim(value, " \t\r\n*`\"'"); {
		case value == "":
		case strings.EqualFold(key+":", flow.PlanLine), key == "plan_id":
			named = append(named, strings.FieldsFunc(value, func(r rune) bool { return r == ' ' || r == ',' || r == '\t' }))
		case key == "plan_path":
			named = append(named, fromPath(value))
		}
	}
	if n.PlanPath != "" {
		named = append(named, fromPath(n.PlanPath))
	}
	return named
}

// Bind finds the items that a spawn is for. Only a verifier takes several.
func Bind(w flow.World, role event.Role, n Naming) ([]*flow.Item, []rule.Finding) {
	fix := "make the prompt the one line `" + flow.PlanLine + " ID`, as `gd next` gives it"
	unbound := func(message string) ([]*flow.Item, []rule.Finding) {
		return nil, []rule.Finding{rule.PlanUnbound.At("", message, fix)}
	}
	named := n.named()
	if len(named) == 0 {
		if n.Current == "" {
			return unbound("the spawn names no plan, and none is current")
		}
		if rival := rival(w, role, n.Current); rival != "" {
			return unbound(fmt.Sprintf("the spawn names no plan, and %s is ready beside the current one, %s", rival, n.Current))
		}
		named = [][]string{{string(n.Current)}}
	}
	for _, other := range named[1:] {
		if !slices.Equal(other, named[0]) {
			return nil, []rule.Finding{rule.PlanMismatch.At("", fmt.Sprintf("the spawn names both %s and %s", doc.Quote(plain.Join(named[0], " ")), doc.Quote(plain.Join(other, " "))), fix)}
		}
	}
	if len(named[0]) == 0 || len(named[0]) > 1 && role != event.Verifier {
		return unbound(fmt.Sprintf("the %s takes one id, and the spawn names %s", role, doc.Quote(plain.Join(named[0], " "))))
	}
	var items []*flow.Item
	for _, name := range named[0] {
		id, err := doc.ParseID(name)
		if err != nil {
			return unbound(doc.Quote(name) + " is not an id")
		}
		it := w.Item(id)
		if p := flow.Unknown(it); p != nil {
			return nil, append([]rule.Finding{rule.PlanUnbound.At("", "there is no plan "+name, fix)}, p.Findings...)
		}
		items = lists.AppendNew(items, it)
	}
	return items, nil
}

// rival finds another item that is ready for the same kind of agent.
func rival(w flow.World, role event.Role, current doc.ID) doc.ID {
	for _, id := range w.Open() {
		if id == current {
			continue
		}
		if p := w.Locate(w.Item(id)); p.State == view.Ready && event.Role(p.Steps[0].Role) == role {
			return id
		}
	}
	return ""
}
