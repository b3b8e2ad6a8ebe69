package rule

// These rules judge what has happened to an item, not what its documents say. Package flow applies them.
var (
	PlanUnbound = Rule{
		Name: "PLAN_UNBOUND", Station: Execute,
		Why: "An agent of the line works on one named, open item.",
	}
	PlanMismatch = Rule{
		Name: "PLAN_MISMATCH", Station: Execute,
		Why: "A spawn that names two different plans would be judged on one and work on the other.",
	}
	UpstreamBlocked = Rule{
		Name: "UPSTREAM_BLOCKED", Station: Execute,
		Why: "A task can start only when its feature's spec, split and design have passed, and the scope go covers it.",
	}
	ReviewMissing = Rule{
		Name: "REVIEW_MISSING", Station: Review,
		Why: "A second model must approve exactly this version of the plan.",
	}
	ReviewSameModel = Rule{
		Name: "REVIEW_SAME_MODEL", Station: Review,
		Why: "A model tends to miss its own mistakes, so another model must do the review.",
	}
	ReviewEscalated = Rule{
		Name: "REVIEW_ESCALATED", Station: Review,
		Why: "After three rounds of REVISE, a person decides how to go on.",
	}
	VerdictStands = Rule{
		Name: "VERDICT_STANDS", Station: Review,
		Why: "The first verdict on a version is final, so nobody can keep asking until a reviewer approves.",
	}
	QuestionOpen = Rule{
		Name: "QUESTION_OPEN", Station: Execute,
		Why: "A cheap model must not guess at what the plan's author could not decide.",
	}
	GoMissing = Rule{
		Name: "GO_MISSING", Station: Execute,
		Why: "Nothing is spent, run or landed without a person's go on exactly that content.",
	}
	AttemptsSpent = Rule{
		Name: "ATTEMPTS_SPENT", Station: Execute,
		Why: "One go allows three attempts, so a plan that cannot be built does not keep spending money unnoticed.",
	}
	PlanUnworkable = Rule{
		Name: "PLAN_UNWORKABLE", Station: Execute,
		Why: "An executor that says that a plan cannot be done is better than one that fakes it.",
	}
	ManifestOverlap = Rule{
		Name: "MANIFEST_OVERLAP", Station: Execute,
		Why: "Two unfinished changes to one file cannot be verified or landed apart.",
	}
	WrongTree = Rule{
		Name: "WRONG_TREE", Station: Execute,
		Why: "An agent inherits the folder of the session that starts it, which must be its item's checkout.",
	}
	LedgerDamaged = Rule{
		Name: "LEDGER_DAMAGED", Station: Execute,
		Why: "A record that gd did not write, or cannot read whole, authorises nothing.",
	}
	CardStale = Rule{
		Name: "CARD_STALE", Station: Execute,
		Why: "A decision counts only for the card that the person saw.",
	}
	NotReady = Rule{
		Name: "NOT_READY", Station: Verify,
		Why: "Stations are passed in order.",
	}
)

// These rules judge one tool call of an agent.
var (
	NoGrant = Rule{
		Name: "NO_GRANT", Station: Execute,
		Why: "An executor can start without a spawn, so each of its writes and shell calls needs a live grant.",
	}
	OutOfManifest = Rule{
		Name: "OUT_OF_MANIFEST", Station: Execute,
		Why: "The go covers the files that the plan lists, and no others.",
	}
	RedFirst = Rule{
		Name: "RED_FIRST", Station: Execute,
		Why: "A test proves a change only if it was seen to fail without it.",
	}
	TestLocked = Rule{
		Name: "TEST_LOCKED", Station: Execute,
		Why: "Once a test is RED, only production code may turn it GREEN.",
	}
	RoleExceeded = Rule{
		Name: "ROLE_EXCEEDED", Station: Execute,
		Why: "A reviewer or verifier may not edit, and an executor may not delegate, commit or take new instructions.",
	}
	StateProtected = Rule{
		Name: "STATE_PROTECTED", Station: Execute,
		Why: "The ledger, its key and the line's settings are what the agents are checked against.",
	}
	HumanOnly = Rule{
		Name: "HUMAN_ONLY", Station: Execute,
		Why: "Only a person may make these decisions, or an agent could approve its own work.",
	}
	EditUnplanned = Rule{
		Name: "EDIT_UNPLANNED", Station: Execute, Shadow: true,
		Why: "Where .planning/ENFORCE_EDITS exists, code, tests and configuration change through a plan.",
	}
)

// These rules judge the evidence that gd gathers itself.
var (
	NotRed = Rule{
		Name: "NOT_RED", Station: Verify,
		Why: "A test must fail without the change, and for the reason that the plan predicted.",
	}
	RedMissing = Rule{
		Name: "RED_MISSING", Station: Verify,
		Why: "A passing test proves the change only if gd saw it fail first.",
	}
	TestChanged = Rule{
		Name: "TEST_CHANGED", Station: Verify,
		Why: "The test that passes must be the test that failed.",
	}
	Drift = Rule{
		Name: "DRIFT", Station: Verify,
		Why: "A change outside the manifest was neither reviewed nor approved.",
	}
	BaseMoved = Rule{
		Name: "BASE_MOVED", Station: Verify,
		Why: "What is verified must be built on what it will land on.",
	}
	ChangeMissing = Rule{
		Name: "CHANGE_MISSING", Station: Verify,
		Why: "Work is done when every entry of the manifest is done.",
	}
	CriterionFailed = Rule{
		Name: "CRITERION_FAILED", Station: Verify,
		Why: "Each acceptance criterion is run by gd, not reported by the executor.",
	}
	CheckFailed = Rule{
		Name: "CHECK_FAILED", Station: Verify,
		Why: "A change must leave the project's own checks green.",
	}
	ChecksWaiting = Rule{
		Name: "CHECKS_WAITING", Station: Verify,
		Why: "While another plan's tests are failing on purpose in the same checkout, the project's checks cannot judge this one.",
	}
	VerifierFailed = Rule{
		Name: "VERIFIER_FAILED", Station: Verify,
		Why: "Where commands cannot settle it, a second model reads the diff and may fail it.",
	}
	CINotGreen = Rule{
		Name: "CI_NOT_GREEN", Station: CI,
		Why: "Only a finished, successful run on exactly this content is green.",
	}
	LandRefused = Rule{
		Name: "LAND_REFUSED", Station: Merge,
		Why: "Exactly what was verified lands, or nothing does.",
	}
	IncidentOpen = Rule{
		Name: "INCIDENT_OPEN", Station: OnCall,
		Why: "A change that broke after it landed stays open until a fix lands or a person closes the incident.",
	}
)

// These rules judge a range of commits, for gd recheck.
var (
	RangeInvalid = Rule{
		Name: "RANGE_INVALID", Station: CI,
		Why: "A check of no commits, or of a history that is cut short, cannot fail.",
	}
	ReceiptFalse = Rule{
		Name: "RECEIPT_FALSE", Station: CI,
		Why: "A receipt must be about the plan and the files that it landed with.",
	}
	ReceiptMissing = Rule{
		Name: "RECEIPT_MISSING", Station: CI,
		Why: "With --require, every commit of a range has gone down the line.",
	}
)

// These rules judge the moves of a staged task.
var (
	OutOfTurn = Rule{
		Name: "OUT_OF_TURN", Station: Execute,
		Why: "A staged task skips no stage, has one holder, and waits for those before it.",
	}
	HandoverIncomplete = Rule{
		Name: "HANDOVER_INCOMPLETE", Station: Verify,
		Why: "The next session starts from the handover alone.",
	}
	MirrorFailed = Rule{
		Name: "MIRROR_FAILED", Station: Execute,
		Why: "A board that shows something other than the ledger misleads everyone who reads it.",
	}
)

var chain = []Rule{
	PlanUnbound, PlanMismatch, UpstreamBlocked, ReviewMissing, ReviewSameModel, ReviewEscalated, VerdictStands,
	QuestionOpen, GoMissing, AttemptsSpent, PlanUnworkable, ManifestOverlap, WrongTree, LedgerDamaged, CardStale, NotReady,
	NoGrant, OutOfManifest, RedFirst, TestLocked, RoleExceeded, StateProtected, HumanOnly, EditUnplanned,
	NotRed, RedMissing, TestChanged, Drift, BaseMoved, ChangeMissing, CriterionFailed, CheckFailed, ChecksWaiting,
	VerifierFailed, CINotGreen, LandRefused, IncidentOpen, OutOfTurn, HandoverIncomplete, MirrorFailed,
	RangeInvalid, ReceiptFalse, ReceiptMissing,
}
