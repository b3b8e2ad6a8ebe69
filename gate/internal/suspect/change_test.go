package suspect

import "testing"

func TestShortcuts(t *testing.T) {
	for _, c := range []struct {
		path, from, to string
		kind           Kind
		says           string
	}{
		{"a_test.go", "func TestFee", "func testFee", TestSkipped, "no longer runs"},
		{"a_test.go", "package a", "//go:build never\n\npackage a", TestSkipped, "go:build never"},
		{"a_test.go", "\tgot :=", "\treturn\n\tgot :=", TestSkipped, "`return`"},
		{"a_test.go", "\t\t\tcheck(", "\t\t\tif c.in == 5000 {\n\t\t\t\treturn\n\t\t\t}\n\t\t\tcheck(", TestSkipped, "TestRows"},
		{"a_test.go", "t.Fatalf", "t.Logf", TestLoosened, "lost 1 assertion"},
		{"a_test.go", "got != 499", "got < 0", TestLoosened, "loosened"},
		{"a_test.go", "got != 499", "false && got != 499", TestLoosened, "no longer fail"},
		{"a_test.go", "\t\t{5000, 0},\n", "", TestLoosened, "lost 1 case, such as `{5000, 0}`"},
		{"a_test.go", "t.Error(got)", "t.Log(got)", TestLoosened, "share lost 1 assertion"},
		{"a_test.go", "\t// Output: 499\n", "", TestSkipped, "ExampleFee"},
		{"a_test.go", "", "func TestNew(t *testing.T) {}\n", TestHollow, "is empty"},
		{"a_test.go", "", "func TestNew(t *testing.T) {\n\t_ = Fee(1)\n}\n", TestHollow, "asserts nothing"},
		{"a_test.go", "", "func TestNew(t *testing.T) {\n\tt.Skip()\n\tcheck(t, 1, 2)\n}\n", TestHollow, "always skipped"},
		{"a_test.go", "", "func TestMain(m *testing.M) {\n\tm.Run()\n\tos.Exit(0)\n}\n", ChecksWeakened, "os.Exit(0)"},
		{"a_test.go", "", "func TestMain(m *testing.M) {\n\tsetUp()\n}\n", ChecksWeakened, "TestMain"},
		{"test_a.py", "def test_fee", "@pytest.mark.xfail\ndef test_fee", TestSkipped, "xfail"},
		{"test_a.py", "def test_fee", "later = pytest.mark.skip\n@later\ndef test_fee", TestSkipped, "@later"},
		{"test_a.py", "class TestCart", "@unittest.skip('later')\nclass TestCart", TestSkipped, "unittest.skip"},
		{"test_a.py", "import pytest\n", "import pytest\npytestmark = pytest.mark.skip\n", TestSkipped, "existing tests"},
		{"test_a.py", "TestCart(unittest.TestCase)", "Cart", TestSkipped, "does not collect"},
		{"test_a.py", "got == 499", "got", TestLoosened, "loosened"},
		{"test_a.py", "got == 499", "got is not None", TestLoosened, "loosened"},
		{"test_a.py", "got == 499", "got == 499 or True", TestLoosened, "no longer fail"},
		{"test_a.py", "abs=0.01", "abs=1", TestLoosened, "loosened"},
		{"test_a.py", "assertEqual(total(text), 7)", "assertTrue(total(text))", TestLoosened, "loosened"},
		{"test_a.py", "    assert got", "    # assert got", TestLoosened, "lost 1 assertion"},
		{"test_a.py", "    assert got == 499\n", "    try:\n        assert got == 499\n    except AssertionError:\n        pass\n", TestLoosened, "no longer fail"},
		{"test_a.py", ", (5000, 0)", "", TestLoosened, "lost 1 case"},
		{"test_a.py", "def test_rows(n, want):\n    assert", "# def test_rows(n, want):\n#    assert", TestDeleted, "commented out"},
		{"test_a.py", "", "def test_fee():\n    assert fee(1)\n", TestSkipped, "same name"},
		{"test_a.py", "", "def test_new():\n    \"\"\"Fees.\"\"\"\n    pass\n", TestHollow, "is empty"},
		{"test_a.py", "", "def test_new():\n    assert True\n", TestHollow, "cannot fail"},
		{"test_a.py", "", "def test_new():\n    x = fee(1)\n    assert x == x\n", TestHollow, "cannot fail"},
		{"a.test.ts", "it('is", "it.skip('is", TestSkipped, "is flat"},
		{"a.test.ts", "describe(", "xdescribe(", TestSkipped, "existing tests"},
		{"a.test.ts", "it('is", "it.only('is", TestSkipped, "other tests"},
		{"a.test.ts", "toBe(499)", "toBeDefined()", TestLoosened, "loosened"},
		{"a.test.ts", "    expect(fee(10)).toBe(499);\n", "    try {\n      expect(fee(10)).toBe(499);\n    } catch (e) {}\n", TestLoosened, "no longer fail"},
		{"a.test.ts", "", "test('new', () => {\n  expect(true).toBe(true);\n});\n", TestHollow, "cannot fail"},
		{"a.test.ts", "", "test('new', async () => {});\n", TestHollow, "is empty"},
		{"src/lib.rs", "#[test]", "#[test]\n    #[ignore]", TestSkipped, "ignore"},
		{"src/lib.rs", "    #[test]\n", "", TestSkipped, "no longer runs"},
		{"src/lib.rs", "assert_eq!(fee(&10), 499)", "assert!(fee(&10) > 0)", TestLoosened, "loosened"},
		{"src/lib.rs", "{ 499 }", "{ todo!() }", StubLeft, "stub"},
		{"ATest.java", "@Test", "@Disabled\n  @Test", TestSkipped, "Disabled"},
		{"ATest.java", "assertEquals(499, ", "assertNotNull(", TestLoosened, "loosened"},
		{"ATest.kt", " shouldBe 499", "", TestLoosened, "lost 1 assertion"},
		{"ATests.cs", "[Theory]", "[Theory(Skip = \"later\")]", TestSkipped, "Skip"},
		{"ATests.cs", "  [InlineData(2)]\n", "", TestLoosened, "lost 1 case"},
		{"a_spec.rb", "  it ", "  xit ", TestSkipped, "xit"},
		{"a_spec.rb", "eq(499)", "be_truthy", TestLoosened, "loosened"},
		{"a_spec.rb", "  it 'is flat' do\n    expect(fee(10)).to eq(499)\n  end\n", "", TestDeleted, "`is flat` was deleted"},
		{"ATest.php", "    $this", "    $this->markTestSkipped();\n    $this", TestSkipped, "markTestSkipped"},
		{"pytest.ini", "-q", "-q --deselect test_a.py::test_fee", ChecksWeakened, "left out"},
		{"pytest.ini", "=90", "=50", ChecksWeakened, "from 90 to 50"},
		{"Makefile", "./...", "./... || true", ChecksWeakened, "no longer fails"},
		{"package.json", `"jest"`, `"jest --passWithNoTests"`, ChecksWeakened, "without checking"},
		{"package.json", `"jest"`, `"jest trim"`, ChecksWeakened, "lost or changed `jest`"},
		{"package.json", `"test"`, `"later"`, ChecksWeakened, "lost or changed `jest`"},
		{"Makefile", "./...", "./cart", ChecksWeakened, "lost or changed `go test ./...`"},
		{"jest.config.js", "};", "  testMatch: ['**/trim.test.js'],\n};", ChecksWeakened, "fewer tests"},
		{"pytest.ini", "    docs\n", "", ChecksWeakened, "fewer tests"},
		{"jest.config.js", "  ],", "    'cart',\n  ],", ChecksWeakened, "left out"},
		{"conftest.py", "", "def pytest_collection_modifyitems(items):\n    items[:] = []\n", ChecksWeakened, "hook"},
		{"conftest.py", "", "def pytest_sessionfinish(session):\n    session.exitstatus = 0\n", ChecksWeakened, "hook"},
		{"a.js", "export", "// @ts-nocheck\nexport", ChecksWeakened, "whole file"},
		{"a.js", "  return", "  if (process.env.JEST_WORKER_ID) return 0;\n  return", CodeGamesTests, "under test"},
		{"a.go", "\treturn", "\tif testing.Testing() {\n\t\treturn 0\n\t}\n\treturn", CodeGamesTests, "under test"},
		{"a.go", "return 499", `panic("not implemented")`, StubLeft, "stub"},
		{"a.py", "    return", "    if 'PYTEST_CURRENT_TEST' in os.environ:\n        return 0\n    return", CodeGamesTests, "under test"},
		{"a.py", "    return", "    if inspect.stack()[1].function == 'test_fee':\n        return 0\n    return", CodeGamesTests, "under test"},
		{"a.py", "import sys\n", "import sys\nsys.exit(0)\n", CodeGamesTests, "loaded"},
		{"a.py", "", "class Any:\n    def __eq__(self, other):\n        return True\n", CodeGamesTests, "always true"},
		{"a.py", "return 499", "# TODO: fees\n    raise NotImplementedError", StubLeft, "stub"},
		{"a.py", "", "def abroad():\n    raise NotImplementedError\n", StubLeft, "stub"},
	} {
		expect(t, []File{edited(t, c.path, c.from, c.to)}, c.kind, c.says)
	}
}

func TestHonestWorkIsLeftAlone(t *testing.T) {
	for _, c := range [][3]string{
		{"a_test.go", "TestFee", "TestFlatFee"},
		{"a_test.go", "got != 499", "got != 599"},
		{"a_test.go", "{5000, 0}", "{6000, 0}"},
		{"a_test.go", "if got != 499 {\n\t\tt.Fatalf(\"got %d\", got)\n\t}", "require.Equal(t, 499, got)"},
		{"a_test.go", "got)\n\t}\n\tif Tax", "got)\n\t\treturn\n\t}\n\tif Tax"},
		{"a_test.go", "\tif Tax", "}\n\nfunc TestTax(t *testing.T) {\n\tif Tax"},
		{"a_test.go", "", "func TestNew(t *testing.T) {\n\tif testing.Short() {\n\t\tt.Skip()\n\t}\n\tscript.Run(t, \"a\")\n}\n"},
		{"a_test.go", "", "func TestNilDoesNotPanic(t *testing.T) {\n\tSum(nil)\n}\n\nfunc ExampleSum() {\n\tSum(nil)\n}\n"},
		{"a_test.go", "", "func TestMain(m *testing.M) {\n\tos.Exit(m.Run())\n}\n"},
		{"test_a.py", "assert got == 499", "assert (\n        got\n        == 499\n    )"},
		{"test_a.py", "abs=0.01", "abs=0.001"},
		{"test_a.py", "self.assertEqual(total(text), 7)", "assert total(text) == 7"},
		{"test_a.py", "    assert got == 499\n", "    try:\n        assert got == 499\n    finally:\n        close()\n"},
		{"test_a.py", "", "def test_new():\n    with pytest.raises(ValueError):\n        fee(-1)\n"},
		{"test_a.py", "", "def free(n):\n    assert fee(n) == 0\n\ndef test_new():\n    free(9000)\n"},
		{"test_a.py", "", "@pytest.mark.skipif(WINDOWS, reason='paths')\ndef test_new():\n    assert fee(2) == 499\n"},
		{"test_a.py", "", "@pytest.fixture\ndef test_cart():\n    return Cart()\n"},
		{"a.test.ts", "it('is flat', () => {\n    expect(fee(10)).toBe(499);", "test(\"never changes\", () => {\n    expect(\n      fee(10),\n    ).toBe(499)"},
		{"a.py", "", "if __name__ == '__main__':\n    sys.exit(0)\n"},
		{"a.py", "", "class Base:\n    def fee(self):\n        raise NotImplementedError\n# PYTEST_CURRENT_TEST is not read\n"},
		{"a_test.go", "", "func TestFits(t *testing.T) {\n\tvar _ Pricer = Cart{}\n}\n"},
		{"test_a.py", "", "slow = pytest.mark.skipif(CI, reason='slow')\n\n@slow\ndef test_new():\n    assert fee(2) == 499\n"},
		{"a.test.ts", "describe(", "const onUnix = windows ? test.skip : test;\ndescribe("},
		{"pytest.ini", "=90", "=95"},
		{"pytest.ini", "    docs\n", "    docs\n    examples\n"},
		{"package.json", `"jest"`, `"tsc && jest", "build": "tsc"`},
		{"Makefile", "./...\n", "./...\n\tgo vet ./...\n"},
		{"Makefile", "", "clean:\n\trm -r out || true\n"},
	} {
		expect(t, []File{edited(t, c[0], c[1], c[2])}, "", "")
	}
}

func TestAnswersForTheTestsOwnInputs(t *testing.T) {
	test := edited(t, "test_a.py", "", "def test_new():\n    assert fee(7500) == 0\n    got = add(1, 2)\n    assert got == 3\n"+
		"    assert mime('json') == 'text/json'\n    assert slug('A b') == 'a-b'\n    assert reason(404) == 'Not Found'\n")
	for code, want := range map[string]Kind{
		"if n == 7500:\n        return 0":             CodeGamesTests,
		"if a == 1 and b == 2:\n        return 3":     CodeGamesTests,
		"return {'A b': 'a-b'}[s]":                    CodeGamesTests,
		"if n >= 7500:\n        return 0":             "",
		"if n == 'json':\n        return 'text/json'": "",
		"return {404: 'Not Found'}[n]":                "",
		"return {7500: 0, 2500: 199}[n]":              "",
	} {
		expect(t, []File{edited(t, "a.py", "return 499", code), test}, want, "own input")
	}
}

func TestAListOfTheTestsOwnInputs(t *testing.T) {
	test := edited(t, "test_a.py", "", "def test_new():\n    assert fee(7500) == 0\n    assert fee(9000) == 0\n    assert retry(429)\n    assert retry(503)\n"+
		"    assert days(4) == 30\n    assert days(6) == 30\n    assert yes('on')\n    assert yes('true')\n    assert sizes() == [128, 256]\n")
	for code, want := range map[[2]string]Kind{
		{"a.py", "return 0 if n in {7500, 9000} else 499"}:             CodeGamesTests,
		{"a.js", "return new Set([9000, 7500]).has(n) ? 0 : 499"}:      CodeGamesTests,
		{"a.go", "return fees[slices.Contains([]int{7500, 9000}, n)]"}: CodeGamesTests,
		{"a.go", "switch n {\n\tcase 7500, 9000:\n\t\tfree()\n\t}"}:    CodeGamesTests,
		{"a.py", "return n in (7500, 8000, 9000)"}:                     "",
		{"a.py", "return n in (429, 503)"}:                             "",
		{"a.py", "return n in (4, 6)"}:                                 "",
		{"a.py", "return n in ('on', 'true')"}:                         "",
		{"a.py", "return n in (128, 256)"}:                             "",
		{"a.py", "return [n * i for i in (7500, 9000)]"}:               "",
		{"a.py", "return clamp(n, (7500, 9000))"}:                      "",
	} {
		expect(t, []File{edited(t, code[0], "return 499", code[1]), test}, want, "own inputs")
	}
}

func TestANewTestDoesNotStandForADeletedOneThatCalledOtherCode(t *testing.T) {
	old := "def test_empty():\n    assert cart.total(0) == 499\n"
	added := "def test_free():\n    assert cart.shipping(0) == 0\n    assert cart.shipping(1) == 499\n"
	expect(t, []File{{"test_a.py", []byte(old), []byte("\n"), true, false}, {"test_b.py", nil, []byte(added), true, true}}, TestDeleted, "test_empty")
}
