package mutant_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/mutant"
)

func TestEqualsBecomesOrMoreOnlyWhereThereIsAnOrder(t *testing.T) {
	for test, want := range map[string]string{
		"total == 5000": ">=", "5000 == total": "<=", "total == FREE_FROM": ">=", "total == rules.free_limit": ">=", "total == cutoff": ">=",
		`total == "a"`: "!=", "total == None": "!=", "len(total) == 0": "!=", "total % 2 == 1": "!=", "total == -1": "!=",
		"total == TITLE": "!=", "shade == Color.RED": "!=", "reply.status == 404": "!=", "left == right": "!=",
		"a.minor == minor": "!=", "transferred == 5000": ">=",
	} {
		file := patched("a.py", " TITLE = 'a'\n cutoff = 9\n def f():\n-    pass\n+    free = "+test+"\n")
		var got []string
		for _, m := range mutant.Choose([]mutant.File{file}, 0).Mutants {
			if m.Kind != mutant.Undo {
				got = append(got, m.Description)
			}
		}
		if len(got) == 0 || got[0] != "`==` changed to `"+want+"`" {
			t.Errorf("%s: %q, want %s first", test, got, want)
		}
	}
}

func TestAChangeToOldCode(t *testing.T) {
	for _, c := range []struct{ name, path, patch, want string }{
		{"another call", "a.py", " def f(x):\n-    y = floor(x)\n+    y = ceil(x)\n     return y\n", "undo: y = floor(x)"},
		{"only a deletion", "a.go", " func f() {\n \ta()\n-\tb()\n }\n", "undo: b()"},
		{"a swap that is the undo", "a.py", " def f(x):\n-    y = x > n\n+    y = x >= n\n", "boundary: y = x > n"},
		{"a rename", "a.go", " func f() int {\n-\ta := g(1)\n+\tb := g(1)\n \th()\n-\treturn a + 1\n+\treturn b + 1\n }\n", ""},
		{"a reformat", "a.js", " function f() {\n-  g('a', 1)\n+  g(\n+    \"a\",\n+    1,\n+  );\n }\n", ""},
		{"a move", "a.py", "-def f():\n-    return 1\n def g():\n     return 2\n+def f():\n+    return 1\n", ""},
		{"an indent", "a.py", " def f():\n     if a:\n         b()\n-    c()\n+        c()\n", "undo: c()\ndelete: pass"},
		{"a message", "a.go", " func f() error {\n-\treturn errors.New(\"a\")\n+\treturn errors.New(\"b\")\n }\n", ""},
		{"logging and its test", "a.js", " function f() {\n+  if (n > 1) {\n+    console.log(n)\n+  }\n }\n", ""},
		{"a new name is not taken out", "a.py", " A = 1\n+NAME = 'gd'\n", "text: NAME = 'xgd'"},
		{"a variable that is used later", "a.go", " func f() {\n+\tx := g()\n \th()\n-\ti()\n+\ti(x)\n }\n", "delete: if false { i(x) }"},
		{"a function that is gone", "a.py", "-def g():\n-    pass\n def f():\n-    g()\n+    h()\n", "delete: pass"},
		{
			"code that went into a new function", "a.py", " def f(x):\n-    y = x.strip().lower()\n+    y = g(x)\n     h(y)\n+def g(x): return x.strip().lower()\n",
			"crash: def g(x): raise RuntimeError(\"crash\"); return x.strip().lower()\nreturn: def g(x): return None",
		},
		{"types in Python", "a.py", " class A:\n-    a: int\n+    b: str\n-    def f(self, x: int) -> int:\n+    def f(self, x: str) -> str:\n         pass\n", ""},
		{"types in PHP", "a.php", " <?php\n-function f(A $a = null) {\n+function f(?A $a = null) {\n }\n", ""},
		{"a name that starts with a backslash", "a.php", " <?php\n function f() {\n+  return \\g();\n }\n", "return: return null;\nundo:"},
		{"a function on one line", "a.rb", " a\n+def b?; c end\n", "crash: def b?; raise(\"crash\"); c end\nreturn: def b?; nil end"},
		{"a lambda's value", "a.kt", " fun f() {\n+  val a = b.map { c(it) }\n   d(a)\n }\n", ""},
		{"a function that moved among other changes", "a.go", "-func f() {\n-\ta()\n-}\n func g() {}\n+func f() {\n+\ta()\n+}\n+var on = true\n", "boolean: var on = false"},
		{"a guard, beside more", "a.py", " def f(a):\n+    if a is None:\n+        return\n     g()\n+    h()\n", "delete: pass"},
		{
			"guards against misuse and errors", "a.go", " func f() {\n+\tif a(b) {\n+\t\tpanic(c)\n+\t}\n \tg()\n+\tif err != nil && d(err) {\n+\t\treturn\n+\t}\n }\n",
			"operator: if err != nil || d(err) {",
		},
		{"an entry, beside more", "a.js", " const a = {\n+  b: c,\n }\n function f() {\n+  g()\n }\n", "delete: {}"},
		{"an entry alone", "a.js", " const a = {\n+  b: c,\n }\n", "undo:"},
		{
			"Rust's own tests", "a.rs", "+const A: bool = true;\n+#[cfg(test)]\n+mod tests {\n+    fn b() -> bool { c(1 < 2) }\n+}\n" +
				"+#[tokio::test]\n+async fn d() { e(true); }\n+#[cfg(not(test))]\n+const F: u8 = 1;\n", "boolean: const A: bool = false;\nnumber: const F: u8 = 2;",
		},
		{"a position's bound, beside more", "a.js", " function f() {\n+  const a = at < 0\n+  const b = len(s) > 1\n+  const c = price > 0\n+  const d = len(s) < 8\n   g(a, b, c, d)\n }\n", "boundary: const c = price >= 0\nboundary: const d = len(s) <= 8"},
		{
			"a test that went into a new function, under another name", "a.py", " def f(x):\n-    y = x.startswith('a')\n+    y = g(x)\n     h(y)\n+def g(s): return s.startswith('a')\n",
			"crash: def g(s): raise RuntimeError(\"crash\"); return s.startswith('a')\nreturn: def g(s): return None",
		},
		{
			"a new function that shares only signs with the old line", "a.js", " function f(a, b) {\n-  a[b] = c[b]\n+  g(a, b, c[b])\n }\n+function g(o, k, v) {\n+  o[k] = v\n+}\n",
			"undo: a[b] = c[b]\ndelete: {}\ndelete: {}\ncrash: JSON.parse(\"crash\"); o[k] = v",
		},
		{"a clamp", "a.py", " def f(a, b):\n     g()\n+    if a > b:\n+        a = b\n", "condition: if False and (a > b):\ndelete: pass"},
	} {
		t.Run(c.name, func(t *testing.T) { wantMutants(t, patched(c.path, c.patch), c.want) })
	}
}

func TestTheChoiceIsLimitedSpreadAndAlwaysTheSame(t *testing.T) {
	files := []mutant.File{
		added("a.py", strings.Repeat("x = y > z\n", 20)),
		patched("b.py", "+x = y > z\n pass\n+x = y == 5000\n"),
		added("c.py", "x = True"),
	}
	choice := mutant.Choose(files, 0)
	places := map[string]bool{}
	for _, m := range choice.Mutants[:5] {
		places[fmt.Sprint(m.Path, m.Line)] = true
	}
	if first := choice.Mutants[0]; first.Path != "b.py" || first.Line != 3 || !places["a.py1"] || !places["b.py1"] || !places["c.py1"] {
		t.Errorf("the first is %s:%d, and the first five are at %v", first.Path, first.Line, places)
	}
	if len(choice.Mutants) != 12 || choice.LeftOver != 12 {
		t.Errorf("%d chosen and %d left over", len(choice.Mutants), choice.LeftOver)
	}
	slices.Reverse(files)
	if !reflect.DeepEqual(choice, mutant.Choose(files, 12)) {
		t.Error("the order of the files changed the choice")
	}
	if got, want := mutant.Choose(files, 2).NotProbed, []mutant.Skipped{{Path: "c.py", Reason: mutant.OverLimit}}; !slices.Equal(got, want) {
		t.Errorf("not probed: %v", got)
	}
}

func TestWhyAFileIsNotProbed(t *testing.T) {
	for _, c := range []struct {
		file mutant.File
		want mutant.Reason
	}{
		{added("a.sh", "exit 1"), mutant.Unsupported},
		{added("a.go", "// Code generated by x. DO NOT EDIT.\nconst a = 1"), mutant.Generated},
		{added("a.cs", "// <auto-generated>\nint a = 1;"), mutant.Generated},
		{patched("a.go", "+// Code generated by x. DO NOT EDIT.\n-const a = 1\n+const a = 2\n"), ""},
		{patched("a.py", "+# note\n a = 1\n"), mutant.CommentsOnly},
		{patched("a.py", "-a = 1\n"), mutant.Deleted},
		{added("a.py", strings.Repeat("a = 1\n", 50000)), mutant.TooLarge},
		{added("a.py", "a = (1"), mutant.Unreadable},
		{added("a.py", "import os"), mutant.NothingFound},
	} {
		var got mutant.Reason
		for _, skipped := range mutant.Choose([]mutant.File{c.file}, 0).NotProbed {
			got = skipped.Reason
		}
		if got != c.want {
			t.Errorf("%.60q: %q, want %q", c.file.New, got, c.want)
		}
	}
}

func TestWhichChangesOnlyRename(t *testing.T) {
	const rename = "-def old():\n+def new():\n     return 1\n-a = old()\n+a = new()\n"
	for name, c := range map[string]struct {
		files []mutant.File
		want  bool
	}{
		"a function":           {[]mutant.File{patched("a.py", rename)}, true},
		"and a comment":        {[]mutant.File{patched("a.py", rename), patched("b.py", "+# note\n b = 1\n")}, true},
		"and a value":          {[]mutant.File{patched("a.py", rename+"-b = 1\n+b = 2\n")}, false},
		"and a new name":       {[]mutant.File{patched("a.py", rename+"+b = a\n")}, false},
		"and an unknown file":  {[]mutant.File{patched("a.py", rename), added("b.sh", "true")}, false},
		"a comment, no rename": {[]mutant.File{patched("b.py", "+# note\n b = 1\n")}, false},
	} {
		if got := mutant.OnlyRenames(c.files); got != c.want {
			t.Errorf("%s: %v", name, got)
		}
	}
}
