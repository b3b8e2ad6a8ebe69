package view

import "testing"

func TestTextCanNeitherDrawNorPassForALabel(t *testing.T) {
	got := Table([]Row{{Label: "Claim", Texts: []Text{{Text: "税 \x1b[2J\u202e\u009b\r\ngd runs  true\rx\xff"}}}})
	want := "  Claim  税 \\x1b[2J\\u202e\\u009b\n         gd runs  true\\rx\uFFFD\n"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
