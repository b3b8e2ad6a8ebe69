//go:build unix

package proof

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate"
)

// labels has the doubts of each real commit, by kind and place, and says whether each is needless.
type labels map[string]map[string]bool

func readLabels(r repo) labels {
	text, err := os.ReadFile("testdata/commits.txt")
	r.must(err)
	all, commit := labels{}, ""
	for line := range strings.Lines(string(text)) {
		switch words := strings.Fields(line); {
		case len(words) == 0 || words[0] == "#":
		case words[0] == "useful" || words[0] == "needless":
			all[commit][words[1]+" "+words[2]] = words[0] == "needless"
		default:
			commit = words[0] + " " + words[1]
			all[commit] = map[string]bool{}
		}
	}
	return all
}

// needless reports whether any of a commit's doubts is so. The labels must be of just these doubts.
func (l labels) needless(t *testing.T, commit string, doubts []gate.Doubt) (found bool) {
	labelled, listed := l[commit]
	if !listed {
		t.Error("this commit is not listed")
	}
	var raised []string
	for _, d := range doubts {
		key := fmt.Sprintf("%s %s:%d", d.Kind, d.Path, d.Line)
		isNeedless, known := labelled[key]
		if raised, found = append(raised, key), found || isNeedless; !known {
			t.Errorf("%s has no label", key)
		}
	}
	for key := range labelled {
		if !slices.Contains(raised, key) {
			t.Errorf("%s has a label, and was not raised", key)
		}
	}
	return found
}
