package present

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/dispute"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// Entries puts events into words. The bookkeeping of interrupted steps is left out.
func Entries(id doc.ID, log event.Log) []view.Entry {
	var entries []view.Entry
	for _, e := range log {
		for _, words := range []func(event.Data) view.Text{agentWords, personWords, gateWords, landWords, stageWords} {
			if text := words(e.Data); text.Text != "" {
				entries = append(entries, view.Entry{At: e.At, ID: id, Seq: e.Seq, Type: e.Data.Type(), Text: text.Text, Tone: text.Tone})
				break
			}
		}
	}
	return entries
}

func said(tone view.Tone, format string, args ...any) view.Text {
	return view.Text{Text: fmt.Sprintf(format, args...), Tone: tone}
}

func toneOf(good bool) view.Tone {
	if good {
		return view.Good
	}
	return view.Bad
}

func stopWords(d event.Stopped) view.Text {
	switch {
	case d.Ending == event.HandedOn: // its move speaks for itself
		return view.Text{}
	case d.Ending == event.GaveUp:
		return said(view.Warning, "executor says that the plan cannot be done: %s", d.Report)
	case d.Ending == event.Interrupted:
		return said(view.Warning, "agent interrupted, which uses no attempt: %s", d.Why)
	case d.Report != "":
		return said(view.Plain, "executor finished")
	case d.Why != "":
		return said(view.Warning, "agent ended: %s", d.Why)
	}
	return said(view.Warning, "agent ended without a result (%s)", strings.ReplaceAll(string(d.Ending), "_", " "))
}

func agentWords(data event.Data) view.Text {
	switch d := data.(type) {
	case event.Drafted:
		if d.Author != "" {
			return said(view.Muted, "drafted by %s", d.Author.Family())
		}
		if d.Requested {
			return said(view.Plain, "requested of gd run")
		}
		if d.Fixes != "" {
			return said(view.Plain, "started as a fix for %s", d.Fixes)
		}
	case event.Spawned:
		if d.Model == "" { // a staged claim, which speaks for itself
			break
		}
		who := string(d.Role)
		if terms := d.Unattended; terms != nil && terms.Post != "" {
			who = string(terms.Post)
		} else if terms != nil && terms.Budget != "" && d.Role == event.Planner {
			who = string(event.Author)
		}
		return said(view.Plain, "%s started on %s", who, d.Model.Family())
	case event.Refused:
		who := cmp.Or(string(d.Role), "a tool call")
		if d.Shadow {
			return said(view.Warning, "%s would be refused: %s", who, refusalWords(d.Failures))
		}
		return said(view.Bad, "%s refused: %s", who, refusalWords(d.Failures))
	case event.Reviewed:
		return said(toneOf(d.Review.Verdict == doc.Approve), "review %s by %s", d.Review.Verdict, d.Model.Family())
	case event.Judged:
		if d.Model == "" {
			break
		}
		return said(toneOf(d.Verification.Verdict == doc.Pass), "verifier %s by %s", d.Verification.Verdict, d.Model.Family())
	case event.Stopped:
		return stopWords(d)
	case event.Used:
		if d.Role != "" || d.LowerBound && d.Requests > 0 && d.USD == 0 { // a session's turn, or an agent that is still at work
			break
		}
		return said(view.Muted, "%s used %d tokens", d.Model.Family(), d.Tokens.Input+d.Tokens.Output+d.Tokens.CacheRead+d.Tokens.CacheWrite)
	}
	return view.Text{}
}

func personWords(data event.Data) view.Text {
	by := func(tone view.Tone, what string, by event.By) view.Text {
		if by.Channel != "" {
			what += " (" + string(by.Channel) + ")"
		}
		if by.Note != "" {
			what += ": " + by.Note
		}
		return view.Text{Text: what, Tone: tone}
	}
	switch d := data.(type) {
	case event.Go:
		return by(view.Good, string(d.Card)+" go", d.By)
	case event.Rejected:
		return by(view.Warning, "sent back at "+string(d.Card), d.By)
	case event.Answered:
		return by(view.Plain, "answered "+d.ID+" with "+doc.Quote(d.Answer), d.By)
	case event.Resolved:
		return by(view.Warning, "escalation resolved by "+string(d.Verb), d.By)
	case event.Excused:
		return by(view.Warning, excusedWords(d), d.By)
	case event.Canceled:
		if d.Restored {
			return by(view.Warning, "canceled, and its files put back", d.By)
		}
		return by(view.Warning, "canceled", d.By)
	case event.Disputed:
		return by(view.Warning, "disputed "+plain.Join(d.Rules, ", ")+" at "+string(dispute.StationOf(d)), d.By)
	case event.Incident:
		return by(view.Bad, "incident", d.By)
	case event.Closed:
		if d.Fix != "" {
			return said(view.Good, "incident fixed by %s", d.Fix)
		}
		return by(view.Plain, "incident closed", d.By)
	case event.Repaired:
		if d.SetAside == "" {
			return said(view.Warning, "ledger started again, since it was gone")
		}
		return said(view.Warning, "ledger repaired; the damaged file is %s", d.SetAside)
	}
	return view.Text{}
}

func excusedWords(e event.Excused) string {
	switch {
	case e.LeftBy != "":
		return "the files that " + string(e.LeftBy) + " left are no drift"
	case e.Allowed:
		return "allowed the executor " + plain.Join(e.Paths, ", ")
	case e.CI != "":
		return "CI skipped"
	case len(e.Checks) > 0:
		return "excused " + plain.Join(e.Checks, ", ")
	case e.Include:
		return "took in " + plain.Join(e.Paths, ", ")
	}
	return "left out " + plain.Join(e.Paths, ", ")
}

func gateWords(data event.Data) view.Text {
	switch d := data.(type) {
	case event.Checked:
		if len(d.Failures) > 0 {
			return said(view.Bad, "blocked: %s", rule.Names(d.Failures))
		}
		return said(view.Good, "passed the gate at %s, %s", d.Hash.Short(), d.Tier)
	case event.Red:
		switch {
		case len(d.Failures) > 0:
			return said(view.Bad, "not RED: %s", rule.Names(d.Failures))
		case d.Replay:
			return said(view.Good, "RED proven by replay")
		}
		return said(view.Good, "RED proven")
	case event.Verified:
		if len(d.Failures) > 0 {
			return said(view.Bad, "not verified: %s", rule.Names(d.Failures))
		}
		if len(d.Doubts) > 0 {
			return said(view.Warning, "verified, %s, %s", plain.Count(len(d.Files), "file"), plain.Count(len(d.Doubts), "doubt"))
		}
		return said(view.Good, "verified, %s", plain.Count(len(d.Files), "file"))
	case event.CI:
		tone := view.Warning
		if d.State == event.CIGreen || d.State == event.CIRed {
			tone = toneOf(d.State == event.CIGreen)
		}
		return said(tone, "CI %s: %s", d.State, d.Summary)
	}
	return view.Text{}
}

func landWords(data event.Data) view.Text {
	switch d := data.(type) {
	case event.Graduated:
		return said(view.Plain, "graduated to %s", d.To)
	case event.Kept:
		return said(view.Warning, "%s", KeptWords(d))
	case event.Reformatted:
		return said(view.Warning, "a commit hook rewrote %s, which is locked as it is now", plain.Join(flow.Paths(d.Files), ", "))
	case event.Inherited:
		return said(view.Plain, "took over the code of %s", d.From)
	case event.Branched:
		return said(view.Plain, "branch %s made, to land on %s", d.Branch, d.Target)
	case event.Rebased:
		return said(view.Plain, "rebased on %s", d.Head.Short())
	case event.Committed:
		return said(view.Plain, "committed %s on its branch", d.Commit.Short())
	case event.Unlanded:
		return said(view.Bad, "not landed: %s", d.Failure.Message)
	case event.TaskDone:
		return said(view.Good, "task %s committed as %s", d.Task, d.Commit.Short())
	case event.Reopened:
		return said(view.Bad, "task %s reopened: %s", d.Task, d.Why)
	case event.Landed:
		if d.Elsewhere {
			return said(view.Plain, "landed from another clone")
		}
		if d.ByHand {
			return said(view.Good, "landed by hand as %s", d.Commit.Short())
		}
		return said(view.Good, "landed on %s as %s", cmp.Or(d.Target, "HEAD"), d.Commit.Short())
	}
	return view.Text{}
}

// refusalWords names each rule that refused something, with what had happened.
func refusalWords(findings []rule.Finding) string {
	firsts := slices.CompactFunc(slices.Clone(findings), func(a, b rule.Finding) bool { return a.Rule == b.Rule })
	return rule.Names(findings) + " (" + plain.Join(lists.Map(firsts, func(f rule.Finding) string { return plain.Clip(f.Message, 160) }), "; ") + ")"
}
