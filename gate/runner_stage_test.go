package gate

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/guard"
)

func TestARunnerFillsEachPostAfreshUntilTheFeatureIsBuilt(t *testing.T) {
	c := newCrew(t, "")
	c.staged()
	var posts []string
	holdPost := func(ctx context.Context, call AgentCall, nth int) (string, error) {
		post := Post(strings.Fields(strings.TrimPrefix(call.Prompt, "You are the "))[0])
		who := Identity{Session: call.Session, Name: guard.RunnerAs(post)}
		posts = append(posts, fmt.Sprint(call.ID, " ", post, " ", call.Model))
		move := doneOf(call.ID, who)
		switch first := call.ID == "a" && nth == 1; {
		case first && post == "coder":
			return "I walk away", nil
		case first && post == "reviewer":
			move = bounceOf(call.ID, who, "correctness")
		case post == "coder":
			if _, err := c.well(ctx, call, nth); err != nil {
				return "", err
			}
		}
		_, err := c.Move(ctx, move)
		return "handed on", err
	}
	for _, id := range []ID{"a", "b"} {
		c.approved(id, asTask(string(id))...)
		c.parts[string(id)+" executor"], c.parts[string(id)+" verifier"] = holdPost, holdPost
	}
	c.runs(RunOptions{IDs: []ID{"f"}}, "a nothing, b nothing, f person")
	c.at("f", "merge waiting merge")
	c.equal(strings.Join(posts, ", "), "a coder haiku, a coder haiku, a debugger sonnet, a reviewer opus, a debugger sonnet, a reviewer opus, "+
		"b coder haiku, b debugger sonnet, b reviewer opus")
	sessions := map[string]bool{}
	for _, call := range c.calls {
		sessions[call.Session] = true
	}
	c.equal(fmt.Sprint(len(sessions)), fmt.Sprint(len(posts)))
	log, err := c.Line.Log(t.Context(), "a")
	c.ok(err)
	c.equal(fmt.Sprint(strings.Count(fmt.Sprint(log), "agent ended")), "1") // the one that walked away
}
