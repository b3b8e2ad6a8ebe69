// Package aged makes repositories for benchmarks: the example shop with a long history and some work in hand.
// Every event comes from the real gate. The history is one finished plan's ledger, signed again for each id.
package aged

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/gated-downshift/gd/gate"
)

// The open plans of every line.
const (
	// Granted has an executor at work, which the call named by Spawn started.
	Granted gate.ID = "granted"
	// Reviewed lacks only its spend go.
	Reviewed gate.ID = "reviewed"
)

// Spawn is the tool_use_id of Granted's executor.
const Spawn = "toolu_granted_executor"

// A Size says how much a repository holds besides the shop.
type Size struct {
	Plans, Files int
	// Pulled says that other clones have landed the plans, so they have receipts and no ledgers.
	Pulled bool
}

// A shop stops at its first error: every later step does nothing.
type shop struct {
	ctx           context.Context
	testdata, dir string
	line          *gate.Line
	err           error
}

// Make creates the repository dir from the project's testdata folder.
func Make(ctx context.Context, testdata, dir string, size Size) error {
	s := &shop{ctx: ctx, testdata: testdata, dir: dir}
	s.open()
	s.finish(model)
	s.multiply(size)
	for i := range size.Files {
		s.write(fmt.Sprintf("src/%d/%d/%d.txt", i/1000, i/50%20, i), fmt.Sprintln("file", i))
	}
	s.git("add -A", "commit -qm Grow")
	s.review(Reviewed)
	s.review(Granted)
	s.approve(Granted, gate.CardSpend)
	s.spawn(Granted, gate.RoleExecutor)
	return s.err
}

func (s *shop) do(step func() error) {
	if s.err == nil {
		s.err = step()
	}
}

func (s *shop) open() {
	s.do(func() error { return os.CopyFS(s.dir, os.DirFS(filepath.Join(s.testdata, "shop"))) })
	s.do(func() error { return os.RemoveAll(filepath.Join(s.dir, ".planning")) })
	// The commands need no compiler.
	s.write(".planning/gd.json", `{"version": 1, "checks": {"lint": "test -s go.mod", "test": "test -d cart"},
 "glossary": "docs/glossary.md", "ci": {"command": "test -s cart/cart.go"}}`)
	s.git("init -qb main", "config user.name Test", "config user.email test@example.com", "config commit.gpgsign false",
		"config gc.auto 0", "add -A", "commit -qm Start")
	s.do(func() (err error) {
		s.line, err = gate.Open(s.dir)
		return err
	})
}

func (s *shop) read(path ...string) (text string) {
	s.do(func() error {
		data, err := os.ReadFile(filepath.Join(path...))
		text = string(data)
		return err
	})
	return text
}

func (s *shop) write(name, text string) {
	file := filepath.Join(s.dir, name)
	s.do(func() error { return os.MkdirAll(filepath.Dir(file), 0o755) })
	s.do(func() error { return os.WriteFile(file, []byte(text), 0o644) })
}

func (s *shop) git(commands ...string) {
	for _, args := range commands {
		s.do(func() error {
			git := exec.CommandContext(s.ctx, "git", strings.Fields(args)...)
			git.Dir = s.dir
			if out, err := git.CombinedOutput(); err != nil {
				return errors.Join(fmt.Errorf("git %s: %s", args, out), err)
			}
			return nil
		})
	}
}
