package validate

import (
	"math"

	"radlabel/engine/report"
)

// Kappa is Cohen's kappa of two readers' answers to the same reports, with the interval from the large-sample
// variance of Fleiss, Cohen and Everitt. It is NaN if both gave one and the same answer throughout.
func Kappa(first, second []bool) report.Estimate {
	var counts [2][2]float64
	place := map[bool]int{true: 1}
	for i := range first {
		counts[place[first[i]]][place[second[i]]]++
	}
	n := float64(len(first))
	rows := [2]float64{(counts[0][0] + counts[0][1]) / n, (counts[1][0] + counts[1][1]) / n}
	columns := [2]float64{(counts[0][0] + counts[1][0]) / n, (counts[0][1] + counts[1][1]) / n}
	chance := rows[0]*columns[0] + rows[1]*columns[1]
	if n == 0 || chance == 1 {
		return unknown()
	}
	kappa := ((counts[0][0]+counts[1][1])/n - chance) / (1 - chance)

	var variance float64
	for i := range 2 {
		for j := range 2 {
			deviation := -(columns[i]+rows[j])*(1-kappa) - (kappa - chance*(1-kappa))
			if i == j {
				deviation++
			}
			variance += counts[i][j] / n * deviation * deviation
		}
	}
	spread := z * math.Sqrt(variance/n) / (1 - chance)
	return report.Estimate{Value: kappa, Low: max(kappa-spread, -1), High: min(kappa+spread, 1)}
}
