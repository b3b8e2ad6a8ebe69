package git

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"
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

func (r Repo) log(ctx context.Context, from, to OID, paths []string, filter ...string) ([]Commit, error) {
	if to == "" {
		return nil, nil
	}
	span := string(to)
	if from != "" {
		span = string(from) + ".." + span
	}
	fields, err := records(r.run(ctx, slices.Concat(
		[]string{"log", "-z", "--no-show-signature", "--no-follow", "--encoding=UTF-8", "--format=%H%x00%cI%x00%s%x00%B"},
		filter, []string{"--end-of-options", span, "--"}, literal(paths))...))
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
