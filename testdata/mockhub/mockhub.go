// Package mockhub is a scripted GitHub for the real gh. It holds one repository, o/r, whose branches live in a local
// bare repository, its fork me/r, and one Project, number 1 of the user o. It shows what gh sends and what gh makes of an answer; it
// does not prove what GitHub would answer.
//
//	if !netns.Enter(t) {
//		return
//	}
//	hub := mockhub.Start(t)
//	hub.SetRuns(sha, mockhub.Run{Conclusion: "failure", Log: "boom"})
//	cmd.Env = hub.Env()
package mockhub

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gated-downshift/gd/testdata/netns"
)

const (
	host    = "github.localhost"
	repoURL = "http://" + host + "/o/r"
	apiURL  = "http://api." + host + "/repos/o/r"
)

// A Hub is a running mock. Its methods may be called while gh runs.
type Hub struct {
	// Remote is the bare repository to push to. Its default branch is main.
	Remote string
	// Fork is the bare repository of me/r.
	Fork string
	// Bin is a folder that holds only gh.
	Bin string

	dir    string
	mu     sync.Mutex
	faults Faults
	runs   runs
	checks checks
	prs    []*PR
	board  board
}

// Faults are the ways in which a Hub can be made to misbehave.
type Faults struct {
	// HTTPStatus answers every request, as 401 does for a rejected token.
	HTTPStatus int
	// MergeQueue makes a merge wait for Hub.Merge.
	MergeQueue bool
	// QueueWaits keeps such a merge outside the queue, as a review that is still missing does.
	QueueWaits bool
	// QueueStuck accepts that a pull request is taken out of the queue, and keeps it there.
	QueueStuck bool
	// MergeBlocked is a branch protection rule that is not met.
	MergeBlocked bool
	// MergeAnswerLost merges, then reports a failure.
	MergeAnswerLost bool
	// MergeMethod is the only one allowed: MERGE when empty, or SQUASH.
	MergeMethod string
	// NoProjectScope refuses whatever touches a Project.
	NoProjectScope bool
	// StuckStatus accepts a new Status and keeps the old one.
	StuckStatus bool
	// HiddenItems are counted and never listed.
	HiddenItems int
}

// Start serves a Hub until the test ends. The test must have entered netns. Without GD_TEST_GH, the path of gh, it is
// skipped, or fails under GD_TEST_REQUIRE=1.
func Start(t testing.TB) *Hub {
	t.Helper()
	gh := os.Getenv("GD_TEST_GH")
	switch {
	case gh == "" && os.Getenv("GD_TEST_REQUIRE") == "1":
		t.Fatal("GD_TEST_GH must be the path of gh")
	case gh == "":
		t.Skip("set GD_TEST_GH to the path of gh to run this test")
	case !netns.Inside():
		t.Fatal("gh runs only in a loopback-only namespace: call netns.Enter first")
	}
	// t.TempDir is too long for a socket's path.
	dir, err := os.MkdirTemp("", "hub")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	h := &Hub{Remote: filepath.Join(dir, "o", "r.git"), Fork: filepath.Join(dir, "me", "r.git"), Bin: filepath.Join(dir, "bin"), dir: dir}
	h.SetProject(0)
	listener, err := h.install(gh)
	if err != nil {
		t.Fatal(err)
	}
	server := &http.Server{Handler: h.handler()}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { server.Close() })
	return h
}

func (h *Hub) install(gh string) (net.Listener, error) {
	socket := filepath.Join(h.dir, "socket")
	err := errors.Join(
		os.Mkdir(h.Bin, 0o755),
		os.MkdirAll(h.Remote, 0o755),
		os.Symlink(gh, filepath.Join(h.Bin, "gh")),
		os.WriteFile(filepath.Join(h.dir, "config.yml"), []byte("version: \"1\"\nhttp_unix_socket: "+socket+"\n"), 0o644),
	)
	if err != nil {
		return nil, err
	}
	for _, repo := range []string{h.Remote, h.Fork} {
		if _, err := h.git("init", "--bare", "--initial-branch=main", repo); err != nil {
			return nil, err
		}
	}
	return net.Listen("unix", socket)
}

// Env is a whole environment for gh, or for a program that runs it: a throw-away home, a dummy token, and a PATH of
// Bin and git's folder. To use another HOME or PATH, list them after it, and keep Bin first in PATH.
func (h *Hub) Env() []string {
	git, _ := exec.LookPath("git")
	return []string{
		"PATH=" + strings.Join([]string{h.Bin, filepath.Dir(git), "/bin"}, string(filepath.ListSeparator)),
		"HOME=" + h.dir, "XDG_CACHE_HOME=" + filepath.Join(h.dir, "cache"), "GH_CONFIG_DIR=" + h.dir,
		"GH_HOST=" + host, "GH_REPO=o/r", "GH_TOKEN=dummy", "GH_TELEMETRY=false",
		"GIT_SSH_VARIANT=simple", "GIT_SSH_COMMAND=cd '" + h.dir + `' && exec sh -c "$2" #`,
	}
}

// Address is that of an owner's repository r, for a remote that gh is to recognise. Under Env, git reaches o's and me's
// without ssh.
func Address(owner string) string { return "git@" + host + ":" + owner + "/r.git" }

// SetFaults replaces the Hub's faults. The zero value cures them all.
func (h *Hub) SetFaults(f Faults) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.faults = f
}

func (h *Hub) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /graphql", h.serveGraphQL)
	h.routeActions(mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.mu.Lock()
		defer h.mu.Unlock()
		w.Header().Set("Content-Type", "application/json")
		if status := h.faults.HTTPStatus; status != 0 {
			w.WriteHeader(status)
			reply(w, object{"message": http.StatusText(status)})
			return
		}
		mux.ServeHTTP(w, r)
	})
}

func reply(w http.ResponseWriter, body object) { _ = json.NewEncoder(w).Encode(body) }

// git runs in the bare repository.
func (h *Hub) git(args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"-c", "user.name=GitHub", "-c", "user.email=noreply@" + host}, args...)...)
	cmd.Dir, cmd.Env = h.Remote, h.Env()
	out, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, out)
	}
	return strings.TrimSpace(string(out)), nil
}
