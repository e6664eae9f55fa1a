package teach

import (
	"slices"
	"strings"
	"testing"
)

func TestNoPatientOrTextIsOnBothSides(t *testing.T) {
	decisions := toyDecisions(100)
	for i := range 50 { // The same words, for other patients or for none.
		copied := decisions[i]
		copied.Text, copied.Patient, copied.Weak = " "+strings.ToUpper(copied.Text), strings.Repeat("x", i%5*i), i%3 == 0
		decisions = append(decisions, copied)
	}
	learnt, held := split(decisions)
	if len(held) < 10 || len(learnt) < 60 {
		t.Fatalf("%d are learnt from and %d held out", len(learnt), len(held))
	}
	for _, h := range held {
		shared := func(e example) bool { return e.words == h.words || e.Patient != "" && e.Patient == h.Patient }
		if !HeldOut(*h.Decision) || h.Weak || slices.ContainsFunc(learnt, shared) {
			t.Errorf("decision %d should not be held out", h.index)
		}
	}
}

func TestASampleKeepsTheRareAnswerAndAPersonsDecisions(t *testing.T) {
	decisions := toyDecisions(300)
	for i := range decisions {
		decisions[i].Yes, decisions[i].Weak = i%30 == 0, i >= 20
	}
	kept := sample(examplesOf(decisions), 50)
	if len(kept) != 50 || yeses(kept) != 10 || kept[19].index != 19 {
		t.Errorf("it kept %d, %d of them yes, and the twentieth is decision %d", len(kept), yeses(kept), kept[19].index)
	}
}
