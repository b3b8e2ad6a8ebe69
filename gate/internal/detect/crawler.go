package detect

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
)

// A Crawler is a test runner that looks into every folder of a project, gd's worktrees too.
type Crawler struct {
	Name string
	// Cure says which line keeps it out.
	Cure string
}

// Crawlers lists those that a project uses, and whose settings do not mention .planning.
func Crawlers(root string) []Crawler {
	read := func(pattern string) (text string) {
		names, _ := fs.Glob(os.DirFS(root), pattern)
		for _, name := range names {
			data, _ := fs.ReadFile(os.DirFS(root), name)
			text += string(data)
		}
		return text
	}
	var found []Crawler
	manifest := read("package.json")
	for _, c := range []struct {
		Crawler
		settings string
	}{
		{Crawler{"jest", `add to its settings: "modulePathIgnorePatterns": ["<rootDir>/.planning/"]`}, "jest.config.*"},
		{Crawler{"vitest", `add to "test" in its settings: exclude: ["**/node_modules/**", ".planning/**"]`}, "vite*.config.*"},
	} {
		if regexp.MustCompile(`"`+c.Name+`"\s*:`).MatchString(manifest) && !strings.Contains(manifest+read(c.settings), ".planning") {
			found = append(found, c.Crawler)
		}
	}
	return found
}
