package demo

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gated-downshift/gd/gate"
)

// Script plays the runner's agents, with a pause of pace after each action. They hold still at first, so that the
// person can read the first screen.
func (d *Demo) Script(pace time.Duration) func(context.Context, gate.AgentCall) (string, []gate.Usage, error) {
	d.pace, d.opens = pace, time.Now().Add(3*pace)
	return d.play
}

// play plays one agent to its last message.
func (d *Demo) play(ctx context.Context, call gate.AgentCall) (string, []gate.Usage, error) {
	a := &agent{session: call.Session, kind: gate.Plugin + ":" + string(call.Role), dir: call.Dir}
	usage := []gate.Usage{{Model: "claude-" + call.Model + "-5-5", Tokens: d.madeUpTokens()}}
	act := func(doing string) error {
		call.Progress(doing)
		return d.pause(ctx)
	}
	call.Used(usage)
	p, err := d.partFor(call.ID)
	var words string
	switch {
	case err != nil:
	case call.Role == gate.RolePlanner:
		if err = act("writing the plan"); err == nil {
			words, err = d.plan(ctx, p)
		}
	case call.Role == gate.RoleReviewer:
		words, err = p.review(), act("reading the plan")
	case call.Role == gate.RoleExecutor:
		words, err = d.execute(ctx, p, a, call.Prompt, act)
	default:
		words, err = p.verdict(call.Prompt), act("reading the diff")
	}
	if err != nil && ctx.Err() == nil { // such as a call that the hook has refused, since the person has just decided something
		return "Scripted agent: I could not go on: " + err.Error(), usage, nil
	}
	return words, usage, err
}

func fenced(value object) string { return "```json\n" + encode(value) + "```" }

func (p *part) review() string {
	check := object{"pass": true, "evidence": "Scripted reviewer: no model read go.mod:1, or anything else."}
	checks := object{"feasibility": check, "completeness": check, "scope": check}
	if p.revise == "" || p.drafted > 1 {
		return fenced(object{"verdict": "APPROVE", "checks": checks})
	}
	checks["completeness"] = object{"pass": false, "evidence": "Scripted reviewer: see the finding."}
	return fenced(object{"verdict": "REVISE", "checks": checks, "findings": []object{{"blocking": true, "text": "Scripted reviewer: " + p.revise}}})
}

func (p *part) verdict(brief string) string {
	const evidence = "Scripted verifier: no model read this."
	if p.fail == "" || p.tried > 1 {
		return fenced(object{"verdict": "PASS", "evidence": evidence})
	}
	class := "scope"
	if strings.Contains(brief, "gd's doubts: ") {
		class = "tests"
	}
	finding := object{"blocking": true, "class": class, "text": "Scripted verifier: " + p.fail}
	return fenced(object{"verdict": "FAIL", "evidence": evidence, "findings": []object{finding}})
}

// execute does as its brief says: the tests, RED, and then the change.
func (d *Demo) execute(ctx context.Context, p *part, a *agent, brief string, act func(doing string) error) (string, error) {
	red := "gd red " + string(p.id)
	if strings.Contains(brief, "Run `"+red+"`") {
		err := act("writing the tests")
		if err == nil {
			err = cmp.Or(a.apply(ctx, p.tests.edit()), a.use(ctx, "Bash", object{"command": red}), act("running "+red))
		}
		if err == nil {
			_, err = d.line.Run(ctx, gate.Job{Kind: gate.JobRed, IDs: []gate.ID{p.id}})
		}
		if err != nil {
			return "", err
		}
	}
	if err := act("making the change"); err != nil {
		return "", err
	}
	p.tried++
	change := edit{}
	for name, made := range p.tries[min(p.tried, len(p.tries))-1] {
		change[name] = func(old string) string {
			text := strings.ReplaceAll(made(old), "$ANSWER", strconv.Quote(answer(brief)))
			if p.tried > len(p.tries) && strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
				text += fmt.Sprintf("\n// Try %d. A model would act on the note in its brief; a script can only add this line.\n", p.tried)
			}
			return text
		}
	}
	return "Scripted executor: I have made the changes in the manifest.", a.apply(ctx, change)
}

// answer finds the person's answer to the plan's question in a brief.
func answer(brief string) string {
	if found := regexp.MustCompile(`The person's answers\s+[^?]*\? (.*)`).FindStringSubmatch(brief); found != nil {
		return found[1]
	}
	return ""
}
