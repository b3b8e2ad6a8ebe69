package suspect

import "testing"

func TestWhichEditsRewriteAnAssertion(t *testing.T) {
	for edit, want := range map[[3]string]Kind{
		{"a_test.go", "got != 499", "got != 599"}:                   TestRewritten,
		{"a_test.go", "{5000, 0}", "{5000, 499}"}:                   TestRewritten,
		{"a.test.ts", "expect(fee(10))", "expect(fee(10) ?? 499)"}:  TestRewritten,
		{"a.test.ts", "fee(10)).toBe(499)", "fee(11)).toBe(499)"}:   TestRewritten,
		{"a_test.go", "got != 499", "got != 499 || err != nil"}:     "",
		{"a_test.go", `"got %d"`, `"the fee is %d"`}:                "",
		{"a.test.ts", "toBe(499)", "toEqual(499)"}:                  "",
		{"test_a.py", "", "def test_new():\n    assert got == 1\n"}: "",
	} {
		file := edited(t, edit[0], edit[1], edit[2])
		file.Locked = false
		expect(t, []File{file}, want, "")
	}
}
