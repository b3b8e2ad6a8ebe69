package screen

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"
)

// None stands where there is no data.
const None = "–"

// tooFewResults stands for spc.TooEarly and retro.TooEarly, whose values are fixed by the JSON.
const tooFewResults = "too few results yet"

// Duration writes a length of time in its largest fitting unit, as in "40s", "12m" or "3d".
func Duration(d time.Duration) string {
	switch d = max(d, 0); {
	case d < time.Minute:
		return fmt.Sprintf("%ds", d/time.Second)
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh", d/time.Hour)
	}
	return fmt.Sprintf("%dd", d/(24*time.Hour))
}

// FromRoot writes a path relative to the repository's root.
func FromRoot(root, path string) string {
	return filepath.ToSlash(strings.TrimPrefix(path, root+string(filepath.Separator)))
}
