package rig

import (
	"slices"
	"time"
)

// Requests returns those that the named script has received, in order. The empty
// name gives those that no script accepted. The host's own side requests, which
// offer no tools, are not recorded.
func (r *Rig) Requests(script string) []Request {
	return slices.DeleteFunc(r.api.recorded(), func(req Request) bool { return req.Script != script })
}

// Results returns what the named script has been told of its tool calls, each
// once, in order.
func (r *Rig) Results(script string) []Result {
	var results []Result
	for _, req := range r.Requests(script) {
		for _, result := range req.Results {
			if !slices.ContainsFunc(results, func(seen Result) bool { return seen.ID == result.ID }) {
				results = append(results, result)
			}
		}
	}
	return results
}

// Await returns the named script's first request that match accepts, waiting for
// one if need be.
func (r *Rig) Await(script string, match func(Request) bool) Request {
	r.t.Helper()
	for deadline := time.Now().Add(timeout); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		requests := r.Requests(script)
		if i := slices.IndexFunc(requests, match); i >= 0 {
			return requests[i]
		}
	}
	r.t.Fatalf("waited %v for a request to script %q", timeout, script)
	return Request{}
}
