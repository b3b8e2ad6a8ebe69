package gh

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/git"
)

// A repository is one on GitHub.
type repository struct{ Host, Owner, Name string }

func (r repository) String() string { return r.Host + "/" + r.Owner + "/" + r.Name }

func (r repository) flag() string { return "--repo=" + r.String() }

// ForRemote gives the client for the repository that a git remote fetches from. If the remote pushes to another, that
// is the fork from which pull requests come. Left to itself, gh would prefer a remote called upstream.
func ForRemote(ctx context.Context, dir, remote string) (Client, error) {
	c := Client{Dir: dir}
	fetch, push, err := git.Repo{Dir: dir}.RemoteURLs(ctx, remote)
	if err != nil {
		return c, err
	}
	if fetch == "" {
		return c, &Error{NotOnGitHub, "there is no remote called " + remote, "add it with `git remote add`, or name another as ci.remote in gd.json"}
	}
	if c.repo, err = c.repoAt(ctx, remote, fetch); err != nil || push == fetch {
		return c, err
	}
	pushed, err := c.repoAt(ctx, remote, push)
	if pushed != c.repo {
		c.forkOwner = pushed.Owner
	}
	return c, err
}

// repoAt has gh read an address, since only gh knows its hosts and their ssh aliases. It reads none but a remote's, so
// it is shown a repository that has only this one. GH_REPO names the repository behind any other address, such as a
// mirror's.
func (c Client) repoAt(ctx context.Context, remote, address string) (repository, error) {
	scratch, err := os.MkdirTemp("", "gd-remote-")
	if err != nil {
		return repository{}, err
	}
	defer os.RemoveAll(scratch)
	if err := git.InitWithRemote(ctx, scratch, address); err != nil {
		return repository{}, err
	}
	c.gitDir = scratch
	view, err := runJSON[struct{ URL string }](ctx, c, "repo", "view", "--json=url")
	if named := os.Getenv("GH_REPO"); errors.Is(err, NotOnGitHub) && named != "" {
		view, err = runJSON[struct{ URL string }](ctx, c, "repo", "view", "--json=url", "--", named)
	}
	if errors.Is(err, NotOnGitHub) {
		return repository{}, &Error{NotOnGitHub, "gh does not know " + remote + " to be on GitHub", "run `gh auth login` for its host, or name another remote as ci.remote in gd.json"}
	}
	if err != nil {
		return repository{}, err
	}
	page, err := url.Parse(view.URL)
	if err != nil {
		return repository{}, fmt.Errorf("read the answer of gh repo view: %w", err)
	}
	owner, name, _ := strings.Cut(strings.Trim(page.Path, "/"), "/")
	return repository{page.Host, owner, name}, nil
}

// head names a pushed branch as gh wants it. gh finds a fork's branch only with its owner, and any other only without.
func (c Client) head(branch string) string {
	if c.forkOwner == "" {
		return branch
	}
	return c.forkOwner + ":" + branch
}

// graphQL gives the arguments of a query about the client's repository, whose $owner and $name they fill in.
func (c Client) graphQL(query string, more ...string) []string {
	return append([]string{
		"api", "graphql", "--hostname=" + c.repo.Host, "--raw-field=query=" + query,
		"--raw-field=owner=" + c.repo.Owner, "--raw-field=name=" + c.repo.Name,
	}, more...)
}
