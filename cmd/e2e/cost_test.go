package e2e

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/gated-downshift/gd/cmd/internal/rig"
	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/spc"
)

// A way takes a job down the line, up to its commit.
type way struct {
	name string
	play func(job, *rig.Meter) *rig.Rig
}

// The same work is done by Opus alone and with gd, and its requests are priced. GD_TEST_COST=all plays every case of
// docs/cost.md, and -v shows the figures.
func TestTheBillAgainstOpusAlone(t *testing.T) {
	t.Parallel()
	jobs, caches := []string{"fix", "change"}, []string{"cold", "warm"}
	ways := []way{{"request", job.byRequest}, {"runner", job.besideRunner}, {"session", job.inSession}}
	if os.Getenv("GD_TEST_COST") != "all" {
		jobs, caches, ways = jobs[:1], caches[:1], ways[:1]
	}
	for _, name := range jobs {
		for _, cache := range caches {
			for _, w := range ways {
				t.Run(name+"-"+cache+"-"+w.name, func(t *testing.T) {
					if rig.Enter(t) {
						w.compare(t, name, cache == "warm")
					}
				})
			}
		}
	}
}

func (w way) compare(t *testing.T, name string, warm bool) {
	play := func(how func(job, *rig.Meter) *rig.Rig, scripts ...string) (job, float64) {
		j, meter := newShop(t).job(name), &rig.Meter{Warm: warm}
		r := how(j, meter)
		for _, script := range scripts { // a retry is no part of the case
			requests := r.Requests(script)
			if len(requests) > 0 && len(requests) != requests[len(requests)-1].Turn+1 {
				t.Fatalf("the %s ran more than once:\n%s", script, j.gd("log"))
			}
		}
		return j, j.price(meter)
	}
	first, alone := play(job.byOpusAlone)
	j, spent := play(w.play, "planner", "reviewer", "executor", "verifier")
	if j.git("rev-parse", "HEAD:till") != first.git("rev-parse", "HEAD:till") {
		t.Fatal("gd has committed other code than Opus alone")
	}
	j.holdBill(spent, alone)
}

// holdBill compares gd cost with what the requests came to.
func (j job) holdBill(spent, alone float64) {
	var bill spc.Costs
	j.must(json.Unmarshal([]byte(j.gd("cost", "--json")), &bill))
	if bill.Total.USD == nil || bill.Savings.USD == nil {
		j.t.Fatalf("the bill has no total, or no estimate:\n%s", j.gd("cost", "--runs"))
	}
	billed, estimate, saved := *bill.Total.USD, *bill.Savings.USD, alone-spent
	j.t.Logf("$%.4f against $%.4f alone, or %.2f; gd cost says $%.4f, and estimates %+.4f for a saving of %+.4f", spent, alone, spent/alone, billed, estimate, saved)
	if math.Abs(billed-spent) > spent/20 {
		j.t.Errorf("the bill is out by more than 5%%:\n%s", j.gd("cost", "--runs"))
	}
	// Within 5% of breaking even, the sign is as uncertain as the bill may be.
	if estimate > saved || estimate <= 0 && saved > alone/20 {
		j.t.Errorf("the estimate flatters, or has the wrong sign:\n%s", j.gd("cost", "--runs"))
	}
}

// price adds up the requests at the list prices, with none of gd's code.
func (j job) price(meter *rig.Meter) (usd float64) {
	var list struct {
		Models map[string]struct {
			Output     float64
			CacheRead  float64 `json:"cache_read"`
			CacheWrite float64 `json:"cache_write_5m"`
		}
	}
	data, err := os.ReadFile("../../assets/defaults/pricing.json")
	j.must(err)
	j.must(json.Unmarshal(data, &list))
	for _, u := range meter.Used() {
		p, known := list.Models[u.Model]
		if !known {
			j.t.Fatalf("%s has no price", u.Model)
		}
		one := (float64(u.CacheRead)*p.CacheRead + float64(u.CacheWrite)*p.CacheWrite + float64(u.Output)*p.Output) / 1e6
		j.t.Logf("\t$%.4f %+v", one, u)
		usd += one
	}
	return usd
}

// options leave out the host's suggestions for the next prompt, which no script could answer. They let the sandbox write
// Go's build cache, which does not lie in the rig's home.
func (j job) options(meter *rig.Meter, scripts ...rig.Script) rig.Options {
	cache := strings.TrimSpace(mustRun(j.t, j.dir, nil, "go", "env", "GOCACHE"))
	return j.withGo(rig.Options{
		Project: j.dir, Meter: meter, Scripts: scripts, Env: []string{"CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION=false"},
		Settings: fmt.Sprintf(`{"sandbox": {"filesystem": {"allowWrite": [%q]}}}`, "/"+cache),
	})
}

func (j job) open(r *rig.Rig) rig.Session {
	session := r.Start(400, 60, "--model", "opus", "--allowedTools", "Bash")
	session.Send(j.request)
	return session
}

func (j job) byOpusAlone(meter *rig.Meter) *rig.Rig {
	script := j.alone()
	r := rig.New(j.t, j.options(meter, script))
	j.open(r)
	if last := r.Await("alone", func(req rig.Request) bool { return req.Turn == len(script.Turns)-1 }); last.LastResult().Failed {
		j.t.Fatalf("the tests fail: %s", last.LastResult().Text)
	}
	j.git("add", "-A")
	j.git("commit", "-qm", "Do the job")
	return r
}

func (j job) byRequest(meter *rig.Meter) *rig.Rig {
	r := rig.New(j.t, j.options(meter, j.agents()...))
	defer j.runner(r, "--request", j.request)()
	j.sayGo()
	return r
}

func (j job) besideRunner(meter *rig.Meter) *rig.Rig {
	script := j.author("job")
	r := j.claude(j.options(meter, append(j.agents(), script)...))
	defer j.runner(r)()
	j.open(r)
	j.sayGo()
	j.holds(r.Requests("reviewer")[0].Prompt(), "What the person typed, oldest first\n\n```\n"+j.request)
	if made, want := len(r.Requests("author")), len(script.Turns)+1; made != want {
		j.t.Errorf("the session made %d requests, and should have rested after %d", made, want)
	}
	return r
}

// inSession has no runner, so the session spawns each agent. The person answers only once it has come to rest.
func (j job) inSession(meter *rig.Meter) *rig.Rig {
	r := j.claude(j.options(meter, append(j.agents(), j.author("job"))...))
	board := watching(j.open(r).Split(100, j.tui(r.Env())))
	rest := func() {
		for seen := -1; seen != len(meter.Used()); time.Sleep(3 * time.Second) {
			seen = len(meter.Used())
		}
	}
	for _, card := range []string{"Spend", "Merge"} {
		board.Wait("needs your go: " + strings.ToLower(card))
		rest()
		board.openCard(card, "job")
		board.sayYes()
	}
	r.Await("author", wasTold("landed on main"))
	rest()
	return r
}

// runner starts the loop that the dashboard runs too, and gives the function that ends it.
func (j job) runner(r *rig.Rig, args ...string) (stop func()) {
	var out strings.Builder
	cmd := exec.CommandContext(j.t.Context(), gdBinary(), append([]string{"run", "--watch"}, args...)...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = j.dir, r.Env(), &out, &out
	j.must(cmd.Start())
	return func() {
		_ = cmd.Process.Signal(os.Interrupt)
		if err := cmd.Wait(); err != nil || j.t.Failed() {
			j.t.Errorf("gd run: %v\n%s", err, &out)
		}
	}
}

// sayGo gives the spend go and the merge go, and waits for the commit.
func (j job) sayGo() {
	start, gos := j.git("rev-parse", "HEAD"), 0
	for deadline := time.Now().Add(2 * patience); j.git("rev-parse", "HEAD") == start; time.Sleep(time.Second) {
		var status struct{ Items []gate.Item }
		j.must(json.Unmarshal([]byte(j.gd("status", "--json")), &status))
		if time.Now().After(deadline) || gos > 2 {
			j.t.Fatalf("it has not landed:\n%s", j.gd("log"))
		}
		for _, it := range status.Items {
			if it.WaitingFor != "" {
				gos++
				j.giveGo(it.ID)
			}
		}
	}
}
