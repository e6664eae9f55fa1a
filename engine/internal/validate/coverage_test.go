package validate

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"radlabel/engine/report"
)

var repeats = flag.Int("repeats", 0, "print the tables of docs/validation.md, from this many samples of each population")

// world is how a model does on a category, at a threshold of one half.
type world struct {
	prevalence, sensitivity float64
	confident               float64 // the share of misses that score like any clear no
}

// population has one false alarm for every ten yeses, and most scores near 0 or 1.
func (w world) population(rng *rand.Rand, n int) []Case {
	cases := make([]Case, n)
	for i := range cases {
		c := Case{Truth: rng.Float64() < w.prevalence}
		sure := 0.96
		if c.Truth {
			c.Label, sure = true, 0.88
			if rng.Float64() >= w.sensitivity {
				c.Label, sure = false, w.confident
			}
		} else if rng.Float64() < 0.1*w.prevalence/(1-w.prevalence) {
			c.Label, sure = true, 0.3
		}
		c.Score = 0.05 + 0.45*rng.Float64()*rng.Float64()
		if rng.Float64() < sure {
			c.Score = 0.05 * math.Pow(rng.Float64(), 4)
		}
		if c.Label {
			c.Score = 1 - c.Score
		}
		cases[i] = c
	}
	return cases
}

// study is a way to test a world's model.
type study struct {
	world
	most   int
	random bool
	other  bool // the strata are those of another category, which has nothing to do with this one
}

func (s study) String() string {
	return fmt.Sprintf("%.0f | %.0f | %.0f", 100*s.prevalence, 100*s.sensitivity, 100*s.confident)
}

const metricNames = "Sensitivity | Specificity | PPV | NPV | F1 | AUC"

func estimates(p report.Performance) []report.Estimate {
	return []report.Estimate{p.Sensitivity, p.Specificity, p.PPV, p.NPV, p.F1, p.AUC}
}

type outcome struct {
	drawn           int
	expected, found float64    // half the width of the wider of two intervals: the plan's, and the samples' median
	covered         [6]float64 // per cent, in the order of metricNames
}

func scoresOf(cases []Case) (scores []float64) {
	for _, c := range cases {
		scores = append(scores, c.Score)
	}
	return scores
}

// run plans a sample of a population, draws it many times, and counts how often the population's figures are covered.
func (s study) run(size, repeats int) (o outcome) {
	rng := rand.New(rand.NewPCG(1, 2))
	population := s.population(rng, size)
	truth, scores := estimates(Measure(population, nil)), scoresOf(population)
	if s.other {
		scores = scoresOf(world{0.15, 0.9, 0.3}.population(rng, size))
	}
	strata, of, expected := Plan(scores, 0.5, 0.05, !s.random, s.most)
	members := make([][]Case, len(strata))
	for i, c := range population {
		c.Stratum = of[i]
		members[c.Stratum] = append(members[c.Stratum], c)
	}
	var widths []float64
	for range repeats {
		var cases []Case
		for h, m := range members {
			for i := range strata[h].Drawn {
				j := i + rng.IntN(len(m)-i)
				m[i], m[j] = m[j], m[i]
			}
			cases = append(cases, m[:strata[h].Drawn]...)
		}
		found := estimates(Measure(cases, strata))
		for i, e := range found {
			if e.Low <= truth[i].Value && truth[i].Value <= e.High {
				o.covered[i] += 100 / float64(repeats)
			}
		}
		o.drawn, widths = len(cases), append(widths, max(found[0].High-found[0].Low, found[1].High-found[1].Low)/2)
	}
	slices.Sort(widths)
	o.expected, o.found = expected, widths[repeats/2]
	return o
}

func TestStratifiedIntervalsCoverTheTruth(t *testing.T) {
	o := study{world: world{0.2, 0.85, 0.3}, most: 2000}.run(30_000, 1000)
	for i, name := range strings.Split(metricNames, " | ") {
		if o.covered[i] < 93 || o.covered[i] > 97 {
			t.Errorf("%s is covered %.1f%% of the time", name, o.covered[i])
		}
	}
	if math.Abs(o.found/o.expected-1) > 0.2 {
		t.Errorf("the plan expected ±%.3f, and the samples gave ±%.3f", o.expected, o.found)
	}
}

func TestCoverageTables(t *testing.T) {
	if *repeats == 0 {
		t.Skip("give -repeats to simulate")
	}
	var worlds []world
	for _, prevalence := range []float64{0.03, 0.15, 0.4} {
		worlds = append(worlds, world{prevalence, 0.8, 0.5}, world{prevalence, 0.8, 0.2}, world{prevalence, 0.9, 0.3}, world{prevalence, 0.97, 0.3})
	}
	for _, design := range []struct {
		name string
		study
	}{
		{"stratified, at most 2000", study{most: 2000}},
		{"stratified, at most 200", study{most: 200}},
		{"stratified by another category", study{most: 2000, other: true}},
		{"random", study{most: 2000, random: true}},
	} {
		t.Run(design.name, func(*testing.T) {
			fmt.Printf("\n%s\n| Prevalence | True sensitivity | Confident misses | Drawn | Expected ± | Found ± | %s |\n", design.name, metricNames)
			for _, design.world = range worlds {
				o := design.run(100_000, *repeats)
				fmt.Printf("| %s | %d | %.1f | %.1f |", design.study, o.drawn, 100*o.expected, 100*o.found)
				for _, covered := range o.covered {
					fmt.Printf(" %.1f |", covered)
				}
				fmt.Println()
			}
		})
	}
}
