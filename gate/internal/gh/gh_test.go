package gh

import (
	"errors"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/testdata/mockhub"
	"github.com/gated-downshift/gd/testdata/netns"
)

const sha = "aaaaaaaaaabbbbbbbbbbccccccccccdddddddddd"

// withHub runs test in a namespace and a process of its own, whose whole environment is the hub's.
func withHub(t *testing.T, test func(*mockhub.Hub, Client)) {
	t.Parallel()
	if !netns.Enter(t) {
		return
	}
	hub := mockhub.Start(t)
	client, env := Client{Dir: t.TempDir(), repo: repository{"github.localhost", "o", "r"}}, hub.Env()
	os.Clearenv()
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		os.Setenv(name, value)
	}
	sh(t, client.Dir, "git init -q -b main; git config user.name Test; git config user.email test@example.com")
	test(hub, client)
}

func sh(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errOf[T any](_ T, err error) error { return err }

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %#v\nwant %#v", got, want)
	}
}

func fails(t *testing.T, err error, kind Kind) {
	t.Helper()
	if e, ok := errors.AsType[*Error](err); !ok || !errors.Is(err, kind) || e.Fix == "" {
		t.Errorf("want an error of kind %s, got %v", kind, err)
	}
}

func TestMissingGh(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	fails(t, errOf(Client{}.Checks(t.Context(), sha, "")), NotInstalled)
}

func TestWhatGhWouldGuessIsRefused(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	c, ctx := Client{}, t.Context()
	errs := []error{errOf(c.ViewPR(ctx, "")), errOf(c.OpenPR(ctx, PRRequest{Head: "x"})), errOf(c.OpenProject(ctx, "", 1))}
	for _, bad := range []string{"", sha[:8], strings.ToUpper(sha), strings.Repeat("z", 40)} {
		errs = append(errs, errOf(c.Checks(ctx, bad, "")), errOf(c.MergePR(ctx, 1, bad)))
	}
	for i, err := range errs {
		if err == nil || errors.Is(err, NotInstalled) {
			t.Errorf("call %d reached for gh: %v", i, err)
		}
	}
}

func TestAccessFailures(t *testing.T) {
	withHub(t, func(hub *mockhub.Hub, c Client) {
		ctx := t.Context()
		hub.SetFaults(mockhub.Faults{HTTPStatus: 500})
		if status, err := c.Checks(ctx, sha, ""); err == nil || !strings.Contains(err.Error(), "500") {
			t.Errorf("%+v, %v", status, err)
		}
		hub.SetFaults(mockhub.Faults{HTTPStatus: 401})
		fails(t, errOf(c.Checks(ctx, sha, "")), BadToken)
		fails(t, errOf(c.ViewPR(ctx, "1")), BadToken)
		fails(t, errOf(c.OpenProject(ctx, "@me", 1)), BadToken)
		fails(t, errOf(c.OpenProject(ctx, "o", 1)), BadToken)
		fails(t, errOf(c.run(ctx, "", "run", "list", "--from-the-future")), TooOld)

		os.Unsetenv("GH_HOST") // gh takes a named host as signed in
		os.Unsetenv("GH_TOKEN")
		fails(t, errOf(c.Checks(ctx, sha, "")), NoToken)
	})
}
