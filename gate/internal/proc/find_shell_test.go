package proc

import (
	"errors"
	"os/exec"
	"slices"
	"testing"
)

func TestWindowsFindsItsShellFromGit(t *testing.T) {
	const git, programs = "C:/Program Files/Git/", "C:/Program Files/Git/mingw64/libexec/git-core\n"
	both := []string{git + "usr/bin/sh.exe", git + "bin/sh.exe"}
	for name, c := range map[string]struct {
		execPath string
		there    []string
		want     string
	}{
		"on PATH":             {programs, append(both, "sh"), "sh"},
		"the default install": {programs, both, git + "bin/sh.exe"},
		"on ARM":              {`C:\Program Files\Git\clangarm64\libexec\git-core` + "\r\n", both, git + "bin/sh.exe"},
		"MinGit":              {programs, both[:1], git + "usr/bin/sh.exe"},
		"on a share":          {"//host/git/mingw64/libexec/git-core", []string{"//host/git/bin/sh.exe"}, "//host/git/bin/sh.exe"},
		"a git with no sh":    {programs, nil, ""},
		"no git":              {"", []string{"bin/sh.exe"}, ""},
	} {
		got, err := windowsShell(func(file string) (string, error) {
			if !slices.Contains(c.there, file) {
				return "", exec.ErrNotFound
			}
			return file, nil
		}, func() string { return c.execPath })
		if got != c.want || errors.Is(err, errNoShell) != (c.want == "") {
			t.Errorf("%s: got %q and %v, want %q", name, got, err, c.want)
		}
	}
}
