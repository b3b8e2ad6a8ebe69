package doctor

import (
	"bytes"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"github.com/gated-downshift/gd/gate"
)

const secondName = "use its second name, `" + gate.Plugin + "`, which `gd install` sets up"

// Shell says whether typing gd runs program. A child cannot see its shell's aliases, so it goes by the usual
// start-up files in home, and does not follow what they source.
func Shell(home, program string) gate.Diagnosis {
	for _, file := range []string{
		".bashrc", ".bash_profile", ".bash_aliases", ".profile", ".aliases", ".zshrc", ".config/fish/config.fish",
	} {
		if file = filepath.Join(home, file); redefinesGD(file) {
			return warning("command", file+" gives the name gd another meaning", secondName+"; or end that file with `unalias gd`")
		}
	}
	found, err := exec.LookPath("gd")
	if err != nil {
		return warning("command", "gd is not on PATH", "add "+filepath.Dir(program)+" to PATH")
	}
	// Compare contents and not paths, because the plugin holds a copy of gd.
	theirs, errTheirs := os.ReadFile(found)
	ours, errOurs := os.ReadFile(program)
	if cmp.Or(errTheirs, errOurs) != nil || !bytes.Equal(theirs, ours) {
		return warning("command", "gd on PATH is "+found+", and not this program", secondName+"; or put "+filepath.Dir(program)+" first on PATH")
	}
	return healthy("command", found)
}

// redefinesGD reports whether a start-up file leaves gd an alias, an abbreviation or a function. The git plugin of Oh
// My Zsh makes it `git diff`.
func redefinesGD(file string) bool {
	text, _ := os.ReadFile(file)
	last := func(pattern string) int {
		all := regexp.MustCompile(`(?m)^[ \t]*(?:`+pattern+`)`).FindAllIndex(text, -1)
		if len(all) == 0 {
			return -1
		}
		return all[len(all)-1][0]
	}
	return last(`(alias|abbr)( +--?\w+)* +gd[= ]|function +gd(\s|\(|$)|gd *\(\)|plugins=\(([^)]*\s)?git[\s)]`) > last(`unalias +(\S+ +)*gd(\s|$)`)
}
