// Package litter knows, by their names, the files that tools leave in a checkout and that are nobody's work.
package litter

import (
	"path"
	"slices"
	"strings"
)

// Is reports whether a file is one that an editor, a test run or the host leaves behind. It is no drift, and lands
// only if a plan names it in full.
func Is(file string) bool {
	name := path.Base(file)
	return within(file, caches) || file == ".claude/settings.local.json" || strings.HasSuffix(file, "/.claude/settings.local.json") ||
		matches(name, "*.pyc", ".coverage", ".*.sw[a-p]", "*~", ".#*", "#*#", "*.kate-swp", "*___jb_tmp___", "*___jb_old___", ".DS_Store", "Thumbs.db")
}

var (
	caches    = []string{"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis"}
	installed = []string{"node_modules", ".venv", "venv", ".tox", "vendor", "*.egg-info"}
	output    = []string{"target", "build", "build-gd", "cmake-build-*", "dist", "obj", "coverage", ".gradle", ".next"}
)

// IsOutput reports whether an ignored path is, or lies in, a folder that a build or a test run fills.
func IsOutput(file string) bool { return within(file, caches) || within(file, output) }

// IsMadeAgain reports whether an ignored path is a whole folder that a build or an installer makes again. A path
// within one is listed by itself only if the project keeps files of its own there, as build/.env beside its scripts.
func IsMadeAgain(file string) bool {
	folder := path.Base(file) + "/"
	return strings.HasSuffix(file, "/") && (IsOutput(folder) || within(folder, installed) || strings.HasSuffix("/"+file, "/.husky/_/") ||
		file == ".claude/.cc-writes/") // which Claude Code's sandbox leaves
}

// IsSandboxStub reports whether Claude Code's sandbox puts an empty file at this path, while one of its commands runs.
func IsSandboxStub(file string) bool {
	return matches(file, ".bash_profile", ".bashrc", ".profile", ".zprofile", ".zshrc", ".gitconfig", ".gitmodules", ".ripgreprc",
		".idea", ".vscode", ".mcp.json", ".claude", ".claude/*")
}

// within looks at the folders of a path. A path that is a folder itself ends in a slash.
func within(file string, folders []string) bool {
	names := strings.Split(file, "/")
	return slices.ContainsFunc(names[:len(names)-1], func(name string) bool { return matches(name, folders...) })
}

func matches(name string, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { ok, _ := path.Match(pattern, name); return ok })
}
