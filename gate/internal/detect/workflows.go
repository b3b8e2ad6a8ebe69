package detect

import (
	"io/fs"
	"os"
)

// HasWorkflows reports whether the project in root has a GitHub Actions workflow.
func HasWorkflows(root string) bool {
	names, _ := fs.Glob(os.DirFS(root), ".github/workflows/*.y*ml")
	return len(names) > 0
}
