//go:build unix

package main

import (
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/testscript"
)

func cmdWords(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) == 0, "words")
	ts.Check(os.CopyFS(ts.Getenv("WORK"), os.DirFS(filepath.Join(ts.Getenv("TESTDATA"), "words"))))
	ts.Check(ts.Chdir(filepath.Join(ts.Getenv("WORK"), "project")))
}

func cmdAllow(ts *testscript.TestScript, neg bool, args []string) {
	cmdApprove(ts, neg, args)
	cmdPerson(ts, false, []string{"gd", "go", args[0]})
}

func cmdRed(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) == 1, "red ID")
	id := args[0]
	cmdSpawn(ts, false, []string{id, "executor", id})
	cmdEdit(ts, false, []string{id, "test/" + id + ".sh", "test-" + id + ".sh"})
	cmdBash(ts, false, []string{id, "gd", "red", id})
}

func cmdGreen(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) == 1, "green ID")
	cmdEdit(ts, false, []string{args[0], "src/" + args[0] + ".sh", "new.sh"})
	cmdFinish(ts, false, args)
}
