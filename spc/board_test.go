package spc

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

var monday = time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)

// unit is judged so many days after monday. Its outcomes are a character to a station: + pass, - fail, . none.
func unit(id string, day int, outcomes string, edits ...func(*Unit)) Unit {
	u := Unit{ID: id, SHA256: fmt.Sprint(id, day), At: monday.AddDate(0, 0, day), Tier: "medium", Stations: map[string]Outcome{}}
	for i, c := range outcomes {
		if o, ok := map[rune]Outcome{'+': Pass, '-': Fail}[c]; ok {
			u.Stations[line[i]] = o
		}
	}
	for _, edit := range edits {
		edit(&u)
	}
	return u
}

func disputed(u *Unit)  { u.Disputed = true }
func abandoned(u *Unit) { u.Abandoned = true }

func ids(lists ...[]Unit) string {
	var out []string
	for _, list := range lists {
		var names []string
		for _, u := range list {
			names = append(names, u.ID)
		}
		out = append(out, strings.Join(names, " "))
	}
	return strings.Join(out, " | ")
}

func history() []Unit {
	return []Unit{
		unit("clean", 0, "+++++++++", func(u *Unit) { u.Model = "claude-haiku-5-5" }),
		unit("no-ci", 1, "...++++.+", func(u *Unit) { u.Tier, u.Model = "complex", "claude-sonnet-5-5" }),
		unit("revised", 2, "...+-", abandoned),
		unit("revised", 3, "...++++.+"),
		unit("retried", 6, "++++++-++"),
		unit("reverted", 7, "...++++++-"),
		unit("blocked", 8, "...-"),
		unit("wronged", 30, "...-", disputed),
		unit("waiting", 31, "...++++"),
		unit("dropped", 32, "...++", abandoned),
		unit("spike", 33, "...+.+-", func(u *Unit) { u.Prototype = true }),
	}
}

func TestEachStationCountsItsOwnDisputes(t *testing.T) {
	feature := func(u *Unit) { u.Feature = true }
	plans := append(history(), unit("harsh", 34, "...+-", disputed))
	blocks := []Unit{unit("f", 1, "-", feature, disputed), unit("f", 1, "..-", feature), unit("f", 2, "-", feature)}
	b, without := Compute(Pool(plans, blocks, blocks), nil, Options{}), Compute(plans, nil, Options{})
	var got []string
	for _, s := range b.Stations {
		got = append(got, s.Disputed.Counts())
	}
	if got, want := strings.Join(got, " "), "1/2 – 0/1 1/2 1/2 – – – – –"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if b.Matrix.FalseNegative != 1 || b.Units != without.Units || b.Yield.Counts() != without.Yield.Counts() {
		t.Errorf("another figure has moved: %+v", b)
	}
}

func TestLeaksOfAKnownHistory(t *testing.T) {
	b := Compute(history(), nil, Options{})
	var got []string
	for _, s := range b.Stations {
		got = append(got, fmt.Sprint(s.Name, " ", s.Leak.Counts(), " ", s.Pending, " ", s.Abandoned))
	}
	want := []string{
		"spec 1/2 0 0", "decompose 1/2 0 0", "design 1/2 0 0", "plan 3/6 1 1", "review 2/5 1 1",
		"execute 2/5 1 0", "verify 1/4 1 0", "ci 1/3 0 0", "merge 1/5 0 0", "oncall – 0 0",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	if got := fmt.Sprint(b.Units, b.Settled, b.Pending, b.Abandoned, b.Prototypes); got != "10 8 1 1 1" {
		t.Errorf("units, settled, pending, abandoned, prototypes: %s", got)
	}
	if m := b.Matrix; fmt.Sprint(m.TruePositive, m.FalsePositive, m.TrueNegative, m.FalseNegative) != "5 1 1 1" {
		t.Errorf("matrix: %s", marshal(t, m))
	}
}

func TestUnitsBehindFigures(t *testing.T) {
	b := Compute(history(), nil, Options{})
	for want, got := range map[string]string{
		"revised retried reverted | clean no-ci revised":         ids(b.Stations[3].Leak.Units()),
		"waiting | dropped | ":                                   ids(b.Stations[3].Units()),
		"retried | clean no-ci revised reverted waiting":         ids(b.Matrix.FalsePositiveRate.Units()),
		"wronged | blocked":                                      ids(b.Matrix.FalseNegativeRate.Units()),
		"clean no-ci | revised retried reverted blocked wronged": ids(b.Yield.Units()),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestFilters(t *testing.T) {
	for name, c := range map[string]struct {
		Options
		units int
	}{
		"since is included": {Options{Since: monday.AddDate(0, 0, 30)}, 3},
		"until is excluded": {Options{Until: monday.AddDate(0, 0, 2)}, 2},
		"tier":              {Options{Tier: "complex"}, 1},
		"model family":      {Options{Model: "haiku"}, 1},
		"model id":          {Options{Model: "claude-sonnet-5-5"}, 1},
		"another model":     {Options{Model: "claude-sonnet-5"}, 0},
	} {
		if got := Compute(history(), nil, c.Options).Units; got != c.units {
			t.Errorf("%s: got %d units, want %d", name, got, c.units)
		}
	}
}

func TestASecondTryIsNoFirstPass(t *testing.T) {
	second := unit("a", 1, "...++++.+")
	if y := Compute([]Unit{second, unit("a", 0, "...-")}, nil, Options{Since: second.At}).Yield; y.Of != 0 {
		t.Errorf("with the first filtered out: %v", y)
	}
	for version, want := range map[int]int{1: 1, 2: 0} {
		second.Version = version
		if y := Compute([]Unit{second}, nil, Options{}).Yield; y.Of != want {
			t.Errorf("version %d alone: %v", version, y)
		}
	}
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		count, of int
		target    *float64
		want      Verdict
	}{
		{6, 54, nil, NoTarget},
		{0, 0, new(0.1), TooEarly},
		{6, 54, new(0.05), Misses}, // the interval is 5.2 to 22.2%
		{6, 54, new(0.06), TooEarly},
		{6, 54, new(0.22), TooEarly},
		{6, 54, new(0.23), Meets},
		{0, 54, new(0.0), TooEarly},
		{1, 54, new(0.0), Misses},
	} {
		passed := slices.Concat(
			slices.Repeat([]Unit{unit("a", 0, "...+++-")}, c.count), slices.Repeat([]Unit{unit("b", 0, "...++++")}, c.of-c.count))
		blocked := slices.Concat(
			slices.Repeat([]Unit{unit("a", 0, "...-", disputed)}, c.count), slices.Repeat([]Unit{unit("b", 0, "...-")}, c.of-c.count))
		fp := Compute(passed, nil, Options{Targets: Targets{FalsePositiveMax: c.target}})
		fn := Compute(blocked, nil, Options{Targets: Targets{FalseNegativeMax: c.target}})
		got := fmt.Sprint(fp.Matrix.FalsePositiveVerdict, fp.Missed(), fn.Matrix.FalseNegativeVerdict, fn.Missed())
		if want := fmt.Sprint(c.want, c.want == Misses, c.want, c.want == Misses); got != want {
			t.Errorf("%d/%d against %s: got %s, want %s", c.count, c.of, marshal(t, c.target), got, want)
		}
	}
}

func TestTrend(t *testing.T) {
	hawaii := monday.In(time.FixedZone("", -10*60*60)) // where the history's Mondays are still Sundays
	for want, o := range map[string]Options{
		"03-02 1/4 –, 03-09 0/1 0/1, 03-30 0/1 1/1":            {},
		"03-01 1/5 0/1, 04-01 0/1 1/1":                         {Period: Month},
		"03-02 0/1 –, 03-03 0/1 –":                             {Period: Day, Until: monday.AddDate(0, 0, 3)},
		"02-23 0/1 –, 03-02 1/4 –, 03-09 – 0/1, 03-30 0/1 1/1": {Now: hawaii},
	} {
		var rows []string
		for _, p := range Compute(history(), nil, o).Trend {
			rows = append(rows, fmt.Sprint(p.Start[5:], " ", p.FalsePositiveRate.Counts(), " ", p.FalseNegativeRate.Counts()))
		}
		if got := strings.Join(rows, ", "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWorkAndTime(t *testing.T) {
	var units []Unit
	for _, span := range []Span{{1000, 990}, {20, 0}, {70, 30}, {510, 10}} {
		units = append(units, unit("a", 0, "...+++", func(u *Unit) { u.Times = map[string]Span{"execute": span} }))
	}
	b := Compute(units, []Work{
		{"execute", monday.Add(-time.Minute), true},
		{"execute", monday.Add(-time.Hour), false},
		{"execute", time.Time{}, false},
		{"merge", monday.Add(time.Hour), false}, // a clock that was set back
		{"nowhere", monday, false},
	}, Options{Now: monday})
	for i, want := range map[int]string{4: "[0,0,null,null,null]", 5: "[3,1,3600,30,20]", 8: "[1,0,0,null,null]"} {
		s := b.Stations[i]
		if got := marshal(t, []any{s.WIP, s.Waiting, s.Oldest, s.MedianTime, s.MedianWaiting}); got != want {
			t.Errorf("%s: got %s, want %s", s.Name, got, want)
		}
	}
}

func TestBoardJSON(t *testing.T) {
	const none = `{"count":0,"of":0,"rate":null,"low":null,"high":null}`
	got := marshal(t, Compute(nil, nil, Options{})) + marshal(t, Compute(history()[:1], nil, Options{Subgroup: 1}))
	for _, want := range []string{
		`{"stations":[{"name":"spec","wip":0,`, `"leak":` + none, `"trend":[]`,
		`"matrix":{"true_positive":0,"false_positive":0,"true_negative":0,"false_negative":0,` +
			`"false_positive_rate":` + none + `,"false_negative_rate":` + none,
		`"chart":{"center":null,"subgroup":20,"points":[]`,
		`"points":[{"count":0,"of":1,"rate":0,"lcl":0,"ucl":0,"signals":[]`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in %s", want, got)
		}
	}
}

func BenchmarkCompute(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		random, known := rand.New(rand.NewPCG(1, 2)), history()
		units := make([]Unit, n)
		for i := range units {
			u := known[random.IntN(len(known))]
			u.ID, u.At = fmt.Sprint("p", i), monday.Add(time.Duration(i)*time.Hour)
			u.VerifiedAt = u.At.Add(time.Duration(random.IntN(600)) * time.Minute)
			u.Stations, u.Times = maps.Clone(u.Stations), map[string]Span{}
			for name := range u.Stations {
				u.Times[name] = Span{60 + 600*random.Float64(), 60 * random.Float64()}
			}
			units[i] = u
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				Compute(units, nil, Options{Now: monday})
			}
		})
	}
}
