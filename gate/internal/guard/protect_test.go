package guard_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/guard"
)

// files is a flow.Files of plain paths.
type files []string

func within(path, folder string) bool {
	return strings.HasPrefix(filepath.ToSlash(path)+"/", filepath.ToSlash(folder)+"/")
}

func (f files) Hit(target string) bool {
	return slices.ContainsFunc(f, func(path string) bool { return within(path, target) })
}

func (f files) Reach(target string) bool {
	return f.Hit(target) || slices.ContainsFunc(f, func(path string) bool { return within(target, path) })
}

var protected = guard.Protected{
	Ledger: "/repo/.planning/ledger", Key: "/keys/gd/key", Refs: "/repo/.git/refs/gd",
	Settings: []string{"/repo/.planning/gd.json", "/repo/.planning/routing.json"},
	Recorded: func(id doc.ID) bool { return id == "cart" },
}

func typing(s *flow.Shell, keys ...string) flow.Call {
	s.Keys = keys
	return flow.Call{Shell: s}
}

func TestWhatNoAgentMayDo(t *testing.T) {
	const state, human = "STATE_PROTECTED", "HUMAN_ONLY"
	ledger, key := files{protected.Ledger + "/cart.jsonl"}, files{protected.Key}
	for _, c := range []struct {
		name string
		call flow.Call
		want string
	}{
		{"write code", flow.Call{Writes: files{"/repo/cart.go"}, Shell: gd("status")}, ""},
		{"read the ledger", flow.Call{Reads: ledger}, ""},
		{"write the ledger", flow.Call{Writes: ledger}, state},
		{"write the key", flow.Call{Writes: key}, state},
		{"read the key", flow.Call{Reads: key}, state},
		{"name the key", flow.Call{Names: key}, state},
		{"write a snapshot's ref", flow.Call{Writes: files{protected.Refs + "/cart"}}, state},
		{"move a snapshot's ref", flow.Call{Shell: &flow.Shell{Pins: true}}, state},
		{"write the transcript", flow.Call{Forges: true}, state},
		{"run the hook", flow.Call{Shell: &flow.Shell{Hook: true}}, human},
		{"give a go after a harmless command", flow.Call{Shell: gd("status", "go cart")}, human},
		{"open the dashboard in another terminal", typing(gd("tui"), "gd tui\n"), ""},
		{"press keys in that dashboard", typing(gd("tui"), "gd tui", "q"), human},
		{"type go", typing(gd(), "ls", "go"), human},
		{"type go and an item", typing(gd(), "go cart"), human},
		{"type go test", typing(gd("status"), "go test"), ""},
	} {
		refused(t, c.name, guard.Forbidden(c.call, protected), c.want)
	}
}

func TestWhatIsPutToThePerson(t *testing.T) {
	const state, human = "STATE_PROTECTED", "HUMAN_ONLY"
	for _, c := range []struct {
		name string
		call flow.Call
		want string
	}{
		{"write a plan", flow.Call{Writes: files{"/repo/.planning/plans/cart.json"}}, ""},
		{"read .planning", flow.Call{Reads: files{"/repo/.planning"}, Shell: gd("status $ID")}, ""},
		{"remove .planning", flow.Call{Writes: files{"/repo/.planning"}}, state},
		{"hand the ledger to a program", flow.Call{Names: files{protected.Ledger}}, state},
		{"remove the key's folder", flow.Call{Writes: files{"/keys"}}, state},
		{"search the key's folder", flow.Call{Reads: files{"/keys"}}, state},
		{"turn the hooks off", flow.Call{Unhooks: true}, state},
		{"uninstall gd", flow.Call{Shell: gd("uninstall")}, state},
		{"ask how to uninstall gd", flow.Call{Shell: gd("uninstall --help")}, ""},
		{"run a command that is known only later", flow.Call{Shell: gd("$VERB cart")}, human},
		{"run the doctor", flow.Call{Shell: gd("doctor")}, ""},
		{"run what may be a repair", flow.Call{Shell: gd("doctor $FLAG")}, human},
		{"press the keys of a go", typing(gd(), "j g y"), human},
		{"press other keys", typing(gd(), "jjy", "git log"), ""},
		{"write the settings", flow.Call{Writes: files{protected.Settings[0]}}, state},
		{"hand the routing to a program", flow.Call{Names: files{protected.Settings[1]}}, state},
	} {
		refused(t, c.name, guard.NeedsAsking(c.call, protected), c.want)
	}
}

func TestOnlyABareGoIsAGo(t *testing.T) {
	for prompt, want := range map[string]doc.ID{"go": "", " Go\n": "", "go ahead": "", "GO cart": "cart"} {
		if id, ok := guard.ParseGo(prompt); !ok || id != want {
			t.Errorf("%q: got %q, %v; want a go on %q", prompt, id, ok, want)
		}
	}
	for _, prompt := range []string{"", "no", "no go", "go on then", "go ahead please", "go ./...", "gone"} {
		if _, ok := guard.ParseGo(prompt); ok {
			t.Errorf("%q is taken for a go", prompt)
		}
	}
}
