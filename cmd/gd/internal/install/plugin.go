package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gated-downshift/gd/assets"
	"github.com/gated-downshift/gd/gate"
)

const (
	pluginFolder   = "plugin"
	manifestFolder = ".claude-plugin"
)

// plugin is the embedded plugin, with the two programs in place of their shims.
func (s Site) plugin() (tree, error) {
	want := tree{}
	err := fs.WalkDir(assets.Plugin, pluginFolder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		f := file{mode: 0o644}
		if path.Base(path.Dir(name)) == "bin" {
			f.mode = 0o755
		}
		f.data, err = assets.Plugin.ReadFile(name)
		want[strings.TrimPrefix(name, pluginFolder+"/")] = f
		return err
	})
	if err != nil {
		return nil, err
	}
	for name, from := range map[string]string{"gd": s.Program, "gd-hook": s.beside(executable("gd-hook"))} {
		data, err := os.ReadFile(from)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s is missing, and the plugin needs it\nhint: keep both programs of a release in one folder, "+
				"or build both: `go install ./cmd/...` in a checkout, or `go install github.com/gated-downshift/gd/cmd/...@latest`", from)
		} else if err != nil {
			return nil, err
		}
		delete(want, "bin/"+name)
		want["bin/"+executable(name)] = file{data, 0o755}
	}
	return want, nil
}

func (s Site) beside(name string) string { return filepath.Join(filepath.Dir(s.Program), name) }

func executable(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}

// marketplace wraps a plugin in the folder that Claude Code registers.
func marketplace(plugin tree) tree {
	const manifest = `{
  "name": %[1]q,
  "owner": {"name": "The gated-downshift authors"},
  "description": "Written by gd install.",
  "plugins": [{"name": %[1]q, "source": "./%s"}]
}
`
	want := tree{manifestFolder + "/marketplace.json": {fmt.Appendf(nil, manifest, gate.Plugin, pluginFolder), 0o644}}
	for name, f := range plugin {
		want[pluginFolder+"/"+name] = f
	}
	return want
}

// checkEmptyOrOurs refuses a folder that holds anything other than gd's plugin, so that a mistake such as `--dir .` moves
// nobody's files.
func checkEmptyOrOurs(dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(entries) == 0 {
		return nil
	} else if err != nil {
		return err
	}
	var manifest struct{ Name string }
	data, err := os.ReadFile(filepath.Join(dir, manifestFolder, "plugin.json"))
	if err != nil || json.Unmarshal(data, &manifest) != nil || manifest.Name != gate.Plugin {
		return fmt.Errorf("%s is not empty, and does not hold gd's plugin\nhint: name a new or empty folder", dir)
	}
	return nil
}
