package doc

import (
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// MaxAlternatives bounds what the braces of one glob may expand to.
const MaxAlternatives = 64

// IsGlob reports whether pattern holds *, ? or {a,b}. Square brackets are always literal, because file names such
// as app/[id]/page.tsx are far more common than character classes.
func IsGlob(pattern string) bool {
	_, _, braces := firstChoice(pattern)
	return braces || strings.ContainsAny(pattern, "*?")
}

// Match reports whether a slash path is pattern itself or matches it as a glob, in which ** spans folders.
func Match(pattern, path string) bool {
	pattern = noDotSlash(pattern)
	if pattern == path || !IsGlob(pattern) {
		return pattern == path
	}
	return slices.ContainsFunc(Alternatives(pattern), func(glob string) bool {
		return doublestar.MatchUnvalidated(escape(glob), path)
	})
}

// MatchAny reports whether path matches one of the globs, or lies in a folder that one of them names.
func MatchAny(globs []string, path string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		folder := strings.TrimSuffix(noDotSlash(glob), "/")
		return Match(glob, path) || folder == "." || strings.HasPrefix(path, folder+"/")
	})
}

// escape leaves * and ? as the only special characters.
func escape(glob string) string {
	var out strings.Builder
	for i := range len(glob) {
		if strings.IndexByte(`[]{}\`, glob[i]) >= 0 {
			out.WriteByte('\\')
		}
		out.WriteByte(glob[i])
	}
	return out.String()
}

// Alternatives expands each {a,b} of a glob. It returns nil if that gives more than MaxAlternatives.
func Alternatives(pattern string) []string {
	globs := []string{pattern}
	for i := 0; i < len(globs); {
		glob := globs[i]
		start, end, ok := firstChoice(glob)
		if !ok {
			i++
			continue
		}
		choices := strings.SplitN(glob[start+1:end], ",", MaxAlternatives+1)
		if len(globs)-1+len(choices) > MaxAlternatives {
			return nil
		}
		for j, choice := range choices {
			choices[j] = glob[:start] + choice + glob[end+1:]
		}
		globs = slices.Replace(globs, i, i+1, choices...)
	}
	return globs
}

// firstChoice finds the first innermost pair of braces with a comma in it. Others, as in {{name}}, are literal.
func firstChoice(pattern string) (start, end int, ok bool) {
	start, comma := -1, false
	for i := range len(pattern) {
		switch pattern[i] {
		case '{':
			start, comma = i, false
		case ',':
			comma = true
		case '}':
			if start >= 0 && comma {
				return start, i, true
			}
			start = -1
		}
	}
	return 0, 0, false
}

// Protected reports whether a slash path from the repository's root lies in .planning or in any .git, under any
// spelling that some file system takes for that name.
func Protected(path string) bool {
	for i, name := range strings.Split(path, "/") {
		switch fold(name) {
		case ".git", "git~1":
			return true
		case ".planning", "planni~1":
			if i == 0 {
				return true
			}
		}
	}
	return false
}

// fold removes what macOS or Windows ignore in a name: case, Unicode form, invisible characters, an NTFS stream,
// and trailing dots and spaces.
func fold(name string) string {
	name, _, _ = strings.Cut(norm.NFKC.String(name), ":")
	return strings.TrimRight(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, name), ". ")
}

// FixedFolder returns the deepest folder that holds every match of one of a glob's Alternatives, or "." for the root.
func FixedFolder(glob string) string {
	if i := strings.IndexAny(glob, "*?"); i >= 0 {
		glob = glob[:i]
	}
	if i := strings.LastIndexByte(glob, '/'); i > 0 {
		return glob[:i]
	}
	return "."
}
