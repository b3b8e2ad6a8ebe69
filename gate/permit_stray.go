package gate

import (
	"context"
	"time"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/store"
)

const (
	straysFile = store.Ledgers + "/sessions/strays"
	mostStrays = 500
)

// A Stray is a call that broke a rule and belongs to no item, such as an edit that no plan covers.
type Stray struct {
	At      time.Time `json:"at"`
	Session string    `json:"session,omitempty"`
	Role    Role      `json:"role,omitempty"`
	Finding Finding   `json:"finding"`
	// Shadow marks a call that went ahead all the same.
	Shadow bool `json:"shadow,omitzero"`
}

// Strays lists the newest 500, oldest first. One that only repeats the last is left out.
func (l *Line) Strays() []Stray { return store.ReadNote[[]Stray](l.store, straysFile) }

// refuse records a call's findings in its items' ledgers, or else as a stray. The answer stands without the record.
func (l *Line) refuse(ctx context.Context, call Call, findings []Finding, shadow bool) {
	l.tryChange(ctx, func(c *load.Change) error {
		items := c.SpawnedFor(event.SpawnID(call.Spawn))
		for _, it := range items {
			c.Fail(c.Append(c.World.Refuse(it, call.Role, findings, shadow)...))
		}
		if len(items) > 0 {
			return nil
		}
		stray, strays := Stray{Session: call.Session, Role: call.Role, Finding: findings[0], Shadow: shadow}, l.Strays()
		if n := len(strays); n > 0 {
			if stray.At = strays[n-1].At; stray == strays[n-1] {
				return nil
			}
		}
		stray.At = c.World.Now.UTC()
		return store.WriteNote(l.store, straysFile, append(strays[max(len(strays)-mostStrays+1, 0):], stray))
	})
}

// tryChange makes a change that no answer depends on. It gives up soon, so that a stuck lock holds up nobody's own work.
func (l *Line) tryChange(ctx context.Context, write func(*load.Change) error) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_ = l.load.Change(ctx, write)
}
