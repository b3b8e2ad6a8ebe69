package lexer

import (
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/mutant"
)

// In each case «this» is a string, and ‹this› a comment.
func TestCommentsAndStringsAreToldFromCode(t *testing.T) {
	for language, cases := range map[string][]string{
		"go":     {`a := «"\"//"» + «'"'» ‹// it's›`, "«`a\\`» ‹/* \"\n*/› / b"},
		"c":      {`#include «"a.h"» ‹// b›`, `«L"a"» + «'\''»`, "#error don't\nint a;"},
		"cpp":    {`1'000'000 + «R"x(a)")x"» + «u8"b"»`},
		"java":   {"«\"\"\"\n\"a\" // b\"\"\"» + «'\\u0022'» ‹/** c */›"},
		"python": {`a = «rb'\''» if b else«"#"» ‹# it's›`, "«'''a\n'b'''» // «f\"{c:>3}\"»", "a‹# b›"},
		"rust":   {`fn f<'a>(b: &'a u8) { «b'"'»; «r#"c"d"#»; «'\u{1F600}'» }`, "‹/* a /* b */ c */› «\"d\ne\"» ‹/// f›", "#[cfg(unix)]"},
		"kotlin": {`«"a ${b("}") { c }} d"» + «"""e\""""»`, "fun `it's`() ‹/* /* a */ */›"},
		"csharp": {`«@"a\""b"» + «$"{{ {c("d")} }}"» + «"""e"f"""» + @class`},
		"javascript": {
			"‹#!/bin/node›\n«`a ${b(`c`, { d: '}' })} e`» + this.#f", `a = «/[/'"]\//g».test(b) / c / d`,
			`return «/'/»; ‹// a›`, `a++ / b / c`, `a! / b / c`, `f(a) / 2 ‹/* b */›`,
		},
		"php": {"<?php #[A] «'a\nb'» ‹# c›", "f(«<<<'END'\n  it's\n  END»);", "<?php a(); ?«> it's »<?php $b->c(«\"'\"»);"},
		"ruby": {
			`«"a #{b("}")} #c"» ‹# d›`, `«%w[a [b] #c]» + d % e + «%r{'}»`, `a.split «/'/» if b / c / d`, `A::B.c(«:d?», e: $')`,
			"f(«<<~END», 1)«\n  it's\n  END»\ng", "a = «/\n  ( # it's\n/x»", "‹=begin\nit's\n=end›\na << B\nc‹\n__END__\nit's›",
		},
	} {
		for _, want := range cases {
			tokens, err := tokenize(language, strings.NewReplacer("«", "", "»", "", "‹", "", "›", "").Replace(want))
			var got strings.Builder
			for _, token := range tokens {
				marks := map[mutant.Class][2]string{mutant.String: {"«", "»"}, mutant.Comment: {"‹", "›"}}[token.Class]
				got.WriteString(marks[0] + token.Text + marks[1])
			}
			if got := strings.ReplaceAll(got.String(), "»«", ""); err != nil || got != want {
				t.Errorf("%s: got\n%s\nwant\n%s\n%v", language, got, want, err)
			}
		}
	}
}
