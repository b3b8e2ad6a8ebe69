package route

import "strings"

// A Model is an alias such as sonnet, or a full id such as claude-sonnet-5-5.
type Model string

// Family names the line of models that m belongs to: haiku, sonnet, opus or fable, however a provider spells the
// id. Another vendor's id is a family of its own. It is empty if the model is not known.
func (m Model) Family() string {
	id := strings.ToLower(strings.TrimSpace(string(m)))
	for word := range strings.FieldsFuncSeq(id, func(r rune) bool { return r < 'a' || r > 'z' }) {
		switch word {
		case "haiku", "sonnet", "opus", "fable":
			return word
		}
	}
	switch id {
	case "unknown", "inherit", "default", "<synthetic>":
		return ""
	}
	return id
}

// Same reports whether two models are of one family. A model that is not known is the same as no other.
func Same(a, b Model) bool {
	family := a.Family()
	return family != "" && family == b.Family()
}

// firstOther returns the first model that differs from maker, else the first of all, else nothing.
func firstOther(models []Model, maker Model) Model {
	for _, m := range models {
		if !Same(m, maker) {
			return m
		}
	}
	if len(models) == 0 {
		return ""
	}
	return models[0]
}

func models(names []string) []Model {
	var out []Model
	for _, name := range names {
		out = append(out, Model(name))
	}
	return out
}
