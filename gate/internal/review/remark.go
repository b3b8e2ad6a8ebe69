package review

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/diff"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// Find gives the line at which a remark's first quoted line is now: the nearest with that text, or else where it was.
func Find(r view.Remark, files []view.ChangedFile) int {
	lines, found := linesOf(files, r.Path), 0
	if len(r.Quote) > 0 && strings.HasPrefix(r.Quote[0], " ") && !slices.ContainsFunc(lines, func(l diff.Line) bool { return l.New == r.Line }) {
		return r.Line // an unchanged line outside the hunks, where it cannot be looked for
	}
	far := func(line int) int { return max(line-r.Line, r.Line-line) }
	for _, l := range lines {
		if len(r.Quote) > 0 && isQuoted(r.Quote[0], l) && (found == 0 || far(l.New) < far(found)) {
			found = l.New
		}
	}
	return cmp.Or(found, r.Line)
}

func isQuoted(quote string, l diff.Line) bool {
	return quote != "" && quote[1:] == l.Text && (quote[:1] == string(diff.Removed)) == (l.Kind == diff.Removed)
}

// holds counts the lines of a diff that have one mark and text.
func holds(lines []diff.Line, marked string) int {
	return len(lists.Filter(lines, func(l diff.Line) bool { return string(l.Kind)+l.Text == marked }))
}

// SendBack adds remarks to the events of a merge card's rejection. For a feature it reopens the tasks that they concern.
// The feature's own events go in last and together, since a rejection with no task reopened asks for a new task.
func SendBack(w flow.World, it *flow.Item, writes []flow.Write, remarks []view.Remark) []flow.Write {
	last := &writes[len(writes)-1]
	back := last.Data.(event.Rejected)
	back.Remarks = numbered(it, remarks)
	var ofTasks, ofFeature []flow.Write
	if it.Kind == view.Feature {
		done := flow.StandingTasks(it)
		owned := map[doc.ID][]view.Remark{}
		for _, r := range back.Remarks {
			plan := owner(w, done, r)
			owned[plan] = append(owned[plan], r)
		}
		if len(remarks) == 0 && len(done) > 0 {
			owned[flow.Blamed(done, back.Note).Plan] = nil
		}
		for _, task := range done {
			if own, concerned := owned[task.Plan]; concerned {
				e := reopened(task, back.Note, own)
				back.Tasks = append(back.Tasks, task.Plan)
				ofTasks = append(ofTasks, flow.Write{ID: task.Plan, Data: e})
				ofFeature = append(ofFeature, flow.Write{ID: it.ID, Data: e})
			}
		}
	}
	last.Data = back
	return slices.Concat(ofTasks, writes, ofFeature)
}

// SendBackTask gives the events that reopen a finished task of an unfinished feature.
func SendBackTask(w flow.World, it *flow.Item, by view.Channel, note string, remarks []view.Remark) ([]flow.Write, []rule.Finding) {
	feature := w.Owner(it)
	_, task := it.Feature()
	switch {
	case by != view.Dashboard && by != view.Terminal:
		return nil, []rule.Finding{rule.HumanOnly.At("", "only a person sends a task back", "ask them to do it in `gd tui`")}
	case !w.MayReopen(it) || it.Damage != nil || feature.Damage != nil || flow.DoneTasks(feature.Log)[task].Plan != it.ID:
		return nil, []rule.Finding{rule.NotReady.At("", string(it.ID)+" is not a finished task of an unfinished feature", "see `gd status`")}
	case note == "":
		return nil, []rule.Finding{rule.NotReady.At("", "this decision needs a note or a remark", "say why, in a few words")}
	}
	e := reopened(event.TaskDone{Task: task, Plan: it.ID}, note, numbered(feature, remarks))
	return []flow.Write{{ID: it.ID, Data: e}, {ID: feature.ID, Data: e}}, nil
}

// NoteFor gives the note with which some remarks are sent. The person need not write one.
func NoteFor(note string, remarks []view.Remark) string {
	if note = strings.TrimSpace(note); note == "" && len(remarks) > 0 {
		return "see " + plain.Count(len(remarks), "remark")
	}
	return note
}

// Replace puts a remark in the place of an old one, which may have moved to another line since it was kept.
func Replace(remarks []view.Remark, old, now view.Remark) []view.Remark {
	same := func(r view.Remark) bool {
		return r.Path == old.Path && r.Text == old.Text && slices.Equal(r.Quote, old.Quote)
	}
	at := slices.IndexFunc(remarks, func(r view.Remark) bool { return same(r) && r.Line == old.Line })
	if at < 0 {
		at = slices.IndexFunc(remarks, same)
	}
	if at < 0 { // which may have been saved just before
		at = slices.IndexFunc(remarks, func(r view.Remark) bool { return r.Place() == now.Place() && r.Text == now.Text })
	}
	if at < 0 {
		at, remarks = len(remarks), append(remarks, now)
	}
	remarks[at] = now
	return slices.DeleteFunc(remarks, func(r view.Remark) bool { return strings.TrimSpace(r.Text) == "" })
}

func reopened(task event.TaskDone, note string, remarks []view.Remark) event.Reopened {
	return event.Reopened{Task: task.Task, Plan: task.Plan, Station: rule.Merge, Why: note, Remarks: remarks}
}

// owner is the last task that wrote a remark's lines, or else the last that changed its file, or else the last of all.
func owner(w flow.World, done []event.TaskDone, r view.Remark) (plan doc.ID) {
	best := 0
	for _, task := range done {
		score := 0
		if slices.Contains(task.Paths, r.Path) {
			it := w.Item(task.Plan)
			lines := linesOf(Files(w, it, string(w.Kept(it.LastVerified().Patch)), nil), r.Path)
			score = 1 + len(lists.Filter(r.Quote, func(q string) bool { return !strings.HasPrefix(q, " ") && holds(lines, q) > 0 }))
		}
		if score >= best {
			plan, best = task.Plan, score
		}
	}
	return plan
}

// numbered goes on from the remarks that an item has had.
func numbered(it *flow.Item, remarks []view.Remark) []view.Remark {
	last := 0
	for _, e := range it.Log {
		for _, r := range remarksOf(e) {
			last = max(last, r.Number)
		}
	}
	remarks = slices.Clone(remarks)
	for i := range remarks {
		remarks[i].Number = last + i + 1
	}
	return remarks
}

func remarksOf(e event.Event) []view.Remark {
	switch d := e.Data.(type) {
	case event.Rejected:
		return d.Remarks
	case event.Reopened:
		return d.Remarks
	}
	return nil
}

// Sent gives the remarks with which a plan was last sent back, and the events since.
func Sent(plan *flow.Item) ([]view.Remark, event.Log) {
	at := max(event.Last(plan.Log, flow.IsSentBack).Order(), event.Last(plan.Log, func(r event.Rejected) bool { return r.Card == view.MergeCard }).Order())
	if at == 0 {
		return nil, nil
	}
	return remarksOf(plan.Log[at-1]), plan.Log.After(at)
}

// An Answer is a remark that was sent, at the line where it is now, with what came of it.
type Answer struct {
	view.Remark
	// Outcome is what gd sees in the diff. Said is the executor's word, which is no evidence.
	Outcome view.Text
	Said    string
}

// Texts puts it into words.
func (a Answer) Texts() []view.Text {
	texts := []view.Text{{Text: a.Text}, a.Outcome}
	if a.Said != "" {
		texts = append(texts, view.Text{Text: "the executor says: " + a.Said, Tone: view.Muted})
	}
	return texts
}

// Answers lists the remarks that the plans of a change were last sent back with. files are the change as it is now.
func Answers(w flow.World, it *flow.Item, files []view.ChangedFile) []Answer {
	var answers []Answer
	for _, plan := range w.Plans(it) {
		remarks, since := Sent(plan)
		for _, r := range remarks {
			a := Answer{Remark: r, Outcome: outcome(w, plan, r, since), Said: said(since, r)}
			a.Line = Find(r, files)
			answers = append(answers, a)
		}
	}
	slices.SortStableFunc(answers, func(a, b Answer) int { return cmp.Compare(a.Number, b.Number) })
	return answers
}

// outcome compares the version that a remark was made on with the one that was verified last.
func outcome(w flow.World, plan *flow.Item, r view.Remark, since event.Log) view.Text {
	was, now := event.Last[event.Verified](plan.Log[:len(plan.Log)-len(since)]), event.Last[event.Verified](since)
	if was == nil || now == nil {
		return view.Text{Text: "nothing has been verified since", Tone: view.Muted}
	}
	version := func(v event.Verified) []event.File {
		return lists.Filter(v.Files, func(f event.File) bool { return f.Path == r.Path })
	}
	if slices.Equal(version(was.Data), version(now.Data)) {
		return view.Text{Text: "this file has not changed since", Tone: view.Warning}
	}
	changed := linesOf(Files(w, plan, string(w.Kept(now.Data.Since)), nil), r.Path)
	touched := func(quote string) bool {
		text, undone := quote[min(1, len(quote)):], diff.Removed
		if strings.HasPrefix(quote, string(diff.Removed)) {
			undone = diff.Added
		}
		return holds(changed, string(undone)+text) > 0
	}
	if slices.ContainsFunc(r.Quote, touched) {
		return view.Text{Text: "these lines have changed since"}
	}
	return view.Text{Text: "the file has changed since, but not these lines"}
}

// said finds the last line of an executor's report that starts with a remark's name.
func said(since event.Log, r view.Remark) (text string) {
	answer := regexp.MustCompile(`(?m)^\W*` + r.Name() + `\b[*:) \t]*(.+)$`)
	for _, stop := range event.All[event.Stopped](since) {
		if found := answer.FindStringSubmatch(stop.Data.Report); found != nil {
			text = found[1]
		}
	}
	return text
}
