package claude

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/lane"
)

// read gives the stream after some lines, and the actions that it has shown.
func read(resume bool, lines ...string) (s *stream, actions []string) {
	s = &stream{pass: lane.Pass{
		Agent: lane.Agent{Resume: resume, Dir: "repo"}, Used: func([]event.Used) {}, Progress: func(doing string) { actions = append(actions, doing) },
	}}
	for line := range strings.Lines(strings.Join(lines, "\n")) {
		s.take([]byte(line))
	}
	return s, actions
}

// request is the lines of one request, of 100 tokens in and 7 out.
func request(id, block, stop string) string {
	message := `{"id":"` + id + `","model":"claude-haiku-5-5","usage":{"input_tokens":100,"output_tokens":1}`
	return `{"type":"stream_event","event":{"type":"message_start","message":` + message + `}}}
{"type":"assistant","message":` + message + `,"content":[` + block + `]}}
{"type":"stream_event","event":{"type":"message_delta","delta":{"stop_reason":"` + stop + `"},"usage":{"output_tokens":7}}}`
}

func failure(fields string) string {
	return `{"type":"result","subtype":"success","is_error":true,` + fields + `}`
}

const (
	words      = `{"type":"text","text":"my report"}`
	success    = `{"type":"result","subtype":"success","result":"my report"}`
	overBudget = `{"type":"result","subtype":"error_max_budget_usd","is_error":true}`
)

func TestHowAPassEnds(t *testing.T) {
	for name, c := range map[string]struct {
		exit  int
		lines []string
		want  string
	}{
		"well":                {0, []string{"no JSON", success}, "reply: my report"},
		"well, but exit 1":    {1, []string{success}, "passing"},
		"a later turn failed": {0, []string{success, failure(`"api_error_status":529`)}, "passing"},
		"with no result":      {1, []string{request("1", words, "end_turn")}, "passing: Claude Code exited 1 with no result: unknown agent"},
		"interrupted":         {0, []string{`{"type":"result","subtype":"error_during_execution","is_error":true}`}, "passing"},
		"out of turns":        {1, []string{`{"type":"result","subtype":"error_max_turns","is_error":true,"errors":["4 turns"]}`}, "cut: 4 turns"},
		"too long":            {1, []string{failure(`"terminal_reason":"prompt_too_long","api_error_status":400,"result":"too long"`)}, "cut: too long"},
		"out of money":        {1, []string{request("1", words, "tool_use"), overBudget}, "spent"},
		"out of money, done":  {1, []string{request("1", words, "tool_use"), request("2", words, "end_turn"), overBudget}, "reply: my report;"},
		"overloaded":          {1, []string{failure(`"api_error_status":529,"result":"API Error: 529. Try this."`)}, "passing: the API does not answer (API Error: 529)"},
		"no login":            {1, []string{failure(`"api_error":"no_credential"`)}, "lasting: Claude Code has no login"},
		"a bad key":           {1, []string{failure(`"api_error_status":401`)}, "lasting: Claude Code has no login"},
		"no credit":           {1, []string{failure(`"api_error_status":400`)}, "lasting: the API refuses"},
		"a usage limit": {1, []string{
			`{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":1798377907}}`, failure(`"api_error":"usage_limit_reached"`),
		}, "until 1798377907"},
		"a warning of a limit": {0, []string{`{"type":"rate_limit_event","rate_limit_info":{"status":"allowed_warning","resetsAt":1}}`, success}, "reply"},
	} {
		s, _ := read(false, c.lines...)
		reply, cut, err := s.ending(c.exit, "a warning\nunknown agent\n")
		got := "reply: " + reply + ";"
		switch outage, is := errors.AsType[*lane.Outage](err); {
		case is && !outage.Until.IsZero():
			got = fmt.Sprint("until ", outage.Until.Unix())
		case is && outage.Lasting:
			got = "lasting: " + outage.Why
		case is:
			got = "passing: " + outage.Why
		case errors.Is(err, lane.ErrSpent):
			got = "spent"
		case cut != "" || err != nil:
			got = "cut: " + cmp.Or(cut, fmt.Sprint(err))
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestWhatAPassHasUsed(t *testing.T) {
	two := request("1", words, "tool_use") + "\n" + request("2", words, "end_turn")
	use := func(model string, input, output int, usd float64) string {
		return fmt.Sprintf(`%q:{"inputTokens":%d,"outputTokens":%d,"costUSD":%v}`, model, input, output, usd)
	}
	const haiku = "claude-haiku-5-5"
	for name, c := range map[string]struct {
		resume bool
		last   string
		want   string // for each model: input, output, requests, dollars, and whether that is a lower bound
	}{
		"killed":                 {false, "", haiku + " 200 14 2 0 true;"},
		"the host's own message": {false, `{"type":"assistant","message":{"id":"3","model":"<synthetic>"}}`, haiku + " 200 14 2 0 true;"},
		"an unstreamed request":  {false, `{"type":"result","modelUsage":{` + use(haiku, 300, 21, 0.5) + `}}`, haiku + " 300 21 2 0.5 false;"},
		"a result that is short": {false, `{"type":"result","total_cost_usd":0.5,"modelUsage":{` + use(haiku, 100, 7, 0.25) + `}}`, haiku + " 200 14 2 0.5 false;"},
		"a long context":         {false, `{"type":"result","modelUsage":{` + use(haiku+"[1m]", 200, 14, 0.5) + `}}`, haiku + " 200 14 2 0.5 false;"},
		"a second model": {
			false, `{"type":"result","modelUsage":{` + use(haiku, 200, 14, 0.5) + "," + use("claude-opus-5-6", 9, 1, 2) + `}}`,
			"claude-opus-5-6 9 1 0 2 false;" + haiku + " 200 14 2 0.5 false;",
		},
		"resumed": {
			true, `{"type":"result","total_cost_usd":9,"modelUsage":{` + use(haiku, 900, 90, 9) + `},"model_usage_since_last_result":{` + use(haiku, 200, 14, 0.5) + `}}`,
			haiku + " 200 14 2 0.5 false;",
		},
	} {
		s, _ := read(c.resume, two, c.last)
		var got strings.Builder
		for _, u := range s.usage() {
			fmt.Fprintf(&got, "%s %d %d %d %v %v;", u.Model, u.Tokens.Input, u.Tokens.Output, u.Requests, u.USD, u.LowerBound)
		}
		if got.String() != c.want {
			t.Errorf("%s: got %q, want %q", name, &got, c.want)
		}
	}
}

func TestEachCallIsShownInAFewWords(t *testing.T) {
	_, got := read(false, request("1", words+`,{"name":"Read","input":{"file_path":"a.go"}},{"name":"Edit","input":{"file_path":"b.go"}},`+
		`{"name":"Grep","input":{"pattern":"Total"}},{"name":"Bash","input":{"command":"go test"}}`, "tool_use"))
	if want := "reading a.go, editing b.go, searching for Total, $ go test"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
