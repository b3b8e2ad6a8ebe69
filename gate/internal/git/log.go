package git

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gated-downshift/gd/gate/internal/lists"
)

// A Commit is one entry of the history.
type Commit struct {
	ID OID
	// Subject is the start of Message.
	Subject, Message string
	// At is when it was committed.
	At time.Time
}

// A Revert is a commit whose message says that it undoes another.
type Revert struct{ Commit, Of OID }

// Log lists the commits that to has and from lacks, newest first. With paths, it lists those that touch one of them.
func (r Repo) Log(ctx context.Context, from, to OID, paths ...string) ([]Commit, error) {
	return r.log(ctx, from, to, paths)
}

func (r Repo) logFields(ctx context.Context, from, to OID, paths, flags []string) ([]string, error) {
	if to == "" {
		return nil, nil
	}
	span := string(to)
	if from != "" {
		span = string(from) + ".." + span
	}
	return records(r.run(ctx, slices.Concat([]string{"log", "-z", "--no-show-signature", "--no-follow", "--encoding=UTF-8"},
		flags, []string{"--end-of-options", span, "--"}, literal(paths))...))
}

func (r Repo) log(ctx context.Context, from, to OID, paths []string, filter ...string) ([]Commit, error) {
	fields, err := r.logFields(ctx, from, to, paths, append(filter, "--format=%H%x00%cI%x00%s%x00%B"))
	var commits []Commit
	for f := range slices.Chunk(fields, 4) {
		at, _ := time.Parse(time.RFC3339, f[1]) // a commit may have no valid date
		commits = append(commits, Commit{ID: OID(f[0]), At: at, Subject: f[2], Message: strings.TrimRight(f[3], "\n")})
	}
	return commits, err
}

// Reverts lists the reverts that to has and from lacks, newest first. One that names no known commit is left out.
func (r Repo) Reverts(ctx context.Context, from, to OID) ([]Revert, error) {
	const says = "This reverts commit "
	commits, err := r.log(ctx, from, to, nil, "--fixed-strings", "--grep="+says)
	if err != nil {
		return nil, err
	}
	// The name is abbreviated under revert.reference, and the line is indented or bulleted in a squash.
	pattern := regexp.MustCompile(`(?m)^[ \t*-]*` + says + `([0-9a-f]{7,64})\b`)
	var reverts []Revert
	for _, c := range commits {
		for _, match := range pattern.FindAllStringSubmatch(c.Message, -1) {
			of, err := r.Resolve(ctx, match[1])
			if errors.Is(err, ErrUnknownRevision) {
				continue
			}
			if err != nil {
				return nil, err
			}
			reverts = append(reverts, Revert{Commit: c.ID, Of: of})
		}
	}
	return reverts, nil
}

// An Edit is a commit with what it changes, under .planning too.
type Edit struct {
	Commit
	Parents []OID
	Changes []Change
}

// Edits lists the commits that to has and from lacks, parents first. A merge changes only what git would not have
// made of its parents by itself.
func (r Repo) Edits(ctx context.Context, from, to OID) ([]Edit, error) {
	edits, err := r.edits(ctx, from, to, "--remerge-diff", "--topo-order")
	slices.Reverse(edits) // with --reverse, git 2.39 merges again as if the parents shared no history
	return edits, err
}

// Octopuses lists the merges of more than two parents, whose own changes Edits cannot tell.
func (r Repo) Octopuses(ctx context.Context, from, to OID) ([]Edit, error) {
	return r.edits(ctx, from, to, "--min-parents=3", "--diff-merges=off")
}

// Undoings lists the commits that delete a file and whose message speaks of a revert, each with its deletions.
func (r Repo) Undoings(ctx context.Context, from, to OID) ([]Edit, error) {
	return r.edits(ctx, from, to, "--diff-filter=D", "--regexp-ignore-case", "--grep=revert")
}

// EditOf gives one commit, with what it changes of its first parent.
func (r Repo) EditOf(ctx context.Context, commit OID) (Edit, error) {
	edits, err := r.edits(ctx, "", commit, "--max-count=1", "--diff-merges=first-parent")
	if len(edits) == 0 {
		return Edit{}, err
	}
	return edits[0], err
}

func (r Repo) edits(ctx context.Context, from, to OID, flags ...string) ([]Edit, error) {
	fields, err := r.logFields(ctx, from, to, nil, slices.Concat(flags, []string{
		"--format=%H%x00%P%x00%s%x00%B", "--raw", "--root", "--no-abbrev", "--no-renames", "--no-relative", "--no-color", "--ignore-submodules=none",
	}))
	var edits []Edit
	for len(fields) > 1 {
		if about, isChange := strings.CutPrefix(strings.TrimSpace(fields[0]), ":"); isChange {
			last := &edits[len(edits)-1]
			last.Changes, fields = append(last.Changes, rawChange(about, fields[1])), fields[2:]
			continue
		}
		parents := lists.Map(strings.Fields(fields[1]), func(id string) OID { return OID(id) })
		edits = append(edits, Edit{Commit: Commit{ID: OID(strings.TrimSpace(fields[0])), Subject: fields[2], Message: fields[3]}, Parents: parents})
		fields = fields[4:]
	}
	return edits, err
}
