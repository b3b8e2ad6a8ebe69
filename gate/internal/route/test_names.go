package route

import (
	"path"
	"slices"
	"strings"
)

// A convention is how one ecosystem names its tests. Each field is a list, with spaces between.
type convention struct {
	extensions string
	// stems are globs for a file's name without its extension.
	stems string
	// folders are globs for the folders that hold tests only if they lie outside the sourceFolders.
	folders string
}

// What holds in every ecosystem.
const (
	testStems     = "*_test *.test tests"
	testFolders   = "test tests testdata test-data test_data e2e fixtures __tests__ __test__ __mocks__ __snapshots__ __fixtures__"
	sourceFolders = "src lib app pkg internal source sources"
)

var conventions = []convention{
	{".go", "", ""},
	{".rs", "*_tests", ""},
	{".py .pyi", "test test_* *_tests conftest", "unittests *_tests"},
	{
		".js .jsx .mjs .cjs .ts .tsx .mts .cts .coffee .vue .svelte",
		"test *-test *.tests *.test-d *.spec *_spec *.cy *.e2e *.e2e-spec setupTests jest.setup vitest.setup test-setup test-utils",
		"spec specs cypress playwright test-d",
	},
	{".rb", "test_* *_spec spec_helper", "spec features"},
	{".java .kt .kts", "*Test *Tests *[a-z]IT", ""},
	{".scala .groovy", "*Test *Tests *Spec *Suite", ""},
	{".cs .fs .vb", "*Test *Tests", "*.Test *Tests *.Specs"},
	{".php", "*Test *Cest", "spec"},
	{".c .cc .cpp .cxx .h .hh .hpp", "test test_* test-* tst_* *-test *_tests *_unittest *Test *Tests", "unittest unittests"},
	{".swift .m .mm", "*Test *Tests", "*Tests"},
	{".ex .exs .erl", "*_SUITE *_tests", ""},
	{".dart", "", "integration_test test_driver"},
	{".r", "test-* test_*", ""},
	{".hcl", "*.tftest", ""},
	{".snap .bats .t .phpt .feature .robot", "*", ""},
}

// otherFiles covers the remaining languages, and the data that lies beside any language's tests.
var otherFiles = convention{
	stems:   "test_* *_spec *.spec *Test *Tests",
	folders: "spec cypress *.Test *Tests *.Specs *-snapshots integration_test",
}

// looksLikeTest goes by the names that the file's ecosystem gives to tests.
func looksLikeTest(file string) bool {
	extension := path.Ext(file)
	c := otherFiles
	if i := slices.IndexFunc(conventions, func(c convention) bool { return listed(c.extensions, strings.ToLower(extension)) }); i >= 0 {
		c = conventions[i]
	}
	folders, inSource := strings.Split(path.Dir(file), "/"), false
	for i, folder := range folders {
		if set, ok := sourceSet(folders[i:]); ok {
			return set == "it" || strings.HasPrefix(set, "test") || listed("*Test *Tests *Test[A-Z]* *-test *-tests", set)
		}
		// A .NET project such as Shop.Tests may lie anywhere, and a folder with a src of its own is a package.
		outside := strings.Contains(folder, ".") || !inSource && !slices.Contains(folders[i:], "src")
		if listed(testFolders, strings.ToLower(folder)) || outside && listed(c.folders, folder) {
			return true
		}
		inSource = inSource || listed(sourceFolders, strings.ToLower(folder))
	}
	stem := strings.TrimSuffix(path.Base(file), extension)
	return listed(testStems, stem) || listed(c.stems, stem)
}

// sourceSet finds SET in src/SET/java, as Maven, Gradle and sbt lay a module out. The folders below are packages,
// whose names say nothing.
func sourceSet(folders []string) (string, bool) {
	if len(folders) < 3 || folders[0] != "src" || !listed("java kotlin scala scala-* groovy", folders[2]) {
		return "", false
	}
	return folders[1], true
}

// listed reports whether one of the globs matches a name.
func listed(globs, name string) bool {
	for glob := range strings.FieldsSeq(globs) {
		if ok, _ := path.Match(glob, name); ok {
			return true
		}
	}
	return false
}
