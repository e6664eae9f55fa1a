package validate

import (
	"math"
	"slices"

	"radlabel/engine/report"
)

// statistic gives a figure from 0 to 1, and how much it would rise for one more report like each unit.
type statistic func(sample) (value float64, slopes []float64)

// jeffreys gives the weighted figure, with Jeffreys's interval at the effective sample size.
//
// The prior's half cases are added before the variance is taken. Without them, a heavy stratum in which
// no miss happened to be drawn would seem to be known exactly, and the interval would be far too narrow.
func (s sample) jeffreys(of statistic) report.Estimate {
	value, _ := of(s)
	mean, variance := s.withPrior().moments(of)
	n := mean * (1 - mean) / variance
	e := report.Estimate{Value: value, Low: betaQuantile(tail, n*mean, n*(1-mean)), High: betaQuantile(1-tail, n*mean, n*(1-mean))}
	e.Low, e.High = min(e.Low, value), max(e.High, value)
	return e
}

// withPrior adds half a case to each cell of the confusion matrix, shared among the strata as the reports
// with that cell's label are. The half cases have the most confident scores, which matters only to the AUC.
func (s sample) withPrior() sample {
	with := sample{strata: slices.Clone(s.strata)}
	add := func(label bool, score float64) {
		for h, share := range s.spread(label) {
			with.units = append(with.units, unit{Case{score, label, true, h}, share / 2}, unit{Case{score, label, false, h}, share / 2})
			with.strata[h].drawn += share
		}
	}
	add(false, math.Inf(-1))
	with.units = append(with.units, s.units...)
	add(true, math.Inf(1))
	return with
}

// spread is each stratum's share of the reports with a label, or of all reports if none has it.
func (s sample) spread(label bool) []float64 {
	in := trueNegative | falseNegative
	if label {
		in = truePositive | falsePositive
	}
	if s.total(in) == 0 {
		in = ^in
	}
	shares, all := make([]float64, len(s.strata)), s.total(in)
	for _, u := range s.units {
		if u.cell()&in != 0 {
			shares[u.Stratum] += s.weight(u) / all
		}
	}
	return shares
}

// moments gives a statistic and its variance by Taylor linearisation, for a sample in two phases: the
// population is itself a sample of such reports. A report that was drawn and excluded has a slope of 0.
func (s sample) moments(of statistic) (value, variance float64) {
	value, slopes := of(s)
	sums, squares := make([]float64, len(s.strata)), make([]float64, len(s.strata))
	for i, u := range s.units {
		sums[u.Stratum] += u.count * slopes[i]
		squares[u.Stratum] += u.count * slopes[i] * slopes[i]
	}
	for h, one := range s.strata {
		mean := sums[h] / one.drawn
		within := squares[h]/one.drawn - mean*mean
		variance += one.population*one.population*within/one.drawn + one.population*mean*mean
	}
	return value, variance
}
