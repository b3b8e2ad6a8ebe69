package event

//revive:disable:exported Each method implements Data.

func (Drafted) Type() string     { return "drafted" }
func (Checked) Type() string     { return "checked" }
func (Graduated) Type() string   { return "graduated" }
func (Inherited) Type() string   { return "inherited" }
func (Spawned) Type() string     { return "spawned" }
func (Refused) Type() string     { return "refused" }
func (Reviewed) Type() string    { return "reviewed" }
func (Judged) Type() string      { return "judged" }
func (Stopped) Type() string     { return "stopped" }
func (Used) Type() string        { return "used" }
func (Go) Type() string          { return "go" }
func (Rejected) Type() string    { return "rejected" }
func (Answered) Type() string    { return "answered" }
func (Resolved) Type() string    { return "resolved" }
func (Excused) Type() string     { return "excused" }
func (Canceled) Type() string    { return "canceled" }
func (Disputed) Type() string    { return "disputed" }
func (Incident) Type() string    { return "incident" }
func (Closed) Type() string      { return "closed" }
func (Repaired) Type() string    { return "repaired" }
func (Rebased) Type() string     { return "rebased" }
func (Red) Type() string         { return "red" }
func (Verified) Type() string    { return "verified" }
func (CI) Type() string          { return "ci" }
func (Branched) Type() string    { return "branched" }
func (Committed) Type() string   { return "committed" }
func (Landed) Type() string      { return "landed" }
func (Unlanded) Type() string    { return "unlanded" }
func (TaskDone) Type() string    { return "task_done" }
func (Reopened) Type() string    { return "reopened" }
func (Moved) Type() string       { return "moved" }
func (Unmoved) Type() string     { return "unmoved" }
func (Mirrored) Type() string    { return "mirrored" }
func (Kept) Type() string        { return "kept" }
func (Reformatted) Type() string { return "reformatted" }
func (Intent) Type() string      { return "intent" }
func (Settled) Type() string     { return "settled" }

// decoder finds the function that reads one type of event, or nil.
func decoder(name string) func([]byte) (Data, error) {
	switch name {
	case Drafted{}.Type():
		return decodeAs[Drafted]
	case Checked{}.Type():
		return decodeAs[Checked]
	case Graduated{}.Type():
		return decodeAs[Graduated]
	case Inherited{}.Type():
		return decodeAs[Inherited]
	case Spawned{}.Type():
		return decodeAs[Spawned]
	case Refused{}.Type():
		return decodeAs[Refused]
	case Reviewed{}.Type():
		return decodeAs[Reviewed]
	case Judged{}.Type():
		return decodeAs[Judged]
	case Stopped{}.Type():
		return decodeAs[Stopped]
	case Used{}.Type():
		return decodeAs[Used]
	case Go{}.Type():
		return decodeAs[Go]
	case Rejected{}.Type():
		return decodeAs[Rejected]
	case Answered{}.Type():
		return decodeAs[Answered]
	case Resolved{}.Type():
		return decodeAs[Resolved]
	case Excused{}.Type():
		return decodeAs[Excused]
	case Canceled{}.Type():
		return decodeAs[Canceled]
	case Disputed{}.Type():
		return decodeAs[Disputed]
	case Incident{}.Type():
		return decodeAs[Incident]
	case Closed{}.Type():
		return decodeAs[Closed]
	case Repaired{}.Type():
		return decodeAs[Repaired]
	case Rebased{}.Type():
		return decodeAs[Rebased]
	case Red{}.Type():
		return decodeAs[Red]
	case Verified{}.Type():
		return decodeAs[Verified]
	case CI{}.Type():
		return decodeAs[CI]
	case Branched{}.Type():
		return decodeAs[Branched]
	case Committed{}.Type():
		return decodeAs[Committed]
	case Landed{}.Type():
		return decodeAs[Landed]
	case Unlanded{}.Type():
		return decodeAs[Unlanded]
	case TaskDone{}.Type():
		return decodeAs[TaskDone]
	case Reopened{}.Type():
		return decodeAs[Reopened]
	case Moved{}.Type():
		return decodeAs[Moved]
	case Unmoved{}.Type():
		return decodeAs[Unmoved]
	case Mirrored{}.Type():
		return decodeAs[Mirrored]
	case Kept{}.Type():
		return decodeAs[Kept]
	case Reformatted{}.Type():
		return decodeAs[Reformatted]
	case Intent{}.Type():
		return decodeAs[Intent]
	case Settled{}.Type():
		return decodeAs[Settled]
	}
	return nil
}
