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

// find looks an agent up in the host's records, since a teammate goes by a name of its caller's choosing. One that
// has no record has no spawn, and so no grant.
func (v *visit) find(id, goesBy string) agent {
	var found transcript.Agent
	var wait time.Duration
	if roleOf(goesBy) != "" { // other agents are never held up
		wait = v.lag()
	}
	if id != "" {
		found, _ = transcript.FindAgent(v.TranscriptPath, id, wait)
	}
	return agent{found, cmp.Or(roleOf(found.Type), roleOf(goesBy))}
}

// spawning is the role of the agent that the call would start, if the gate has to admit it.
func (v *visit) spawning() gate.Role {
	if in, ok := v.Input.(wire.Spawn); ok {
		return roleOf(in.Type)
	}
	return ""
}

// model is the one that makes the call, or empty if that is not known.
func (v *visit) model() string {
	if v.AgentID != "" {
		return v.caller.Model
	}
	v.catchUp()
	model, _ := transcript.Model(v.TranscriptPath) // an unknown author is shown as such
	return model
}
