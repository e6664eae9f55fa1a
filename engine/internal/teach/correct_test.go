package teach

import "testing"

func wrongAnswers(t *testing.T, teacher *Teacher, l *Lesson, decisions []Decision) (n int) {
	t.Helper()
	for i, score := range must(teacher.Score(t.Context(), l, reportsOf(examplesOf(decisions)))) {
		if score >= teacher.category.Threshold != decisions[i].Yes {
			n++
		}
	}
	return n
}

func TestMistakesWithAPatternAreMended(t *testing.T) {
	teacher, _ := tinyTeacher(t, "acute_stroke")
	teacher.copied = false
	all := toyDecisions(300)
	l := must(teacher.Learn(t.Context(), all[:150], rising(t)))
	if before, after := wrongAnswers(t, teacher, teacher.Untaught(), all[150:]), wrongAnswers(t, teacher, l, all[150:]); after > before/4 || l.Unchanged {
		t.Errorf("the errors on other reports went from %d to %d", before, after)
	}
}

func TestStrayCorrectionsSpoilNothing(t *testing.T) {
	teacher, _ := tinyTeacher(t, "abnormal")
	teacher.copied = false
	all := toyDecisions(300)
	for i, score := range must(teacher.Score(t.Context(), teacher.Untaught(), reportsOf(examplesOf(all)))) {
		stray := i < 150 && i%8 == 0
		all[i].Yes = score >= teacher.category.Threshold != stray
	}
	l := must(teacher.Learn(t.Context(), all[:150], rising(t)))
	if n := wrongAnswers(t, teacher, l, all[150:]); n > 0 || !l.Unchanged {
		t.Errorf("stray corrections changed the head, and %d other answers", n)
	}
}
