//go:build linux

package faults

import (
	"flag"
	"fmt"
	"hash/crc32"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
)

var (
	kills = flag.Int("kills", 5, "how many kills must land in each step")
	seed  = flag.Uint64("seed", 1, "the seed of the points at which they land")
)

// A point is a moment of a run: some time after so many changes to the repository's files. Counting changes puts
// most kills where they can do harm, however loaded the machine is.
type point struct {
	changes int
	delay   time.Duration
}

// within draws a point of a run that ends at end: one in four by the clock alone.
func (end point) within(dice *rand.Rand) point {
	if dice.IntN(4) == 0 {
		return point{delay: time.Duration(dice.Int64N(int64(end.delay)))}
	}
	return point{changes: 1 + dice.IntN(end.changes)}
}

// A tally counts the kills that found the process alive, and what they left.
type tally struct{ landed, beforeResult, intentOpen, gitLocked int }

func TestAKillLosesNothing(t *testing.T) {
	for _, s := range steps() {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			start := s.prepared(t)
			var end point
			if !t.Run("whole", func(t *testing.T) {
				p := start.copyFor(t)
				var r result
				r, end = p.runUntil(s.command(p), point{changes: 1 << 30})
				r.is(s.exit, s.says)
				s.resume(p)
			}) {
				return
			}
			dice := rand.New(rand.NewPCG(*seed, uint64(crc32.ChecksumIEEE([]byte(s.name)))))
			var n tally
			for try := 0; n.landed < *kills && !t.Failed(); try++ {
				if try > 20**kills {
					t.Fatalf("only %d of %d kills landed", n.landed, try)
				}
				at := end.within(dice)
				t.Run(fmt.Sprint(try), func(t *testing.T) { s.kill(start.copyFor(t), at, &n) })
			}
			t.Logf("%s: %d kills; %d before its result was recorded, %d with an intent open, %d left a lock of git's",
				s.name, n.landed, n.beforeResult, n.intentOpen, n.gitLocked)
		})
	}
}

// kill takes turns between two deaths. When gd alone dies, its git is told to tidy up. As the first process of a
// namespace, gd takes git and the plan's commands along with no warning, as when a container is stopped.
func (s step) kill(p *project, at point, n *tally) {
	before, results, cmd := p.ledger("a"), p.count("a", s.records), s.command(p)
	if n.landed%2 == 1 {
		cmd.SysProcAttr = unshared(p.T, syscall.CLONE_NEWPID)
	}
	r, _ := p.runUntil(cmd, at)
	if r.exit != -1 {
		r.is(s.exit, s.says)
		return
	}
	left := p.ledger("a")
	left = left[:strings.LastIndexByte(left, '\n')+1]
	recorded, locks := p.count("a", s.records) > results, p.gitLocks()
	defer func() {
		if p.Failed() {
			p.Logf("killed at %+v, with its children: %t; it left the locks %q, had said %q and had added %s",
				at, cmd.SysProcAttr != nil, locks, r.said, regexp.MustCompile(`"type":"\w+"`).FindAllString(strings.TrimPrefix(left, before), -1))
		}
	}()
	n.landed++
	if !recorded {
		n.beforeResult++
	}
	if strings.LastIndex(left, `"type":"intent"`) > strings.LastIndex(left, `"type":"settled"`) {
		n.intentOpen++
	}
	if len(locks) > 0 {
		n.gitLocked++
	}
	if strings.Contains(r.said, s.says) && !recorded {
		p.Fatalf("it said %q, and the ledger has no %s", s.says, s.records)
	}
	s.resume(p)
	if !strings.HasPrefix(left, before) || !strings.HasPrefix(p.ledger("a"), left) {
		p.Fatalf("the ledger has lost events:\n%s", p.ledger("a"))
	}
}

// runUntil kills a command at a point, unless it ends first, and says how far it came.
func (p *project) runUntil(cmd *exec.Cmd, at point) (r result, reached point) {
	p.Helper()
	watcher, err := fsnotify.NewBufferedWatcher(4096)
	p.must(err)
	defer watcher.Close()
	go func() { // fsnotify reports a folder that has gone while it holds the lock that Add needs
		for range watcher.Errors {
		}
	}()
	watch := func(root string) {
		_ = filepath.WalkDir(root, func(dir string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() && dir != p.path(".git/objects") {
				return watcher.Add(dir) // fails for one that has gone again
			}
			return err
		})
	}
	watch(p.dir)
	var out strings.Builder
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.dir, &out, &out
	cmd.Env = append(os.Environ(), "TMPDIR="+p.TempDir())
	p.must(cmd.Start())
	began, ended := time.Now(), make(chan error)
	go func() { ended <- cmd.Wait() }()
	if at.changes == 0 {
		defer time.AfterFunc(at.delay, func() { _ = cmd.Process.Kill() }).Stop()
	}
	for {
		select {
		case change := <-watcher.Events:
			if reached.changes++; reached.changes == at.changes {
				_ = cmd.Process.Kill()
			} else if change.Has(fsnotify.Create) {
				watch(change.Name)
			}
		case <-ended:
			reached.delay, reached.changes = time.Since(began), max(reached.changes, 1)
			p.awaitQuiet()
			return result{p.T, strings.Join(cmd.Args, " "), cmd.ProcessState.ExitCode(), out.String()}, reached
		}
	}
}

// running lists the processes at work in the project.
func (p *project) running() (pids []string) {
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, link := range links {
		if dir, _ := os.Readlink(link); strings.HasPrefix(dir+"/", p.dir+"/") {
			pids = append(pids, filepath.Base(filepath.Dir(link)))
		}
	}
	return pids
}

// awaitQuiet requires that everything gd started ends by itself.
func (p *project) awaitQuiet() {
	p.Helper()
	for limit := time.Now().Add(time.Minute); len(p.running()) > 0; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(limit) {
			p.Fatalf("processes %v have outlived gd", p.running())
		}
	}
}

func (p *project) gitLocks() (locks []string) {
	_ = filepath.WalkDir(p.path(".git"), func(name string, _ fs.DirEntry, _ error) error {
		if strings.HasSuffix(name, ".lock") {
			locks = append(locks, name)
		}
		return nil
	})
	return locks
}
