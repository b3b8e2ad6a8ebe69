package claude

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/gated-downshift/gd/gate/internal/lane"
	"github.com/gated-downshift/gd/gate/plain"
)

// ending reads how the pass ended. No one sign shows success.
func (s *stream) ending(exit int, stderr string) (reply, cut string, err error) {
	if s.last == nil {
		lines := strings.Split(strings.TrimSpace(stderr), "\n")
		why := fmt.Sprintf("Claude Code exited %d with no result: %s", exit, cmp.Or(lines[len(lines)-1], "it said nothing"))
		return "", "", &lane.Outage{Why: plain.Clip(why, 300), Fix: "see whether `claude -p hi` works here"}
	}
	r := s.last
	said, _, _ := strings.Cut(cmp.Or(r.Text, strings.Join(r.Errors, "; "), r.Subtype), ". ") // the rest is advice for a session
	said = plain.Clip(said, 300)
	switch {
	case exit == 0 && !r.IsError && r.Subtype == "success":
		return r.Text, "", nil
	case r.Subtype == "error_max_turns", r.Reason == "prompt_too_long":
		return "", said, nil
	case r.Subtype == "error_max_budget_usd" && s.final && s.words != "": // the host drops a report that is paid for
		return s.words, "", nil
	case r.Subtype == "error_max_budget_usd":
		return "", "", lane.ErrSpent
	case r.APIError == "usage_limit_reached" || !s.resetsAt.IsZero():
		return "", "", &lane.Outage{Why: "the usage limit is reached (" + said + ")", Fix: "gd waits until it resets", Until: cmp.Or(s.resetsAt, time.Now().Add(5*time.Minute))}
	case r.APIError == "no_credential", r.Status == 401, r.Status == 403:
		return "", "", &lane.Outage{Why: "Claude Code has no login that works (" + said + ")", Fix: "run `claude auth login`, or set ANTHROPIC_API_KEY", Lasting: true}
	case r.Status == 400, r.Status == 402, r.Status == 404:
		return "", "", &lane.Outage{Why: "the API refuses the request (" + said + ")", Fix: "check your credit, and the models in .planning/routing.json", Lasting: true}
	}
	return "", "", &lane.Outage{Why: "the API does not answer (" + said + ")", Fix: "try again later"}
}
