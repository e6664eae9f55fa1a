package validate

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"radlabel/engine/report"
)

// storedCase is a line that packaging/reference/statistics_cases.py wrote. An undefined estimate is left as zeros.
type storedCase struct {
	Name, Labels, Truths string
	Scores               []float64
	Of                   []int
	Strata               []report.Stratum
	Want                 struct {
		report.Performance
		Kappa *report.Estimate // nil, since it can truly be all zeros
	}
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-6 }

func sameEstimate(got, want report.Estimate) bool {
	if want == (report.Estimate{}) && math.IsNaN(got.Value) {
		return math.IsNaN(got.Low) && math.IsNaN(got.High)
	}
	return near(got.Value, want.Value) && near(got.Low, want.Low) && near(got.High, want.High)
}

func (c storedCase) check(t *testing.T) {
	var cases []Case
	var labels, truths []bool
	for i, score := range c.Scores {
		labels, truths = append(labels, c.Labels[i] == '1'), append(truths, c.Truths[i] == '1')
		cases = append(cases, Case{score, labels[i], truths[i], c.Of[i]})
	}
	got, want, reader := Measure(cases, c.Strata), c.Want, MeasureReader(cases, c.Strata)
	for i, name := range strings.Split(metricNames, " | ") {
		if g, w := estimates(got)[i], estimates(want.Performance)[i]; !sameEstimate(g, w) {
			t.Errorf("%s is %v, not %v", name, g, w)
		}
	}
	counts := func(p report.Performance) [4]int {
		return [4]int{p.TruePositive, p.FalsePositive, p.TrueNegative, p.FalseNegative}
	}
	if counts(got) != counts(want.Performance) {
		t.Errorf("the counts are %v, not %v", counts(got), counts(want.Performance))
	}
	samePoint := func(a, b report.CurvePoint) bool { return near(a.X, b.X) && near(a.Y, b.Y) }
	if !slices.EqualFunc(got.ROC, want.ROC, samePoint) || !slices.EqualFunc(got.Calibration, want.Calibration, samePoint) {
		t.Errorf("the curves are %v and %v, not %v and %v", got.ROC, got.Calibration, want.ROC, want.Calibration)
	}
	if kappa := Kappa(labels, truths); math.IsNaN(kappa.Value) != (want.Kappa == nil) || want.Kappa != nil && !sameEstimate(kappa, *want.Kappa) {
		t.Errorf("kappa is %v, not %v", kappa, want.Kappa)
	}
	if !sameEstimate(reader.F1, want.F1) || !math.IsNaN(reader.AUC.Value) || reader.ROC != nil || reader.Calibration != nil {
		t.Errorf("a reader has %+v", reader)
	}
}

func TestStatisticsMatchScikitLearnAndStatsmodels(t *testing.T) {
	stored, err := os.ReadFile("testdata/statistics.jsonl")
	if err != nil || len(stored) == 0 {
		t.Fatal("there are no cases:", err)
	}
	for line := range strings.Lines(string(stored)) {
		var c storedCase
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		t.Run(c.Name, c.check)
	}
}

func TestAnySampleHasSoundIntervals(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		strata := make([]report.Stratum, 1+rng.IntN(4))
		var cases []Case
		for h := range strata {
			read := rng.IntN(5)
			for range read {
				cases = append(cases, Case{float64(rng.IntN(5)) / 4, rng.IntN(2) == 0, rng.IntN(2) == 0, h})
			}
			strata[h].Drawn = read + rng.IntN(3)
			strata[h].Population = strata[h].Drawn << rng.IntN(18)
		}
		for i, e := range estimates(Measure(cases, strata)) {
			sound := 0 <= e.Low && e.Low <= e.Value && e.Value <= e.High && e.High <= 1 && e.Low < e.High
			if !sound && !sameEstimate(e, report.Estimate{}) {
				t.Fatalf("estimate %d is %v for %v in %v", i, e, cases, strata)
			}
		}
	}
}
