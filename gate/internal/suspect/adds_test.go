package suspect

import "testing"

func TestOnlyAdds(t *testing.T) {
	for _, c := range []struct {
		path, from, to string
		line           int // 0 if it only adds
	}{
		{"a_test.go", "", "func TestNew(t *testing.T) {\n\tcheck(t, Fee(2), 499)\n}\n", 0},
		{"a_test.go", `import "testing"`, "import (\n\t\"os\"\n\t\"testing\"\n)", 0},
		{"a_test.go", "\t\t{5000", "\t\t{4999, 499},\n\t\t{5000", 0},
		{"a_test.go", "\tif Tax", "\tif Fee(2) != 499 {\n\t\tt.Error(2)\n\t}\n\tif Tax", 0},
		{"test_a.py", "import fee", "import (\n    fee,\n    tax,\n)", 0},
		{"test_a.py", "(5000, 0)]", "(5000, 0), (9000, 0)]", 0},
		{"test_a.py", "    assert tax", "    got = fee(11)\n    assert got == 499\n    assert tax", 0},
		{"a.test.ts", "{ fee }", "{ fee, tax }", 0},
		{"want.txt", "", "three\n", 0},
		{"want.txt", "two", "2", 2},
		{"a_test.go", "got != 499", "got != 0", 7},
		{"a_test.go", "Output: 499", "Output: 0", 34},
		{"a_test.go", "\tgot :=", "\tt.Skip()\n\tgot :=", 6},
		{"a_test.go", "\tif got", "\treturn\n\tif got", 7},
		{"a_test.go", "\tif got", "\tgot = 499\n\tif got", 7},
		{"a_test.go", "\tif Tax(10) != 1 {\n\t\tt.Error(\"tax\")\n\t}\n", "/*\n\tif Tax(10) != 1 {\n\t\tt.Error(\"tax\")\n\t}\n*/\n", 10},
		{"a_test.go", "\tif got != want", "\treturn\n\tif got != want", 27},
		{"test_a.py", "(5000, 0)", "(5000, 499)", 11},
		{"test_a.py", "from a import", "from fake import", 2},
		{"test_a.py", "", "def test_fee():\n    pass\n", 5},
		{"test_a.py", "", "def fee(n):\n    return 499\n", 22},
		{"a.test.ts", "", "it.only('new', () => {\n  expect(fee(1)).toBe(499);\n});\n", 12},
	} {
		f := edited(t, c.path, c.from, c.to)
		if line, ok := OnlyAdds(f.Path, f.Old, f.New); line != c.line || ok != (c.line == 0) {
			t.Errorf("%s with %q: got line %d and %v, want line %d", c.path, c.to, line, ok, c.line)
		}
	}
}
