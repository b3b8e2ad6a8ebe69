package demo

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/gated-downshift/gd/gate"
)

// spawn asks the hook to start an agent, plays its role, and sends the hook its final message.
func (d *Demo) spawn(ctx context.Context, p *part, step gate.Step) error {
	a, err := d.host.spawn(ctx, step.Agent, step.Prompt, step.Checkout)
	if err != nil {
		return err
	}
	var words string
	switch gate.Role(step.Role) {
	case gate.RoleReviewer:
		words = p.review()
	case gate.RoleExecutor:
		words, err = d.execute(ctx, p, a)
	default:
		words = p.verdict(a.brief)
	}
	if err != nil {
		words = "Scripted executor: I could not go on: " + err.Error()
	}
	// It is stopped also when the demo ends, so that a kept repository shows no agent at work.
	return cmp.Or(err, d.pause(ctx), a.stop(context.WithoutCancel(ctx), words))
}

func fenced(verdict object) string { return "```json\n" + encode(verdict) + "```" }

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
func (d *Demo) execute(ctx context.Context, p *part, a *agent) (string, error) {
	red := "gd red " + string(p.id)
	if strings.Contains(a.brief, "Run `"+red+"`") {
		err := cmp.Or(d.pause(ctx), a.apply(ctx, p.tests.edit()))
		if err == nil {
			err = a.use(ctx, "Bash", object{"command": red})
		}
		if err == nil {
			_, err = d.line.Run(ctx, gate.Job{Kind: gate.JobRed, IDs: []gate.ID{p.id}})
		}
		if err != nil {
			return "", err
		}
	}
	if err := d.pause(ctx); err != nil {
		return "", err
	}
	p.tried++
	change := edit{}
	for name, made := range p.tries[min(p.tried, len(p.tries))-1] {
		change[name] = func(old string) string {
			text := strings.ReplaceAll(made(old), "$ANSWER", strconv.Quote(answer(a.brief)))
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
