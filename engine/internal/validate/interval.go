package validate

import (
	"math"

	"radlabel/engine/report"
)

const (
	tail = 0.025             // on each side of an interval
	z    = 1.959963984540054 // the normal deviate that leaves it
)

// wilson gives Wilson's score interval for a share of n cases.
func wilson(share, n float64) report.Estimate {
	k := z * z / n
	centre, spread := share+k/2, math.Sqrt(k*(share*(1-share)+k/4))
	low, high := (centre-spread)/(1+k), (centre+spread)/(1+k)
	return report.Estimate{Value: share, Low: min(max(low, 0), share), High: max(min(high, 1), share)}
}

// root finds where a function that rises from 0 to 1 turns positive.
func root(f func(float64) float64) float64 {
	low, high := 0.0, 1.0
	for range 36 {
		if middle := (low + high) / 2; f(middle) > 0 {
			high = middle
		} else {
			low = middle
		}
	}
	return (low + high) / 2
}

func betaQuantile(p, a, b float64) float64 {
	return root(func(x float64) float64 { return betaCDF(x, a, b) - p })
}

// betaCDF is the regularised incomplete beta function, by its continued fraction.
func betaCDF(x, a, b float64) float64 {
	if x > (a+1)/(a+b+2) { // the fraction converges quickly only below this
		return 1 - betaFraction(1-x, b, a)
	}
	return betaFraction(x, a, b)
}

func betaFraction(x, a, b float64) float64 {
	// Lentz's method for 1 + t1/(1 + t2/(1 + ...)).
	fraction, c, d := 1.0, 1.0, 0.0
	for i := 1; i < 10000; i++ {
		m := float64(i / 2)
		term := m * (b - m) * x / ((a + 2*m - 1) * (a + 2*m))
		if i%2 == 1 {
			term = -(a + m) * (a + b + m) * x / ((a + 2*m) * (a + 2*m + 1))
		}
		c, d = 1+term/c, 1/(1+term*d)
		fraction *= c * d
		if math.Abs(c*d-1) < 1e-13 {
			break
		}
	}
	logGamma := func(x float64) float64 { y, _ := math.Lgamma(x); return y }
	return math.Exp(logGamma(a+b)-logGamma(a)-logGamma(b)+a*math.Log(x)+b*math.Log1p(-x)) / (a * fraction)
}
