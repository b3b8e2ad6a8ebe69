package hook

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gated-downshift/gd/gate"
)

func (h *host) rung(fields ...object) reply {
	return h.send("FileChanged", append([]object{{"file_path": h.path(".git/gd-wake")}}, fields...)...)
}

func TestADecisionWakesItsSessionOnce(t *testing.T) {
	h := newHost(t)
	h.ready()
	h.want("another session", h.rung(object{"session_id": "session-2"}), "")
	h.want("a removal", h.rung(object{"event": "unlink"}), "")
	h.want("another plugin's file", h.send("FileChanged"), "")
	if r := h.rung(); r.Exit != 2 || !strings.Contains(r.Stderr, "next for free-shipping") {
		t.Errorf("the wake was %+v", r)
	}
	h.want("again", h.rung(), "")
}

func TestTheNextSessionTakesOver(t *testing.T) {
	for name, end := range map[string]func(*host){
		"after an end":  func(h *host) { h.send("SessionEnd"); h.session = "session-2"; h.tool(bash("gd status")) },
		"after a crash": func(h *host) { h.session = "session-2"; h.tool(bash("gd next free-shipping")) },
	} {
		h := newHost(t)
		h.review()
		end(h)
		h.wantText(name, h.send("Stop").SystemMessage, "Type go")
		h.decide(planID, gate.CardSpend, gate.VerbGo)
		h.wantText(name, h.rung().Stderr, "next for free-shipping")
	}
}

func TestAStartingSessionIsToldOnlyWhatThereIs(t *testing.T) {
	h := newHost(t)
	if told := h.send("SessionStart").Specific.AdditionalContext; !strings.Contains(told, "Take any change of behaviour") || strings.Contains(told, "\n") {
		t.Errorf("with nothing open it was told %q", told)
	}
	h.review()
	h.write(".planning/retro/LESSONS.md", "\ufeff# Lessons\r\nCite callers.\r\n## Evidence\r\nlong\r\n")
	told := h.send("SessionStart", object{"source": "compact"}).Specific.AdditionalContext
	if !strings.Contains(told, "free-shipping: waiting") || !strings.HasSuffix(told, "\n# Lessons\nCite callers.") {
		t.Errorf("it was told %q", told)
	}
}

func TestAnUnarmedRepositoryIsWatchedAndFindsGd(t *testing.T) {
	h := newHost(t)
	h.must(os.RemoveAll(h.path(".planning")))
	h.env["CLAUDE_PLUGIN_ROOT"], h.env["CLAUDE_ENV_FILE"] = "/it's a $plugin", filepath.Join(t.TempDir(), "env")
	for _, event := range []string{"SessionStart", "CwdChanged"} {
		if r := h.send("SessionStart", object{"hook_event_name": event}); !slices.Equal(r.Specific.WatchPaths, []string{h.path(".git/gd-wake")}) {
			t.Errorf("%s gave %s", event, r.Stdout)
		}
	}
	out, err := exec.Command("sh", "-c", `alias gd=x; . "$0"; alias; echo "${PATH%%:*}"`, h.env["CLAUDE_ENV_FILE"]).CombinedOutput()
	if err != nil || string(out) != "/it's a $plugin/bin\n" {
		t.Errorf("the shell printed %q: %v", out, err)
	}
}

func TestAStopBuildsTheLessonsWithoutWaiting(t *testing.T) {
	h := newHost(t)
	gd := filepath.Join(h.env["CLAUDE_PLUGIN_ROOT"], "bin", "gd")
	h.write(gd, "#!/bin/sh\nwhile [ -d cart ] && [ ! -e returned ]; do sleep 0.02; done; echo \"$@\" > half; mv half ran\n")
	h.must(os.Chmod(gd, 0o755))
	h.review()
	h.write("returned", "")
	for range 1000 {
		if _, err := os.Stat(h.path("ran")); err == nil {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	h.wantText("the command", h.read(h.path("ran")), "retro build --quiet")
}

func TestASettingKeepsTheLineForWhenItIsAskedFor(t *testing.T) {
	h := newHost(t)
	h.write(".planning/gd.json", `{"version": 1, "use": "when_asked"}`)
	if told := h.send("SessionStart").Specific.AdditionalContext; told != "This repository uses gd only when the person asks for it." {
		t.Errorf("it was told %q", told)
	}
}
