package demo

import (
	"cmp"
	"fmt"
	"io/fs"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/gated-downshift/gd/assets"
	"github.com/gated-downshift/gd/gate"
)

// A part is the script for one item, and how much of it has been played.
type part struct {
	id gate.ID
	// drafts are the versions of its documents, in the order in which the author writes them.
	drafts []files
	// revise is the reviewer's objection to the first draft, and fail is the verifier's objection to the first try.
	revise, fail string
	tests        files
	// tries are the changes of its first executor, its second, and so on. The last one is right.
	tries []edit

	drafted, tried int
}

// feature is the one part that is no plan.
const feature = "checkout-tax"

func (p *part) isFeature() bool { return p.id == feature }

// request is what the part's plan answers.
func (p *part) request() string {
	var plan object
	_ = json.Unmarshal([]byte(p.drafts[0][planFile(p.id)]), &plan) // the line refuses a request with no words
	words, _ := plan["request"].(string)
	return words
}

func (d *Demo) part(id gate.ID) *part {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.parts[id]
}

// cast gives an item its script.
func (d *Demo) cast(p *part) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.parts[p.id] = p
}

// An edit maps slash paths to what an executor makes of their text.
type edit map[string]func(old string) string

func (f files) edit() edit {
	e := edit{}
	for name, text := range f {
		e[name] = func(string) string { return text }
	}
	return e
}

// liveParts reads today's work from the assets. A part's folder holds draft1, draft2 and so on, tests, try1, try2 and
// so on, each laid out like the checkout. It has review.txt if its first draft is to be sent back, and verdict.txt if its
// first try is.
func liveParts() (map[gate.ID]*part, error) {
	entries, err := fs.ReadDir(assets.Demo, "demo/parts")
	parts := map[gate.ID]*part{}
	for _, entry := range entries {
		dir := "demo/parts/" + entry.Name()
		read := func(folder string) files {
			found, failed := embedded(dir + "/" + folder)
			err = cmp.Or(err, failed)
			return found
		}
		review, _ := assets.Demo.ReadFile(dir + "/review.txt")
		verdict, _ := assets.Demo.ReadFile(dir + "/verdict.txt")
		p := &part{id: gate.ID(entry.Name()), revise: strings.TrimSpace(string(review)), fail: strings.TrimSpace(string(verdict)), tests: read("tests")}
		for n := 1; ; n++ {
			draft, try := read(fmt.Sprint("draft", n)), read(fmt.Sprint("try", n))
			if len(draft)+len(try) == 0 {
				break
			}
			if len(draft) > 0 {
				p.drafts = append(p.drafts, draft)
			}
			if len(try) > 0 {
				p.tries = append(p.tries, try.edit())
			}
		}
		parts[p.id] = p
	}
	return parts, err
}
