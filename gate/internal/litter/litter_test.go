package litter

import "testing"

func TestWhatIsLitter(t *testing.T) {
	for file, want := range map[string]bool{
		"src/__pycache__/fee.cpython-311.pyc": true, ".pytest_cache/v/cache/lastfailed": true, "fee.pyc": true,
		"src/.fee.py.swp": true, "src/fee.py~": true, "src/.#fee.py": true, "src/#fee.py#": true, "docs/.DS_Store": true,
		".claude/settings.local.json": true, "web/.claude/settings.local.json": true,
		".claude/settings.json": false, "src/fee.py": false, "art/logo.swf": false, "__pycache__": false, "build/rules.mk": false,
	} {
		if Is(file) != want {
			t.Errorf("%s: want %t", file, want)
		}
	}
}

func TestWhatToolsMakeAgain(t *testing.T) {
	for file, want := range map[string][2]bool{
		"node_modules/": {false, true}, "web/node_modules/left/index.js": {false, true}, "src/shop.egg-info/": {false, true},
		"target/": {true, true}, "src/__pycache__/": {true, true},
		".env": {}, "data/": {}, "build": {},
	} {
		if got := [2]bool{IsOutput(file), IsMadeAgain(file)}; got != want {
			t.Errorf("%s: got %v, want %v", file, got, want)
		}
	}
}
