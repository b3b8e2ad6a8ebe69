package loop

import (
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// Poke has the runner look at the line again.
func (r *Runner) Poke() {
	select {
	case r.poked <- struct{}{}:
	default:
	}
}

func (r *Runner) change(do func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	do()
	r.Poke()
}

// UsesCodex reports whether Codex is the executor.
func (r *Runner) UsesCodex() bool { return r.o.Codex }

// State is where the runner stood when it last looked.
func (r *Runner) State() view.RunState {
	r.mu.Lock()
	defer r.mu.Unlock()
	state := r.state
	state.Paused, state.Budget.Limit, state.Items = r.paused, r.budget.Limit, slices.Clone(state.Items)
	return state
}

// Pause has the runner start nothing new, or go on. Going on also ends the wait after an outage.
func (r *Runner) Pause(paused bool) { r.change(func() { r.paused, r.outage = paused, outage{} }) }

// SetBudget replaces the limit. The ledger has it from the next agent's start.
func (r *Runner) SetBudget(usd float64) {
	r.change(func() { r.budget.Limit, r.o.BudgetUSD = usd, usd })
}

// Stop ends the step that is under way on an item, which uses no attempt, and leaves the item alone until Resume.
func (r *Runner) Stop(id doc.ID) {
	r.change(func() {
		if r.memoryOf(id).stopped = true; r.running[id] != nil {
			r.running[id](errStopped)
		}
	})
}

// Resume undoes Stop, and tries again a job that kept failing.
func (r *Runner) Resume(id doc.ID) {
	r.change(func() { r.memoryOf(id).stopped, r.memoryOf(id).jobs = false, jobMemory{} })
}

// IsStopped reports whether Stop holds an item.
func (r *Runner) IsStopped(id doc.ID) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.items[id] != nil && r.items[id].stopped
}
