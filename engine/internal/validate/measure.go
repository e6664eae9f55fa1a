// Package validate plans a test of a model against people's answers, measures it, and writes it up.
package validate

import (
	"cmp"
	"math"
	"slices"

	"radlabel/engine/report"
)

// Case is one report's answer in one category, and the reference.
type Case struct {
	Score        float64
	Label, Truth bool
	Stratum      int // its place in the strata
}

// Measure compares a model's answers with the reference. With several strata, each case stands for
// Population/Drawn reports of its own; a stratum may have fewer cases than were drawn, or none.
func Measure(cases []Case, strata []report.Stratum) report.Performance {
	s := newSample(cases, strata)
	p := s.rates()
	p.AUC, p.ROC, p.Calibration = s.estimateAUC(), s.roc(), s.calibration()
	return p
}

// MeasureReader is Measure for answers that have no scores.
func MeasureReader(cases []Case, strata []report.Stratum) report.Performance {
	return newSample(cases, strata).rates()
}

func unknown() report.Estimate {
	return report.Estimate{Value: math.NaN(), Low: math.NaN(), High: math.NaN()}
}

// unit is a number of like cases. The number is 1 for a case that was read, and need not be whole otherwise.
type unit struct {
	Case
	count float64
}

// stratum is a report.Stratum whose sizes need not be whole.
type stratum struct{ population, drawn float64 }

type sample struct {
	units  []unit // in rising order of score
	strata []stratum
}

func newSample(cases []Case, strata []report.Stratum) sample {
	s := sample{strata: []stratum{{float64(len(cases)), float64(len(cases))}}}
	if len(strata) > 1 {
		s.strata = make([]stratum, len(strata))
		for h, one := range strata {
			s.strata[h] = stratum{float64(one.Population), float64(max(one.Drawn, 1))}
		}
	}
	for _, c := range cases {
		if !s.stratified() {
			c.Stratum = 0
		}
		s.units = append(s.units, unit{c, 1})
	}
	slices.SortStableFunc(s.units, func(a, b unit) int { return cmp.Compare(a.Score, b.Score) })
	return s
}

func (s sample) stratified() bool { return len(s.strata) > 1 }

// weight is the number of reports that a unit stands for.
func (s sample) weight(u unit) float64 {
	h := s.strata[u.Stratum]
	return u.count * h.population / h.drawn
}

// cell is a set of the confusion matrix's cells.
type cell int

const (
	truePositive cell = 1 << iota
	falsePositive
	trueNegative
	falseNegative
)

func (c Case) cell() cell {
	switch {
	case c.Label && c.Truth:
		return truePositive
	case c.Label:
		return falsePositive
	case c.Truth:
		return falseNegative
	}
	return trueNegative
}

// rate is the share of right answers among the right and the wrong.
type rate struct{ right, wrong cell }

var (
	sensitivity = rate{truePositive, falseNegative}
	specificity = rate{trueNegative, falsePositive}
	ppv         = rate{truePositive, falsePositive}
	npv         = rate{trueNegative, falseNegative}
	jaccard     = rate{truePositive, falsePositive | falseNegative}
)

// total is the weight of the units in some cells.
func (s sample) total(in cell) (sum float64) {
	for _, u := range s.units {
		if u.cell()&in != 0 {
			sum += s.weight(u)
		}
	}
	return sum
}

func (s sample) rates() report.Performance {
	counts := map[cell]int{}
	for _, u := range s.units {
		counts[u.cell()]++
	}
	// F1 rises with Jaccard's index, which is a proportion, so the one's limits give the other's.
	j, f1 := s.estimate(jaccard), func(j float64) float64 { return 2 * j / (1 + j) }
	return report.Performance{
		TruePositive: counts[truePositive], FalsePositive: counts[falsePositive],
		TrueNegative: counts[trueNegative], FalseNegative: counts[falseNegative],
		Sensitivity: s.estimate(sensitivity), Specificity: s.estimate(specificity), PPV: s.estimate(ppv), NPV: s.estimate(npv),
		F1: report.Estimate{Value: f1(j.Value), Low: f1(j.Low), High: f1(j.High)}, AUC: unknown(),
	}
}

func (s sample) estimate(r rate) report.Estimate {
	n := s.total(r.right | r.wrong)
	switch {
	case n == 0:
		return unknown()
	case s.stratified():
		return s.jeffreys(r.statistic)
	}
	return wilson(s.total(r.right)/n, n)
}

// statistic is the rate as a statistic.
func (r rate) statistic(s sample) (value float64, slopes []float64) {
	n := s.total(r.right | r.wrong)
	value, slopes = s.total(r.right)/n, make([]float64, len(s.units))
	for i, u := range s.units {
		if u.cell()&r.right != 0 {
			slopes[i] = (1 - value) / n
		} else if u.cell()&r.wrong != 0 {
			slopes[i] = -value / n
		}
	}
	return value, slopes
}
