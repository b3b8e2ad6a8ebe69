package mutant

import (
	"path"
	"slices"
	"strings"
)

// A language has what differs between languages. Lists of words are separated by spaces.
type language struct {
	name       string
	extensions string
	// semicolons says that a line's end does not end a statement, and indented that indentation shows the blocks.
	semicolons, indented bool
	// function is the word that declares one. Where it may be left out, bare is set.
	function string
	bare     bool
	// crash is a statement that fails when it runs. Where compilers mind unreachable code, it hides that it must fail.
	crash string
	// nothing replaces a deleted statement. Where it holds %s, the statement stays but does not run, so that the names
	// which it uses are still used.
	nothing string
	// never replaces a condition, which goes in the place of %s.
	never string
	// zeros pairs result types with a value to return in place of the right one. "*" stands for any other type.
	zeros string
}

const (
	neverInC  = "false && (%s)"
	crashInC  = "*(volatile int *)0 = 0;"
	crashInJS = `JSON.parse("crash");`
)

var languages = []language{
	{name: "go", extensions: ".go", function: "func", crash: `panic("crash");`, nothing: "if false { %s }", never: neverInC},
	{
		name: "python", extensions: ".py", indented: true, function: "def", crash: `raise RuntimeError("crash")`,
		nothing: "pass", never: "False and (%s)", zeros: "* None",
	},
	{
		name: "ruby", extensions: ".rb", indented: true, function: "def", crash: `raise("crash")`,
		nothing: "nil", never: neverInC, zeros: "* nil",
	},
	{
		name: "javascript", extensions: ".js .jsx .mjs .cjs", function: "function", bare: true, crash: crashInJS,
		nothing: "{}", never: neverInC, zeros: "* undefined",
	},
	{
		name: "typescript", extensions: ".ts .tsx .mts .cts", function: "function", bare: true, crash: crashInJS,
		nothing: "{}", never: "Boolean(0) && (%s)", zeros: "* undefined",
	},
	{
		name: "rust", extensions: ".rs", semicolons: true, function: "fn", crash: `if true { panic!("crash"); }`,
		nothing: "if false { %s }", never: neverInC,
		zeros: `bool false Option None Vec Vec::new() String String::new() str "" f32 0.0 f64 0.0 ` +
			"i8 0 i16 0 i32 0 i64 0 i128 0 isize 0 u8 0 u16 0 u32 0 u64 0 u128 0 usize 0 Result Ok(Default::default())",
	},
	{
		name: "java", extensions: ".java", semicolons: true, bare: true, crash: `Integer.parseInt("crash");`,
		nothing: "{}", never: neverInC, zeros: "boolean false byte 0 short 0 char 0 int 0 long 0 float 0 double 0 * null",
	},
	{
		name: "kotlin", extensions: ".kt", function: "fun", crash: `"crash".toInt();`, nothing: "Unit", never: neverInC,
		zeros: `Boolean false Int 0 Long 0L Double 0.0 Float 0f String "" List emptyList() Set emptySet() Map emptyMap()`,
	},
	{
		name: "csharp", extensions: ".cs", semicolons: true, bare: true, crash: `int.Parse("crash");`,
		nothing: "{}", never: neverInC, zeros: "* default",
	},
	{
		name: "php", extensions: ".php", semicolons: true, function: "function", crash: `throw new \Error("crash");`,
		nothing: "{}", never: neverInC, zeros: `bool false int 0 float 0 string "" array [] mixed null`,
	},
	{name: "c", extensions: ".c", semicolons: true, bare: true, crash: crashInC, nothing: "if (0) { %s }", never: "0 && (%s)", zeros: "* 0"},
	{
		name: "cpp", extensions: ".cc .cpp .cxx " + headers, semicolons: true, bare: true, crash: crashInC,
		nothing: "if (0) { %s }", never: "0 && (%s)", zeros: "bool 0 int 0 long 0 unsigned 0 size_t 0 float 0 double 0 * {}",
	},
}

const headers = ".h .hh .hpp .hxx"

// languageOf is nil for a file in any other language.
func languageOf(name string) *language {
	at := slices.IndexFunc(languages, func(l language) bool { return among(path.Ext(name), l.extensions) })
	if at < 0 {
		return nil
	}
	return &languages[at]
}

func (l *language) is(names string) bool { return among(l.name, names) }

// among reports whether a list of words holds the word.
func among(word, list string) bool {
	for from := 0; word != ""; {
		at := strings.Index(list[from:], word)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(word)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return true
		}
		from = start + 1
	}
	return false
}
