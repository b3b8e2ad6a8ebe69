package hook

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate"
)

const (
	planID   = "free-shipping"
	planFile = ".planning/plans/" + planID + ".json"
	executor = "gated-downshift:executor"
	reviewer = "gated-downshift:reviewer"
)

type object = map[string]any

// A host plays Claude Code's part in one session, in an armed copy of the example project.
type host struct {
	t               testing.TB
	dir, transcript string
	session         string
	env             map[string]string
	line            *gate.Line
	serial          int
}

func newHost(t testing.TB) *host {
	t.Helper()
	root := gate.RealPath(t.TempDir())
	h := &host{t: t, dir: filepath.Join(root, "my shôp"), transcript: filepath.Join(root, "s1.jsonl"), session: "session-1"}
	h.env = map[string]string{"CLAUDE_PROJECT_DIR": h.dir, "CLAUDE_PLUGIN_ROOT": filepath.Join(root, "plugin"), "HOME": filepath.Join(root, "home")}
	h.must(os.CopyFS(h.dir, os.DirFS("../testdata/shop")))
	// The plan's test is one that needs no compiler.
	plan := strings.NewReplacer("go test -v -run TestShipping ./cart", "sh cart/cart_test.go").Replace(h.read(h.path(planFile)))
	h.must(os.RemoveAll(h.path(".planning")))
	h.write(planFile, plan)
	h.settings("")
	for _, args := range []string{"init -qb main", "add -A", "-c user.name=Test -c user.email=test@example.com commit -qm Start"} {
		git := exec.Command("git", strings.Fields(args)...)
		git.Dir, git.Env = h.dir, []string{"HOME=" + root}
		if out, err := git.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v: %s", args, err, out)
		}
	}
	var err error
	h.line, err = gate.Open(h.dir)
	h.must(err)
	return h
}

func (h *host) must(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

// path does not clean the name.
func (h *host) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return h.dir + filepath.FromSlash("/"+name)
}

func (h *host) read(file string) string {
	h.t.Helper()
	data, err := os.ReadFile(file)
	h.must(err)
	return string(data)
}

func (h *host) write(name, text string) {
	h.t.Helper()
	h.must(os.MkdirAll(filepath.Dir(h.path(name)), 0o755))
	h.must(os.WriteFile(h.path(name), []byte(text), 0o644))
}

func (h *host) settings(more string) { h.write(".planning/gd.json", `{"version": 1`+more+`}`) }

func (h *host) encode(value object) []byte {
	data, err := json.Marshal(value)
	h.must(err)
	return data
}

// record adds a line to a transcript.
func (h *host) record(file string, entry object) {
	before, _ := os.ReadFile(file)
	h.write(file, string(before)+string(h.encode(entry))+"\n")
}

func (h *host) typed(text string) {
	h.record(h.transcript, object{"type": "user", "origin": object{"kind": "human"}, "promptSource": "typed", "message": object{"content": text}})
}

func (h *host) replied(file, model string) {
	h.serial++
	h.record(file, object{"type": "assistant", "message": object{
		"id": fmt.Sprint("msg", h.serial), "model": model, "stop_reason": "end_turn", "usage": object{"input_tokens": 100, "output_tokens": 7},
	}})
}

// A reply is the hook's answer, as the host reads it.
type reply struct {
	Exit             int
	Stdout, Stderr   string
	Decision, Reason string
	SystemMessage    string
	Specific         struct {
		PermissionDecision, PermissionDecisionReason, AdditionalContext string
		UpdatedInput                                                    object
		WatchPaths                                                      []string
	} `json:"hookSpecificOutput"`
}

// payload is one of the real ones, moved to this session and with some fields replaced.
func (h *host) payload(name string, fields ...object) []byte {
	var p object
	h.must(json.Unmarshal([]byte(h.read("../testdata/payloads/"+name+".json")), &p))
	p["session_id"], p["transcript_path"], p["cwd"] = h.session, h.transcript, h.dir
	for _, f := range fields {
		maps.Copy(p, f)
	}
	return h.encode(p)
}

func (h *host) send(name string, fields ...object) reply {
	h.t.Helper()
	return h.run(h.payload(name, fields...))
}

func (h *host) run(payload []byte) (r reply) {
	h.t.Helper()
	var stdout, stderr strings.Builder
	r.Exit = Run(h.t.Context(), bytes.NewReader(payload), &stdout, &stderr, func(name string) string { return h.env[name] })
	if r.Stdout, r.Stderr = stdout.String(), stderr.String(); r.Stdout != "" {
		h.must(json.Unmarshal([]byte(r.Stdout), &r))
	}
	return r
}

// outcome is "" for silence, else "allow", "ask" or a deny's rule. Anything else is spelled out.
func (r reply) outcome() string {
	switch decision := r.Specific.PermissionDecision; {
	case r.Exit == 0 && r.Stdout+r.Stderr == "":
		return ""
	case r.Exit == 2 && decision == "deny":
		return strings.TrimSuffix(strings.Fields(r.Specific.PermissionDecisionReason)[0], ":")
	case r.Exit == 0 && (decision == "ask" || decision == "allow"):
		return decision
	}
	return fmt.Sprintf("exit %d %s%s", r.Exit, r.Stdout, r.Stderr)
}

func (h *host) want(what string, r reply, outcome string) {
	h.t.Helper()
	if r.outcome() != outcome {
		h.t.Errorf("%s: got %q, want %q\n%s", what, r.outcome(), outcome, r.Specific.PermissionDecisionReason)
	}
}

func (h *host) wantText(what, text string, parts ...string) {
	h.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			h.t.Errorf("%s lacks %q:\n%s", what, part, text)
		}
	}
}

func use(tool string, input object) object { return object{"tool_name": tool, "tool_input": input} }

func bash(line string) object { return use("Bash", object{"command": line}) }

func (h *host) edit(name string) object {
	return use("Write", object{"file_path": h.path(name), "content": "x"})
}

func spawnOf(name string) object {
	return use("Agent", object{"subagent_type": name, "prompt": "GD-PLAN: " + planID})
}

// tool makes a call of the session itself, unless the fields name an agent.
func (h *host) tool(fields ...object) reply {
	h.t.Helper()
	return h.send("PreToolUse-Agent", fields...)
}

// agent leaves the host's record of a subagent, and gives the fields that its calls carry.
func (h *host) agent(name, spawn, model string) object {
	h.serial++
	who := object{"agent_id": fmt.Sprint("a", h.serial), "agent_type": name}
	h.write(h.fileOf(who, ".meta.json"), string(h.encode(object{"agentType": name, "toolUseId": spawn, "model": model})))
	h.replied(h.fileOf(who, ".jsonl"), model)
	return who
}

func (h *host) fileOf(who object, suffix string) string {
	return filepath.Join(strings.TrimSuffix(h.transcript, ".jsonl"), "subagents", fmt.Sprint("agent-", who["agent_id"], suffix))
}

// start spawns one of gd's agents, which has to pass.
func (h *host) start(name string) object {
	h.t.Helper()
	spawn := fmt.Sprintf("toolu_%03d", h.serial)
	r := h.tool(spawnOf(name), object{"tool_use_id": spawn})
	if r.Specific.UpdatedInput == nil {
		h.t.Fatalf("spawning %s: %s%s", name, r.Stdout, r.Stderr)
	}
	return h.agent(name, spawn, fmt.Sprint("claude-", r.Specific.UpdatedInput["model"], "-5-5"))
}

func (h *host) stop(who object, text string, fields ...object) reply {
	h.t.Helper()
	return h.send("SubagentStop", append(fields, who, object{"last_assistant_message": text})...)
}

func (h *host) approval() string { return h.read("../testdata/verdicts/review-approve.json") }

func (h *host) review() {
	h.t.Helper()
	h.want("the review", h.stop(h.start(reviewer), h.approval()), "")
}

func (h *host) decide(id gate.ID, kind gate.CardKind, verb gate.Verb) {
	h.t.Helper()
	card, err := h.line.Card(h.t.Context(), kind, id)
	h.must(err)
	outcomes, err := h.line.Decide(h.t.Context(), gate.Decision{Card: kind, Subjects: card.Subjects, Verb: verb, Channel: gate.ChannelDashboard})
	if h.must(err); !outcomes[0].Pass {
		h.t.Fatal(outcomes[0].Failures)
	}
}

func (h *host) ready() {
	h.t.Helper()
	h.review()
	h.decide(planID, gate.CardSpend, gate.VerbGo)
}

// events gives the plan's ledger lines of one type.
func (h *host) events(kind string) (found []string) {
	data, _ := os.ReadFile(h.path(".planning/ledger/" + planID + ".jsonl"))
	for line := range strings.Lines(string(data)) {
		if strings.Contains(line, `"type":"`+kind+`"`) {
			found = append(found, line)
		}
	}
	return found
}

func (h *host) wantEvents(kind string, n int, parts ...string) {
	h.t.Helper()
	found := h.events(kind)
	if len(found) != n {
		h.t.Fatalf("want %d %s events, got %q", n, kind, found)
	}
	h.wantText("the "+kind+" events", strings.Join(found, ""), parts...)
}
