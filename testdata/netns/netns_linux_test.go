package netns

import (
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestOnlyLoopbackIsUp(t *testing.T) {
	for _, name := range []string{"plain", "a (name) with [marks]+"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if !Enter(t) {
				return
			}
			interfaces, err := net.Interfaces()
			if err != nil {
				t.Fatal(err)
			}
			for _, i := range interfaces {
				if up := i.Flags&net.FlagUp != 0; up != (i.Name == "lo") {
					t.Errorf("%s: up is %v", i.Name, up)
				}
			}
		})
	}
}

func TestInnerResultIsAdopted(t *testing.T) {
	if verdict := os.Getenv("INNER_VERDICT"); verdict != "" {
		if Enter(t) {
			map[string]func(...any){"PASS": t.Log, "SKIP": t.Skip, "FAIL": t.Fatal}[verdict]("said inside")
		}
		return
	}
	for _, verdict := range []string{"PASS", "SKIP", "FAIL"} {
		cmd := exec.Command(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), "INNER_VERDICT="+verdict)
		raw, _ := cmd.CombinedOutput()
		out := string(raw)
		if strings.Contains(out, "no loopback-only") {
			t.Skip(out)
		}
		if !strings.Contains(out, "\n--- "+verdict) || !strings.Contains(out, "said inside") {
			t.Errorf("an inner %s was reported as:\n%s", verdict, out)
		}
	}
}
