package rule

import "github.com/gated-downshift/gd/gate/internal/doc"

// Revised gives a reviewer's REVISE as findings.
func Revised(review doc.Review, fix string) []Finding {
	return ReviewMissing.Remarks("the reviewer said REVISE", review.Findings, fix)
}

// Remarks turns a judge's blocking remarks into findings, or all of them if none is marked so.
func (r Rule) Remarks(verdict string, said []doc.Remark, fix string) []Finding {
	var blocking, all []Finding
	for _, remark := range said {
		finding := r.At(remark.Source, verdict+": "+remark.Text, fix)
		if all = append(all, finding); remark.Blocking {
			blocking = append(blocking, finding)
		}
	}
	switch {
	case len(blocking) > 0:
		return blocking
	case len(all) > 0:
		return all
	}
	return []Finding{r.At("", verdict, fix)}
}
