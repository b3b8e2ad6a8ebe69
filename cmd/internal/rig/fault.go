package rig

import (
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"time"
)

// A Fault is an error of the API, in place of a reply.
type Fault struct {
	Status int
	Type   string
	Header http.Header
}

// Fail answers with an error that the host tries again, as often as CLAUDE_CODE_MAX_RETRIES allows.
func Fail(status int, kind string) Turn {
	return func(Request) []Block { return []Block{{Fault: &Fault{Status: status, Type: kind}}} }
}

// Overloaded answers with a 529.
var Overloaded = Fail(529, "overloaded_error")

// UsageLimit answers as the API does once a plan's five-hour limit is reached. The host reads these headers only when
// it is logged in to a plan: see Options.Subscription.
func UsageLimit(resets time.Time) Turn {
	header := http.Header{}
	header.Set("anthropic-ratelimit-unified-status", "rejected")
	header.Set("anthropic-ratelimit-unified-representative-claim", "five_hour")
	header.Set("anthropic-ratelimit-unified-reset", strconv.FormatInt(resets.Unix(), 10))
	return func(Request) []Block {
		return []Block{{Fault: &Fault{Status: http.StatusTooManyRequests, Type: "rate_limit_error", Header: header}}}
	}
}

func (a *api) sendFault(w http.ResponseWriter, f *Fault) {
	maps.Copy(w.Header(), f.Header)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(f.Status)
	fmt.Fprint(w, a.encode(object{"type": "error", "error": object{"type": f.Type, "message": "scripted " + f.Type}}))
}
