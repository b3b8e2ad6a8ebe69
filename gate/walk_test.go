package gate

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/load"
)

var walks = flag.Int("walks", 12, "the number of seeds for TestAnyWalkKeepsTheChainAndEnds")

// A walk takes random steps on the plans a and b, alone or as the tasks of a feature. It keeps its own account of
// what has been approved, by the documents' text and without asking the gate.
type walk struct {
	*story
	*rand.Rand
	asFeature bool
	// version maps a document, or "settings", to the variant that is on disk.
	version  map[string]int
	approved map[string]bool
	reviews  map[string]string // by spawn: what the reviewer was handed
	live     []string
	fresh    int
	grants   int
}

// broken is the variant of each document that fails the gate.
const broken = 2

func TestAnyWalkKeepsTheChainAndEnds(t *testing.T) {
	slow(t)
	var grants, landings atomic.Int64
	t.Run("seeds", func(t *testing.T) {
		for seed := range *walks {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel()
				w := &walk{
					story: newStory(t, ""), Rand: rand.New(rand.NewPCG(uint64(seed), 1)), asFeature: seed%3 == 2,
					version: map[string]int{}, approved: map[string]bool{}, reviews: map[string]string{}, fresh: 10,
				}
				for _, name := range w.documents() {
					w.edit(name, 0)
				}
				for range 15 + w.IntN(45) {
					w.wander()
				}
				grants.Add(int64(w.grants))
				w.finish()
				landings.Add(int64(strings.Count(w.git("log", "--format=%B"), "GD-Plan-SHA256")))
			})
		}
	})
	if t.Logf("%d grants, %d landings", grants.Load(), landings.Load()); grants.Load() == 0 || landings.Load() == 0 {
		t.Error("the walks never got far enough to show anything")
	}
}

func (w *walk) documents() []string {
	if w.asFeature {
		return []string{"settings", "a", "b", "spec", "design", "T1", "T2"}
	}
	return []string{"settings", "a", "b"}
}

func (w *walk) ids() []ID {
	if w.asFeature {
		return []ID{"a", "b", "f"}
	}
	return []ID{"a", "b"}
}

func pick[T any](w *walk, from ...T) T { return from[w.IntN(len(from))] }

func (w *walk) edit(name string, variant int) {
	w.Logf("edit %s to %d", name, variant)
	w.version[name] = variant
	word := func(name string) string {
		if w.version[name] == broken {
			return "TODO"
		}
		return fmt.Sprint("take ", w.version[name])
	}
	switch name {
	case "settings":
		w.settings(fmt.Sprintf(`"checks":{"c":"true %d"},"ci":{"command":"true"}`, variant))
	case "a", "b":
		edits := []string{"Say new.", word(name), "It says new.", "It says new" + strings.Repeat(", and so on", 12) + "."}
		if name == "b" {
			edits = append(edits, `"strong"`, `"weak"`)
		}
		if w.asFeature {
			edits = append(edits, asTask(name)...)
		}
		w.plan(ID(name), edits...)
	case "spec":
		w.put(".planning/features/f/spec.json", strings.Replace(specText, "Both say new.", word(name), 1))
	case "design":
		w.put(".planning/features/f/design.json", strings.Replace(designText, `"domain_terms":[]`, `"domain_terms":["`+word(name)+`"]`, 1))
	default:
		w.put(".planning/features/f/decompose.json", strings.NewReplacer("Renew a", word("T1"), "Renew b", word("T2")).Replace(decomposeText))
	}
}

// key names some documents as they are now.
func (w *walk) key(what string, names ...string) string {
	for _, name := range names {
		what += fmt.Sprint(" ", name, "=", w.version[name])
	}
	return what
}

func taskOf(id ID) string { return map[ID]string{"a": "T1", "b": "T2"}[id] }

// covers lists what a review, or a go, of an item as it is now is good for.
func (w *walk) covers(id ID, isGo bool) []string {
	switch {
	case id == "f" && isGo:
		return []string{w.key("scope", "spec", "design", "T1"), w.key("scope", "spec", "design", "T2")}
	case id == "f":
		return []string{w.key("split", "spec", "T1"), w.key("split", "spec", "T2")}
	case isGo && w.asFeature:
		return []string{w.key("spend", string(id), "settings", "spec", "design", taskOf(id))}
	case isGo:
		return []string{w.key("spend", string(id), "settings")}
	}
	return []string{w.key("review", string(id))}
}

func (w *walk) note(keys ...string) {
	for _, key := range keys {
		w.approved[key] = true
	}
}

// spawnOn holds the first invariant: no grant without the whole chain on current content.
func (w *walk) spawnOn(role Role, id ID) string {
	call, a := w.spawn(role, id)
	if w.Logf("spawn %s on %s: %v", role, id, a.Failures); !a.Pass {
		return ""
	}
	if w.live = append(w.live, call); role == RoleReviewer {
		w.reviews[call] = strings.Join(w.covers(id, false), "|")
	}
	if role != RoleExecutor {
		return call
	}
	w.grants++
	needs, sound := append(w.covers(id, false), w.covers(id, true)...), []string{string(id)}
	if w.asFeature {
		needs = append(needs, w.key("split", "spec", taskOf(id)), w.key("scope", "spec", "design", taskOf(id)))
		sound = append(sound, "spec", "design", "T1", "T2")
	}
	if slices.ContainsFunc(needs, func(key string) bool { return !w.approved[key] }) || slices.ContainsFunc(sound, func(name string) bool { return w.version[name] == broken }) {
		w.Fatalf("granted %s at %v, which needs %q", id, w.version, needs)
	}
	return call
}

func (w *walk) tell(call, report string) {
	w.Logf("report %.24s", report)
	if w.report(call, report); report == approval && w.reviews[call] != "" {
		w.note(strings.Split(w.reviews[call], "|")...)
	}
}

func (w *walk) decide(id ID, kind CardKind, choose func([]Choice) Verb) {
	card := w.card(kind, id)
	verb := choose(card.Choices)
	w.Logf("%s on the %s card of %s", verb, card.Kind, id)
	outcome := w.answer(card, verb)
	w.gives(outcome)
	if verb == VerbOverride || verb == VerbGo && card.Kind != CardMerge {
		w.note(w.covers(id, verb == VerbGo)...)
	}
}

func (w *walk) wander() {
	id := pick(w, w.ids()...)
	switch n := w.IntN(100); {
	case n < 6:
		w.accident()
	case n < 52:
		if steps := w.next(); len(steps) > 0 {
			w.follow(pick(w, steps...), w.IntN(3) > 0)
		}
	case n < 60:
		name := pick(w, w.documents()...)
		w.edit(name, w.IntN(map[bool]int{true: broken, false: broken + 1}[name == "settings"]))
	case n < 72:
		w.spawnOn(pick(w, RoleExecutor, RoleExecutor, RoleReviewer, RoleVerifier), id)
	case n < 76 && len(w.live) > 0:
		w.tell(pick(w, w.live...), pick(w, approval, revision, passing, failing, "no verdict"))
	case n < 82:
		kinds := slices.DeleteFunc(slices.Sorted(maps.Keys(w.item(id).Cards)), func(k CardKind) bool { return k == CardCancel && w.IntN(6) > 0 })
		if len(kinds) > 0 {
			w.decide(id, pick(w, kinds...), func(choices []Choice) Verb { return pick(w, choices...).Verb })
		}
	case n < 90:
		job := Job{Kind: pick(w, JobRed, JobVerify, JobCI, JobMerge, JobRebase, JobBranch), IDs: []ID{id}, Replay: w.IntN(2) == 0}
		w.Logf("%s %s: %v", job.Kind, id, w.do(job).Failures)
	case n < 95:
		w.Logf("%v", "the person edits")
		if w.put("notes.md", fmt.Sprintln(w.Int())); w.IntN(2) == 0 {
			w.git("commit", "-qm", "notes", "notes.md")
		}
	default:
		w.crash(id)
	}
}

// crash leaves what a killed gd leaves: half a line, or a change that is set aside.
func (w *walk) crash(id ID) {
	w.Logf("crash on %s", id)
	_, err := w.Settle(w.Context())
	w.ok(err)
	if base := w.load.Read(w.Context()).Item(id).Base(); id != "f" && w.item(id).Cards[CardCancel] != "" && base != nil {
		repo, name := git.Repo{Dir: w.dir(id)}, "src/"+string(id)+".sh"
		now, err := repo.Snapshot(w.Context())
		w.ok(err)
		fileIn := func(tree git.OID) []event.File {
			files, err := repo.Lookup(w.Context(), tree, []string{name})
			w.ok(err)
			return []event.File{{Path: name, Mode: files[0].Mode, Blob: event.OID(files[0].Blob)}}
		}
		intent := event.Intent{Dir: w.store.Rel(repo.Dir), Restore: &event.Restore{Want: fileIn(now), From: fileIn(git.OID(base.Tree)), Ref: "aside"}}
		w.ok(w.load.Change(w.Context(), func(c *load.Change) error { return c.Append(flow.Write{ID: id, Data: intent}) }))
		w.git("-C", repo.Dir, "restore", "--source", string(base.Tree), "--", name)
	}
	if ledger := ".planning/ledger/" + string(id) + ".jsonl"; w.get(ledger) != "" {
		w.put(ledger, w.get(ledger)+`{"v":1,"seq":`)
	}
}

func (w *walk) next() []Step {
	steps, err := w.Next(w.Context())
	w.ok(err)
	return steps
}

// follow does what a step says, as a conductor and a person would. Agents that are not well may die or do badly.
func (w *walk) follow(step Step, well bool) {
	w.Logf("follow: %s", step.Text)
	switch {
	case step.Job != nil:
		w.Logf("%v", w.do(*step.Job).Failures)
	case step.Command == "gd doctor --repair":
		_, err := w.Repair(w.Context())
		w.ok(err)
	case step.Action == ActionDecide:
		w.decide(step.ID, "", func(choices []Choice) Verb { return choices[0].Verb })
	case step.Action == ActionWait:
		w.later += time.Hour
	case step.Action == ActionWrite:
		w.mend(step)
	case strings.HasPrefix(step.Command, "gd status"):
		_, err := w.Settle(w.Context())
		w.ok(err)
	case step.Action == ActionSpawn:
		w.play(step, well)
	case strings.HasPrefix(step.Command, "gd new plan"): // for a task whose plan was canceled
		w.decide(step.ID, CardCancel, func([]Choice) Verb { return VerbCancel })
	default:
		w.Fatalf("nobody can follow %+v", step)
	}
}

func (w *walk) mend(step Step) {
	names := []string{string(step.ID)}
	if step.ID == "f" {
		names = []string{"spec", "design", "T1", "T2"}
	}
	for _, name := range names {
		w.fresh++
		w.edit(name, w.fresh)
	}
}

func (w *walk) play(step Step, well bool) {
	role := Role(strings.TrimPrefix(step.Agent, Plugin+":"))
	call := w.spawnOn(role, step.ID)
	switch {
	case call == "":
		w.Fatalf("the step that gd offered was refused: %s", step.Text)
	case !well && w.IntN(3) == 0: // it dies
	case role == RoleReviewer:
		w.tell(call, map[bool]string{true: approval, false: revision}[well])
	case role == RoleVerifier:
		w.tell(call, map[bool]string{true: passing, false: failing}[well])
	default:
		name, dir := string(step.ID), w.dir(step.ID)
		w.put(dir+"/test/"+name+".sh", testText(name))
		if !w.job(JobRed, step.ID).Pass {
			w.do(Job{Kind: JobRed, IDs: []ID{step.ID}, Replay: true})
		}
		w.put(dir+"/src/"+name+".sh", fmt.Sprintln(map[bool]string{true: "echo new", false: "echo wrong"}[well], w.Int()))
		w.tell(call, "done")
	}
}

// finish holds the second invariant: following gd next ends everything. Each decision that it names must be one
// that the person can make, and they make it.
func (w *walk) finish() {
	for range 120 {
		steps := w.next()
		if len(steps) == 0 {
			for _, id := range w.ids() {
				if d := w.item(id); !d.State.Finished() {
					w.Fatalf("%s is %s, and has no next step", id, d.State)
				}
			}
			return
		}
		w.follow(steps[0], true)
	}
	w.Fatalf("following gd next goes round in circles: %+v", w.next())
}
