package route

import (
	"path"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
)

// A glob is counted by its shape, not by what it matches today, so that a plan's tier depends on the plan alone.
// Under the default routing, a wildcard makes a plan at least medium and a ** at least complex.
const (
	wildcardFiles  = 3
	recursiveFiles = 7
)

// tierForSize returns the first tier, from the declared one up, that has room for the plan's production files.
func tierForSize(plan doc.Plan, routing doc.Routing) doc.Tier {
	files := ProductionFiles(plan.Manifest)
	for _, tier := range doc.Tiers() {
		if most := routing.Tiers[tier].MaxProductionFiles; doc.AtLeast(tier, plan.Complexity) && (most == 0 || files <= most) {
			return tier
		}
	}
	return doc.Architectural
}

// ProductionFiles counts the production files that manifest entries stand for. A rename is one file.
func ProductionFiles(entries []doc.Entry) int {
	n := 0
	for _, e := range entries {
		for _, p := range doc.Alternatives(e.Path) {
			switch {
			case !IsProduction(p) && (e.To == "" || !IsProduction(e.To)):
			case strings.Contains(p, "**"):
				n += recursiveFiles
			case doc.IsGlob(p):
				n += wildcardFiles
			default:
				n++
			}
		}
	}
	return n
}

// IsProduction reports whether a slash path is code that ships: not a test, documentation or configuration.
// It goes by the name alone, and what it does not recognise is production.
func IsProduction(file string) bool {
	return !IsTest(file) && !IsDocs(file) && !isConfig(strings.ToLower(file))
}

// IsTest reports whether a slash path is a test or a test's data, by its name alone.
func IsTest(file string) bool {
	for folder := range strings.SplitSeq(strings.ToLower(path.Dir(file)), "/") {
		switch folder {
		case "test", "tests", "testdata", "spec", "e2e", "fixtures", "__tests__", "__mocks__", "__snapshots__":
			return true
		}
	}
	name := path.Base(file)
	stem := strings.TrimSuffix(name, path.Ext(name))
	return stem == "conftest" || stem == "tests" || strings.HasPrefix(stem, "test_") ||
		slices.ContainsFunc([]string{"_test", "_spec", ".test", ".spec", "Test", "Tests"}, func(suffix string) bool {
			return strings.HasSuffix(stem, suffix)
		})
}

// IsDocs reports whether a slash path is documentation, by its name alone.
func IsDocs(file string) bool {
	file = strings.ToLower(file)
	switch path.Ext(file) {
	case ".md", ".mdx", ".rst", ".adoc", ".txt":
		return true
	}
	switch path.Base(file) {
	case "readme", "license", "licence", "notice", "changelog", "authors", "codeowners":
		return true
	}
	return strings.HasPrefix(file, "docs/") || strings.HasPrefix(file, "doc/")
}

func isConfig(file string) bool {
	name := path.Base(file)
	switch path.Ext(name) {
	case ".json", ".jsonc", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".conf", ".properties", ".lock", ".env":
		return true
	}
	switch name {
	case "go.mod", "go.sum", "go.work", "makefile", "dockerfile", "gemfile", "pom.xml", "build.gradle", "build.gradle.kts":
		return true
	}
	return strings.HasPrefix(name, ".") || strings.Contains(name, ".config.") || strings.HasPrefix(file, ".github/")
}
