package teach

import (
	"testing"

	"radlabel/engine/internal/metrics"
)

func TestThoroughHasAnEncoderOfItsOwn(t *testing.T) {
	teacher, base := tinyTeacher(t, "")
	decisions := toyDecisions(90)
	if must(teacher.Estimate(t.Context(), decisions)) <= 0 {
		t.Error("the estimate is no time at all")
	}
	l := must(teacher.Thorough(t.Context(), decisions, rising(t)))
	if joined := base.With(l.Model); len(joined.Encoders) != 2 {
		t.Errorf("there are %d encoders", len(joined.Encoders))
	}
	if auc := metrics.AUC(casesOf(l.HeldOut, 0)); auc < 0.8 {
		t.Errorf("the held-out AUC is %.2f", auc)
	}
}
