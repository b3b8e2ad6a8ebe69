// Package detect reads a project's own files to suggest its checks, and the setup of a new worktree. It runs nothing.
package detect

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/plain"
)

// Settings suggests the first gd.json of the project in root.
func Settings(root string) doc.Settings {
	return doc.Settings{Version: 1, Checks: project(root).checks(), Setup: project(root).setup()}
}

// A project is a repository's root folder.
type project string

// checks takes the Makefile's word for each role that it has a target for, since that is how the project's own
// people run it. A role that several languages fill is named for each.
func (p project) checks() doc.Checks {
	checks := runnable(p.makefile())
	made := slices.Clone(checks)
	languages := map[string]doc.Checks{"go": p.golang(), "node": p.node(), "python": p.python(), "rust": p.rust()}
	fillers := map[string]int{}
	for language, found := range languages {
		languages[language] = runnable(found)
		for _, check := range languages[language] {
			fillers[check.Name]++
		}
	}
	for language, found := range languages {
		for _, check := range found {
			if slices.ContainsFunc(made, func(c doc.Check) bool { return c.Name == check.Name }) {
				continue
			}
			if fillers[check.Name] > 1 {
				check.Name += "-" + language
			}
			checks = append(checks, check)
		}
	}
	slices.SortFunc(checks, func(a, b doc.Check) int { return strings.Compare(a.Name, b.Name) })
	return checks
}

// setup installs what git ignores, which a new worktree lacks.
func (p project) setup() string {
	var steps []string
	for _, family := range [][][2]string{
		{{"pnpm-lock.yaml", "pnpm install --frozen-lockfile"}, {"yarn.lock", "yarn install --frozen-lockfile"}, {"bun.lock", "bun install"}, {"package-lock.json", "npm ci"}},
		{{"uv.lock", "uv sync"}, {"poetry.lock", "poetry install"}, {".venv/bin/pip", p.venv()}},
	} {
		if i := slices.IndexFunc(family, func(way [2]string) bool { return p.has(way[0]) && way[1] != "" }); i >= 0 {
			steps = append(steps, family[i][1])
		}
	}
	return strings.Join(steps, " && ")
}

func (p project) venv() string {
	wanted := ""
	for _, file := range []string{"requirements.txt", "requirements-dev.txt"} {
		if p.has(file) {
			wanted += " -r " + file
		}
	}
	if wanted == "" && p.has("pyproject.toml") {
		wanted = " -e ."
		for _, check := range p.python() {
			wanted += " " + strings.TrimPrefix(strings.Fields(check.Run)[0], ".venv/bin/")
		}
	}
	if wanted == "" {
		return ""
	}
	return "python3 -m venv .venv && .venv/bin/pip install -q" + wanted
}

func runnable(checks doc.Checks) doc.Checks {
	return slices.DeleteFunc(checks, func(c doc.Check) bool {
		program := strings.Fields(c.Run)[0]
		return !strings.Contains(program, "/") && !installed(program) // a path is one that was seen in the project
	})
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

func (p project) has(files ...string) bool {
	return slices.ContainsFunc(files, func(file string) bool {
		_, err := os.Stat(filepath.Join(string(p), file))
		return err == nil
	})
}

// text joins those of the files that can be read.
func (p project) text(files ...string) (all []byte) {
	for _, file := range files {
		data, _ := os.ReadFile(filepath.Join(string(p), file))
		all = append(append(all, plain.Decode(data)...), '\n')
	}
	return all
}

func (p project) makefile() (checks doc.Checks) {
	text := p.text("GNUmakefile", "makefile", "Makefile")
	for _, role := range []string{"lint", "test", "typecheck"} {
		if regexp.MustCompile(`(?m)^([\w.-]+ +)*` + role + `( +[\w.-]+)* *::?([^:=]|$)`).Match(text) {
			checks = append(checks, doc.Check{Name: role, Run: "make " + role})
		}
	}
	return checks
}

func (p project) golang() doc.Checks {
	if !p.has("go.mod") {
		return nil
	}
	lint := "go vet ./..."
	if p.has(".golangci.yml", ".golangci.yaml", ".golangci.toml") && installed("golangci-lint") {
		lint = "golangci-lint run"
	}
	return doc.Checks{{Name: "lint", Run: lint}, {Name: "test", Run: "go test ./..."}}
}

func (p project) node() (checks doc.Checks) {
	var manifest struct {
		Scripts map[string]string `json:"scripts"`
	}
	if json.Unmarshal(p.text("package.json"), &manifest) != nil {
		return nil
	}
	runner := "npm"
	switch {
	case p.has("pnpm-lock.yaml"):
		runner = "pnpm"
	case p.has("yarn.lock"):
		runner = "yarn"
	case p.has("bun.lock", "bun.lockb"):
		runner = "bun"
	}
	for _, role := range []string{"lint", "test", "typecheck"} {
		// npm init writes a test script that only fails.
		if script := manifest.Scripts[role]; script != "" && !strings.Contains(script, "no test specified") {
			checks = append(checks, doc.Check{Name: role, Run: runner + " run " + role})
		}
	}
	return checks
}

func (p project) python() (checks doc.Checks) {
	named := p.text("pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt")
	add := func(role, run string, ownFiles ...string) {
		tool := strings.Fields(run)[0]
		switch {
		case !p.has(ownFiles...) && !regexp.MustCompile(`\b`+tool+`\b`).Match(named):
			return
		case p.has("uv.lock"):
			run = "uv run " + run
		case p.has("poetry.lock"):
			run = "poetry run " + run
		case p.has(".venv/bin/" + tool):
			run = ".venv/bin/" + run
		}
		checks = append(checks, doc.Check{Name: role, Run: run})
	}
	add("lint", "ruff check .", "ruff.toml", ".ruff.toml")
	add("test", "pytest", "pytest.ini", "conftest.py", "tests/conftest.py")
	add("typecheck", "mypy .", "mypy.ini")
	return checks
}

func (p project) rust() doc.Checks {
	switch test := (doc.Check{Name: "test", Run: "cargo test"}); {
	case !p.has("Cargo.toml"):
		return nil
	case installed("cargo-clippy"):
		return doc.Checks{{Name: "lint", Run: "cargo clippy"}, test}
	default:
		return doc.Checks{test}
	}
}
