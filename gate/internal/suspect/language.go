package suspect

// A language says how to find tests in one kind of file. The first group that matches in a pattern is the name.
type language struct {
	files     pattern
	collected pattern // the file names that a runner picks up, where the name matters
	comment   pattern
	text      pattern // a string or the like
	function  pattern
	testName  pattern // a function is a test by its name,
	testMark  pattern // or by an annotation
	testCall  pattern // a test that is declared by a call
	group     pattern // a class, module or describe
	skip      pattern
	redefines bool // a second function of the same name replaces the first
}

const (
	slashes    = `//.*|/\*(?s:.*?)(?:\*/|\z)`
	double     = `"(?:\\.|[^"\\\n])*"`
	quoted     = double + `|'(?:\\.|[^'\\\n])*'`
	triple     = `"""(?s:.*?)"""|`
	character  = `|'(?:\\[^\n][^'\n]{0,8}|[^'\\\n])'`
	class      = `^[ \t]*(?:\w+ )*(?:class|object|module|mod) (\w+)`
	method     = `^[ \t]*(?:[@\[].*[\]\w)] )?(?:(?:public|private|protected|internal|static|async) [\w<>\[\],.? ]*?|void )(\w+)\(`
	callOption = `(?:\.\w+)*[ \t]*[(\x60]`
)

var languages = []language{{
	files: `\.go$`, collected: `(?:^|/)[^_./][^/]*_test\.go$`, comment: slashes, text: double + character + `|\x60[^\x60]*\x60`,
	function: `^func (?:\([^)]*\) )?(\w+)|^\t+(\w+) := func\(`, testName: `^(?:Test|Fuzz|Example)(?:[^a-z]|$)`,
	skip: `(?:\b[tf]b?|\.T\(\))\.Skip(?:f|Now)?\(`,
}, {
	files: `\.py$`, collected: `(?:^|/)(?:test[^/]*|[^/]*_test)\.py$`, comment: `#.*`, text: triple + `'''(?s:.*?)'''|` + quoted,
	function: `^[ \t]*(?:async )?def (\w+)`, testName: `^test`, group: class, redefines: true,
	skip: `\b(?:mark|pytest|unittest)\.(?:skip\w*|xfail|importorskip)|@skip\w*|expectedFailure|\b[sS]kipTest\b|__test__ = False`,
}, {
	files: `\.[cm]?[jt]sx?$`, collected: `[._-](?:test|spec)\.\w+$|(?:^|/)(?:__tests__|test)/`, comment: slashes,
	text:     quoted + `|\x60(?:\\(?s:.)|[^\x60\\])*\x60|[(,=:] ?/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/*\\\n\[])(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n\[])*/`,
	function: `^[ \t]*(?:export )?(?:(?:async )?function (\w+)|(?:const|let|var) (\w+) = (?:async )?(?:function|\(.*=>|\w+ =>))`,
	testCall: `^[ \t]*(?:await )?(?:[xf]?it|x?test|specify|t\.test)` + callOption, group: `^[ \t]*(?:test\.)?(?:[xf]?describe|context|suite)` + callOption,
	skip: `\b(?:it|test|describe|context|suite|this|t|ctx)(?:\.\w+)*\.(?:skip|skipIf|runIf|todo|failing|fails|fixme)\b|\bx(?:it|test|describe)\b|` +
		`, \{ ?(?:skip|todo): [^f]`,
	redefines: true,
}, {
	files: `\.rs$`, comment: slashes, text: `\br##"(?s:.*?)"##|\br#"(?s:.*?)"#|\br"[^"]*"|"(?:\\(?s:.)|[^"\\])*"` + character,
	function: `^[ \t]*(?:#\[.*\] )?(?:pub\S* )?(?:async )?fn (\w+)`, testMark: `#\[(?:\w+::)*(?:test|rstest|test_case)\b`, group: class,
	skip: `#\[(?:cfg_attr\(.*)?ignore\b|#\[cfg\((?:any\(\)|false|FALSE|not\(test\))`,
}, {
	files: `\.(?:java|kts?)$`, comment: slashes, text: triple + double + character,
	function: `^[ \t]*(?:@?\w+ )*fun (\w+|\x60.*\x60)|` + method, testMark: `@(?:[\w.]+\.)?(?:Parameterized|Repeated)?Test\b`, group: class,
	skip: `@(?:[\w.]+\.)?(?:Disabled|Ignore\b|Enabled[OIF])|\bassume(?:True|False|That)\(|\benabled ?= ?false`,
}, {
	files: `\.cs$`, comment: slashes, text: triple + `@"(?:""|[^"])*"|` + double + character,
	function: method, testMark: `[\[,] ?(?:\w*Fact|\w*Theory|Test|TestCase|TestCaseSource|\w*TestMethod)\b`, group: class,
	skip: `\bSkip ?= ?"|[\[,] ?(?:Ignore|Explicit)\b|\bAssert\.(?:Ignore|Inconclusive|Skip|Pass)|\bSkip\.If`,
}, {
	files: `\.rb$`, collected: `_(?:spec|test)\.rb$|(?:^|/)test_[^/]*$`, comment: `#.*|^=begin(?s:.*?)^=end`,
	text:     quoted + `|<<[~-]['"]?[A-Z_]+(?s:.*?)^[ \t]*[A-Z_]+$|[(,~] ?/(?:\\.|[^/\\\n])+/`,
	function: `^[ \t]*def (\w+)`, testName: `^test_`, testCall: `^[ \t]*(?:[xf]?it|x?specify|test|scenario)(?:\(| ["'{]| do\b)`,
	group: class + `|^[ \t]*(?:RSpec\.)?[xf]?(?:describe|context)[ (]`, redefines: true,
	skip: `^[ \t]*(?:skip|pending|omit)(?:$|\(| ["'iu])|\bx(?:it|specify|describe|context)\b|, (?::skip|:pending|skip:|pending:)`,
}, {
	files: `\.php$`, collected: `Test\.php$`, comment: slashes + `|#(?:[^\[\n].*)?$`, text: quoted,
	function: `^[ \t]*(?:\w+ )*function (\w+)`, testName: `^test`, testMark: `#\[Test\]|@test\b`, testCall: `^(?:it|test)\(`, group: class,
	skip: `markTest(?:Skipped|Incomplete)|\)->(?:skip|todo)\(`,
}}

// otherFiles reads scripts and settings.
var otherFiles = language{comment: `(?:^|[ \t])#.*|^[ \t]*//.*|<!--(?s:.*?)-->`, text: quoted}

// These patterns hold for every language.
const (
	assertion pattern = `\b_*(?:debug_|prop_)?(?:[aA]ssert|refute)\w*|[a-z]Assert\w*|\b(?:[eE]xpect(?:Exception\w*|TypeOf|Type|Error|Output\w*|s)?|verify\w*|Verify\w*) ?[({<]|` +
		`\b(?:require|expect)\.\w+\(|\bis_expected\b|[. ](?:[sS]hould(?:[A-Z_]\w*)?|must_\w+|wont_\w+)[ .(]|\b(?:raises|warns|deprecated_call|fail\w*)\(|` +
		`(?:\b[tbf]b?|\.T\(\))\.(?:Error|Fatal|Fail)\w*\(|\bt\.(?:is|not|ok|true|false|\w*[eE]qual|same|like|match|regex|throws\w*|snapshot)\(|` +
		`\b(?:s|suite)\.(?:Require|\w*Equal\w*|True|False|\w*Error|\w*Nil|Len|Contains)\(|^[ \t]*(?:strictEqual|deep\w*Equal|equal|ok)\(|` +
		`should_panic|\(expected ?=|ExpectedException|ExpectedResult`
	// mayFail is a test's other ways to fail: it throws, hands its t on, or calls a helper that is named like a check.
	mayFail pattern = `\b(?:raise|throw|panic|unreachable|unwrap\w*)\b|\?;|[(,]\s*t[,)]|\bdone\(\w|[(,] ?done\)|\.(?:get|find)(?:All)?By[A-Z]|` +
		`(?i:\b_?(?:check|must|ensure|validate|compare|expect|test|run_?\w*(?:test|case))\w*!?\()`
	// promise is how a test says, in its name or a comment, that to run to its end is all that it checks.
	promise pattern = `(?i)(?:no|not|n.?t|never|without)[ _]?(?:\w+ )?(?:crash|panic|throw|raise|fail|error|exception|hang|block|deadlock|leak|warn)|compil|\bvar _ \w|smoke|\brace|[a-z_](?-i:Race)`
	focus   pattern = `\b(?:it|test|describe|context|suite)(?:\.\w+)*\.only\b|^[ \t]*f(?:it|describe|context)(?:\( ?| )["'\x60]|, (?::focus|focus: true)`
	word    pattern = `\w+`
)
