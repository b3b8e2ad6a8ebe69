package flow

import (
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// The documents whose digests are pinned. They set every optional input that a digest covers.
const (
	pinnedSettings = `{"version": 1, "land": "pr", "setup": "npm ci", "format": "gofmt -w .",
		"checks": {"vet": "go vet ./...", "web": {"run": "npm test", "cwd": "web", "paths": ["web/**"]}},
		"ci": {"command": "make ci", "remote": "upstream"}, "project": {"owner": "acme", "number": 7}}`
	pinnedPlan = `"request": "free shipping", "complexity": "medium", "claim": "Large orders ship free.",
		"grounds": [{"fact": "The fee is flat.", "source": "cart.go:7"}], "warrant": "One place.", "warrant_strength": "weak", "rebuttal": "Two.",
		"file_manifest": [{"path": "cart.go", "action": "modify"}, {"path": "cart_test.go", "action": "create"}],
		"acceptance_criteria": [
			{"id": "A1", "statement": "It is free.", "verify_command": "go test .", "expected": "ok",
				"failing_test": {"files": ["cart_test.go"], "fails_with": "FAIL", "hangs": true, "inline": true}},
			{"id": "A2", "statement": "It builds.", "verify_command": "go build ."}],
		"ui_surface": {"start": "npm start", "url": "http://localhost:3000", "expect": "No fee shows."},
		"open_questions": [{"id": "Q1", "question": "From what sum?", "options": ["50", "60"], "recommended": "50"},
			{"id": "Q2", "question": "Abroad too?"}]}`
	pinnedSpec = `{"feature": "shop", "request": "open a shop", "complexity": "medium", "profile": "staged", "goal": "It sells.",
		"criteria": [{"id": "S1", "statement": "An order is taken."}]}`
	pinnedSplit = `{"feature": "shop", "spec_criteria": [{"id": "S1", "statement": "An order is taken."}], "tasks": [
		{"id": "T1", "title": "the cart", "covers": ["S1"], "depends_on": [], "priority": 1},
		{"id": "T2", "title": "the fee", "covers": ["S1"], "depends_on": ["T1"], "priority": 2, "verify_command": "make fee"}]}`
	pinnedDesign = `{"feature": "shop", "architectural_surface": false, "adrs": [], "domain_terms": ["cart"]}`
)

// pinnedSource answers the few questions that a digest asks.
type pinnedSource struct {
	Source
	feature *Item
}

func (s pinnedSource) Item(doc.ID) *Item    { return s.feature }
func (s pinnedSource) Branch(string) string { return "trunk" }

func parsed[T doc.Document](t *testing.T, text string) doc.File[T] {
	t.Helper()
	file := doc.Parse[T]("pinned", []byte(text))
	if !file.OK() {
		t.Fatal(file.Problems)
	}
	return file
}

// Ledgers hold these digests, and a go, a verdict or a proof counts only while gd computes the same one again. A change
// here lapses every user's approvals, so mend the code and never the hashes. They are those of the first release. A
// new input must leave a digest as it is while that input is unset.
func TestStoredDigestsNeverChange(t *testing.T) {
	verified := event.Verified{Hash: "version", Head: "head", Files: []event.File{{Path: "cart.go", Mode: "100644", Blob: "blob"}, {Path: "gone.go"}}}
	branched := event.Event{Seq: 1, Data: event.Branched{Dir: "trees/x", Branch: "gd/x", Target: "main"}}
	feature := &Item{
		ID: "shop", Kind: view.Feature, Log: event.Log{branched, {Seq: 2, Data: verified}},
		Spec: parsed[doc.Spec](t, pinnedSpec), Decompose: parsed[doc.Decompose](t, pinnedSplit), Design: parsed[doc.Design](t, pinnedDesign),
	}
	feature.Route = route.ForFeature(feature.Spec.Value, doc.DefaultRouting())
	bare := World{Source: pinnedSource{feature: feature}}
	full := World{Source: bare.Source, Settings: parsed[doc.Settings](t, pinnedSettings).Value}
	answered := func(head string) *Item {
		it := &Item{ID: "cart", Kind: view.Plan, Plan: parsed[doc.Plan](t, `{"plan_id": "cart", `+head+pinnedPlan)}
		it.Route = route.For(it.Plan.Value, doc.DefaultRouting(), doc.Settings{})
		it.Log = event.Log{{Seq: 2, Data: event.Answered{Question: doc.HashOf(it.Plan.Value.Questions[0]), Answer: "50"}}, {Seq: 3, Data: verified}}
		return it
	}
	plan, task, onBranch := answered(""), answered(`"feature": "shop", "task_id": "T2", `), answered("")
	onBranch.Log = append(event.Log{branched}, onBranch.Log...)
	criteria, questions := plan.Plan.Value.Criteria, plan.Plan.Value.Questions
	withSteps := feature.Decompose.Value.Tasks[1]
	withSteps.Steps = []string{"add the fee"}

	for _, c := range []struct {
		name      string
		got, want doc.Hash
	}{
		{"a plan", plan.Hash(), "6ee6c2d1fdadff926b4314913ed04fa0eedcdbe60255f5a25506f3283a755008"},
		{"a feature", feature.Hash(), "c40aaed28b1f9cc4842273cac2284b2ef4366d95b6342fc1e151d631905efa24"},
		{"what a feature's reviewer reads", feature.ReviewedHash(), "080a240d1b555c178e3d07228dfe6af86f224931b7a47ecd534e47262e7af8d3"},
		{"a plan's spend go, with no settings", bare.Binding(plan), "08692a851a3e11f14b2a6822d096b42170d25d9af092c54363fa103b1001a6de"},
		{"a plan's spend go", full.Binding(plan), "b4a17bab218e8da28f2ae8ac54f746bad78c0423e4104eb7120a108c4fad0fd6"},
		{"a task's spend go, with no settings", bare.Binding(task), "7b435950f055279616e17d3db4b85f5dd03464969942ee7d53b9e8de907d5e61"},
		{"a task's spend go", full.Binding(task), "5a9a5b3baa452a358aa0380eef49a613b61f36a4151a113a18c57fe65a1acbff"},
		{"a scope go, with no settings", bare.Binding(feature), "b94f1e583c91e8a37b8d002ba6bfcf8120d7a939356e6d1ade4e771ece233ebc"},
		{"a scope go", full.Binding(feature), "a33e96c16b40542b7cc55eb3711c2edd3ff9acd10d6a34dcdbf397521fa324ad"},
		{"a plan's merge go, with no settings", bare.mergeBinding(plan), "0c6156e675ac154183421558ddfbf352475385b0e5ef0f73858f402950113186"},
		{"a branched plan's merge go, with no settings", bare.mergeBinding(onBranch), "dfcbe764c0d19bdc2e2241be564ec176f249c46ffdad596b074d2623b2509bef"},
		{"a plan's merge go", full.mergeBinding(onBranch), "ce8e104e29df6d057c204c4410930097b694b7ff2a77909b3493e3124cdf72e7"},
		{"a feature's merge go, with no settings", bare.mergeBinding(feature), "ec906c3522caf1b3b608febe1944112ced4426f11e4e24dcfe8903cb3085ffe7"},
		{"a feature's merge go", full.mergeBinding(feature), "55047393451a0dd68d7a42a9e27e26f11b6b811cc96c01483de00a31b3f049fd"},
		{"verified content", verified.Content(), "ab4e9ea15d20069438c83e8e5ff87f523a03626fead8d523919e2f3f10104f1b"},
		{"verified content with no files", event.Verified{Hash: "version"}.Content(), "0ae075ef143dc16f36158ab644d7f5950ac6dcb66e0e92fce4c27c0fda015e11"},
		{"a bare task's share of the review", feature.shares("")["T1"], "8fa9ebf9a024ef1f957f6f072bd3f737fe54b0a47ffc450a16da1280b8122001"},
		{"a task's share of the review", feature.shares("")["T2"], "b2090b5804816d081960acbaeed28e3ae0ec7824f630f42046dc0227ff40e074"},
		{"that share, as the task asks for it", feature.splitShare("T2"), "b2090b5804816d081960acbaeed28e3ae0ec7824f630f42046dc0227ff40e074"},
		{"that share, whatever the task's steps", share(feature.Spec.Hash, "", withSteps), "b2090b5804816d081960acbaeed28e3ae0ec7824f630f42046dc0227ff40e074"},
		{"a task's share of the scope go", feature.shares(feature.Design.Hash)["T2"], "4b28bf3a141b06c682a5e7d90a362bd013de96f36257056f2c40d230ae677cca"},
		{"that share of the go, as the task asks for it", feature.scopeShare("T2"), "4b28bf3a141b06c682a5e7d90a362bd013de96f36257056f2c40d230ae677cca"},
		{"the proof of a failing test", ProofKey(criteria[0]), "c48fd32f9d92f8cfa299474d20bd18e5d7d996ea6cffd96fe761a45e7f44abc2"},
		{"the proof of a bare command", ProofKey(criteria[1]), "d7ed614dd9d8cb7d62b5ecf0365ae418e878ea17f7143ff4d5135912c2e5a4fd"},
		{"the proof of a bare failing test", ProofKey(doc.Criterion{FailingTest: &doc.FailingTest{Files: []string{"a"}}}), "45205eea4261a687705fba0c00780a43d6c8c002126a72bfae8594587e7aab15"},
		{"a question with options", doc.HashOf(questions[0]), "ee8abaaf1524640aa2550480ce9b53493144325310ffd4eb2a9dc0872bd9c813"},
		{"a bare question", doc.HashOf(questions[1]), "3d1961014b12a067119f486ea5c1e31075ea124b86e4c69191bdb3d1364a5dcc"},
	} {
		if c.got != c.want {
			t.Errorf("the digest of %s is %s, want %s", c.name, c.got, c.want)
		}
	}
}
