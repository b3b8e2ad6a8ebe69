package rule

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/gated-downshift/gd/gate/internal/doc"
)

// JudgeSettings returns what is wrong with gd.json. Every finding blocks.
func JudgeSettings(file doc.File[doc.Settings]) []Finding {
	if !file.OK() {
		return Findings(file)
	}
	findings := ruleSettings(file)
	checkPath := func(pointer, name string) {
		// Unlike a manifest, settings may name a folder, as web, ./web, web/ or the root itself.
		tidy := strings.TrimPrefix(name, "./")
		if tidy == "" || tidy == "." {
			return
		}
		if f := unsafeSpelling(tidy[:1] + strings.TrimSuffix(tidy[1:], "/")); f != nil {
			findings = append(findings, PathUnsafe.At(pointer, fmt.Sprintf("%s: %s %s", file.Name, doc.Quote(name), f.is), f.fix))
		}
	}
	checkPath("/glossary", file.Value.Glossary)
	for i, glob := range file.Value.Generated {
		checkPath(at("generated", i), glob)
	}
	for i, glob := range file.Value.Tests {
		checkPath(at("tests", i), strings.TrimPrefix(glob, "!"))
	}
	for _, check := range file.Value.Checks {
		pointer := string(jsontext.Pointer("/checks").AppendToken(check.Name))
		checkPath(pointer+"/cwd", check.Cwd)
		for i, glob := range check.Paths {
			checkPath(pointer+at("paths", i), glob)
		}
	}
	Sort(findings)
	return findings
}

func ruleSettings(file doc.File[doc.Settings]) []Finding {
	var findings []Finding
	for _, name := range slices.Sorted(maps.Keys(file.Value.Rules)) {
		pointer := string(jsontext.Pointer("/rules").AppendToken(name))
		r, known := Lookup(Name(name))
		switch {
		case !known:
			findings = append(findings, SchemaInvalid.At(pointer, file.Name+": there is no rule "+doc.Quote(name), suggestRule(name)))
		case r.Always && file.Value.Rules[name] == Shadow:
			findings = append(findings, SchemaInvalid.At(pointer, fmt.Sprintf("%s: %q always blocks", file.Name, name), `remove it from "rules"`))
		}
		if len(findings) == maxFindings {
			break
		}
	}
	return findings
}

func suggestRule(misspelt string) string {
	var names []string
	for _, r := range All() {
		names = append(names, string(r.Name))
	}
	if near, ok := doc.Nearest(misspelt, names); ok {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return "remove it, or use a name that `gd rules` lists"
}
