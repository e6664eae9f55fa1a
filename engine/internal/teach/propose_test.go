package teach

import (
	"math"
	"slices"
	"testing"

	"radlabel/engine/report"
)

func TestProposalsAreNewUnsureAndFeedTheTest(t *testing.T) {
	teacher, _ := tinyTeacher(t, "")
	all := toyDecisions(300)
	l := must(teacher.Learn(t.Context(), all[:60], nil))
	pool := []Candidate{{-1, report.Report{Text: " \n"}}}
	for _, d := range slices.Concat(all, all) {
		pool = append(pool, Candidate{d.Key, d.Report})
	}
	keys := must(teacher.Propose(t.Context(), l, pool, 20, rising(t)))
	if distinct := slices.Compact(slices.Sorted(slices.Values(keys))); len(distinct) != 20 || distinct[0] < 60 {
		t.Fatalf("it proposed %v", keys)
	}
	scores := must(teacher.Score(t.Context(), l, reportsOf(examplesOf(all))))
	sureness := func(score float64) float64 { return math.Abs(math.Log(score/(1-score)) - lean) }
	var held, proposed, usual float64
	for _, key := range keys {
		if HeldOut(all[key]) {
			held++
		} else {
			proposed += sureness(scores[key]) / 16
		}
	}
	for _, score := range scores[60:] {
		usual += sureness(score) / 240
	}
	if held != 4 || proposed > 0.75*usual {
		t.Errorf("%v will be held out; the rest lie %.2f from the boundary, and the pool %.2f", held, proposed, usual)
	}
	if keys := must(teacher.Propose(t.Context(), l, pool[:64], 20, nil)); len(keys) != 3 {
		t.Errorf("from three new reports it proposed %v", keys)
	}
}
