package screen

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/spc"
)

// The trend and the chart show only their newest entries. The JSON has them all.
const (
	maxPeriods = 8
	maxPoints  = 60
)

// Board prints the line's statistics.
func (s *Screen) Board(b spc.Board) {
	if b.Units == 0 {
		s.emptyBoard(b)
		s.blocks(b.Stations)
		return
	}
	s.stations(b.Stations)
	s.Line()
	s.Line(Plain("%s: %d settled, %d pending, %d abandoned · %s not counted", plain.Count(b.Units, "unit"), b.Settled, b.Pending, b.Abandoned, plain.Count(b.Prototypes, "prototype")))
	s.Line(Plain("first-pass yield %s", b.Yield))
	s.matrix(b.Matrix)
	s.blocks(b.Stations)
	s.doubtCounts(b.Doubts)
	s.trend(b.Period, b.Trend)
	s.chart(b.Chart)
}

// emptyBoard prints only the stations that have open work, which the filters do not apply to.
func (s *Screen) emptyBoard(b spc.Board) {
	if busy := slices.DeleteFunc(slices.Clone(b.Stations), func(st spc.Station) bool { return st.WIP == 0 }); len(busy) > 0 {
		s.stations(busy)
		s.Line()
	}
	s.Line(Plain("0 units: nothing to measure, since no plan has been judged yet or none passes the filters"))
	if b.Prototypes > 0 {
		s.Line(In(gate.ToneMuted, "%s not counted", plain.Count(b.Prototypes, "prototype")))
	}
}

func (s *Screen) stations(stations []spc.Station) {
	var rows [][]gate.Text
	for _, st := range stations {
		rows = append(rows, []gate.Text{
			Plain("%s", st.Name), number(st.WIP, gate.TonePlain), number(st.Waiting, gate.ToneWarning), seconds(st.Oldest),
			figure(st.Leak.Percent()), figure(st.Leak.Counts()), In(gate.ToneMuted, "%s", st.Leak.Interval()),
			number(st.Pending, gate.TonePlain), seconds(st.MedianTime), seconds(st.MedianWaiting),
		})
	}
	s.Table([]string{"STATION", ">WIP", ">FOR YOU", ">OLDEST", ">LEAK", ">UNITS", ">95% RANGE", ">PENDING", ">TIME", ">WAITED"}, rows)
}

func (s *Screen) matrix(m spc.Matrix) {
	s.Heading("Plan gate")
	s.Table([]string{"THE GATE", ">RIGHTLY", ">WRONGLY", "ERROR", "ERROR RATE", ">TARGET", "VERDICT"}, [][]gate.Text{
		{
			Plain("passed"), Plain("%d", m.TruePositive), Plain("%d", m.FalsePositive), Plain("false positive"),
			figure(m.FalsePositiveRate.String()), target(m.Targets.FalsePositiveMax), verdict(m.FalsePositiveVerdict),
		},
		{
			Plain("blocked"), Plain("%d", m.TrueNegative), Plain("%d", m.FalseNegative), Plain("false negative"),
			figure(m.FalseNegativeRate.String()), target(m.Targets.FalseNegativeMax), verdict(m.FalseNegativeVerdict),
		},
	})
	s.Line(In(gate.ToneMuted, "wrongly passed: it then failed verification · wrongly blocked: someone disputed it"))
}

func (s *Screen) blocks(stations []spc.Station) {
	var rows [][]gate.Text
	for _, st := range stations {
		if st.Disputed.Of > 0 {
			rows = append(rows, []gate.Text{Plain("%s", st.Name), Plain("%d", st.Disputed.Of), figure(st.Disputed.String())})
		}
	}
	if len(rows) == 0 {
		return
	}
	s.Heading("Blocks by station")
	s.Table([]string{"STATION", ">BLOCKS", "DISPUTED"}, rows)
	s.Line(In(gate.ToneMuted, "a wrong block that nobody disputes is not counted"))
}

func (s *Screen) doubtCounts(doubts []spc.DoubtCount) {
	if len(doubts) == 0 {
		return
	}
	var rows [][]gate.Text
	for _, d := range doubts {
		rows = append(rows, []gate.Text{Plain("%s", d.Kind), Plain("%d", d.Raised), Plain("%d", d.Changed)})
	}
	s.Heading("Doubts")
	s.Table([]string{"KIND", ">RAISED", ">LED TO A CHANGE"}, rows)
}

func (s *Screen) trend(period spc.Period, trend []spc.Trend) {
	if len(trend) == 0 {
		return
	}
	var rows [][]gate.Text
	for _, t := range trend[max(len(trend)-maxPeriods, 0):] {
		rows = append(rows, []gate.Text{Plain("%s", t.Start), figure(t.FalsePositiveRate.String()), figure(t.FalseNegativeRate.String())})
	}
	s.Heading("Trend" + newest(len(rows), len(trend)))
	s.Table([]string{strings.ToUpper(string(period)), "FALSE POSITIVE", "FALSE NEGATIVE"}, rows)
}

func (s *Screen) chart(c spc.Chart) {
	shown := c.Points[max(len(c.Points)-maxPoints, 0):]
	s.Heading("Control chart of false positives" + newest(len(shown), len(c.Points)))
	if len(shown) == 0 {
		s.Line(In(gate.ToneMuted, "the first point needs %s; there are %d", plain.Count(c.Subgroup, "verified plan"), c.Partial))
		return
	}
	top := shown[0].UCL
	for _, p := range shown {
		top = max(top, p.Rate)
	}
	bars, signals := []rune("▁▂▃▄▅▆▇█"), 0
	for _, p := range shown {
		height, tone := 0, gate.TonePlain
		if top > 0 {
			height = int(p.Rate/top*float64(len(bars)-1) + 0.5)
		}
		if len(p.Signals) > 0 {
			tone = gate.ToneBad
		}
		s.put(s.paint(tone, string(bars[height])))
	}
	s.Line()
	s.Line(Plain("%s, each of %s · average %s · limits %s to %s", plain.Count(len(c.Points), "point"), plain.Count(c.Subgroup, "plan"), spc.Percent(*c.Center), spc.Percent(shown[0].LCL), spc.Percent(shown[0].UCL)))
	for i, p := range c.Points {
		for _, signal := range p.Signals {
			signals++
			s.Line(In(gate.ToneBad, "signal: %s", signalWords[signal]), Plain("at point %d (%d/%d, %s)", i+1, p.Count, p.Of, p.At.Local().Format(time.DateOnly)))
		}
	}
	if signals == 0 {
		s.Line(In(gate.ToneGood, "no signal: every point is within the limits, with no long run on one side"))
	}
}

var signalWords = map[spc.Signal]string{spc.SignalBeyond: "outside the limits", spc.SignalRun: "a long run on one side of the average"}

func newest(shown, all int) string {
	if shown == all {
		return ""
	}
	return fmt.Sprintf(" (the newest %d of %d)", shown, all)
}

// figure mutes a figure that has no data.
func figure(text string) gate.Text {
	if text == None {
		return gate.Text{Text: text, Tone: gate.ToneMuted}
	}
	return gate.Text{Text: text}
}

func number(n int, tone gate.Tone) gate.Text {
	if n == 0 {
		tone = gate.ToneMuted
	}
	return In(tone, "%d", n)
}

func seconds(n *float64) gate.Text {
	if n == nil {
		return figure(None)
	}
	return figure(plain.Duration(time.Duration(*n * float64(time.Second))))
}

func target(most *float64) gate.Text {
	if most == nil {
		return figure(None)
	}
	return Plain("%.4g%%", *most*100)
}

func verdict(v spc.Verdict) gate.Text {
	if v == spc.TooEarly {
		return In(gate.ToneMuted, tooFewResults)
	}
	tones := map[spc.Verdict]gate.Tone{spc.Meets: gate.ToneGood, spc.Misses: gate.ToneBad, spc.NoTarget: gate.ToneMuted}
	return In(tones[v], "%s", v)
}
