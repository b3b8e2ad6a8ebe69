package detect

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

func (p project) python() (commands []command) {
	m, managed := p.manager(
		manager{"uv.lock", "uv", "sync"}, manager{"poetry.lock", "poetry", "install"}, manager{"Pipfile.lock", "pipenv", "sync --dev"},
	)
	var tools []string
	add := func(r role, run string, ownFiles ...string) {
		tool := strings.Fields(run)[0]
		if !p.has(ownFiles...) && !p.mentions(`\b`+tool+`\b`, "pyproject.toml", "setup.cfg", "tox.ini", "Pipfile", "requirements*.txt") {
			return
		}
		tools = append(tools, tool)
		switch folder := p.venvFolder(tool); {
		case managed && (installed(m.program) || folder == ""):
			commands = append(commands, plainCommand(r, m.program+" run "+run))
		case folder != "":
			commands = append(commands, command{role: r, run: folder + "/" + run})
		default:
			commands = append(commands, plainCommand(r, run))
		}
	}
	add(lint, "ruff check .", "ruff.toml", ".ruff.toml")
	add(test, "pytest", "pytest.ini", "conftest.py", "tests/conftest.py")
	add(typecheck, p.mypy(), "mypy.ini", ".mypy.ini")
	if managed {
		return append(commands, m.setup())
	}
	return append(commands, p.venvSetup(tools)...)
}

// OwnCodeFirst gives the variables by which a copy of a Python project loads its own code. An editable install would
// have it load that of the checkout which was installed.
func OwnCodeFirst(root string) []string {
	p := project(root)
	if !p.has("pyproject.toml", "setup.py") {
		return nil
	}
	if p.has("src/*.py", "src/*/*.py") {
		root = filepath.Join(root, "src")
	}
	return []string{"PYTHONPATH=" + strings.Join(append([]string{root}, filepath.SplitList(os.Getenv("PYTHONPATH"))...), string(filepath.ListSeparator))}
}

// venvFolder finds the folder of a virtual environment that holds a program. It is empty if there is none.
func (p project) venvFolder(program string) string {
	for _, venv := range []string{".venv", "venv"} {
		if found := p.find(venv+"/bin/"+program, venv+"/Scripts/"+program+".exe"); len(found) > 0 {
			return path.Dir(found[0])
		}
	}
	return ""
}

// venvSetup makes a virtual environment like the project's own, if it has one.
func (p project) venvSetup(tools []string) []command {
	folder, wanted := p.venvFolder("pip"), ""
	for _, file := range p.find("requirements.txt", "requirements[-_]dev.txt", "requirements[-_]test.txt") {
		wanted += " -r " + file
	}
	if wanted == "" && p.has("pyproject.toml") {
		wanted = strings.Join(append([]string{" -e ."}, tools...), " ")
	}
	if folder == "" || wanted == "" {
		return nil
	}
	python := "python3"
	if path.Base(folder) == "Scripts" { // Python's installer for Windows makes no python3
		python = "python"
	}
	return []command{plainCommand(setup, python+" -m venv "+path.Dir(folder)+" && "+folder+"/pip install -q"+wanted)}
}

// mypy names no folder if the project lists its own files, since an operand would replace that list. mypy reads only
// the first of these files that configures it.
func (p project) mypy() string {
	section := regexp.MustCompile(`(?ms)^[ \t]*\[(?:tool\.)?mypy\](.*?)(?:^[ \t]*\[|\z)`)
	for _, file := range []string{"mypy.ini", ".mypy.ini", "pyproject.toml", "setup.cfg"} {
		if found := section.FindStringSubmatch(p.read(file)); found != nil {
			if regexp.MustCompile(`(?m)^[ \t]*(files|packages|modules)[ \t]*[=:]`).MatchString(found[1]) {
				return "mypy"
			}
			break
		}
	}
	return "mypy ."
}
