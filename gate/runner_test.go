package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gated-downshift/gd/gate/internal/lane"
	"github.com/gated-downshift/gd/spc"
)

// A crew plays gd run's agents in a story. Each does its work well, unless a part says otherwise.
type crew struct {
	*story
	// parts go by item and role, as in "a executor". They are told how many such agents there have been.
	parts map[string]part
	// usd is what each agent costs.
	usd float64

	mu    sync.Mutex
	calls []AgentCall
}

type part func(ctx context.Context, call AgentCall, nth int) (reply string, err error)

func newCrew(t *testing.T, settings string) *crew {
	t.Helper()
	slow(t)
	return &crew{story: newStory(t, settings), parts: map[string]part{}}
}

func (c *crew) runner(o RunOptions) *Runner {
	r := c.Runner(o)
	r.Script = func(ctx context.Context, call AgentCall) (string, []Usage, error) {
		c.mu.Lock()
		c.calls = append(c.calls, call)
		c.mu.Unlock()
		play := c.parts[string(call.ID)+" "+string(call.Role)]
		if play == nil {
			play = c.well
		}
		reply, err := play(ctx, call, len(c.called(call.ID, call.Role)))
		const opusTokensPerUSD = 50_000
		return reply, []Usage{{Model: "claude-opus-5-6", Tokens: spc.Tokens{Output: int64(c.usd * opusTokensPerUSD)}}}, err
	}
	return r
}

func (c *crew) well(ctx context.Context, call AgentCall, _ int) (string, error) {
	switch call.Role {
	case RolePlanner:
		return drafts(call.ID), nil
	case RoleReviewer:
		return approval, nil
	case RoleVerifier:
		return passing, nil
	default:
		return c.types(ctx, call, "echo new\n")
	}
}

func drafts(id ID, edits ...string) string {
	return "```json\n" + planText(id, string(id), edits...) + "\n```"
}

// types plays an executor that proves RED, if that is still to do, and then writes some code.
func (c *crew) types(ctx context.Context, call AgentCall, code string) (string, error) {
	name := string(call.ID)
	if test := call.Dir + "/test/" + name + ".sh"; c.get(test) == "" {
		c.put(test, testText(name))
		if outcomes, err := c.Run(ctx, Job{Kind: JobRed, IDs: []ID{call.ID}}); err != nil || !outcomes[0].Pass {
			return "", fmt.Errorf("gd red gave %v: %w", outcomes, err)
		}
	}
	c.put(call.Dir+"/src/"+name+".sh", code)
	return "done", nil
}

func (c *crew) called(id ID, role Role) []AgentCall {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(c.calls), func(call AgentCall) bool { return call.ID != id || call.Role != role })
}

// models lists those that a role has run on for an item, in order.
func (c *crew) models(id ID, role Role) string {
	var models []string
	for _, call := range c.called(id, role) {
		models = append(models, call.Model)
	}
	return strings.Join(models, " ")
}

func (c *crew) asks(ids ...ID) {
	c.Helper()
	for _, id := range ids {
		_, err := c.Request(c.Context(), id, "renew "+string(id))
		c.ok(err)
	}
}

// runs asserts what each item needs after a run, as in "a person, b help".
func (c *crew) runs(o RunOptions, want string) RunState {
	c.Helper()
	ctx, cancel := context.WithTimeout(c.Context(), 2*time.Minute)
	defer cancel()
	state, err := c.runner(o).Run(ctx)
	var needs []string
	stuck := false
	for _, it := range state.Items {
		needs, stuck = append(needs, string(it.ID)+" "+string(it.Needs)), stuck || it.Needs.IsStuck()
	}
	if got := strings.Join(needs, ", "); err != nil || got != want || state.Pass == stuck {
		c.Fatalf("the run ended with %q, want %q: %v\n%+v", got, want, err, state)
	}
	return state
}

// inBackground runs a runner until stop is called, which gives its last state.
func (c *crew) inBackground(r *Runner) (stop func() RunState) {
	ctx, cancel := context.WithCancel(c.Context())
	ended := make(chan RunState, 1)
	go func() {
		state, _ := r.Run(ctx)
		ended <- state
	}()
	stop = sync.OnceValue(func() RunState { cancel(); return <-ended })
	c.Cleanup(func() { stop() })
	return stop
}

func (c *crew) until(what string, holds func() bool) {
	c.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.Fatal("waited in vain until " + what)
		}
	}
}

func TestARunnerStopsAtEachGoAndLandsAfterTheLast(t *testing.T) {
	c := newCrew(t, `"ci":{"command":"sh test/a.sh"}`)
	c.asks("a")
	c.runs(RunOptions{}, "a person")
	c.runs(RunOptions{}, "a person")
	c.gives(c.answer(c.card(CardSpend, "a"), VerbGo))
	c.runs(RunOptions{}, "a person")
	c.at("a", "merge waiting merge")
	c.gives(c.answer(c.card(CardMerge, "a"), VerbGo))
	c.runs(RunOptions{}, "a nothing")
	c.equal(c.git("show", "HEAD:src/a.sh"), "echo new")
	c.equal(c.models("a", RolePlanner)+" "+c.models("a", RoleReviewer)+" "+c.models("a", RoleExecutor), "opus sonnet haiku")
}

func TestARunnerLeavesAloneWhatIsNotNamed(t *testing.T) {
	c := newCrew(t, "")
	c.plan("a")
	c.plan("b")
	c.runs(RunOptions{IDs: []ID{"b"}}, "b person")
	c.equal(c.models("a", RoleReviewer), "")
	again, err := c.Request(t.Context(), "", "renew b")
	c.ok(err)
	c.equal(string(again), "b")
}

func TestTheAuthorMendsItsPlanInItsOwnConversation(t *testing.T) {
	c := newCrew(t, "")
	c.parts["a planner"] = func(_ context.Context, _ AgentCall, nth int) (string, error) {
		return []string{"no plan yet", drafts("a", `"source":"src/a.sh:1"`, `"source":"src/gone.sh:1"`), drafts("a"), drafts("a", "It says new.", "It always says new.")}[nth-1], nil
	}
	c.parts["a reviewer"] = func(_ context.Context, _ AgentCall, nth int) (string, error) {
		return []string{revision, approval}[nth-1], nil
	}
	c.asks("a")
	c.runs(RunOptions{}, "a person")
	c.at("a", "execute waiting spend")
	calls := c.called("a", RolePlanner)
	for i, told := range []string{"You are the planner", "cannot take this report", "src/gone.sh", "cover the empty case"} {
		c.has(calls[i].Prompt, told)
		c.equal(calls[i].Session, calls[0].Session)
	}
}

func TestTheAuthorsQuestionsBecomeACard(t *testing.T) {
	c := newCrew(t, "")
	c.parts["a planner"] = func(_ context.Context, _ AgentCall, nth int) (string, error) {
		if nth > 1 {
			return drafts("a", "It says new.", "It says the second."), nil
		}
		return drafts("a", `"claim"`, `"open_questions":[{"id":"Q1","question":"Which word?"}],"claim"`), nil
	}
	c.asks("a")
	c.runs(RunOptions{}, "a person")
	c.say(VerbAnswer, CardQuestion, "a")
	c.runs(RunOptions{}, "a person")
	c.equal(string(c.item("a").WaitingFor), "spend")

	c.say(VerbReject, CardSpend, "a")
	c.runs(RunOptions{}, "a person")
	calls := c.called("a", RolePlanner)
	c.has(calls[len(calls)-1].Prompt, "my words")
	c.has(calls[len(calls)-1].Prompt, "the second")
}

func TestAnAgentThatGetsNoFurtherIsParkedForGood(t *testing.T) {
	for role, calls := range map[Role]int{RolePlanner: 6, RoleReviewer: 6} {
		t.Run(string(role), func(t *testing.T) {
			c := newCrew(t, "")
			c.parts["a "+string(role)] = func(context.Context, AgentCall, int) (string, error) { return "hmm", nil }
			c.asks("a", "b")
			c.runs(RunOptions{}, "a help, b person")
			c.has(c.runs(RunOptions{}, "a help, b person").Items[0].Next, "parked")
			c.equal(fmt.Sprint(len(c.called("a", role))), fmt.Sprint(calls)) // two agents, each asked twice more
		})
	}
}

// The check runs every test, so the parked plan's failing one would fail the other plan too.
func TestTheSameFailureParksOneItemAndTheOthersGoOn(t *testing.T) {
	c := newCrew(t, `"checks":{"all":"for t in test/*.sh; do test ! -f $t || sh $t || exit; done"}`)
	c.parts["a executor"] = func(ctx context.Context, call AgentCall, nth int) (string, error) {
		if nth > 2 {
			return c.well(ctx, call, nth)
		}
		return c.types(ctx, call, "echo wrong\n")
	}
	c.approved("a")
	c.approved("b")
	c.has(c.runs(RunOptions{}, "a help, b person").Items[0].Next, "the same diff and the same failure")
	c.at("b", "merge waiting merge")
	c.runs(RunOptions{}, "a help, b person")
	c.equal(c.models("a", RoleExecutor), "haiku haiku")

	c.say(VerbGo, CardSpend, "a")
	c.runs(RunOptions{}, "a person, b person")
	c.at("a", "merge waiting merge")
}

func TestTheLastAttemptGoesOneModelUp(t *testing.T) {
	c := newCrew(t, "")
	c.parts["a executor"] = func(ctx context.Context, call AgentCall, nth int) (string, error) {
		if nth == 2 {
			return "", &lane.Outage{Why: "the API is away", Fix: "wait"}
		}
		return c.types(ctx, call, fmt.Sprintln("echo wrong", nth))
	}
	c.plan("a")
	c.review("a", approval)
	c.has(fmt.Sprint(c.card(CardSpend, "a").Rows), "haiku, up to 3 attempts, the last on sonnet")
	c.say(VerbGo, CardSpend, "a")
	c.has(c.runs(RunOptions{}, "a person").Items[0].Summary, "3 more attempts")
	c.equal(c.models("a", RoleExecutor), "haiku haiku haiku sonnet") // the outage used no attempt
}

func TestAnExecutorThatGivesUpHasTheAuthorAmendThePlan(t *testing.T) {
	c := newCrew(t, "")
	c.parts["a planner"] = func(_ context.Context, _ AgentCall, nth int) (string, error) {
		return drafts("a", "Say new.", fmt.Sprint("Say new, take ", nth)), nil
	}
	c.parts["a executor"] = func(context.Context, AgentCall, int) (string, error) { return "CANNOT BE DONE: it is mute", nil }
	c.asks("a")
	c.runs(RunOptions{}, "a person")
	c.say(VerbGo, CardSpend, "a")
	c.runs(RunOptions{}, "a person")
	c.has(c.called("a", RolePlanner)[1].Prompt, "it is mute")
	c.equal(c.models("a", RoleExecutor), "haiku")
}

func TestAHostThatCannotWorkIsNeverSuccess(t *testing.T) {
	c := newCrew(t, "")
	c.parts["a executor"] = func(context.Context, AgentCall, int) (string, error) {
		return "", &lane.Outage{Why: "no login", Fix: "log in", Lasting: true}
	}
	c.approved("a")
	for range 4 { // one more than a go pays for
		state := c.runs(RunOptions{}, "a host")
		c.equal(state.Outage+"|"+state.Items[0].Next, "no login; log in|no login; log in")
	}
	delete(c.parts, "a executor")
	c.runs(RunOptions{}, "a person")
	c.equal(c.models("a", RoleExecutor), "haiku haiku haiku haiku haiku")
}

func TestTheBudgetHoldsAcrossJobsAndRestarts(t *testing.T) {
	c := newCrew(t, "")
	c.usd = 0.1
	c.plan("a")
	c.plan("b")
	c.plan("c")
	want := Budget{Limit: 0.2, Spent: 0.2}
	for _, o := range []RunOptions{{BudgetUSD: 0.2}, {}, {BudgetUSD: 0.2}} {
		if got := c.runs(o, "a person, b person, c budget").Budget; got != want {
			t.Fatalf("with %+v the budget is %+v, want %+v", o, got, want)
		}
	}
	c.runs(RunOptions{IDs: []ID{"a", "c"}}, "a person, c budget")
	c.runs(RunOptions{BudgetUSD: 1}, "a person, b person, c person")
}

func TestAnAgentThatRanShortGetsAllThatIsFree(t *testing.T) {
	c := newCrew(t, "")
	var shares []float64
	c.parts["a reviewer"] = func(_ context.Context, call AgentCall, nth int) (string, error) {
		shares = append(shares, call.MostUSD)
		if nth == 1 {
			return "", lane.ErrSpent
		}
		return approval, nil
	}
	c.plan("a")
	r := c.runner(RunOptions{BudgetUSD: 3, Watch: true})
	stop := c.inBackground(r)
	c.until("it is reviewed", func() bool { return c.item("a").WaitingFor == CardSpend })
	stop()
	c.equal(fmt.Sprint(shares), "[1 3]")

	c.parts["b reviewer"] = c.parts["a reviewer"]
	c.plan("b")
	c.runs(RunOptions{}, "a person, b person")
	c.equal(fmt.Sprint(shares[2]), "3") // with no watch and no other work, nothing is kept back
}

// hangs plays an agent that says when it has started, and works until it is stopped.
func hangs(started chan<- AgentCall) part {
	return func(ctx context.Context, call AgentCall, _ int) (string, error) {
		started <- call
		<-ctx.Done()
		return "", ctx.Err()
	}
}

func TestNobodyElseTakesARunnersStep(t *testing.T) {
	c := newCrew(t, "")
	c.usd = 0.1
	started := make(chan AgentCall, 1)
	c.parts["a executor"] = hangs(started)
	c.approved("a")
	c.approved("b")
	stop := c.inBackground(c.runner(RunOptions{IDs: []ID{"a"}}))
	<-started
	if _, a := c.spawn(RoleExecutor, "a"); a.Pass {
		t.Fatal("a session has replaced the runner's executor")
	}
	second := c.runner(RunOptions{})
	stopSecond := c.inBackground(second)
	c.until("the second runner has looked", func() bool { return len(second.State().Items) == 2 })
	c.equal(fmt.Sprint(len(c.AtWork()), c.models("a", RoleExecutor), "|", c.models("b", RoleExecutor)), "1haiku|")
	stopSecond()

	if state := stop(); state.Pass || state.Budget.Spent != 0.1 || len(c.AtWork()) > 0 {
		t.Fatalf("the interrupted run ended with %+v", state)
	}
	delete(c.parts, "a executor")
	c.runs(RunOptions{}, "a person, b person")
}

func TestARunnerWaitsForASessionsAgent(t *testing.T) {
	c := newCrew(t, "")
	c.approved("a")
	c.approved("b")
	c.plan("c")
	c.start(RoleExecutor, "a")
	c.start(RoleReviewer, "c")
	c.runs(RunOptions{}, "a time, b time, c time")
	c.equal(fmt.Sprint(len(c.calls)), "0")
}

func TestTwoRunnersShareTheWork(t *testing.T) {
	c := newCrew(t, "")
	ids := []ID{"a", "b", "c"}
	for _, id := range ids {
		c.approved(id)
	}
	errs := make([]error, 2)
	var both sync.WaitGroup
	for i := range errs {
		both.Go(func() { _, errs[i] = c.runner(RunOptions{}).Run(t.Context()) })
	}
	both.Wait()
	c.ok(errors.Join(errs...))
	for _, id := range ids {
		c.at(id, "merge waiting merge")
		c.equal(c.models(id, RoleExecutor), "haiku")
	}
}

func TestAWatchGoesOnAfterAGoAndTellsOfEachNeedOnce(t *testing.T) {
	c := newCrew(t, "")
	told := t.TempDir() + "/told"
	c.asks("a")
	r := c.runner(RunOptions{Watch: true, Notify: "cat >> '" + told + "'"})
	stop := c.inBackground(r)
	for _, card := range []CardKind{CardSpend, CardMerge} {
		c.until("the person is told of the card", func() bool { return strings.Contains(c.get(told), "needs your go: "+string(card)) })
		c.gives(c.answer(c.card(card, "a"), VerbGo))
		r.Poke()
	}
	c.until("it has landed", func() bool { return r.State().Items[0].Needs == NeedsNothing })
	stop()
	c.equal(fmt.Sprint(strings.Count(c.get(told), "\n")), "2")
}

func TestAStoppedItemWaitsUntilItIsResumed(t *testing.T) {
	c := newCrew(t, "")
	started := make(chan AgentCall, 1)
	c.parts["a reviewer"] = hangs(started)
	c.plan("a")
	r := c.runner(RunOptions{Watch: true})
	c.inBackground(r)
	<-started
	r.Stop("a")
	c.until("it is held", func() bool { items := r.State().Items; return len(items) > 0 && items[0].Needs == NeedsHelp })
	c.equal(fmt.Sprint(len(c.AtWork()), c.models("a", RoleReviewer)), "0sonnet")
	r.Resume("a")
	<-started
}

func TestAnAgentCannotStartARunner(t *testing.T) {
	c := &crew{story: newStory(t, "")}
	t.Setenv("GD_AGENT", "some-spawn")
	_, err := c.runner(RunOptions{}).Run(t.Context())
	_, errOfRequest := c.Request(t.Context(), "", "renew a")
	for _, err := range []error{err, errOfRequest} {
		if _, refused := errors.AsType[*Refusal](err); !refused {
			t.Errorf("got %v, want a refusal", err)
		}
	}
}

// A runner reads without the lock, so it can see a task's plan gone before it sees the task done.
func TestARunnerPlansNoTaskThatIsDone(t *testing.T) {
	s := newStory(t, "")
	s.built()
	s.ok(laneGate{s.Line}.Ask(s.Context(), Draft{Kind: KindPlan, ID: "f-t1", Feature: "f", Task: s.load.Read(s.Context()).Item("f").Decompose.Value.Tasks[0].ID}))
	s.at("f", "verify ready")
}
