package hook

import (
	"cmp"
	"strings"
	"time"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/hook/internal/transcript"
	"github.com/gated-downshift/gd/hook/internal/wire"
)

// An agent is a subagent, or a session that was started as one. Its role is empty unless it is one of gd's.
type agent struct {
	transcript.Agent
	role gate.Role
}

// roleOf gives the role of an agent's name in any spelling that the host accepts.
func roleOf(name string) gate.Role {
	name, ours := strings.CutPrefix(wire.FoldName(name), wire.FoldName(gate.Plugin+":"))
	switch role := gate.Role(name); {
	case !ours:
	case strings.HasPrefix(name, string(gate.RoleExecutor)):
		return gate.RoleExecutor
	case strings.HasPrefix(name, string(gate.RoleVerifier)):
		return gate.RoleVerifier
	case role == gate.RoleReviewer, role == gate.RolePlanner:
		return role
	}
	return ""
}

// findAgent looks an agent up in Claude Code's records, because a teammate's name is chosen by its caller and says
// nothing of its role. An agent with no record has no spawn, and so no grant.
func (v *invocation) findAgent(id, givenName string) agent {
	var found transcript.Agent
	var wait time.Duration
	if roleOf(givenName) != "" { // other agents are never held up
		wait = v.transcriptWait()
	}
	if id != "" {
		found, _ = transcript.FindAgent(v.TranscriptPath, id, wait)
	}
	return agent{found, cmp.Or(roleOf(found.Type), roleOf(givenName))}
}

// isOwnSession reports whether the whole session is one of gd's agents. gd run names such a session as its spawn, and
// reads its report and its tokens itself.
func (v *invocation) isOwnSession() bool { return v.AgentID == "" && v.caller.role != "" }

// spawning is the role of the agent that the call would start, if the gate has to admit it.
func (v *invocation) spawning() gate.Role {
	if in, ok := v.Input.(wire.Spawn); ok {
		return roleOf(in.Type)
	}
	return ""
}

// model is the one that makes the call, or empty if that is not known.
func (v *invocation) model() string {
	if v.AgentID != "" {
		return v.caller.Model
	}
	v.awaitTranscript()
	model, _ := transcript.Model(v.TranscriptPath) // an unknown author is shown as such
	return model
}
