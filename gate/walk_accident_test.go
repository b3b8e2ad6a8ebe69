package gate

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// accident lets one of the things happen that happen to people's repositories.
func (w *walk) accident() {
	name := pick(w, "rename", "formatter", "commitlint", "bad line", "gc", "clean", "large file", "branch")
	switch w.Logf("accident: %s", name); name {
	case "rename":
		from, now := w.Root(), w.load.Now
		w.ok(os.Rename(from, from+"x"))
		line, err := Open(from + "x")
		w.ok(err)
		w.Line, line.load.Now = line, now
		w.git("config", "core.hooksPath", filepath.Join(w.Root(), ".git/hooks"))
	case "formatter":
		w.gitHook("pre-commit", `for f in $(git diff --cached --name-only test); do grep -q formatted $f || echo '# formatted' >>$f; done`)
	case "commitlint":
		w.gitHook("commit-msg", `! grep -E '.{101}' "$1"`)
	case "bad line":
		id := pick(w, w.ids()...)
		ledger := ".planning/ledger/" + string(id) + ".jsonl"
		if text := w.get(ledger); text != "" && !w.item(id).State.Finished() { // gd next reads no finished ledger
			w.put(ledger, strings.Replace(text, `"seq":2,`, `"seq":0,`, 1))
		}
	case "gc":
		w.git("gc", "-q", "--prune=now")
	case "clean":
		for _, id := range []ID{"a", "b"} {
			if w.item(id).State == StateCanceled { // its plan is written anew below, and must have something left to do
				w.git("restore", "--", "src/"+string(id)+".sh")
			}
		}
		w.git("clean", "-qfdx")
		for _, name := range w.documents() {
			w.edit(name, w.version[name])
		}
	case "large file":
		w.put("dump", "")
		w.ok(os.Truncate(w.Root()+"/dump", 33<<20))
	case "branch":
		_ = exec.Command("git", "-C", w.Root(), "branch", "gd").Run() // which git refuses beside gd/a
	}
}
