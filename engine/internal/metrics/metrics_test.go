package metrics

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestAUCCountsPairs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	cases := make([]Case, 200)
	for i := range cases {
		cases[i] = Case{Score: float64(random.IntN(10) + i%2*3), Truth: i%2 == 1}
	}
	var wins float64
	for _, yes := range cases {
		for _, no := range cases {
			if yes.Truth && !no.Truth && yes.Score > no.Score {
				wins++
			} else if yes.Truth && !no.Truth && yes.Score == no.Score {
				wins += 0.5
			}
		}
	}
	if got := AUC(cases); math.Abs(got-wins/1e4) > 1e-12 || !math.IsNaN(AUC(cases[:1])) {
		t.Errorf("got %v, want %v", got, wins/1e4)
	}
}

func TestRates(t *testing.T) {
	c := Count([]Case{{Label: true, Truth: true}, {Truth: true}, {Label: true}, {}, {}, {}})
	if got := [4]float64{c.Accuracy(), c.Sensitivity(), c.Specificity(), c.Balanced()}; got != [4]float64{4.0 / 6, 0.5, 0.75, 0.625} {
		t.Errorf("got %v", got)
	}
}

// The example is from Newcombe, Statistics in Medicine 1998;17:857.
func TestWilson(t *testing.T) {
	if low, high := Wilson(81.0/263, 263); math.Abs(low-0.2553) > 1e-4 || math.Abs(high-0.3662) > 1e-4 {
		t.Errorf("got %v to %v", low, high)
	}
}
