package assets

import (
	_ "embed"
	"strings"
)

//go:embed workflow/recheck.yml
var recheckWorkflow string

// RecheckWorkflow is the GitHub Actions workflow that has this version of gd recheck each pull request.
func RecheckWorkflow() string { return strings.ReplaceAll(recheckWorkflow, "GD_VERSION", Version()) }
