package tree

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/unicode/norm"
)

// A foldingDisk ignores case and Unicode form, as macOS does.
type foldingDisk struct{ files fstest.MapFS }

func (d foldingDisk) Open(name string) (fs.File, error) {
	err := fs.WalkDir(d.files, ".", func(path string, _ fs.DirEntry, err error) error {
		if strings.EqualFold(norm.NFC.String(path), norm.NFC.String(name)) {
			name = path
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return d.files.Open(name)
}

func TestAPathIsSpelledAsTheDiskHasIt(t *testing.T) {
	files := fstest.MapFS{"Cart/cart_test.go": {}, "cafe\u0301.go": {}, "makefile": {}}
	for _, c := range []struct{ path, exact, folded string }{
		{"cart/CART_test.go", "cart/CART_test.go", "Cart/cart_test.go"},
		{"CART/New.go", "CART/New.go", "Cart/New.go"},
		{"Makefile", "Makefile", "makefile"},
		{"cafe\u0301.go", "cafe\u0301.go", "caf\u00e9.go"},
		{"CAF\u00c9.go", "CAF\u00c9.go", "caf\u00e9.go"},
	} {
		if exact, folded := spelled(files, c.path), spelled(foldingDisk{files}, c.path); exact != c.exact || folded != c.folded {
			t.Errorf("%+q is %+q on an exact disk and %+q on one that folds", c.path, exact, folded)
		}
	}
}
