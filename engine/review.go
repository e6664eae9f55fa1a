package engine

import (
	"math"

	"radlabel/engine/internal/project"
	"radlabel/engine/report"
)

// The reasons in needs_review.
const (
	reasonUnsure     = "unsure"
	reasonAddendum   = "addendum"
	reasonUnlabelled = "not labelled yet"
)

// unsureOdds is how many times the odds of a score must differ from those of its threshold for it to be
// sure. At a threshold of 0.5, scores from 0.2 to 0.8 are unsure.
const unsureOdds = 4

// sureness is the factor, from 1 up, between the odds of a score and those of its threshold.
func sureness(score, threshold float64) float64 {
	odds := func(p float64) float64 {
		p = min(max(p, 1e-12), 1-1e-12)
		return p / (1 - p)
	}
	ratio := odds(score) / odds(threshold)
	return max(ratio, 1/ratio)
}

// leastSureness is the sureness of the least sure of a report's predictions.
func leastSureness(predictions []report.Prediction, categories []report.Category) float64 {
	least := math.Inf(1)
	for i, p := range predictions {
		least = min(least, sureness(p.Score, categories[i].Threshold))
	}
	return least
}

// reviewReasons says why a person should read a report.
func reviewReasons(r project.Result, categories []report.Category) []string {
	if leastSureness(r.Predictions, categories) < unsureOdds {
		return append([]string{reasonUnsure}, r.Flags...)
	}
	return r.Flags
}
