package git

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/proc"
)

// Push makes a remote branch point at commit, through the user's pre-push hook. It rewrites the branch only while that
// is still exactly what gd last pushed to it, so it can follow a rebase and never drops anyone else's commit.
func (r Repo) Push(ctx context.Context, remote string, commit OID, branch string) error {
	if commit == "" {
		return errors.New("no commit to push") // git would read that as "delete the branch"
	}
	// The remote-tracking ref cannot serve for --force-with-lease, because any background fetch moves it.
	pin := fmt.Sprintf("pushed/%x", sha256.Sum256([]byte(remote+"\x00"+branch)))
	lease, err := r.find(ctx, pinRef(pin))
	if err != nil {
		return err
	}
	now, err := r.RemoteHead(ctx, remote, branch)
	if err != nil {
		return err
	}
	args := []string{"push", "--no-follow-tags"}
	if lease != "" && lease == now {
		args = append(args, "--force-with-lease="+heads+branch+":"+string(lease))
	}
	out, err := r.run(ctx, append(args, "--", remote, string(commit)+":"+heads+branch)...)
	if err != nil {
		reason := remote + " did not take " + branch
		if said := strings.TrimSpace(proc.Plain([]byte(out))); said != "" {
			reason += ": " + said // the pre-push hook's output
		}
		return refuseExit(err, PushRejected, reason, "fetch and rebase if the branch has moved, or fix what is reported, and try again")
	}
	return r.Pin(ctx, pin, commit)
}

// RemoteHead asks where a branch is now in the repository that a remote pushes to. It is "" if there is no such branch.
func (r Repo) RemoteHead(ctx context.Context, remote, branch string) (OID, error) {
	fetch, push, err := r.RemoteURLs(ctx, remote)
	if err != nil {
		return "", err
	}
	if push != fetch {
		remote = push
	}
	out, err := r.run(ctx, "ls-remote", "--", remote, heads+branch)
	for entry := range strings.Lines(out) {
		if id, ref, _ := strings.Cut(entry, "\t"); ref == heads+branch+"\n" {
			return OID(id), err
		}
	}
	return "", err
}

// Fetch brings in one branch of a named remote, updates its remote-tracking ref, and returns its commit.
func (r Repo) Fetch(ctx context.Context, remote, branch string) (OID, error) {
	tracking := "refs/remotes/" + remote + "/" + branch
	if _, err := r.run(ctx, "fetch", "--no-tags", "--no-write-fetch-head", "--", remote, "+"+heads+branch+":"+tracking); err != nil {
		return "", err
	}
	return r.Resolve(ctx, tracking)
}

// RemoteURLs gives the addresses that a remote fetches from and pushes to, or "" if there is no such remote.
func (r Repo) RemoteURLs(ctx context.Context, remote string) (fetch, push string, err error) {
	fetch, err = line(r.run(ctx, "remote", "get-url", "--", remote))
	if exited(err, 2) {
		return "", "", nil
	}
	if err == nil {
		push, err = line(r.run(ctx, "remote", "get-url", "--push", "--", remote))
	}
	return fetch, push, err
}

// InitWithRemote makes an empty folder a bare repository with one remote.
func InitWithRemote(ctx context.Context, dir, address string) error {
	_, err := Repo{Dir: dir}.run(ctx, "init", "--quiet", "--bare", "--template=")
	if err == nil {
		_, err = Repo{Dir: dir}.run(ctx, "config", "--file=config", "--", "remote.origin.url", address)
	}
	return err
}

// A Tracking is a remote-tracking branch, such as origin/main.
type Tracking string

// Remote is the remote that it tracks.
func (t Tracking) Remote() string {
	remote, _, _ := strings.Cut(string(t), "/")
	return remote
}

// Ref is its full name.
func (t Tracking) Ref() string { return "refs/remotes/" + string(t) }

// PushedTo finds a remote-tracking branch that reaches commit: the one given, or else another of its remote, or else
// any. It gives "" if there is none, and does not use the network.
func (r Repo) PushedTo(ctx context.Context, commit OID, preferred Tracking) (Tracking, error) {
	if commit == "" {
		return "", nil
	}
	out, err := r.run(ctx, "for-each-ref", "--format=%(if)%(symref)%(then)%(else)%(refname:lstrip=2)%(end)", "--contains="+string(commit), "refs/remotes/")
	var found Tracking
	for name := range strings.FieldsSeq(out) {
		if t := Tracking(name); found == "" || t == preferred || t.Remote() == preferred.Remote() && found.Remote() != t.Remote() {
			found = t
		}
	}
	return found, err
}

// RemoteBranches lists the branches of every remote as they were last fetched, each as REMOTE/BRANCH.
func (r Repo) RemoteBranches(ctx context.Context) ([]string, error) {
	out, err := r.run(ctx, "for-each-ref", "--format=%(if)%(symref)%(then)%(else)%(refname:lstrip=2)%(end)", "refs/remotes/")
	return strings.Fields(out), err
}
