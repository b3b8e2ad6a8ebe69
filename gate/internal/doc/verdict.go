package doc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/plain"
)

// A Verdict is what a reviewer or a verifier decides.
type Verdict string

// A reviewer says Approve or Revise; a verifier, Pass or Fail.
const (
	Approve Verdict = "APPROVE"
	Revise  Verdict = "REVISE"
	Pass    Verdict = "PASS"
	Fail    Verdict = "FAIL"
)

// A Review is a reviewer's judgement of a plan, or of a feature's split.
type Review struct {
	Verdict  Verdict      `json:"verdict"`
	Checks   ReviewChecks `json:"checks"`
	Findings []Remark     `json:"findings,omitempty"`
	// Waiver says that the plan's own commands make a model verifier needless.
	Waiver bool `json:"waiver"`
}

func (Review) kind() Kind { return KindReview }

// ReviewChecks is the checklist that every review answers.
type ReviewChecks struct {
	Feasibility  ReviewCheck `json:"feasibility"`
	Completeness ReviewCheck `json:"completeness"`
	Scope        ReviewCheck `json:"scope"`
}

// A ReviewCheck is one answer of the checklist.
type ReviewCheck struct {
	Pass     bool   `json:"pass"`
	Evidence string `json:"evidence"`
}

// A Verification is a verifier's judgement of a diff.
type Verification struct {
	Verdict  Verdict  `json:"verdict"`
	Evidence string   `json:"evidence"`
	Findings []Remark `json:"findings,omitempty"`
}

func (Verification) kind() Kind { return KindVerification }

// A Remark is one thing that a reviewer or a verifier found.
type Remark struct {
	Blocking bool   `json:"blocking"`
	Class    string `json:"class,omitempty"`
	Source   string `json:"source,omitempty"`
	Text     string `json:"text"`
}

// ParseReview reads the verdict that ends a reviewer's report. The error is worded for the reviewer.
func ParseReview(report string) (Review, error) {
	r, err := parseVerdict[Review](report)
	if err != nil {
		return Review{}, err
	}
	if c := r.Checks; r.Verdict == Approve && (!c.Feasibility.Pass || !c.Completeness.Pass || !c.Scope.Pass) {
		return Review{}, sendBack(`the verdict is APPROVE, but a check has "pass": false. Say REVISE with a finding, or pass the check`)
	}
	if err := checkFindingsAgree(r.Verdict, Approve, Revise, r.Findings); err != nil {
		return Review{}, err
	}
	return r, nil
}

// ParseVerification reads the verdict that ends a verifier's report. The error is worded for the verifier.
func ParseVerification(report string) (Verification, error) {
	v, err := parseVerdict[Verification](report)
	if err == nil {
		err = checkFindingsAgree(v.Verdict, Pass, Fail, v.Findings)
	}
	if err != nil {
		return Verification{}, err
	}
	return v, nil
}

func checkFindingsAgree(verdict, yes, no Verdict, findings []Remark) error {
	if verdict == yes && slices.ContainsFunc(findings, func(r Remark) bool { return r.Blocking }) {
		return sendBack(fmt.Sprintf(`the verdict is %s, but a finding is blocking. Say %s, or set "blocking": false`, yes, no))
	}
	if verdict == no && len(findings) == 0 {
		return sendBack(fmt.Sprintf(`the verdict is %s, but there is no finding. Add one with "blocking": true and a "text" that says what must change`, no))
	}
	return nil
}

// A BadReport is an agent's report that does not end with the document that was asked for.
type BadReport struct {
	// Wanted is "verdict" or "plan".
	Wanted, Why string
}

// Error tells the agent how to mend its report.
func (b *BadReport) Error() string {
	return b.Why + ". End your report with the whole " + b.Wanted + ", as one JSON object in a ```json block"
}

func sendBack(why string) error { return &BadReport{Wanted: "verdict", Why: why} }

func parseVerdict[T Document](report string) (T, error) {
	text, ok := verdictText(report)
	if !ok {
		var zero T
		return zero, sendBack(`the report holds no "verdict"`)
	}
	f := Parse[T]("verdict", []byte(text))
	if f.OK() {
		return f.Value, nil
	}
	faults := make([]string, len(f.Problems))
	for i, p := range f.Problems {
		faults[i] = p.Message + " (" + p.Fix + ")"
	}
	return f.Value, sendBack(strings.Join(faults, "; "))
}

// verdictText finds the last fenced block, or the bare verdict that ends the report. An earlier block never stands
// in for a broken later one: it may be a draft or a quotation.
func verdictText(report string) (text string, ok bool) {
	report = strings.TrimSpace(plain.Decode(report))
	lastMention := strings.LastIndex(report, `"verdict"`)
	fence, start, offset, bare := "", 0, 0, -1
	for line := range strings.Lines(report) {
		marks, info := fenceOf(line)
		switch {
		case fence == "" && len(marks) >= 3 && !strings.Contains(info, "`"):
			fence, start = marks, offset+len(line)
		case fence != "" && info == "" && strings.HasPrefix(marks, fence):
			fence, text, ok, bare = "", report[start:offset], true, -1
		case fence == "" && bare < 0 && line[0] == '{' && offset < lastMention:
			bare = offset
		}
		offset += len(line)
	}
	switch {
	case fence != "":
		return strings.TrimSuffix(report[start:], fence), true
	case bare >= 0:
		return report[bare:], true
	}
	return text, ok
}

// fenceOf splits a line into its leading backticks or tildes and the rest.
func fenceOf(line string) (marks, info string) {
	line = strings.TrimSpace(line)
	if info = strings.TrimLeft(line, "`"); info == line {
		info = strings.TrimLeft(line, "~")
	}
	return line[:len(line)-len(info)], info
}

// GivesUp finds the line with which an executor says that its plan cannot be done, and gives the report from there.
func GivesUp(report string) (reason string, ok bool) {
	const mark = "CANNOT BE DONE"
	offset := 0
	for line := range strings.Lines(report) {
		if start := strings.TrimLeft(line, " \t#*_`>-"); strings.HasPrefix(start, mark) {
			rest := report[offset+len(line)-len(start)+len(mark):]
			return cmp.Or(strings.TrimSpace(strings.TrimLeft(rest, ":.*_` ")), "(no reason given)"), true
		}
		offset += len(line)
	}
	return "", false
}
