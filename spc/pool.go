package spc

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"
)

// Pool joins lists of units, oldest first. A unit that is repeated counts once, and the copy that got furthest is kept.
// The order of the lists, and of the units in them, makes no difference.
func Pool(lists ...[]Unit) []Unit {
	best := map[identity]*Unit{}
	for _, list := range lists {
		for i := range list {
			u := &list[i]
			if id := u.identity(); best[id] == nil || byProgress(u, best[id]) > 0 {
				best[id] = u
			}
		}
	}
	pooled := make([]*Unit, 0, len(best))
	for _, u := range best {
		pooled = append(pooled, u)
	}
	slices.SortFunc(pooled, byTime)
	return values(pooled)
}

type identity struct {
	id, sha256 string
	blocked    bool      // the same text can be blocked, and then pass once the file that it cites exists
	station    int       // only for a feature, whose one version several stations can block
	at         time.Time // only for drafts too broken to have a hash
}

func (u *Unit) identity() identity {
	id := identity{id: u.ID, sha256: u.SHA256, blocked: u.blocked()}
	if u.Feature {
		id.station = u.blockedAt()
	}
	if u.SHA256 == "" {
		id.at = u.At.UTC()
	}
	return id
}

// byTime orders units by when they were judged, and leaves no tie between different ones.
func byTime(a, b *Unit) int {
	if c := a.At.Compare(b.At); c != 0 {
		return c
	}
	return cmp.Or(
		strings.Compare(a.ID, b.ID),
		cmp.Compare(a.Version, b.Version),
		falseFirst(b.blocked(), a.blocked()),
		strings.Compare(a.SHA256, b.SHA256),
		cmp.Compare(a.blockedAt(), b.blockedAt()),
	)
}

// byProgress orders copies of one unit. A unit only gains outcomes, marks and time, so the greater is the newer.
func byProgress(a, b *Unit) int {
	if c := cmp.Or(
		cmp.Compare(len(a.Stations), len(b.Stations)),
		falseFirst(a.Disputed, b.Disputed),
		falseFirst(a.Abandoned, b.Abandoned),
		cmp.Compare(a.seconds(), b.seconds()),
		b.At.Compare(a.At), // between two machines, the first outcome is the one that counts
	); c != 0 {
		return c
	}
	// Any fixed choice will do now. A unit that cannot be encoded loses.
	textA, _ := json.Marshal(a)
	textB, _ := json.Marshal(b)
	return cmp.Or(cmp.Compare(len(textA), len(textB)), bytes.Compare(textA, textB))
}

func (u *Unit) seconds() (sum float64) {
	for _, name := range line {
		sum += u.Times[name].Seconds
	}
	return sum
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	default:
		return -1
	}
}
