package route

import (
	"path"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
)

// Files tells a project's tests from its production code. The zero value goes by names alone.
type Files struct {
	// Plan is the plan at hand, if there is one.
	Plan doc.Plan
	// Tests is the setting of that name.
	Tests []string
}

// IsTest reports whether a slash path is a test or a test's data. The plan's failing tests decide first, then the
// last glob of the setting that matches, and then the file's name.
func (f Files) IsTest(file string) bool {
	if f.Plan.IsTest(file) {
		return true
	}
	for _, glob := range slices.Backward(f.Tests) {
		if glob, excluded := strings.CutPrefix(glob, "!"); doc.MatchAny([]string{glob}, file) {
			return !excluded
		}
	}
	return looksLikeTest(file)
}

// IsProduction reports whether a slash path is code that ships: not a test, documentation or configuration.
func (f Files) IsProduction(file string) bool { return IsCode(file) && !f.IsTest(file) }

// IsCode reports whether a slash path is neither documentation nor configuration. What it does not recognise is code.
func IsCode(file string) bool { return !IsDocs(file) && !isConfig(strings.ToLower(file)) }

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

// IsProse reports whether a slash path is text for people to read. Unlike IsDocs, it leaves out what a build reads.
func IsProse(file string) bool {
	file = strings.ToLower(file)
	switch path.Ext(file) {
	case ".md", ".markdown", ".mdx", ".rst", ".adoc", ".asciidoc", ".org":
		return true
	case ".txt":
		return !doc.MatchAny([]string{"**/{*requirements*,*constraints*,cmakelists,conanfile}.txt", "**/requirements/**"}, file)
	}
	return slices.Contains([]string{"readme", "license", "licence", "notice", "changelog", "authors"}, path.Base(file))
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
