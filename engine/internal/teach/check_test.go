package teach

import (
	"slices"
	"testing"

	"radlabel/engine/internal/metrics"
)

func TestTheCurveEndsAtTheLesson(t *testing.T) {
	teacher, _ := tinyTeacher(t, "")
	decisions := toyDecisions(120)
	curve, l := must(teacher.Curve(t.Context(), decisions)), must(teacher.Learn(t.Context(), decisions, nil))
	if want := (Point{120, metrics.AUC(casesOf(l.HeldOut, 0))}); len(curve) != 4 || curve[3] != want {
		t.Errorf("the curve is %v, and the lesson %v", curve, want)
	}
	if curve := must(teacher.Curve(t.Context(), slices.DeleteFunc(decisions, HeldOut))); curve != nil {
		t.Errorf("with none held out, the curve is %v", curve)
	}
}

func TestDoubtsFindsPlantedErrors(t *testing.T) {
	teacher, _ := tinyTeacher(t, "")
	decisions, planted := toyDecisions(200), []int64{30, 61, 99, 140}
	for _, key := range planted {
		decisions[key].Yes = !decisions[key].Yes
	}
	doubts := must(teacher.Doubts(t.Context(), decisions))
	found := slices.DeleteFunc(slices.Clone(doubts), func(s Scored) bool { return !slices.Contains(planted, s.Key) })
	if len(found) < 3 || len(doubts) > 12 {
		t.Errorf("it found %d of %v among %v", len(found), planted, doubts)
	}
}
