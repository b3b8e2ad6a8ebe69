package wire

import "testing"

// The spellings that Claude Code 2.1.328 does and does not resolve to the agent.
func TestFoldName(t *testing.T) {
	for name, starts := range map[string]bool{
		"PROBE:Cheap-Executor":    true,
		"probe:cheap_executor":    true,
		"probe:cheap executor":    true,
		"probe:cheapexecutor":     true,
		" probe: cheap-executor ": true,
		"probe:cheap–executor":    true,
		"ｐrobe:cheap-executor":    true,
		"cheap-executor":          false,
		"probe-cheap-executor":    false,
		"probe/cheap-executor":    false,
		"@probe:cheap-executor":   false,
		"probe:cheap":             false,
		"":                        false,
	} {
		if got := FoldName(name); (got == "probe:cheapexecutor") != starts {
			t.Errorf("FoldName(%q) = %q", name, got)
		}
	}
}

func FuzzFoldName(f *testing.F) {
	var ascii []byte
	for c := range byte(128) {
		ascii = append(ascii, c)
	}
	f.Add(string(ascii))
	f.Fuzz(func(t *testing.T, name string) {
		if fast, full := FoldName(name), foldUnicode(name); fast != full {
			t.Fatalf("the fast path gives %q, the full rule %q", fast, full)
		}
	})
}
