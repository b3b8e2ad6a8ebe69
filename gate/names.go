package gate

import (
	"github.com/gated-downshift/gd/gate/internal/diff"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

type (
	// An ID names a plan or a feature.
	ID = doc.ID
	// A Hash is a SHA-256 in hex.
	Hash = doc.Hash
	// A Tier is a plan's complexity.
	Tier = doc.Tier
	// A Question is one that a plan's author left to the person.
	Question = doc.Question
	// A Station is one of the ten stops on the line.
	Station = rule.Station
	// A Finding is one rule's objection, with its remedy.
	Finding = rule.Finding

	// An Item is a plan or a feature, as one row of the work list.
	Item = view.Item
	// A Kind tells a plan from a feature.
	Kind = view.Kind
	// A State says who has to move next.
	State = view.State
	// A Task is one node of a feature's graph.
	Task = view.Task
	// A Step is the one thing that moves an item on.
	Step = view.Step
	// An Action is the kind of a step.
	Action = view.Action
	// An Entry is one event of the ledger, in words.
	Entry = view.Entry
	// A Detail is all that is known of one item.
	Detail = view.Detail
	// A Stop is one station on an item's route.
	Stop = view.Stop
	// A Mark says how an item fared at a station.
	Mark = view.Mark
	// A Verdict is a reviewer's or a verifier's sealed word.
	Verdict = view.Verdict

	// A Card is everything that a person is shown for one decision.
	Card = view.Card
	// A CardKind names a decision.
	CardKind = view.CardKind
	// A Subject ties a card to one item's content.
	Subject = view.Subject
	// A Row is a label with its paragraphs.
	Row = view.Row
	// A Text is one paragraph.
	Text = view.Text
	// A Tone says how a paragraph reads.
	Tone = view.Tone
	// A Choice is a verb as one card offers it.
	Choice = view.Choice
	// A Verb is one answer to a card.
	Verb = view.Verb
	// A Decision is a person's answer to the card that they saw.
	Decision = view.Decision
	// A Channel is the way by which a decision reached gd.
	Channel = view.Channel

	// A Patch is a unified diff as files, hunks and numbered lines.
	Patch = diff.Patch
	// A PatchFile is the change to one file.
	PatchFile = diff.File
	// A Hunk is some changed lines with the unchanged lines around them.
	Hunk = diff.Hunk
	// A PatchLine is one line of a hunk.
	PatchLine = diff.Line

	// A Job asks for slow work.
	Job = view.Job
	// A JobKind names slow work that gd does itself.
	JobKind = view.JobKind
	// An Outcome is the gate's answer for one item.
	Outcome = view.Outcome
	// A Doubt is something about a change that is suspicious, but may be right.
	Doubt = view.Doubt
	// A DoubtKind is a family of doubts.
	DoubtKind = view.DoubtKind
	// Evidence is one command that gd ran.
	Evidence = view.Evidence
)

// The stations.
const (
	StationSpec      = rule.Spec
	StationDecompose = rule.Decompose
	StationDesign    = rule.Design
	StationPlan      = rule.Plan
	StationReview    = rule.Review
	StationExecute   = rule.Execute
	StationVerify    = rule.Verify
	StationCI        = rule.CI
	StationMerge     = rule.Merge
	StationOnCall    = rule.OnCall
)

// The kinds of item, and their states.
const (
	KindPlan    = view.Plan
	KindFeature = view.Feature

	StateReady    = view.Ready
	StateRunning  = view.Running
	StateBlocked  = view.Blocked
	StateWaiting  = view.Waiting
	StateDone     = view.Done
	StateCanceled = view.Canceled
)

// What a step can ask for, and the jobs that gd runs.
const (
	ActionWrite  = view.Write
	ActionSpawn  = view.Spawn
	ActionRun    = view.Run
	ActionDecide = view.Decide
	ActionWait   = view.Wait

	JobRed    = view.RedJob
	JobVerify = view.VerifyJob
	JobCI     = view.CIJob
	JobMerge  = view.MergeJob
	JobBranch = view.BranchJob
	JobRebase = view.RebaseJob
)

// The cards, their answers, and the channels that answers come by.
const (
	CardScope      = view.ScopeCard
	CardSpend      = view.SpendCard
	CardMerge      = view.MergeCard
	CardQuestion   = view.QuestionCard
	CardFile       = view.FileCard
	CardDrift      = view.DriftCard
	CardEscalation = view.EscalationCard
	CardExcuse     = view.ExcuseCard
	CardIncident   = view.IncidentCard
	CardDispute    = view.DisputeCard
	CardCancel     = view.CancelCard

	VerbGo       = view.Go
	VerbReject   = view.Reject
	VerbAnswer   = view.Answer
	VerbOverride = view.Override
	VerbRevise   = view.Revise
	VerbSimplify = view.Simplify
	VerbLeaveOut = view.LeaveOut
	VerbInclude  = view.Include
	VerbExcuse   = view.Excuse
	VerbClose    = view.Close
	VerbDispute  = view.Dispute
	VerbCancel   = view.Cancel
	VerbRestore  = view.Restore

	ChannelDashboard = view.Dashboard
	ChannelTerminal  = view.Terminal
	ChannelAgent     = view.Agent
)

// The tones of a paragraph, and the marks of a route.
const (
	TonePlain   = view.Plain
	ToneGood    = view.Good
	ToneBad     = view.Bad
	ToneWarning = view.Warning
	ToneMuted   = view.Muted
	ToneCode    = view.Code

	MarkAhead    = view.Ahead
	MarkHere     = view.Here
	MarkPassed   = view.Passed
	MarkSkipped  = view.Skipped
	MarkReported = view.Reported
	MarkNotKnown = view.NotKnown
)

// What a change does to a line.
const (
	LineUnchanged = diff.Unchanged
	LineAdded     = diff.Added
	LineRemoved   = diff.Removed
)

// ParsePatch reads a unified diff, such as a card's.
func ParsePatch(text string) Patch { return diff.Parse(text) }

// Stations lists the ten stations in order.
func Stations() []Station { return rule.Stations() }

// ParseID checks that text is a well-formed id.
func ParseID(text string) (ID, error) { return doc.ParseID(text) }

// Visible writes out control characters and bidirectional controls as escapes, which makes any text from a plan,
// a model or a command safe to print.
func Visible(text string) string { return view.Visible(text) }
