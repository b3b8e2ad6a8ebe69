package assets

import "embed"

// Briefs holds briefs/NAME.md, the standing instructions that open each agent's brief.
//
//go:embed briefs
var Briefs embed.FS
