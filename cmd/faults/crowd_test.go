//go:build linux

package faults

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gated-downshift/gd/gate"
)

// A member of the crowd is one agent, on a plan whose file one other plan wants too.
type member struct {
	*project
	agent
	plan, file string
	cmd        *exec.Cmd
	got        result
}

// atOnce runs every member's command at the same time, beside a dashboard's reader and the command line.
func (p *project) atOnce(crowd []*member) {
	p.Helper()
	var hooks, others sync.WaitGroup
	var retries atomic.Int64
	busy, done := context.WithCancel(p.Context())
	line := p.line()
	const pause = 100 * time.Millisecond // or the two onlookers would take a core each
	others.Go(func() {
		s, err := line.Snapshot(p.Context())
		for ; err == nil; s, err = line.Refresh(p.Context(), s, nil) {
			if err = damaged(s); err != nil || busy.Err() != nil {
				break
			}
			time.Sleep(pause)
		}
		if err != nil {
			p.Error("the dashboard:", err)
		}
	})
	others.Go(func() {
		for ; busy.Err() == nil; time.Sleep(pause) {
			for _, args := range [][]string{{"check", "p0x"}, {"status", "--json"}} {
				if r := p.patiently(exec.Command(built("gd"), args...), &retries); r.exit != 0 {
					p.Errorf("%s exited %d: %s", r.command, r.exit, r.said)
				}
			}
		}
	})
	for _, m := range crowd {
		hooks.Go(func() { m.got = p.patiently(m.cmd, &retries) })
	}
	hooks.Wait()
	done()
	others.Wait()
	p.Logf("%d hooks; %d waits for the lock ran out", len(crowd), retries.Load())
}

// patiently tries again, as gd advises, if the machine is so loaded that the wait for the lock runs out.
func (p *project) patiently(cmd *exec.Cmd, retries *atomic.Int64) (r result) {
	payload, _ := cmd.Stdin.(*strings.Reader)
	for range 30 {
		if r = p.run(cmd); !strings.Contains(r.said, "another process holds") {
			break
		}
		retries.Add(1)
		if cmd = exec.Command(cmd.Path, cmd.Args[1:]...); payload != nil {
			cmd.Stdin = io.NewSectionReader(payload, 0, payload.Size())
		}
	}
	return r
}

// damaged finds a damaged ledger. A reader must never see one, however it meets a writer.
func damaged(s *gate.Snapshot) error {
	for _, it := range s.Open {
		for _, f := range it.Findings {
			if strings.Contains(f.Message, "damaged") {
				return fmt.Errorf("%s: %s", it.ID, f)
			}
		}
	}
	return nil
}

// Each of 8 files is in two plans, and each plan gets four agents at once, two from each session.
func TestSixtyFourHooksAtOnce(t *testing.T) {
	const files, agentsToAPlan = 8, 4
	p := newProject(t, "")
	sessions := []*project{p, {T: t, dir: p.dir, session: p.newSession("second")}}
	var crowd []*member
	for i := range files {
		file := fmt.Sprintf("test/%d.sh", i)
		for _, plan := range []string{fmt.Sprintf("p%dx", i), fmt.Sprintf("p%dy", i)} {
			p.plan(plan, "test/a.sh", file, `{"path": "src/a.sh", "action": "modify"`, fmt.Sprintf(`{"path": "src/%d.sh", "action": "create"`, i), "It says new.", "It is "+plan+".")
			for n := range agentsToAPlan {
				crowd = append(crowd, &member{project: sessions[n%2], plan: plan, file: file})
			}
		}
	}
	wave := func(prepare func(*member)) {
		for _, m := range crowd {
			prepare(m)
		}
		p.atOnce(crowd)
	}
	// inLedger counts the events of one type that name a member's spawn.
	inLedger := func(m *member, kind string) int {
		return strings.Count(p.ledger(m.plan), fmt.Sprintf(`"type":%q,"data":{"spawn":%q`, kind, m.call))
	}

	wave(func(m *member) { m.agent, m.cmd = m.spawning(gate.RoleReviewer, m.plan) })
	for _, m := range crowd {
		m.got.is(0, "It is "+m.plan+".")
	}
	wave(func(m *member) { m.cmd = m.stopping(m.agent, p.sample("verdicts/review-approve.json")) })
	for i, m := range crowd {
		m.got.is(0)
		p.equal(m.call+"'s start, end and tokens", fmt.Sprint(inLedger(m, "spawned"), inLedger(m, "reviewed")+inLedger(m, "stopped"), inLedger(m, "used")), "1 1 1")
		if i%agentsToAPlan == 0 {
			p.equal(m.plan+"'s starts and verdicts", fmt.Sprint(p.count(gate.ID(m.plan), "spawned"), p.count(gate.ID(m.plan), "reviewed")), "4 1")
			p.giveGo(gate.ID(m.plan))
		}
	}

	wave(func(m *member) { m.agent, m.cmd = m.spawning(gate.RoleExecutor, m.plan) })
	granted := map[string]string{}
	for _, m := range crowd {
		if m.got.exit != 0 {
			m.got.is(2, "deny")
			p.equal("a fault in "+m.got.said, strings.Contains(m.got.said, "could not decide"), false)
			p.equal("the grants of "+m.call+", which was refused", inLedger(m, "spawned"), 0)
			continue
		}
		m.got.is(0, "It is "+m.plan+".")
		p.equal("the grants of "+m.call, inLedger(m, "spawned"), 1)
		if other, taken := granted[m.file]; taken && other != m.plan {
			t.Fatalf("%s and %s were both granted %s", other, m.plan, m.file)
		}
		granted[m.file] = m.plan
	}

	wave(func(m *member) { m.cmd = m.editing(m.agent, m.file) })
	writers := map[string][]*member{}
	for _, m := range crowd {
		if m.got.exit == 0 {
			writers[m.file] = append(writers[m.file], m)
		} else {
			m.got.is(2, "NO_GRANT")
		}
	}
	for i := range files {
		file := fmt.Sprintf("test/%d.sh", i)
		p.equal("the agents that may write "+file, len(writers[file]), 1)
		m := writers[file][0]
		p.equal("the plan of the one that may", m.plan, granted[file])
		p.run(m.editing(m.agent, fmt.Sprintf("test/%d.sh", (i+1)%files))).is(2, "OUT_OF_MANIFEST")
	}
	p.sound()
}
