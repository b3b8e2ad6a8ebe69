package gate

import (
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/store"
	"github.com/gated-downshift/gd/spc"
)

type (
	// A RuleName is a rule's name, such as GO_MISSING.
	RuleName = rule.Name
	// A Mode says what a rule's finding does.
	Mode = rule.Mode
)

// A rule blocks, or in shadow only reports.
const (
	ModeBlock  = rule.Block
	ModeShadow = rule.Shadow
)

// A Rule is one named reason to say no.
type Rule struct {
	Name    RuleName `json:"name"`
	Station Station  `json:"station"`
	Mode    Mode     `json:"mode"`
	// Always marks a rule that no setting can turn to shadow.
	Always bool   `json:"always"`
	Why    string `json:"why"`
}

// Rules lists every rule in its default mode: first those that judge documents, then those that judge what happened.
func Rules() []Rule { return rulesUnder(doc.Settings{}) }

// Rules lists every rule in the mode that the line's settings give it. If those are faulty, the error is a *Refusal.
func (l *Line) Rules() ([]Rule, error) {
	settings := doc.Read[doc.Settings](l.store.Path(store.Settings), string(store.Settings))
	if findings := rule.JudgeSettings(settings); len(findings) > 0 {
		return nil, &Refusal{findings}
	}
	return rulesUnder(settings.Value), nil
}

func rulesUnder(settings doc.Settings) []Rule {
	return lists.Map(rule.All(), func(r rule.Rule) Rule {
		return Rule{Name: r.Name, Station: r.Station, Mode: r.Mode(settings), Always: r.Always, Why: r.Why}
	})
}

// Tiers lists the tiers, lowest first.
func Tiers() []Tier { return doc.Tiers() }

// SchemaKinds lists the kinds of document that have a JSON Schema.
func SchemaKinds() []string {
	return lists.Map(doc.Kinds(), func(k doc.Kind) string { return string(k) })
}

// Schema gives the JSON Schema of a kind of document, or nil if there is no such kind.
func Schema(kind string) []byte {
	schema, _ := doc.Schema(doc.Kind(kind))
	return schema
}

// Targets gives the targets of the line that dir belongs to, and the defaults where there is none. If the line's
// are faulty, the error is a *Refusal.
func Targets(dir string) (spc.Targets, error) {
	path := ""
	if l, err := Open(dir); err == nil {
		path = l.store.Path(store.Targets)
	}
	targets, findings := load.ReadTargets(path)
	if len(findings) > 0 {
		return spc.Targets{}, &Refusal{findings}
	}
	return targets, nil
}
