package assets

import (
	"embed"
	"encoding/json"
)

// Plugin holds plugin/, the Claude Code plugin. Its bin/ has shims, which an install replaces with the programs.
//
//go:embed all:plugin
var Plugin embed.FS

//go:embed plugin/.claude-plugin/plugin.json
var manifest []byte

// Version is the version of gd and of its plugin. The plugin's manifest is the only place that states it, because
// Claude Code updates a plugin only when that value changes.
func Version() string {
	var plugin struct{ Version string }
	if err := json.Unmarshal(manifest, &plugin); err != nil {
		panic(err) // it is built in
	}
	return plugin.Version
}
