package mutant

import (
	"bytes"
	"go/parser"
	gotoken "go/token"
	"testing"
)

func TestOnlyComments(t *testing.T) {
	for _, c := range []struct {
		path, old, now string
		want           bool
	}{
		{"a.go", "var a = 1", "// A.\nvar a  =  1 /* b */\n\n", true},
		{"a.go", "var a = 1\n", "\ufeffvar a = 1\r\n", true},
		{"a.go", `var a = "// a"`, `var a = "// b"`, false},
		{"a.go", "package a", "//go:build linux\n\npackage a", false},
		{"a.go", "// int a;\nimport \"C\"", "// long a;\nimport \"C\"", false},
		{"a.py", "def f():\n  a()\n", "def f():\n    '''Doc.'''\n    a()  # b\n", true},
		{"a.py", "class A:\n  '''a'''\nb()", "class A:\n  '''b'''\nb()", true},
		{"a.py", "if a:\n  b()\nc()\n", "if a:\n  b()\n  c()\n", false},
		{"a.py", "f(\n  '''a'''\n)", "f(\n  '''b'''\n)", false},
		{"a.py", "f(a, b)", "f(\n  a,\n  b\n)", true},
		{"a.js", "function f() { return a }", "function f() { return\na }", false},
		{"a.ts", "f(a)", "// @ts-ignore\nf(a)", false},
		{"a.jsx", "x = <a>http://a</a>", "x = <a>http://b</a>", false},
		{"a.rb", "a = 'b'", "# frozen_string_literal: true\na = 'b'", false},
		{"a.rs", "fn f() {}", "/// Doc.\nfn f() {}", true},
		{"a.rs", "fn f() {}", "#[cfg(unix)]\nfn f() {}", false},
		{"a.c", "#define A 1\n", "#define A 2\n", false},
		{"a.php", "<?php\nf();", "<?php\n/** Doc. */\nf(); # a", true},
		{"a.yaml", "a: 1", "a: 1 # b", false},
		{"a.py", "", "# a", false},
	} {
		if got := OnlyComments(File{Path: c.path, Old: []byte(c.old), New: []byte(c.now)}); got != c.want {
			t.Errorf("%s: %q to %q: %v", c.path, c.old, c.now, got)
		}
	}
}

func TestBrokenIsNilWhereItWouldProveNothing(t *testing.T) {
	for _, c := range []struct {
		path, text string
		proves     bool
	}{
		{"a.py", "a = 1", true},
		{"a.rb", "a = 1", true},
		{"a.php", "<?php f(); ?>", true},
		{"a.ts", "export type A = 1\nexport const a = 1", true},
		{"a.ts", "export enum A { B }", true},
		{"a.ts", "export { a } from './a'", true},
		{"a.ts", "import { B } from './b'\nexport type A =\n  | 1\n  | B\nexport interface C {\n  d(): void\n}\nexport type { B }", false},
		{"a.d.ts", "export const a: number", false},
		{"a.h", "int a;", false},
		{"a.sql", "select 1", false},
		{"a.py", "", false},
	} {
		got := Broken(File{Path: c.path, New: []byte(c.text)})
		if (got != nil) != c.proves || c.proves && (len(got) <= len(c.text) || !bytes.Contains(got, []byte(c.text))) {
			t.Errorf("%s %q: %q", c.path, c.text, got)
		}
	}
}

func TestBrokenGoDoesNotParse(t *testing.T) {
	if _, err := parser.ParseFile(gotoken.NewFileSet(), "a.go", Broken(File{Path: "a.go", New: []byte("package a // b")}), 0); err == nil {
		t.Error("it parses")
	}
}

func TestWithNoLexerNothingIsProbed(t *testing.T) {
	defer Register(tokenizer)
	Register(nil)
	file := File{Path: "a.go", Old: []byte("var a"), New: []byte("var a // b")}
	if got := Choose([]File{file}, 0).NotProbed; len(got) != 1 || got[0].Reason != NoLexer || OnlyComments(file) {
		t.Errorf("not probed: %v", got)
	}
}
