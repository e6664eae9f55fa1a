package validate

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"radlabel/engine/report"
)

const (
	// A plan takes scores at their word, and adds the mistakes that they cannot show: this many misses, and
	// as many false alarms, for each report that has the rarer answer.
	unforeseen = 0.05

	fewestDrawn = 40 // from a stratum, so that PPV is known too; but these take at most half the limit
)

// Plan proposes a sample from a frame with these scores, so that the 95% intervals of sensitivity and
// specificity should be no wider than twice the margin. It draws no more than most in all, and some from every
// stratum. of is the stratum of each score. expected is half the width that the wider of the two intervals
// should have, which is more than the margin if the frame or most is too small.
func Plan(scores []float64, threshold, margin float64, stratified bool, most int) (strata []report.Stratum, of []int, expected float64) {
	most = max(min(most, len(scores)), 0)
	var cuts []float64
	switch {
	case stratified && most >= 4:
		cuts = []float64{threshold / 10, threshold, 1 - (1-threshold)/10}
	case stratified && most >= 2:
		cuts = []float64{threshold}
	}
	strata, of = divide(scores, cuts)
	if most == 0 {
		return strata, of, 0.5
	}
	f := forecast{strata, expectedCells(scores, threshold, of, len(strata))}
	drawn := 0
	for h := range strata {
		strata[h].Drawn = min(fewestDrawn, max(most/(2*len(strata)), 1), strata[h].Population)
		drawn += strata[h].Drawn
	}
	for expected = f.halfWidth(); expected > margin && drawn < most; expected = f.halfWidth() {
		s := &strata[f.neediest()]
		more := min(1+drawn/50, most-drawn, s.Population-s.Drawn)
		s.Drawn, drawn = s.Drawn+more, drawn+more
	}
	return strata, of, expected
}

// divide makes a stratum of each band between the cuts that has scores. With no scores, there is one stratum.
func divide(scores, cuts []float64) (strata []report.Stratum, of []int) {
	of, sizes := make([]int, len(scores)), make([]int, len(cuts)+1)
	for i, score := range scores {
		for of[i] < len(cuts) && score >= cuts[of[i]] {
			of[i]++
		}
		sizes[of[i]]++
	}
	places := make([]int, len(sizes))
	for band, size := range sizes {
		if places[band] = len(strata); size > 0 {
			strata = append(strata, report.Stratum{Name: bandName(cuts, band), Population: size})
		}
	}
	if len(strata) < 2 {
		return []report.Stratum{{Name: "all scores", Population: len(scores)}}, make([]int, len(scores))
	}
	for i, band := range of {
		of[i] = places[band]
	}
	return strata, of
}

func bandName(cuts []float64, band int) string {
	switch {
	case len(cuts) == 0:
		return ""
	case band == 0:
		return "scores below " + shortPercent(cuts[0])
	case band == len(cuts):
		return "scores of " + shortPercent(cuts[band-1]) + " or more"
	}
	return fmt.Sprintf("scores from %s to %s", shortPercent(cuts[band-1]), shortPercent(cuts[band]))
}

// shortPercent gives "5%" and "2.75%".
func shortPercent(share float64) string {
	return strconv.FormatFloat(math.Round(share*1e4)/100, 'f', -1, 64) + "%"
}

// expectedCells gives the confusion matrix that is expected of each stratum of the frame.
func expectedCells(scores []float64, threshold float64, of []int, strata int) (cells []unit) {
	sums := make([][2]struct{ reports, yes float64 }, strata) // below the threshold, and from it up
	var yes float64
	for i, score := range scores {
		side := &sums[of[i]][0]
		if score >= threshold {
			side = &sums[of[i]][1]
		}
		side.reports, side.yes, yes = side.reports+1, side.yes+score, yes+score
	}
	yes = max(yes, 1)
	no := max(float64(len(scores))-yes, 1)
	missed, mistaken := unforeseen*min(yes/no, 1), unforeseen*min(no/yes, 1)
	for h, sides := range sums {
		for i, side := range sides {
			if side.reports > 0 {
				yes := side.yes*(1-mistaken) + (side.reports-side.yes)*missed
				cells = append(cells, unit{Case{0, i == 1, true, h}, yes}, unit{Case{0, i == 1, false, h}, side.reports - yes})
			}
		}
	}
	return cells
}

// forecast is a plan, and the frame's expected cells.
type forecast struct {
	strata []report.Stratum
	cells  []unit
}

// sample is the mean of the samples that the plan could draw.
func (f forecast) sample() sample {
	s := sample{units: slices.Clone(f.cells)}
	for _, one := range f.strata {
		s.strata = append(s.strata, stratum{float64(one.Population), float64(one.Drawn)})
	}
	if !s.stratified() {
		s.strata[0].population = s.strata[0].drawn
	}
	for i, u := range s.units {
		s.units[i].count *= float64(f.strata[u.Stratum].Drawn) / float64(f.strata[u.Stratum].Population)
	}
	return s
}

func (f forecast) halfWidth() float64 {
	s := f.sample()
	a, b := s.estimate(sensitivity), s.estimate(specificity)
	return max(a.High-a.Low, b.High-b.Low) / 2
}

// neediest is the stratum, of those with reports left, in which one more would do the most good.
func (f forecast) neediest() (best int) {
	least := math.Inf(1)
	for h := range f.strata {
		if f.strata[h].Drawn == f.strata[h].Population {
			continue
		}
		f.strata[h].Drawn++
		s := f.sample().withPrior()
		f.strata[h].Drawn--
		_, a := s.moments(sensitivity.statistic)
		_, b := s.moments(specificity.statistic)
		// This follows the larger variance, but unlike the maximum it does not stall where the two meet.
		if cost := math.Pow(a, 4) + math.Pow(b, 4); cost < least {
			best, least = h, cost
		}
	}
	return best
}
