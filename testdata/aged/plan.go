package aged

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/spc"
)

// model is the plan that really goes down the line.
const model gate.ID = "free-shipping"

// TestFile is the test that a plan creates.
func TestFile(id gate.ID) string { return "cart/" + string(id) + "_test.go" }

func planFile(id gate.ID) string { return ".planning/plans/" + string(id) + ".json" }

func (s *shop) review(id gate.ID) {
	s.write(planFile(id), strings.NewReplacer(
		string(model), string(id), "cart/cart_test.go", TestFile(id), "go test -v -run TestShipping ./cart", "sh "+TestFile(id),
	).Replace(s.read(s.testdata, "shop", planFile(model))))
	s.report(s.spawn(id, gate.RoleReviewer), s.read(s.testdata, "verdicts", "review-approve.json"))
}

func (s *shop) finish(id gate.ID) {
	s.review(id)
	s.approve(id, gate.CardSpend)
	executor := s.spawn(id, gate.RoleExecutor)
	s.write(TestFile(id), "grep -q 5000 cart/cart.go || { echo '--- FAIL: TestShipping'; exit 1; }\necho '--- PASS: TestShipping'\n")
	s.run(id, gate.JobRed)
	s.write("cart/cart.go", s.read(s.dir, "cart", "cart.go")+"\nconst freeFrom = 5000\n")
	s.report(executor, "Shipping is free from 5000 cents, and the test passes.")
	s.run(id, gate.JobVerify)
	s.run(id, gate.JobCI)
	s.approve(id, gate.CardMerge)
	s.run(id, gate.JobMerge)
}

// spawn starts an agent, and gives the beginning of its report.
func (s *shop) spawn(id gate.ID, role gate.Role) gate.Report {
	report := gate.Report{Spawn: fmt.Sprintf("toolu_%s_%s", id, role)}
	s.do(func() error {
		admission, err := s.line.Spawn(s.ctx, gate.Spawn{
			Role: role, ID: report.Spawn, Session: "a06a31b4-5f33-42cb-acf8-2a406a4186e2", Dir: s.dir, PlanID: string(id),
			Author: "claude-opus-5-5", Asked: []string{"make shipping free from 50 dollars"},
		})
		if report.Model = "claude-" + admission.Model + "-5-5"; err == nil && !admission.Pass {
			return &gate.Refusal{Findings: admission.Failures}
		}
		return err
	})
	return report
}

func (s *shop) report(report gate.Report, text string) {
	report.Text, report.Ending = &text, gate.EndingFinished
	report.Usage = []gate.Usage{{Model: report.Model, Tokens: spc.Tokens{Input: 1200, Output: 2400, CacheRead: 90_000, CacheWrite: 14_000}}}
	s.do(func() error {
		sendBack, err := s.line.Report(s.ctx, report)
		if sendBack != "" {
			return errors.New(sendBack)
		}
		return err
	})
}

func (s *shop) approve(id gate.ID, kind gate.CardKind) {
	s.do(func() error {
		card, err := s.line.Card(s.ctx, kind, id)
		if err != nil {
			return err
		}
		return passed(s.line.Decide(s.ctx, gate.Decision{Card: kind, Subjects: card.Subjects, Verb: gate.VerbGo, Channel: gate.ChannelDashboard}))
	})
}

func (s *shop) run(id gate.ID, kind gate.JobKind) {
	s.do(func() error { return passed(s.line.Run(s.ctx, gate.Job{Kind: kind, IDs: []gate.ID{id}})) })
}

func passed(outcomes []gate.Outcome, err error) error {
	if err == nil && !outcomes[0].Pass {
		return &gate.Refusal{Findings: outcomes[0].Failures}
	}
	return err
}
