package mockhub

import (
	"archive/zip"
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// A Run is one run of a workflow, with one job, "test", of one step, "Run tests".
type Run struct {
	// Workflow is "CI" and Event is "push" when empty.
	Workflow, Event string
	// Conclusion is "" while the run is in progress.
	Conclusion string
	// Log is what the step printed.
	Log string
}

const when = "2026-01-01T10:00:00Z"

type runs struct {
	bySHA  map[string][]Run
	script func(sha string) []Run
	// served holds every run that was ever listed. A run's id is its place here, counted from 1.
	served    []servedRun
	workflows []string
}

type servedRun struct {
	Run
	sha      string
	position int
}

// SetRuns gives a commit its runs, oldest first.
func (h *Hub) SetRuns(sha string, list ...Run) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.runs.bySHA == nil {
		h.runs.bySHA = map[string][]Run{}
	}
	h.runs.bySHA[sha] = list
}

// ScriptRuns decides, at each request, the runs of the commits that SetRuns did not name. script must not call the Hub.
func (h *Hub) ScriptRuns(script func(sha string) []Run) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.runs.script = script
}

func (h *Hub) routeActions(mux *http.ServeMux) {
	const actions = "GET /repos/o/r/actions/"
	rs := &h.runs
	mux.HandleFunc(actions+"runs", rs.list)
	mux.HandleFunc(actions+"workflows", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, object{"workflows": []object{}}) // gh then asks for each by id
	})
	mux.HandleFunc(actions+"workflows/{id}", byID(&rs.workflows, func(w http.ResponseWriter, id int, name string) {
		reply(w, object{"id": id, "name": name, "state": "active"})
	}))
	mux.HandleFunc(actions+"runs/{id}", byID(&rs.served, func(w http.ResponseWriter, id int, run servedRun) {
		reply(w, rs.describe(id, run))
	}))
	mux.HandleFunc(actions+"runs/{id}/jobs", byID(&rs.served, func(w http.ResponseWriter, id int, run servedRun) {
		step := object{"number": 1, "name": "Run tests", "status": run.status(), "conclusion": run.Conclusion}
		job := object{"id": id, "run_id": id, "name": "test", "status": run.status(), "conclusion": run.Conclusion, "steps": []object{step}}
		reply(w, object{"total_count": 1, "jobs": []object{job}})
	}))
	mux.HandleFunc(actions+"runs/{id}/logs", byID(&rs.served, func(w http.ResponseWriter, _ int, run servedRun) {
		w.Header().Set("Content-Type", "application/zip")
		archive := zip.NewWriter(w)
		defer archive.Close()
		step, _ := archive.Create("test/1_Run tests.txt")
		for line := range strings.Lines(run.Log) {
			fmt.Fprint(step, when, " ", line)
		}
	}))
}

func byID[T any](all *[]T, serve func(http.ResponseWriter, int, T)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		id, _ := strconv.Atoi(r.PathValue("id"))
		if id < 1 || id > len(*all) {
			http.NotFound(w, r)
			return
		}
		serve(w, id, (*all)[id-1])
	}
}

// idOf gives value's place in all, counted from 1, and adds it if it is new.
func idOf[T comparable](all *[]T, value T) int {
	if i := slices.Index(*all, value); i >= 0 {
		return i + 1
	}
	*all = append(*all, value)
	return len(*all)
}

func (rs *runs) list(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	sha := query.Get("head_sha")
	scripted, ok := rs.bySHA[sha]
	if !ok && rs.script != nil {
		scripted = rs.script(sha)
	}
	all := []object{}
	id := 0
	for i, run := range scripted {
		// A run that changed gets a new id, since gh caches logs by id, and a later run always has a higher one.
		served := servedRun{run, sha, i}
		if at := slices.Index(rs.served[id:], served); at >= 0 {
			id += at + 1
		} else {
			rs.served = append(rs.served, served)
			id = len(rs.served)
		}
		all = append(all, rs.describe(id, served))
	}
	slices.Reverse(all)

	size, _ := strconv.Atoi(cmp.Or(query.Get("per_page"), "30"))
	page, _ := strconv.Atoi(cmp.Or(query.Get("page"), "1"))
	if page*size < len(all) {
		query.Set("page", strconv.Itoa(page+1))
		w.Header().Set("Link", fmt.Sprintf(`<%s/actions/runs?%s>; rel="next"`, apiURL, query.Encode()))
	}
	reply(w, object{"total_count": len(all), "workflow_runs": all[min((page-1)*size, len(all)):min(page*size, len(all))]})
}

func (rs *runs) describe(id int, run servedRun) object {
	name, path := cmp.Or(run.Workflow, "CI"), fmt.Sprintf("/actions/runs/%d", id)
	return object{
		"id": id, "name": name, "workflow_id": idOf(&rs.workflows, name), "event": cmp.Or(run.Event, "push"),
		"status": run.status(), "conclusion": run.Conclusion, "head_sha": run.sha, "run_attempt": 1,
		"created_at": when, "html_url": repoURL + path, "jobs_url": apiURL + path + "/jobs",
	}
}

func (r Run) status() string {
	if r.Conclusion == "" {
		return "in_progress"
	}
	return "completed"
}
