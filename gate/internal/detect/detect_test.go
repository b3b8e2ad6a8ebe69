//go:build unix

package detect

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// files maps paths to contents. One that starts with #! is executable.
type files map[string]string

const (
	script     = "#!/bin/sh\n"
	cmakeRuns  = "mkdir -p build-gd && echo '*' >build-gd/.gitignore && cmake -B build-gd && cmake --build build-gd"
	cmakeTests = cmakeRuns + " && ctest --test-dir build-gd -C Debug --output-on-failure --no-tests=error"
)

var cases = []struct {
	name     string
	files    files
	programs string
	want     string
}{
	{"nothing", nil, "go", ""},
	{"Go", files{"go.mod": ""}, "go", "lint: go vet ./...; test: go test ./..."},
	{
		"a Go workspace",
		files{"go.work": "go 1.22\n\nuse (\n\t.\n\t./api // the server\n\t../outside\n)\nuse tools\n", "go.mod": "", "api/go.mod": "", "tools/go.mod": ""},
		"go", "lint: go vet ./... ./api/... ./tools/...; test: go test ./... ./api/... ./tools/...",
	},
	{"a crate", files{"Cargo.toml": "[package]\nversion.workspace = true\n"}, "cargo", "test: cargo test"},
	{
		"a Cargo workspace",
		files{"Cargo.toml": "[workspace]\nmembers = [\"a\"]\n[package]\n"},
		"cargo cargo-clippy", "lint: cargo clippy --workspace; test: cargo test --workspace",
	},
	{"Maven", files{"pom.xml": ""}, "mvn", "test: mvn -B test"},
	{"Maven's wrapper", files{"pom.xml": "", "mvnw": script}, "java mvn", "test: ./mvnw -B test"},
	{"a wrapper that lost its mode", files{"pom.xml": "", "mvnw": ""}, "java", "test: sh mvnw -B test"},
	{"a wrapper with no Java", files{"pom.xml": "", "mvnw": script}, "", "java is not on PATH, so gd left out test `./mvnw -B test`"},
	{"Gradle", files{"build.gradle": ""}, "gradle", "test: gradle test"},
	{"Gradle's wrapper", files{"settings.gradle.kts": "", "gradlew": script}, "java", "test: ./gradlew test"},
	{"both, with one wrapper", files{"pom.xml": "", "build.gradle": "", "gradlew": script}, "java mvn", "test: ./gradlew test"},
	{"Kotlin Multiplatform", files{"build.gradle.kts": `plugins { kotlin("multiplatform") }`}, "gradle", "test: gradle check"},
	{
		"RSpec",
		files{"Gemfile": "gem 'rspec-rails'\ngem 'rubocop'\n", "spec/a_spec.rb": "", ".rubocop.yml": ""},
		"bundle", "lint: bundle exec rubocop; test: bundle exec rspec; setup: bundle install",
	},
	{"Rails", files{"Gemfile": "", "bin/rails": "", "test/a.rb": "", ".rubocop.yml": ""}, "bundle", "test: bundle exec rails test; setup: bundle install"},
	{"Minitest", files{"Rakefile": "Minitest::TestTask.create\n"}, "rake", "test: rake test"},
	{"Rake's test task", files{"Rakefile": "Rake::TestTask.new(:test) do |t|\nend\n"}, "rake", "test: rake test"},
	{"a task called test", files{"Rakefile": "task test: :build do\nend\n"}, "rake", "test: rake test"},
	{"other tasks", files{"Rakefile": "# task :test\nRake::TestTask.new(:bench) do\nend\ntask 'test:all'\n"}, "rake", ""},
	{"solutions", files{"Shop.sln": "", "Shop.Samples.sln": "", "docker-compose.dcproj": ""}, "dotnet", "test: dotnet test Shop.sln"},
	{"a solution in src", files{"src/My Shop.slnx": "", "samples/A.sln": ""}, "dotnet", "test: dotnet test 'src/My Shop.slnx'"},
	{
		"the newer .NET runner",
		files{"Shop.sln": "", "global.json": `{"test": {"runner": "Microsoft.Testing.Platform"}}`},
		"dotnet", "test: dotnet test --solution Shop.sln",
	},
	{
		"no solution",
		files{"src/A/A.csproj": "", "test/A.Tests/A.Tests.fsproj": `<PackageReference Include="xunit" />`},
		"dotnet", "test: dotnet test test/A.Tests/A.Tests.fsproj",
	},
	{
		"CMake",
		files{"CMakeLists.txt": "project(a)\ninclude(CTest)\n"},
		"cmake", "test: " + cmakeTests,
	},
	{
		"a Makefile that is another build beside CMake's",
		files{"CMakeLists.txt": "enable_testing()\n", "Makefile": "test:\n\t./demo\n"},
		"cmake make", "test-cmake: " + cmakeTests + "; test-make: make test",
	},
	{"a Makefile that runs CMake", files{"CMakeLists.txt": "enable_testing()\n", "Makefile": "test:\n\t$(CTEST)\n"}, "cmake make", "test: make test"},
	{
		"a Makefile that CMake wrote",
		files{"CMakeLists.txt": "enable_testing()\n", "Makefile": "# CMAKE generated file: DO NOT EDIT!\ntest:\n\tctest\n"},
		"cmake make", "test: " + cmakeTests,
	},
	{"CMake with no tests", files{"CMakeLists.txt": "# enable_testing()\n"}, "cmake", "build: " + cmakeRuns},
	{"Composer", files{"composer.json": `{"scripts": {"test": ["phpunit"]}}`}, "composer", "test: composer test; setup: composer install"},
	{
		"PHPUnit",
		files{"composer.json": `{"require-dev": {"phpstan/phpstan": "^2"}}`, "phpunit.xml.dist": "", "phpstan.neon": ""},
		"composer php", "test: php vendor/bin/phpunit; typecheck: php vendor/bin/phpstan analyse; setup: composer install",
	},
	{"Bun", files{"package.json": `{"scripts": {"//": [], "test": "a", "test": "b"}}`, "bun.lockb": ""}, "bun", "test: bun run test; setup: bun install"},
	{
		"pnpm is missing",
		files{"package.json": `{"scripts": {"test": "a"}}`, "pnpm-lock.yaml": ""},
		"npm", "pnpm is not on PATH, so gd left out setup `pnpm install --frozen-lockfile`, test `pnpm run test`",
	},
	{"mypy with no list", files{"mypy.ini": "[mypy]\nstrict = True\n[other]\nfiles = a\n"}, "mypy", "typecheck: mypy ."},
	{"mypy's files", files{"pyproject.toml": "[tool.mypy]\nstrict = true\nfiles = [\n  \"src\",\n]\n"}, "mypy", "typecheck: mypy"},
	{"mypy's packages", files{"setup.cfg": "[metadata]\n[mypy]\npackages: shop\n"}, "mypy", "typecheck: mypy"},
	{"a list that mypy does not read", files{".mypy.ini": "[mypy]\n", "pyproject.toml": "[tool.mypy]\nfiles = \"src\"\n"}, "mypy", "typecheck: mypy ."},
	{"uv", files{"pytest.ini": "", "uv.lock": "", ".venv/bin/pytest": ""}, "uv", "test: uv run pytest; setup: uv sync"},
	{"uv is missing", files{"pytest.ini": "", "uv.lock": ""}, "pytest", "uv is not on PATH, so gd left out test `uv run pytest`, setup `uv sync`"},
	{
		"uv is missing, and its environment is there",
		files{"pytest.ini": "", "uv.lock": "", ".venv/bin/pytest": ""},
		"", "test: .venv/bin/pytest; uv is not on PATH, so gd left out setup `uv sync`",
	},
	{
		"a virtual environment",
		files{"pyproject.toml": "[tool.pytest.ini_options]\n", ".venv/bin/pytest": "", ".venv/bin/pip": ""},
		"python3", "test: .venv/bin/pytest; setup: python3 -m venv .venv && .venv/bin/pip install -q -e . pytest",
	},
	{
		"one on Windows",
		files{"requirements.txt": "pytest\n", "venv/Scripts/pytest.exe": "", "venv/Scripts/pip.exe": ""},
		"python", "test: venv/Scripts/pytest; setup: python -m venv venv && venv/Scripts/pip install -q -r requirements.txt",
	},
	{
		"two setups",
		files{"package.json": "{}", "package-lock.json": "", ".venv/bin/pip": "", "requirements.txt": ""},
		"npm python3", "setup: npm ci && python3 -m venv .venv && .venv/bin/pip install -q -r requirements.txt",
	},
	{"a Makefile's role needs nothing else", files{"Makefile": "test:\n", "pom.xml": ""}, "make", "test: make test"},
	{"make is missing", files{"Makefile": "test:\n", "pom.xml": ""}, "mvn", "test: mvn -B test; make is not on PATH, so gd left out test `make test`"},
	{"two ecosystems", files{"pom.xml": "", "Cargo.toml": ""}, "mvn cargo", "test-jvm: mvn -B test; test-rust: cargo test"},
}

func TestSettings(t *testing.T) {
	t.Setenv("JAVA_HOME", "")
	for form, save := range map[string]func(string) string{
		"plain":        func(text string) string { return text },
		"BOM and CRLF": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		"UTF-16": func(text string) string {
			text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return text
		},
	} {
		for _, c := range cases {
			programs := files{}
			for program := range strings.FieldsSeq(c.programs) {
				programs[program] = script
			}
			t.Setenv("PATH", folderOf(t, programs, save))
			if got := suggested(folderOf(t, c.files, save)); got != c.want {
				t.Errorf("%s, saved as %s:\n got %s\nwant %s", c.name, form, got, c.want)
			}
		}
	}
}

func folderOf(t *testing.T, all files, save func(string) string) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range all {
		name, mode := filepath.Join(root, name), os.FileMode(0o755)
		if text != script {
			text, mode = save(text), 0o644
		}
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), mode); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func suggested(root string) string {
	settings, gaps := Settings(root)
	var parts []string
	for _, check := range settings.Checks {
		parts = append(parts, check.Name+": "+check.Run)
	}
	if settings.Setup != "" {
		parts = append(parts, "setup: "+settings.Setup)
	}
	return strings.Join(append(parts, gaps...), "; ")
}

func TestACopyOfAPythonProjectLoadsItsOwnCode(t *testing.T) {
	t.Setenv("PYTHONPATH", "theirs")
	for files, want := range map[string]string{"pyproject.toml src/a/b.py": "src", "setup.py a.py src/a.c": ".", "go.mod src/a.py": ""} {
		root := t.TempDir()
		for file := range strings.FieldsSeq(files) {
			file = filepath.Join(root, file)
			if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, nil, 0o644)); err != nil {
				t.Fatal(err)
			}
		}
		if want != "" {
			want = "PYTHONPATH=" + filepath.Join(root, want) + string(filepath.ListSeparator) + "theirs"
		}
		if got := strings.Join(OwnCodeFirst(root), " "); got != want {
			t.Errorf("%s: got %q, want %q", files, got, want)
		}
	}
}
