package screen

import (
	"path/filepath"
	"strings"
)

// None stands where there is no data.
const None = "–"

// tooFewResults stands for spc.TooEarly and retro.TooEarly, whose values are fixed by the JSON.
const tooFewResults = "too few results yet"

// FromRoot writes a path relative to the repository's root.
func FromRoot(root, path string) string {
	return filepath.ToSlash(strings.TrimPrefix(path, root+string(filepath.Separator)))
}
