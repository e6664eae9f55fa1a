package validate

import (
	"math/rand/v2"
	"testing"
)

func TestAnyPlanCanBeDrawn(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		share := func() float64 { return min(max(1.4*rng.Float64()-0.2, 0), 1) } // often exactly 0 or 1
		scores, ceiling := make([]float64, rng.IntN(1<<rng.IntN(10))), share()
		for i := range scores {
			scores[i] = ceiling * share()
		}
		margin, most := 0.4*share(), rng.IntN(1<<rng.IntN(10))
		strata, of, expected := Plan(scores, share(), margin, rng.IntN(4) > 0, most)

		members := make([]int, len(strata))
		for i := range scores {
			members[of[i]]++
		}
		most = min(most, len(scores))
		for h, s := range strata {
			if s.Population != members[h] || s.Drawn > s.Population || s.Drawn < min(most, 1) {
				t.Fatalf("%+v has %d members", s, members[h])
			}
		}
		if _, drawn := sizes(strata); drawn > most || drawn < most && expected > margin || !(expected > 0 && expected <= 0.5) {
			t.Fatalf("%+v should give ±%g", strata, expected)
		}
	}
}

func TestStratifyingAndAWiderMarginSaveReading(t *testing.T) {
	scores := scoresOf(world{0.15, 0.9, 0.3}.population(rand.New(rand.NewPCG(1, 1)), 20_000))
	size := func(margin float64, stratified bool) int {
		strata, _, _ := Plan(scores, 0.5, margin, stratified, len(scores))
		if stratified != (len(strata) > 1) {
			t.Errorf("the strata are %v", strata)
		}
		_, drawn := sizes(strata)
		return drawn
	}
	if wide, narrow, random := size(0.1, true), size(0.05, true), size(0.05, false); wide >= narrow || narrow >= random {
		t.Errorf("the sizes are %d, %d and %d", wide, narrow, random)
	}
}
