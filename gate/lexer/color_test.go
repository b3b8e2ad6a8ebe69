package lexer

import "testing"

func TestEachByteGetsAColor(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"a.go", `if f("é", 10) // if`, "kk.c.ssss..nn..#####"},
		{"a.py", "type = None # x", ".......kkkk.###"},
		{"a.yml", "if: 'x' # y", "....sss.###"},
		{"a.txt", "if 1", "...."},
	} {
		var got []byte
		for _, kind := range Colors(c.file, c.text) {
			got = append(got, ".#sknc"[kind])
		}
		if string(got) != c.want {
			t.Errorf("%s: got %s, want %s", c.text, got, c.want)
		}
	}
}
