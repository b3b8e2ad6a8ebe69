package flow

import (
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
)

// ProofKey names what a criterion predicts of the code before the change.
func ProofKey(c doc.Criterion) doc.Hash {
	return doc.HashOf(struct {
		Command, Expected string
		Test              *doc.FailingTest
	}{c.VerifyCommand, c.Expected, c.FailingTest})
}

// Provable lists the criteria whose commands gd runs before the change: to see a failing test fail, or to see a
// refactor's tests pass.
func (it *Item) Provable() []doc.Criterion {
	plan := it.Plan.Value
	if it.Route.Prototype {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(plan.Criteria), func(c doc.Criterion) bool {
		return c.VerifyCommand == "" || c.FailingTest == nil && (!plan.PreservesBehavior || c.AfterOnly)
	})
}

// Proof finds the current proof of a criterion, and where in the log it was made.
func (it *Item) Proof(c doc.Criterion) (*event.Proof, int) {
	key := ProofKey(c)
	for _, red := range slices.Backward(event.All[event.Red](it.Log)) {
		if slices.Contains(red.Data.Revoked, key) {
			break
		}
		if i := slices.IndexFunc(red.Data.Proofs, func(p event.Proof) bool { return p.Key == key }); i >= 0 {
			return &red.Data.Proofs[i], red.Seq
		}
	}
	return nil, 0
}

// Unproven lists the criteria that still need gd red.
func (it *Item) Unproven() []doc.Criterion {
	return slices.DeleteFunc(it.Provable(), func(c doc.Criterion) bool {
		proof, _ := it.Proof(c)
		return proof != nil
	})
}

// Locks maps each locked test file to its content at RED. A file that an unproven criterion needs too is open.
func (it *Item) Locks() map[string]event.File {
	locks, when := map[string]event.File{}, map[string]int{}
	unproven := doc.Plan{Criteria: it.Unproven()}
	for _, c := range it.Provable() {
		proof, seq := it.Proof(c)
		if proof == nil {
			continue
		}
		for _, file := range proof.Locks {
			if seq > when[file.Path] && !unproven.IsTest(file.Path) {
				locks[file.Path], when[file.Path] = file, seq
			}
		}
	}
	for _, e := range it.Log {
		v, _ := e.Data.(event.Verified)
		r, _ := e.Data.(event.Reformatted)
		for _, file := range slices.Concat(v.Relocked, r.Files) {
			if seq, locked := when[file.Path]; locked && e.Seq > seq {
				locks[file.Path] = file
			}
		}
	}
	return locks
}

// StartTree is the snapshot in which this version of the plan found the production files.
func (it *Item) StartTree() event.OID {
	since := it.Log.After(event.Last[event.Rebased](it.Log).Order())
	if first := event.First(it.Log, isGrant, it.started, func(s event.Spawned) bool { return s.Subject == it.Plan.Hash }); first != nil && len(since) > 0 && first.Seq >= since[0].Seq {
		return first.Data.Grant.Tree
	}
	return it.Base().Tree
}

// Against is the snapshot whose production files a replay of a criterion puts back.
func (it *Item) Against(c doc.Criterion) event.OID {
	if proof, seq := it.Proof(c); proof != nil && seq > event.Last[event.Rebased](it.Log).Order() {
		return proof.Against
	}
	return it.Base().Tree
}

// IsTestSide reports whether a file belongs to the tests, and so may change before RED and stays for a replay.
func (it *Item) IsTestSide(path string) bool { return it.Route.Files.IsTest(path) }

// IsInline reports whether a file holds both a failing test and the code that it tests.
func (it *Item) IsInline(path string) bool {
	return slices.ContainsFunc(it.Plan.Value.Criteria, func(c doc.Criterion) bool {
		return c.FailingTest != nil && c.FailingTest.Inline && doc.MatchAny(c.FailingTest.Files, path)
	})
}

// Relocked reports whether a replay has locked a test other than the one that was first proven.
func (it *Item) Relocked() bool {
	first := map[doc.Hash][]event.File{}
	for _, red := range event.All[event.Red](it.Log) {
		for _, proof := range red.Data.Proofs {
			if locks, proven := first[proof.Key]; proven && !slices.Equal(locks, proof.Locks) {
				return true
			}
			first[proof.Key] = proof.Locks
		}
	}
	return false
}

// phase says how far an executor has come.
func (it *Item) phase() string {
	switch {
	case len(it.Provable()) == 0:
		return "at work"
	case len(it.Unproven()) > 0:
		return "writing tests"
	case it.Plan.Value.PreservesBehavior:
		return "green before"
	}
	return "RED proven"
}
