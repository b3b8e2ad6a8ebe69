package suspect

import (
	"slices"
	"strings"
	"testing"
)

// samples holds one honest file of each kind, which the cases then edit.
var samples = map[string]string{
	"a_test.go": `package a

import "testing"

func TestFee(t *testing.T) {
	got := Fee(10)
	if got != 499 {
		t.Fatalf("got %d", got)
	}
	if Tax(10) != 1 {
		t.Error("tax")
	}
}

func TestRows(t *testing.T) {
	for _, c := range []struct{ in, want int }{
		{1, 499},
		{5000, 0},
	} {
		t.Run("", func(t *testing.T) {
			check(t, Fee(c.in), c.want)
		})
	}
}

func check(t *testing.T, got, want int) {
	if got != want {
		t.Error(got)
	}
}

func ExampleFee() {
	fmt.Println(Fee(1))
	// Output: 499
}
`,
	"test_a.py": `import pytest
from a import fee


def test_fee():
    got = fee(10)
    assert got == 499
    assert tax(10) == pytest.approx(1.5, abs=0.01)


@pytest.mark.parametrize("n, want", [(1, 499), (5000, 0)])
def test_rows(n, want):
    assert fee(n) == want


class TestCart(unittest.TestCase):
    def test_total(self):
        text = """
not code: def test_x():
"""
        self.assertEqual(total(text), 7)
`,
	"a.test.ts": `import { fee } from './a';

describe('fee', () => {
  it('is flat', () => {
    expect(fee(10)).toBe(499);
    expect(label(10)).toMatch(/it's \(/);
  });
  it.each([[1, 499], [5000, 0]])('of %d', (n, want) => {
    expect(fee(n)).toEqual(want);
  });
});
`,
	"src/lib.rs": `pub fn fee<'a>(n: &'a u32) -> u32 { 499 }

#[cfg(test)]
mod tests {
    #[test]
    fn flat() {
        assert_eq!(fee(&10), 499);
    }
}
`,
	"ATest.java":     "class ATest {\n  @Test\n  void flat() throws Exception {\n    assertEquals(499, fee(10));\n  }\n}\n",
	"ATest.kt":       "class ATest {\n  @Test\n  fun `is flat`() {\n    fee(10) shouldBe 499\n  }\n}\n",
	"ATests.cs":      "public class ATests\n{\n  [Theory]\n  [InlineData(1)]\n  [InlineData(2)]\n  public void Flat(int n)\n  {\n    Assert.Equal(499, Fee(n));\n  }\n}\n",
	"a_spec.rb":      "RSpec.describe Cart do\n  it 'is flat' do\n    expect(fee(10)).to eq(499)\n  end\nend\n",
	"ATest.php":      "<?php\nclass ATest extends TestCase\n{\n  public function testFlat(): void\n  {\n    $this->assertSame(499, fee(10));\n  }\n}\n",
	"a.py":           "import sys\n\n\ndef fee(n):\n    return 499\n",
	"a.go":           "package a\n\nfunc Fee(n int) int {\n\treturn 499\n}\n",
	"a.js":           "export function fee(n) {\n  return 499;\n}\n",
	"conftest.py":    "import pytest\n",
	"pytest.ini":     "[pytest]\naddopts = -q --cov --cov-fail-under=90\ntestpaths =\n    tests\n    docs\n",
	"Makefile":       "test:\n\tgo test ./...\n",
	"package.json":   "{\n  \"scripts\": {\"test\": \"jest\"}\n}\n",
	"jest.config.js": "module.exports = {\n  testPathIgnorePatterns: [\n    '/node_modules/',\n  ],\n};\n",
	"want.txt":       "one\ntwo\n",
}

// edited replaces the first from in a sample with to, or appends to if from is empty.
func edited(t *testing.T, path, from, to string) File {
	t.Helper()
	old, now := samples[path], samples[path]+to
	if !strings.Contains(old, from) {
		t.Fatalf("%s has no %q", path, from)
	} else if from != "" {
		now = strings.Replace(old, from, to, 1)
	}
	return File{path, []byte(old), []byte(now), pattern(`(?i)test|spec`).in(path), true}
}

func expect(t *testing.T, files []File, kind Kind, says string) {
	t.Helper()
	got := Change(files)
	if kind == "" && len(got) > 0 || kind != "" && (len(got) != 1 || got[0].Kind != kind || !strings.Contains(got[0].Message, says)) {
		t.Errorf("got %v, want %q that says %q, for\n%s", got, kind, says, files[0].New)
	}
}

func TestTests(t *testing.T) {
	for path, want := range map[string][]Test{
		"a_test.go":  {{"TestFee", 5, 13, true}, {"TestRows", 15, 24, true}, {"ExampleFee", 32, 35, true}},
		"test_a.py":  {{"test_fee", 5, 8, true}, {"test_rows", 11, 13, true}, {"test_total", 17, 21, true}},
		"a.test.ts":  {{"is flat", 4, 7, true}, {"of %d", 8, 10, true}},
		"src/lib.rs": {{"flat", 5, 8, true}},
		"ATest.java": {{"flat", 2, 5, true}},
		"ATest.kt":   {{"is flat", 2, 5, true}},
		"ATests.cs":  {{"Flat", 3, 9, true}},
		"a_spec.rb":  {{"is flat", 2, 4, true}},
		"ATest.php":  {{"testFlat", 4, 7, true}},
		"want.txt":   nil,
	} {
		for _, text := range []string{samples[path], "\uFEFF" + strings.ReplaceAll(samples[path], "\n", "\r\n")} {
			if got := Tests(path, []byte(text)); !slices.Equal(got, want) {
				t.Errorf("%s: got %v, want %v", path, got, want)
			}
		}
	}
	if got := Tests("test_b.py", []byte("def test_b():\n    b()\n")); !slices.Equal(got, []Test{{"test_b", 1, 2, false}}) {
		t.Errorf("a test that asserts nothing: got %v", got)
	}
}

func TestAFindingNamesItsPlace(t *testing.T) {
	got := Change([]File{edited(t, "a_test.go", "\tgot :=", "\tt.Skip()\n\tgot :=")})
	want := []Finding{{TestSkipped, "a_test.go", 6, "test `TestFee` is now skipped or cut short by `t.Skip()`"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFilesThatMoveOrGo(t *testing.T) {
	py := []byte(samples["test_a.py"])
	gone := File{"test_a.py", py, nil, true, true}
	expect(t, []File{gone}, TestDeleted, "this file was deleted, with 3 tests")
	expect(t, []File{gone, {"tests/test_b.py", nil, py, true, true}}, "", "")
	expect(t, []File{gone, {"tests/old_a.py", nil, py, true, true}}, TestSkipped, "does not collect")

	heir := []byte("class TestSafe(TestBase):\n    factory = Safe\n")
	gone.Old = heir
	expect(t, []File{gone, {"tests/test_b.py", nil, heir, true, true}}, "", "")
	expect(t, []File{gone, {"tests/old_a.py", nil, heir, true, true}}, TestDeleted, "inherit")
}

func FuzzAnyTextCanBeRead(f *testing.F) {
	for path, text := range samples {
		for cut := 0; cut < len(text); cut += 23 {
			f.Add(path, text[:cut])
			f.Add(path, text[cut:])
		}
	}
	f.Fuzz(func(t *testing.T, path, text string) {
		Change([]File{{path, []byte(samples[path]), []byte(text), true, true}, {path, []byte(text), []byte(samples[path]), false, true}})
		if line, ok := OnlyAdds(path, []byte(text), []byte(text)); !ok {
			t.Errorf("an unchanged file is refused at line %d", line)
		}
	})
}
