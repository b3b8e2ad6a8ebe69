// Package assets holds the files that are built into gd.
package assets

import "embed"

// Schemas holds schemas/KIND.json, the JSON Schema of each kind of document.
//
//go:embed schemas
var Schemas embed.FS

// Defaults holds defaults/KIND.json for routing, pricing and targets. A project's own file is merged over it.
//
//go:embed defaults
var Defaults embed.FS
