package probe

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/route"
)

// MayNeed reports whether a change may need a file that will not land. It may if one of its files names that file
// or its folder, lies beside it, or is run by tests that the file sets up. change maps each path to its content.
func MayNeed(change map[string][]byte, file string) bool {
	name, folder := path.Base(file), path.Dir(file)
	if route.IsDocs(file) && path.Ext(file) != ".txt" || strings.HasPrefix(name, ".") {
		return false
	}
	if isRunnerConfig(file) || name == "conftest.py" {
		return true
	}
	stem, _, _ := strings.Cut(name, ".")
	// In these languages a file is reached through its folder.
	byFolder := slices.Contains([]string{".go", ".java", ".kt", ".cs"}, path.Ext(name)) || slices.Contains([]string{"index", "__init__", "mod"}, stem)
	for changed, content := range change {
		beside := path.Dir(changed) == folder && path.Ext(changed) == path.Ext(name)
		if hasWord(content, stem) || byFolder && (beside || folder != "." && hasWord(content, path.Base(folder))) {
			return true
		}
	}
	return false
}

func hasWord(content []byte, word string) bool {
	return regexp.MustCompile(`(^|\W)` + regexp.QuoteMeta(word) + `($|\W)`).Match(content)
}

// IsBuilt reports whether an ignored file is one that tools build or install, and so one that a fresh clone makes too.
func IsBuilt(file string) bool {
	return doc.MatchAny([]string{
		"**/{node_modules,__pycache__,.venv,venv,vendor,target,dist,build,coverage,*.egg-info}/**",
		"**/*.{pyc,o,a,so,dll,exe,class,jar,log,out,test,lock,tsbuildinfo}",
	}, file)
}

// NewlyIgnores reports whether a change to a .gitignore adds a line that names a folder.
func NewlyIgnores(file string, old, now []byte, folder string) bool {
	return path.Base(file) == ".gitignore" && hasWord(now, path.Base(folder)) && !hasWord(old, path.Base(folder))
}
