package proc

import (
	"errors"
	"path"
	"strings"
)

var errNoShell = errors.New("sh is not on PATH, and git did not come with one: install Git for Windows, or add the folder of an sh to PATH")

// windowsShell picks the sh of PATH, or else the one of Git for Windows, whose default install puts only git there.
// lookPath is like exec.LookPath. gitPrograms gives what `git --exec-path` prints, such as
// C:/Program Files/Git/mingw64/libexec/git-core, which holds even where git is reached through a shim.
func windowsShell(lookPath func(string) (string, error), gitPrograms func() string) (string, error) {
	if found, err := lookPath("sh"); err == nil {
		return found, nil
	}
	programs := strings.ReplaceAll(strings.TrimSpace(gitPrograms()), `\`, "/")
	platform, ok := strings.CutSuffix(programs, "/libexec/git-core")
	if !ok {
		return "", errNoShell
	}
	root, _ := path.Split(platform)
	// The first sets PATH up for tools such as sed before it starts the second. MinGit has only the second.
	for _, shell := range []string{"bin/sh.exe", "usr/bin/sh.exe"} {
		if found, err := lookPath(root + shell); err == nil {
			return found, nil
		}
	}
	return "", errNoShell
}
