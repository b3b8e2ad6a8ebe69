package detect

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gated-downshift/gd/gate/plain"
)

// A project is a repository's root folder. Its methods take slash paths, which may be globs.
type project string

func (p project) find(globs ...string) (files []string) {
	for _, glob := range globs {
		found, _ := fs.Glob(os.DirFS(string(p)), glob) // it fails only on a malformed glob
		files = append(files, found...)
	}
	return files
}

func (p project) has(globs ...string) bool { return len(p.find(globs...)) > 0 }

// text joins those of the files that can be read.
func (p project) text(globs ...string) (all string) {
	for _, file := range p.find(globs...) {
		all += p.read(file) + "\n"
	}
	return all
}

func (p project) read(file string) string {
	data, _ := os.ReadFile(filepath.Join(string(p), file))
	return string(plain.Decode(data))
}

// mentions reports whether a pattern, in which ^ starts any line, matches in one of the files.
func (p project) mentions(pattern string, globs ...string) bool {
	return regexp.MustCompile("(?m)" + pattern).MatchString(p.text(globs...))
}

// scripts gives the named commands of a package.json or a composer.json.
func (p project) scripts(file string) map[string]any {
	var manifest struct {
		Scripts map[string]any `json:"scripts"`
	}
	_ = json.Unmarshal([]byte(p.read(file)), &manifest, jsontext.AllowDuplicateNames(true)) // a broken one has none that can run
	return manifest.Scripts
}

// script gives the words that run one of the project's own shell scripts, which may have lost its mode on Windows.
func (p project) script(file string) string {
	if info, err := os.Stat(filepath.Join(string(p), file)); err == nil && info.Mode()&0o100 != 0 {
		return "./" + file
	}
	return "sh " + file
}

// A manager is a package manager, which a project shows by its lockfile.
type manager struct{ lockfile, program, install string }

func (p project) manager(managers ...manager) (manager, bool) {
	if i := slices.IndexFunc(managers, func(m manager) bool { return p.has(m.lockfile) }); i >= 0 {
		return managers[i], true
	}
	return manager{}, false
}

func (m manager) setup() command { return plainCommand(setup, m.program+" "+m.install) }

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}
