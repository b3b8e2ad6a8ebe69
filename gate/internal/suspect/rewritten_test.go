package suspect

import "testing"

func TestWhichEditsRewriteAnAssertion(t *testing.T) {
	for edit, want := range map[[3]string]int{
		{"a_test.go", "got != 499", "got != 599"}:                   1,
		{"a_test.go", "{5000, 0}", "{5000, 499}"}:                   1,
		{"test_a.py", "got == 499", "got == 499 or got == 0"}:       1,
		{"a.test.ts", "fee(10)).toBe(499)", "fee(11)).toBe(499)"}:   1,
		{"a_test.go", "got != 499", "got != 499 || err != nil"}:     0,
		{"a_test.go", `"got %d"`, `"the fee is %d"`}:                0,
		{"a.test.ts", "toBe(499)", "toEqual(499)"}:                  0,
		{"test_a.py", "", "def test_new():\n    assert got == 1\n"}: 0,
	} {
		if got := Rewritten(edited(t, edit[0], edit[1], edit[2])); len(got) != want {
			t.Errorf("%q: got %v", edit, got)
		}
	}
}
