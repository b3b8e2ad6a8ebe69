package doc

import (
	"strconv"
	"strings"
)

// Quote shows a user's value in a message: on one line, with control characters escaped, and cut if long.
func Quote(s string) string {
	const most = 100
	n := 0
	for i := range s {
		if n++; n > most {
			return strconv.Quote(s[:i] + "…")
		}
	}
	return strconv.Quote(s)
}

// Nearest returns the candidate that word is most likely a misspelling of, if any is close.
func Nearest(word string, candidates []string) (string, bool) {
	word = strings.ToLower(word)
	best, bestDistance := "", min(len(word)/3+1, 4)+1
	for _, candidate := range candidates {
		lower := strings.ToLower(candidate)
		d := bestDistance
		if max(len(word)-len(lower), len(lower)-len(word)) < bestDistance {
			d = distance(word, lower)
		}
		// "manifest" for "file_manifest" is too far off for a typo, but is clearly meant.
		if len(word) > 3 && (strings.HasSuffix(lower, "_"+word) || strings.HasPrefix(lower, word+"_")) {
			d = min(d, 2)
		}
		if d < bestDistance {
			best, bestDistance = candidate, d
		}
	}
	return best, best != ""
}

// distance is Levenshtein's, over bytes.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
