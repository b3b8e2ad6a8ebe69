package claude

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/gated-downshift/gd/assets"
	"github.com/gated-downshift/gd/gate/internal/lane"
	"github.com/gated-downshift/gd/gate/internal/store"
)

// WritePlugin fills a new folder with this gd's plugin, so that the agents and the hook are of its own version, whether
// or not one is installed. It lies outside the repository, where no agent can write it.
func WritePlugin() (dir string, err error) {
	gd, err := os.Executable()
	if err != nil {
		return "", err
	}
	suffix := ""
	if runtime.GOOS == "windows" {
		suffix = ".exe"
	}
	hook, err := exec.LookPath(filepath.Join(filepath.Dir(store.Resolve(gd)), "gd-hook"+suffix))
	if err != nil {
		if hook, err = exec.LookPath("gd-hook"); err != nil {
			return "", &lane.Outage{Why: "gd-hook is neither beside gd nor on PATH", Fix: "keep both programs of a release in one folder", Lasting: true}
		}
	}
	if dir, err = os.MkdirTemp("", "gd-plugin-"); err != nil {
		return "", err
	}
	errs := []error{os.Mkdir(filepath.Join(dir, "bin"), 0o700)}
	for _, folder := range []string{".claude-plugin", "agents", "hooks"} {
		files, err := fs.Sub(assets.Plugin, "plugin/"+folder)
		errs = append(errs, cmp.Or(err, os.CopyFS(filepath.Join(dir, folder), files)))
	}
	for name, from := range map[string]string{"gd": gd, "gd-hook": hook} {
		program, err := os.ReadFile(from) // a copy, which an upgrade meanwhile leaves as it is
		errs = append(errs, cmp.Or(err, os.WriteFile(filepath.Join(dir, "bin", name+suffix), program, 0o700)))
	}
	if err := errors.Join(errs...); err != nil {
		return "", errors.Join(fmt.Errorf("writing the plugin for gd run: %w", err), os.RemoveAll(dir))
	}
	return dir, nil
}
