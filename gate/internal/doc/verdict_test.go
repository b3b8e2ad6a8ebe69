package doc

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func fenced(body string) string { return "```json\n" + body + "```\n" }

func TestReviewsAreFoundInReports(t *testing.T) {
	approve, revise := fixture(t, "verdicts/review-approve.json"), fixture(t, "verdicts/review-revise.json")
	for name, report := range map[string]string{
		"bare":             revise,
		"BOM and CRLF":     "\ufeff" + strings.ReplaceAll("Notes.\n"+fenced(revise), "\n", "\r\n"),
		"last block":       "A draft:\n" + fenced(approve) + "But then:\n" + fenced(revise) + "That is all.",
		"no language":      "~~~\n" + revise + "~~~",
		"never closed":     "```json\n" + revise,
		"closed on a line": "```json\n" + strings.TrimSpace(revise) + "```",
		"after prose":      "I read it {twice}.\n\n" + revise,
		"bare after block": "It was:\n" + fenced(approve) + "Now:\n" + revise,
		"fence in text":    fenced(strings.Replace(revise, "Both paths", "```go``` paths", 1)),
	} {
		got, err := ParseReview(report)
		if err != nil || got.Verdict != Revise || got.Checks.Completeness.Pass || got.Findings[0].Source != "cart/cart.go:13" {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
	if got, err := ParseReview(strings.Replace(approve, `"waiver": false`, `"waiver": true`, 1)); err != nil || got.Verdict != Approve || !got.Waiver {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestMalformedReviewsAreSentBack(t *testing.T) {
	approve := fixture(t, "verdicts/review-approve.json")
	for report, want := range map[string]string{
		"":                     `holds no "verdict"`,
		"Looks good. APPROVE.": `holds no "verdict"`,
		fenced(approve) + fenced(`{"verdict": "REVISE",`):                        "ends too early",
		fenced(approve) + `{"verdict": "REVISE",`:                                "ends too early",
		`{"verdict": "APPROVE"}`:                                                 `"checks" is missing`,
		strings.Replace(approve, "APPROVE", "PASS", 1):                           "use APPROVE or REVISE",
		strings.Replace(approve, "APPROVE", "REVISE", 1):                         "there is no finding",
		strings.Replace(approve, "true", "false", 1):                             `a check has "pass": false`,
		strings.Replace(approve, `"waiver"`, `"verdict"`, 1):                     "appears twice",
		strings.Replace(approve, "[]", `[{"blocking": true, "text": "No."}]`, 1): "a finding is blocking",
	} {
		if got, err := ParseReview(report); got.Verdict != "" || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: %v, want %s", report, err, want)
		}
	}
}

func TestVerifications(t *testing.T) {
	pass, fail := fixture(t, "verdicts/verify-pass.json"), fixture(t, "verdicts/verify-fail.json")
	for report, want := range map[string]Verdict{
		pass:         Pass,
		fenced(fail): Fail,
		strings.NewReplacer("FAIL", "PASS", "true", "false").Replace(fail): Pass,
		strings.Replace(fail, "FAIL", "PASS", 1):                           "",
		strings.Replace(pass, "PASS", "FAIL", 1):                           "",
		`{"verdict": "PASS", "evidence": ""}`:                              "",
	} {
		if got, err := ParseVerification(report); got.Verdict != want || (err == nil) != (want != "") {
			t.Errorf("%q: %+v, %v", report, got, err)
		}
	}
}

func FuzzVerdict(f *testing.F) {
	for _, name := range []string{"review-approve", "review-revise", "verify-pass", "verify-fail"} {
		f.Add(fixture(f, "verdicts/"+name+".json"))
		f.Add("So:\n" + fenced(fixture(f, "verdicts/"+name+".json")))
	}
	f.Add("```")
	blocks := func(r Remark) bool { return r.Blocking }
	f.Fuzz(func(t *testing.T, report string) {
		r, err := ParseReview(report)
		if (err == nil) != (r.Verdict == Approve || r.Verdict == Revise) || r.Verdict == Approve && slices.ContainsFunc(r.Findings, blocks) {
			t.Errorf("%+v, %v", r, err)
		}
		v, err := ParseVerification(report)
		if (err == nil) != (v.Verdict == Pass || v.Verdict == Fail) || v.Verdict == Pass && slices.ContainsFunc(v.Findings, blocks) {
			t.Errorf("%+v, %v", v, err)
		}
	})
}
