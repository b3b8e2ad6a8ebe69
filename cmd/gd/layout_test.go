package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/gated-downshift/gd/"

// layers is the import order: a package imports only those listed before it, and its own internal ones.
var layers = []string{
	"assets", "gate/plain", "gate/atomicfile", "spc", "gate/internal/lists", "gate/internal/litter", "gate/internal/diff", "gate/internal/mutant", "gate/lexer", "gate/internal/runner", "gate/internal/suspect",
	"gate/internal/doc", "gate/internal/route", "gate/internal/rule", "gate/internal/view", "gate/internal/event", "gate/internal/probe", "gate/internal/dispute",
	"gate/internal/flow", "gate/internal/pushed", "gate/internal/draft", "gate/internal/replay", "gate/internal/review", "gate/internal/guard", "gate/internal/measure", "gate/internal/receipt", "gate/internal/dispatch", "gate/internal/present",
	"gate/internal/brief", "gate/internal/store", "gate/internal/tree",
	"gate/internal/proc", "gate/internal/git", "gate/internal/gh", "gate/internal/detect", "gate/internal/specs",
	"gate/internal/evidence", "gate/internal/load", "gate/internal/lane", "gate/internal/codex", "gate/internal/claude", "gate/internal/loop", "gate/internal/bill",
	"gate", "gate/importer", "gate/recheck", "retro", "watcher", "hook", "tui", "cmd",
}

// layerOf is -1 for a package that has no place yet.
func layerOf(pkg string) int {
	return slices.IndexFunc(layers, func(layer string) bool { return pkg == layer || layer != "gate" && strings.HasPrefix(pkg, layer+"/") })
}

// imports lists what each package imports outside its tests, on any platform.
func imports(t *testing.T) map[string][]string {
	t.Helper()
	root, found := os.DirFS("../.."), map[string][]string{}
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name()[0] == '.' || entry.Name() == "testdata" || path.Dir(name) == "assets"):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			found[path.Dir(name)] = append(found[path.Dir(name)], strings.Trim(spec.Path.Value, `"`))
		}
		return nil
	})
	if err != nil || len(found["gate"]) == 0 {
		t.Fatalf("reading the source: %v", err)
	}
	return found
}

func TestEachPackageImportsOnlyThoseBeforeIt(t *testing.T) {
	for pkg, all := range imports(t) {
		if layerOf(pkg) < 0 {
			t.Errorf("%s has no place in the import order", pkg)
			continue
		}
		for _, imported := range all {
			if own, ok := strings.CutPrefix(imported, module); ok && layerOf(own) > layerOf(pkg) {
				t.Errorf("%s imports %s, which comes after it", pkg, own)
			}
		}
	}
}

func TestTheHookLinksNoInterface(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "../gd-hook").Output()
	if err != nil {
		t.Fatal(err)
	}
	for pkg := range strings.FieldsSeq(string(out)) {
		for _, barred := range []string{"net/http", "github.com/spf13/", "github.com/charmbracelet/", "github.com/alecthomas/chroma", "github.com/yuin/goldmark", "go.yaml.in/", module + "tui"} {
			if strings.HasPrefix(pkg, barred) {
				t.Errorf("gd-hook links %s", pkg)
			}
		}
	}
}

func TestTheTopLevelIsFixed(t *testing.T) {
	allowed := []string{
		"LICENSE", "README.md", "go.mod", "go.sum",
		"assets", "cmd", "docs", "gate", "hook", "retro", "spc", "testdata", "tui", "watcher",
	}
	entries, err := os.ReadDir("../..")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		name := entry.Name()
		// What git ignores, such as a build's output, is no part of the project.
		if name[0] != '.' && !slices.Contains(allowed, name) && exec.Command("git", "check-ignore", "-q", "../../"+name).Run() != nil {
			t.Errorf("%s does not belong at the top level", name)
		}
	}
}

// removers are the files that may remove or replace a file, with what each may take away. A user's file goes only
// through git.GiveUp, so a new entry here needs a reason why nothing of theirs is lost.
var removers = map[string]string{
	"gate/atomicfile":                       "its own temporary files",
	"gate/internal/store":                   "gd's own notes and locks",
	"gate/internal/codex":                   "its own scratch folder",
	"gate/internal/claude":                  "its own copy of the plugin",
	"gate/recheck/prove.go":                 "its own scratch repository",
	"gate/internal/git/scratch.go":          "the files of a scratch repository",
	"gate/runner.go":                        "that copy",
	"gate/internal/gh/repo.go":              "its own scratch repository",
	"gate/internal/load/repair.go":          "a damaged ledger, once it is set aside",
	"gate/internal/git/keep.go":             "what GiveUp has kept",
	"gate/internal/git/restore.go":          "what GiveUp has been given",
	"gate/internal/git/worktree.go":         "a worktree that GiveUp has been given",
	"gate/internal/git/refs.go":             "a dead lock on one of gd's refs",
	"gate/internal/git/index.go":            "its own index",
	"gate/internal/git/copy.go":             "nothing: it writes to a new folder",
	"gate/internal/git/hooks.go":            "its own message file",
	"gate/internal/git/originals.go":        "its own copies of the files that it puts back",
	"gate/internal/evidence/aside.go":       "those copies, and Python's stale bytecode",
	"gate/internal/evidence/mutant_file.go": "its own note of a mutant",
	"gate/internal/evidence/apart.go":       "its own copy of the checkout",
}

func TestOnlyAFewFilesRemoveOrReplaceFiles(t *testing.T) {
	removes, seen := regexp.MustCompile(`\bos\.(Remove|RemoveAll|Rename|WriteFile|Truncate|Create)\(`), 0
	for pkg := range imports(t) {
		if strings.HasPrefix(pkg, "cmd/") || removers[pkg] != "" {
			continue
		}
		names, _ := fs.Glob(os.DirFS("../.."), pkg+"/*.go")
		for _, name := range names {
			source, err := os.ReadFile("../../" + name)
			if err != nil {
				t.Fatal(err)
			}
			if strings.HasSuffix(name, "_test.go") || !removes.Match(source) {
				continue
			}
			if seen++; removers[name] == "" {
				t.Errorf("%s removes or replaces a file: take a user's file away with git.GiveUp, or say in removers why nothing is lost", name)
			}
		}
	}
	if seen == 0 {
		t.Error("no file was found that removes one")
	}
}
