package plain

import "testing"

func TestWording(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Decode("\ufeffé"), "é"},
		{Decode("\xff\xfea\x00\xe9\x00"), "aé"},
		{Decode("\xfe\xff\x00a\x00"), "a\ufffd"},
		{Decode("a\xff"), "a\xff"},
		{Count(0, "plan"), "0 plans"},
		{Count(1, "plan"), "1 plan"},
		{Dollars(0, 2), "$0.00"},
		{Dollars(0.004, 2), "<$0.01"},
		{Dollars(0.004, 4), "$0.0040"},
		{Dollars(-1.256, 2), "-$1.26"},
		{Clip("héllo", 5), "héllo"},
		{Clip("héllo", 4), "hél…"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
