package view

import (
	"strconv"

	"github.com/gated-downshift/gd/spc"
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

// A matrixRow is one row of the plan gate's confusion matrix. Its rate is over that row alone.
type matrixRow struct {
	name, rightName, wrongName string
	short, long                string // the rate's names
	right, wrong               int
	rate                       spc.Rate
	target                     *float64
	verdict                    spc.Verdict
}

func (s *State) board() spc.Board {
	if s.Board == nil {
		return spc.Board{}
	}
	return *s.Board
}

func (s *State) matrix() [2]matrixRow {
	m := s.board().Matrix
	return [2]matrixRow{
		{
			"passed", "verified", "failed", "FP", "false positive",
			m.TruePositive, m.FalsePositive, m.FalsePositiveRate, m.Targets.FalsePositiveMax, m.FalsePositiveVerdict,
		},
		{
			"blocked", "undisputed", "disputed", "FN", "false negative",
			m.TrueNegative, m.FalseNegative, m.FalseNegativeRate, m.Targets.FalseNegativeMax, m.FalseNegativeVerdict,
		},
	}
}

func (r matrixRow) cells() (right, wrong widget.Line) {
	right, wrong = muted("0"), muted("0")
	if r.right > 0 {
		right = widget.Text(theme.Good|theme.Bold, strconv.Itoa(r.right))
	}
	if r.wrong > 0 {
		wrong = widget.Text(theme.Bad|theme.Bold, strconv.Itoa(r.wrong))
	}
	return right, wrong
}

// verdictWidth fits "target 15%: too few results yet".
const verdictWidth = 32

// targetVerdict says how the rate stands against its target.
func (r matrixRow) targetVerdict() widget.Line {
	if r.target == nil {
		return muted("no target")
	}
	target := "target " + spc.Percent(*r.target)
	switch r.verdict {
	case spc.Meets:
		return widget.Text(theme.Good, "✓ meets "+target)
	case spc.Misses:
		return widget.Text(theme.Bad|theme.Bold, "✗ misses "+target)
	}
	return muted(target + ": " + tooFewResults)
}

// rateWithRange is a rate with its 95% range.
func rateWithRange(rate spc.Rate) widget.Line {
	if rate.Of == 0 {
		return muted(noData)
	}
	return widget.Join(bold(rate.Percent()), muted(" ("+rate.Interval()+")"))
}

// spending is what the agents cost, or nothing before the first priced run.
func (s *State) spending() widget.Line {
	if s.Costs == nil || s.Costs.Total.USD == nil {
		return nil
	}
	return widget.Join(muted("spent "), plainText(totalDollars(s.Costs.Total)))
}

// estimate is what the line saved or cost more, or nothing while that is not known.
func (s *State) estimate() widget.Line {
	if s.Costs == nil || s.Costs.Savings.USD == nil {
		return nil
	}
	return widget.Join(muted("est. "), plainText(s.Costs.Savings.Words(dollars)))
}

// gateSummary is the matrix in two lines.
func (s *State) gateSummary(width int) []widget.Line {
	rows := s.matrix()
	rights := len(strconv.Itoa(max(rows[0].right, rows[1].right)))
	wrongs := len(strconv.Itoa(max(rows[0].wrong, rows[1].wrong)))
	var body []widget.Line
	var targets widget.Line // those that their rows have no room for
	for _, r := range rows {
		right, wrong := r.cells()
		counts := widget.Join(plainText(r.name).Fit(8), right.Right(rights), muted(" "+r.rightName).Fit(13), wrong.Right(wrongs), muted(" "+r.wrongName).Fit(11), muted(r.short+" "))
		if width < mediumWidth {
			body = append(body, widget.Join(counts, bold(r.rate.Percent())))
			continue
		}
		line, verdict := widget.Join(counts, rateWithRange(r.rate).Fit(15)), r.targetVerdict()
		if r.target != nil && r.verdict == spc.TooEarly && line.Width()+verdict.Width() > width-widget.Padding {
			verdict, targets = muted(tooFewResults), joinWithDots(targets, muted(r.short+" target "+spc.Percent(*r.target)))
		}
		body = append(body, widget.Join(line, verdict))
	}
	yield := widget.Join(muted("first-pass yield "), plainText(s.board().Yield.Percent()))
	foot := widget.Widest(width-6, joinWithDots(yield, s.spending(), s.estimate()), joinWithDots(yield, s.spending()), yield)
	return widget.Box{Title: bold("Plan gate"), Note: targets, Foot: foot}.Draw(body, width, gateSummaryHeight)
}

// gatePanel is the matrix as a square, with its rates below.
func (s *State) gatePanel(width, height int) []widget.Line {
	column := min((width-widget.Padding-8)/2, 14)
	var square, rates []widget.Line
	for _, r := range s.matrix() {
		right, wrong := r.cells()
		square = append(square,
			widget.Join(widget.Gap(8), muted(r.rightName).Right(column), muted(r.wrongName).Right(column)),
			widget.Join(plainText(r.name).Fit(8), right.Right(column), widget.Join(muted(r.short+" "), wrong).Right(column)))
		rate := widget.Join(plainText(r.short+" "), rateWithRange(r.rate))
		if r.rate.Of > 0 {
			rate = widget.Join(rate, muted(" of "+r.name))
		}
		verdict := r.targetVerdict()
		rates = append(rates, rate, widget.Join(widget.Gap(min(3, width-widget.Padding-verdict.Width())), verdict))
	}
	rule := widget.Repeat(theme.Faint, "─", width-widget.Padding)
	body := append(append(square, rule), rates...)
	body = append(body, widget.Join(muted("first-pass yield "), rateWithRange(s.board().Yield)),
		widget.Widest(width-widget.Padding, joinWithDots(s.spending(), s.estimate()), s.estimate()))
	return widget.Box{Title: bold("Plan gate")}.Draw(body, width, height)
}
