package install

import (
	"os"
	"path/filepath"
	"runtime"

	"github.com/gated-downshift/gd/gate"
)

// secondName is a script beside gd that calls it, for shells where `gd` is an alias. Unlike a copy, it follows an
// upgrade. Its comment sets it apart from the script of the same name that a release ships in that folder.
func (s Site) secondName() (path string, script file) {
	program := filepath.Base(s.Program)
	if runtime.GOOS == "windows" {
		return s.beside(gate.Plugin + ".cmd"), file{[]byte("@rem Written by gd install.\r\n@\"%~dp0" + program + "\" %*\r\n"), 0o755}
	}
	return s.beside(gate.Plugin), file{[]byte("#!/bin/sh\n# Written by gd install.\nexec \"$(dirname \"$0\")/" + program + "\" \"$@\"\n"), 0o755}
}

func (s Site) addSecondName() []Step {
	path, script := s.secondName()
	if exists(path) {
		return nil
	}
	return []Step{{What: "write " + path + ", a second name for gd", Optional: true, Do: func() error { return script.write(path) }}}
}

func (s Site) dropSecondName() []Step {
	path, script := s.secondName()
	if !script.isAt(path) {
		return nil
	}
	return []Step{{What: "remove " + path, Optional: true, Do: func() error { return os.Remove(path) }}}
}
