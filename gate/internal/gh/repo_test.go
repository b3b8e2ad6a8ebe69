package gh

import (
	"os"
	"testing"

	"github.com/gated-downshift/gd/testdata/mockhub"
)

func TestTheRemoteNamesTheRepository(t *testing.T) {
	withHub(t, func(hub *mockhub.Hub, want Client) {
		ctx, dir := t.Context(), want.Dir
		fails(t, errOf(ForRemote(ctx, dir, "origin")), NotOnGitHub)
		sh(t, dir, "git remote add mirror "+hub.Remote+"; git remote add origin "+mockhub.Address("o")+
			"; git remote add upstream "+mockhub.Address("up")+"; git config remote.upstream.gh-resolved base")
		equal(t, must(ForRemote(ctx, dir, "mirror")), want) // by GH_REPO

		os.Setenv("GH_REPO", "up/r")
		equal(t, must(ForRemote(ctx, dir, "origin")), want)
		os.Unsetenv("GH_REPO")
		fails(t, errOf(ForRemote(ctx, dir, "mirror")), NotOnGitHub)

		sh(t, dir, "git remote set-url origin http://github.localhost/o/r; git remote set-url --push origin "+mockhub.Address("o"))
		equal(t, must(ForRemote(ctx, dir, "origin")), want)
		sh(t, dir, "git remote set-url --push origin "+mockhub.Address("me"))
		want.forkOwner = "me"
		equal(t, must(ForRemote(ctx, dir, "origin")), want)
	})
}
