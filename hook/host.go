package hook

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/hook/internal/shell"
)

func (v *invocation) home() string { return cmp.Or(v.env("HOME"), v.env("USERPROFILE")) }

// disablesHooks reports whether writing these files may turn gd's hooks off: they are the plugin's own, or they are Claude
// Code's settings and the old or new text mentions disableAllHooks or gd's plugin.
func (v *invocation) disablesHooks(files shell.Paths, change string) bool {
	if len(files) == 0 {
		return false
	}
	if root := v.env("CLAUDE_PLUGIN_ROOT"); root != "" && (files.Hit(filepath.Join(root, "hooks", "hooks.json")) || files.Hit(filepath.Join(root, "bin", "gd-hook"))) {
		return true
	}
	folders := []string{cmp.Or(v.env("CLAUDE_CONFIG_DIR"), filepath.Join(v.home(), ".claude"))}
	for _, dir := range append(v.dirs(), v.line.Root()) {
		folders = append(folders, filepath.Join(dir, ".claude"))
	}
	for _, folder := range slices.Compact(folders) {
		for _, name := range []string{"settings.json", "settings.local.json"} {
			if file := filepath.Join(folder, name); files.Hit(file) {
				now, _ := os.ReadFile(file) // it need not exist yet
				if text := change + string(now); strings.Contains(text, "disableAllHooks") || strings.Contains(text, gate.Plugin) {
					return true
				}
			}
		}
	}
	return false
}

// touchesTranscripts reports whether the files include the session's transcript or the records of its agents.
func (v *invocation) touchesTranscripts(files shell.Paths) bool {
	stem, ok := strings.CutSuffix(v.TranscriptPath, ".jsonl")
	return ok && (files.Hit(v.TranscriptPath) || files.Hit(filepath.Join(stem, "subagents")))
}
