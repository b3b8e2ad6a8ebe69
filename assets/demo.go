package assets

import "embed"

// Demo holds demo/shop, the project of `gd demo`, and demo/parts, what its scripted agents write. A file whose name
// would make it part of gd's own build has ".txt" added.
//
//go:embed all:demo
var Demo embed.FS
