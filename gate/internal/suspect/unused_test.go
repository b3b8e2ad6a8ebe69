package suspect

import "testing"

func TestAChangeThatOnlyDeclaresConstants(t *testing.T) {
	const js, py = "function fee() {}\n", "def fee(n):\n    return 499\n"
	test := File{"test_a.py", nil, []byte("def test_limit():\n    assert a.Limit == 5000\n"), true, true}
	for _, c := range []struct {
		path, old, now string
		want           Kind
	}{
		{"a.py", py, "Limit: int = 5000\n" + py, CodeUnused},
		{"a.go", "", "package a\n\n// Limit is in cents.\nconst Limit = 5000\n", CodeUnused},
		{"a.js", js + "module.exports = { fee };\n", js + "const Limit = 5000;\nmodule.exports = {\n  fee,\n  Limit,\n};\n", CodeUnused},
		{"a.js", js, js + "exports.Limit = 5000;\n", CodeUnused},
		{"a.ts", js, js + "export const Limit = 5000;\n", CodeUnused},
		{"a.rs", "fn fee() {}\n", "pub const Limit: u32 = 5000;\nfn fee() {}\n", CodeUnused},
		{"A.java", "class A {\n}\n", "class A {\n  static final int Limit = 5000;\n}\n", CodeUnused},

		{"a.py", py, "Limit = 5000\ndef fee(n):\n    return 499 * (n < Limit)\n", ""},
		{"a.py", "Limit = 4000\n" + py, "Limit = 5000\n" + py, ""},
		{"a.py", "def fee(n):\n    return n < Limit\n", "Limit = 5000\ndef fee(n):\n    return n < Limit\n", ""},
		{"a.py", "class Cart(Base):\n    rate = 1\n", "class Cart(Base):\n    rate = 1\n    Limit = 5000\n", ""},
		{"settings.py", "DEBUG = False\n", "DEBUG = False\nUSE_TZ = True\n", ""},
	} {
		expect(t, []File{{c.path, []byte(c.old), []byte(c.now), false, false}, test}, c.want, "only declares `Limit`")
	}
}
