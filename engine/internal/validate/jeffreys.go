package validate

import (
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

// withPrior adds half a case to each cell of the confusion matrix. It is shared among the cases with
// that cell's label, by weight, and so falls in the strata and at the scores where such a case could be.
func (s sample) withPrior() sample {
	const half = 0.5
	labelled := map[bool]float64{true: s.total(truePositive | falsePositive), false: s.total(trueNegative | falseNegative)}
	all := labelled[true] + labelled[false]
	with := sample{strata: slices.Clone(s.strata), units: make([]unit, 0, 2*len(s.units))}
	for _, u := range s.units {
		add := func(label, truth bool, count float64) {
			with.units = append(with.units, unit{Case{u.Score, label, truth, u.Stratum}, count})
		}
		share := half * s.weight(u) / labelled[u.Label]
		add(u.Label, u.Truth, u.count+share)
		add(u.Label, !u.Truth, share)
		with.strata[u.Stratum].drawn += 2 * share
		if labelled[!u.Label] == 0 { // no case has the other label, so any might have had it
			share = half * s.weight(u) / all
			add(!u.Label, true, share)
			add(!u.Label, false, share)
			with.strata[u.Stratum].drawn += 2 * share
		}
	}
	return with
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
