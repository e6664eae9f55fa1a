// Package metrics scores a model's answers against known labels.
package metrics

import (
	"cmp"
	"math"
	"slices"
)

// Case is one report's answer for one category, and the truth.
type Case struct {
	Score        float64
	Label, Truth bool
}

// Confusion counts cases by answer and truth.
type Confusion struct {
	TruePositive  int `json:"true_positive"`
	FalsePositive int `json:"false_positive"`
	TrueNegative  int `json:"true_negative"`
	FalseNegative int `json:"false_negative"`
}

// Count returns the cases' confusion matrix.
func Count(cases []Case) Confusion {
	var c Confusion
	for _, one := range cases {
		switch {
		case one.Label && one.Truth:
			c.TruePositive++
		case one.Label:
			c.FalsePositive++
		case one.Truth:
			c.FalseNegative++
		default:
			c.TrueNegative++
		}
	}
	return c
}

// Positives counts the cases that are truly yes.
func (c Confusion) Positives() int { return c.TruePositive + c.FalseNegative }

// Negatives counts the cases that are truly no.
func (c Confusion) Negatives() int { return c.TrueNegative + c.FalsePositive }

// Accuracy is the share of right answers. Like the other rates, it is NaN with no cases.
func (c Confusion) Accuracy() float64 {
	return float64(c.TruePositive+c.TrueNegative) / float64(c.Positives()+c.Negatives())
}

// Sensitivity is the share of true yeses that were found.
func (c Confusion) Sensitivity() float64 { return float64(c.TruePositive) / float64(c.Positives()) }

// Specificity is the share of true noes that were left alone.
func (c Confusion) Specificity() float64 { return float64(c.TrueNegative) / float64(c.Negatives()) }

// Balanced is the mean of sensitivity and specificity.
func (c Confusion) Balanced() float64 { return (c.Sensitivity() + c.Specificity()) / 2 }

// AUC is the chance that a true yes scores above a true no, a tie counting half.
// It is NaN unless there are both.
func AUC(cases []Case) float64 {
	sorted := slices.SortedFunc(slices.Values(cases), func(a, b Case) int { return cmp.Compare(a.Score, b.Score) })
	var wins, positives, negatives float64
	for len(sorted) > 0 {
		tied := 1
		for tied < len(sorted) && sorted[tied].Score == sorted[0].Score {
			tied++
		}
		yes := float64(Count(sorted[:tied]).Positives())
		no := float64(tied) - yes
		wins += yes * (negatives + no/2)
		positives, negatives, sorted = positives+yes, negatives+no, sorted[tied:]
	}
	return wins / (positives * negatives)
}

// Wilson returns the 95% interval of a share of n cases.
func Wilson(share float64, n int) (low, high float64) {
	const z = 1.959964
	k := z * z / float64(n)
	centre, spread := share+k/2, math.Sqrt(k*(share*(1-share)+k/4))
	return (centre - spread) / (1 + k), (centre + spread) / (1 + k)
}
