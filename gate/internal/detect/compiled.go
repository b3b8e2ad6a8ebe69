package detect

import (
	"cmp"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// The build tools in this file fetch what they need as they run, so none has a setup.

func (p project) makefile() (commands []command) {
	for _, r := range []role{lint, test, typecheck} {
		if p.mentions(`^([\w.-]+ +)*`+string(r)+`( +[\w.-]+)* *::?([^:=]|$)`, "GNUmakefile", "makefile", "Makefile") {
			commands = append(commands, plainCommand(r, "make "+string(r)))
		}
	}
	return commands
}

func (p project) golang() []command {
	// ./... stops at the edge of a module, so each one of a workspace is named.
	packages := ""
	for _, use := range regexp.MustCompile(`(?m)^\s*(?:use\s+)?"?(\.[\w./-]*|\w[\w./-]*)"?\s*(?://.*)?$`).FindAllStringSubmatch(p.read("go.work"), -1) {
		if dir := path.Clean(use[1]); p.has(path.Join(dir, "go.mod")) {
			packages += " ./" + path.Join(dir, "...")
		}
	}
	if packages == "" && !p.has("go.mod") {
		return nil
	}
	packages = cmp.Or(packages, " ./...")
	linter := "go vet" + packages
	if p.has(".golangci.yml", ".golangci.yaml", ".golangci.toml") && installed("golangci-lint") {
		linter = strings.TrimSuffix("golangci-lint run"+packages, " ./...")
	}
	return []command{plainCommand(lint, linter), plainCommand(test, "go test"+packages)}
}

func (p project) rust() []command {
	if !p.has("Cargo.toml") {
		return nil
	}
	// By itself cargo takes only the root package, or the default members.
	all := ""
	if p.mentions(`^[ \t]*(\[[ \t]*workspace[ \t]*[\].]|workspace\.members\b)`, "Cargo.toml") {
		all = " --workspace"
	}
	commands := []command{plainCommand(test, "cargo test"+all)}
	if installed("cargo-clippy") {
		commands = append(commands, plainCommand(lint, "cargo clippy"+all))
	}
	return commands
}

// jvm takes one build tool, since a project that has both runs the same tests with each.
func (p project) jvm() []command {
	through := func(wrapper, program, args string) []command {
		switch {
		case !p.has(wrapper):
			return []command{plainCommand(test, program+args)}
		case os.Getenv("JAVA_HOME") != "":
			return []command{{role: test, run: p.script(wrapper) + args}}
		}
		return []command{{test, p.script(wrapper) + args, "java"}}
	}
	builds := []string{"build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"}
	switch {
	case p.has("pom.xml") && (p.has("mvnw") || !p.has("gradlew")):
		return through("mvnw", "mvn", " -B test")
	case !p.has(builds...):
		return nil
	case p.mentions(`(?i)kotlin\W*multiplatform`, append(builds, "*/build.gradle.kts")...): // it has no task called test
		return through("gradlew", "gradle", " check")
	}
	return through("gradlew", "gradle", " test")
}

// dotnet always names what to test, because the tool refuses a folder with several solutions or projects.
func (p project) dotnet() []command {
	flag, targets := " --solution ", p.find("*.sln", "*.slnx")
	if len(targets) == 0 {
		targets = p.find("*/*.sln", "*/*.slnx")
		targets = slices.DeleteFunc(targets, func(file string) bool {
			return !slices.Contains([]string{"src", "source"}, strings.ToLower(path.Dir(file)))
		})
	}
	if len(targets) > 0 { // Shop.sln, and not Shop.Samples.sln
		targets = []string{slices.MinFunc(targets, func(a, b string) int { return len(a) - len(b) })}
	} else {
		isTests := regexp.MustCompile(`(?i)Microsoft\.NET\.Test\.Sdk|"(xunit|nunit|mstest|tunit)`)
		flag, targets = " --project ", p.find("*.[cfv][sb]proj", "*/*.[cfv][sb]proj", "*/*/*.[cfv][sb]proj")
		targets = slices.DeleteFunc(targets, func(file string) bool { return !isTests.MatchString(p.read(file)) })
	}
	if !p.mentions(`Microsoft\.Testing\.Platform`, "global.json") { // only that runner wants the flag
		flag = " "
	}
	var runs []string
	for _, target := range targets {
		if quoted, err := syntax.Quote(target, syntax.LangPOSIX); err == nil {
			runs = append(runs, "dotnet test"+flag+quoted)
		}
	}
	if len(runs) == 0 {
		return nil
	}
	return []command{plainCommand(test, strings.Join(runs, " && "))}
}

// cmake builds in a folder of its own, which tells git to ignore it. So the build is never drift, in a new worktree
// too, and leaves the person's own build alone.
func (p project) cmake() []command {
	const builds = "mkdir -p build-gd && echo '*' >build-gd/.gitignore && cmake -B build-gd && cmake --build build-gd"
	switch {
	case !p.has("CMakeLists.txt"):
		return nil
	case !p.mentions(`(?i)^[ \t]*(enable_testing\s*\(|include\s*\(\s*CTest\b)`, "CMakeLists.txt"):
		return []command{{build, builds, "cmake"}}
	}
	// Debug is what Visual Studio and Xcode build by default, and ctest has to be told.
	return []command{{test, builds + " && ctest --test-dir build-gd -C Debug --output-on-failure --no-tests=error", "cmake"}}
}
