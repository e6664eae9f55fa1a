package validate

import (
	"iter"

	"radlabel/engine/report"
)

// classes gives the weight of the true yeses and of the true noes.
func (s sample) classes() (yes, no float64) {
	return s.total(truePositive | falseNegative), s.total(trueNegative | falsePositive)
}

// ties goes through the runs of units that have one score, each with the place of its first.
func (s sample) ties() iter.Seq2[int, sample] {
	return func(yield func(int, sample) bool) {
		for start, end := 0, 1; start < len(s.units); start, end = end, end+1 {
			for end < len(s.units) && s.units[end].Score == s.units[start].Score {
				end++
			}
			if !yield(start, sample{s.units[start:end], s.strata}) {
				return
			}
		}
	}
}

// auc is the statistic that is the chance that a yes scores above a no, a tie counting half.
func auc(s sample) (value float64, slopes []float64) {
	allYes, allNo := s.classes()
	slopes = make([]float64, len(s.units)) // at first, the share of the other class that each unit is rightly placed against
	var yesBelow, noBelow float64
	for start, tied := range s.ties() {
		yes, no := tied.classes()
		for i, u := range tied.units {
			slopes[start+i] = 1 - (yesBelow+yes/2)/allYes
			if u.Truth {
				slopes[start+i] = (noBelow + no/2) / allNo
			}
		}
		value += yes * (noBelow + no/2) / (allYes * allNo)
		yesBelow, noBelow = yesBelow+yes, noBelow+no
	}
	for i, u := range s.units {
		if u.Truth {
			slopes[i] = (slopes[i] - value) / allYes
		} else {
			slopes[i] = (slopes[i] - value) / allNo
		}
	}
	return min(value, 1), slopes
}

// estimateAUC does not use DeLong's interval even for a simple random sample. A good model's AUC rests on
// a few confident misses, and that interval is far too narrow when none is drawn.
func (s sample) estimateAUC() report.Estimate {
	if yes, no := s.classes(); yes == 0 || no == 0 {
		return unknown()
	}
	return s.jeffreys(auc)
}

// roc has a point for each score, from the highest down.
func (s sample) roc() []report.CurvePoint {
	if yes, no := s.classes(); yes == 0 || no == 0 {
		return nil
	}
	var steps []report.CurvePoint
	for _, tied := range s.ties() {
		yes, no := tied.classes()
		steps = append(steps, report.CurvePoint{X: no, Y: yes})
	}
	points := make([]report.CurvePoint, len(steps)+1)
	for i := range steps {
		step := steps[len(steps)-1-i]
		points[i+1] = report.CurvePoint{X: points[i].X + step.X, Y: points[i].Y + step.Y}
	}
	last := points[len(steps)]
	for i := range points {
		points[i].X /= last.X
		points[i].Y /= last.Y
	}
	return points
}

// calibrationBands are few, because few scores lie far from 0 and 1.
const calibrationBands = 5

// calibration has a point for each band of scores that has reports. A band includes its upper edge.
func (s sample) calibration() (points []report.CurvePoint) {
	var bands [calibrationBands]struct{ all, score, yes float64 }
	for _, u := range s.units {
		i := 0
		for i < calibrationBands-1 && u.Score > float64(i+1)/calibrationBands {
			i++
		}
		bands[i].all += s.weight(u)
		bands[i].score += s.weight(u) * u.Score
		if u.Truth {
			bands[i].yes += s.weight(u)
		}
	}
	for _, b := range bands {
		if b.all > 0 {
			points = append(points, report.CurvePoint{X: b.score / b.all, Y: b.yes / b.all})
		}
	}
	return points
}
