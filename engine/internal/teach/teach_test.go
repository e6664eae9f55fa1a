package teach

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"radlabel/engine/internal/device"
	"radlabel/engine/internal/metrics"
	"radlabel/engine/internal/model"
	"radlabel/engine/report"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func readModel(file []byte) *model.Model {
	return must(model.Read(bytes.NewReader(file), int64(len(file))))
}

// tinyTeacher teaches "infarct" to a model of two narrow layers.
func tinyTeacher(t *testing.T, from string) (*Teacher, *model.Model) {
	t.Helper()
	d, base := must(device.Processor(false)), readModel(must(os.ReadFile("../../testdata/tiny.radmodel")))
	teacher := must(New(d, base, report.Category{Name: "infarct", Title: "Infarct"}, from))
	t.Cleanup(func() {
		teacher.Close()
		d.Close()
	})
	return teacher, base
}

// toyDecisions are yes when they hold the word "infarct".
func toyDecisions(n int) (decisions []Decision) {
	words := strings.Fields("the brain is normal left right small white matter ventricles signal mass")
	random := rand.New(rand.NewPCG(5, 5))
	for i := range n {
		var text []string
		for range 5 + random.IntN(4) {
			text = append(text, words[random.IntN(len(words))])
		}
		if i%3 == 0 {
			text[random.IntN(len(text))] = "infarct"
		}
		decisions = append(decisions, Decision{Key: int64(i), Report: report.Report{Text: strings.Join(text, " "), Patient: fmt.Sprint(i / 2)}, Yes: i%3 == 0})
	}
	return decisions
}

func predict(d *device.Device, m *model.Model, decisions []Decision) [][]report.Prediction {
	p := must(model.NewPredictor(d, m))
	defer p.Close()
	return must(p.Predict(context.Background(), reportsOf(examplesOf(decisions))))
}

func TestALessonScoresAsTheLabellerDoesAndMovesNoOtherCategory(t *testing.T) {
	for _, from := range []string{"", "mass"} {
		teacher, base := tinyTeacher(t, from)
		decisions := toyDecisions(90)
		for i := range 12 { // Several windows, with a stretch that is not read.
			decisions[i].Text = "small mass " + strings.Repeat("the brain is normal ", 70) + decisions[i].Text
			decisions[i].Unread = []report.Span{{End: len("small mass")}}
		}
		l := must(teacher.Learn(t.Context(), decisions, nil))
		joined := base.With(l.Model)
		if len(joined.Encoders) != 1 || joined.Name != base.Name {
			t.Errorf("from %q: %s has %d encoders", from, joined.Name, len(joined.Encoders))
		}
		var file bytes.Buffer
		if err := joined.Write(&file); err != nil {
			t.Fatal(err)
		}
		before, after := predict(teacher.device, base, decisions), predict(teacher.device, readModel(file.Bytes()), decisions)
		for i := range decisions {
			if !reflect.DeepEqual(before[i], after[i][:len(base.Categories)]) {
				t.Fatalf("from %q: the other categories moved on report %d", from, i)
			}
		}
		for _, s := range l.HeldOut {
			if want := after[s.Key][len(base.Categories)].Score; math.Abs(s.Score-want) > 0.02 {
				t.Errorf("from %q: report %d scores %.3f from the cache, and %.3f when labelled", from, s.Key, s.Score, want)
			}
		}
		if auc := metrics.AUC(casesOf(l.HeldOut, 0)); from == "" && auc < 0.8 {
			t.Errorf("the held-out AUC is %.2f", auc)
		}
	}
}

func TestTheSameDecisionsGiveTheSameLesson(t *testing.T) {
	for _, from := range []string{"", "mass"} {
		teacher, _ := tinyTeacher(t, from)
		cold := must(teacher.Learn(t.Context(), toyDecisions(60), rising(t)))
		if warm := must(teacher.Learn(t.Context(), toyDecisions(60), rising(t))); !reflect.DeepEqual(cold, warm) {
			t.Errorf("from %q: the lessons differ", from)
		}
	}
}

// rising returns a meter that must go from 0 to 1, and never back.
func rising(t *testing.T) func(float64) {
	t.Helper()
	last := 0.0
	t.Cleanup(func() {
		if last != 1 {
			t.Errorf("progress ended at %v", last)
		}
	})
	return func(done float64) {
		if done < last-1e-9 {
			t.Errorf("progress fell from %v to %v", last, done)
		}
		last = done
	}
}

func TestHeldOutAnswersAreNotLearntFrom(t *testing.T) {
	teacher, _ := tinyTeacher(t, "")
	decisions := toyDecisions(60)
	before := must(teacher.Learn(t.Context(), decisions, nil))
	for i, d := range decisions {
		decisions[i].Yes = d.Yes != HeldOut(d)
	}
	after := must(teacher.Learn(t.Context(), decisions, nil))
	if len(after.HeldOut) == 0 || !reflect.DeepEqual(before.quick, after.quick) {
		t.Errorf("turning over %d held-out answers changed the head", len(after.HeldOut))
	}
}

func TestTooFewOfOneAnswerAreRefused(t *testing.T) {
	teacher, _ := tinyTeacher(t, "")
	for _, decisions := range [][]Decision{nil, toyDecisions(5), slices.DeleteFunc(toyDecisions(60), func(d Decision) bool { return d.Yes })} {
		_, learn := teacher.Learn(t.Context(), decisions, nil)
		_, estimate := teacher.Estimate(t.Context(), decisions)
		_, thorough := teacher.Thorough(t.Context(), decisions, nil)
		if Enough(decisions) || !errors.Is(learn, ErrTooFew) || !errors.Is(estimate, ErrTooFew) || !errors.Is(thorough, ErrTooFew) {
			t.Errorf("%d decisions gave %v, %v and %v", len(decisions), learn, estimate, thorough)
		}
	}
}

func TestBlankReportsGiveScoresThatAreNumbers(t *testing.T) {
	teacher, _ := tinyTeacher(t, "")
	decisions := toyDecisions(40)
	for i := range decisions {
		decisions[i].Unread = []report.Span{{End: len(decisions[i].Text)}}
	}
	for _, s := range must(teacher.Learn(t.Context(), decisions, nil)).HeldOut {
		if math.IsNaN(s.Score) {
			t.Fatalf("report %d has no score", s.Key)
		}
	}
}

func TestLearningCanBeCancelledAndStartedAgain(t *testing.T) {
	for _, from := range []string{"", "mass"} {
		teacher, _ := tinyTeacher(t, from)
		for _, learn := range []func(context.Context, []Decision, func(float64)) (*Lesson, error){teacher.Learn, teacher.Thorough} {
			ctx, cancel := context.WithCancel(t.Context())
			_, err := learn(ctx, toyDecisions(40), func(done float64) {
				if done > 0.2 {
					cancel()
				}
			})
			if cancel(); !errors.Is(err, context.Canceled) {
				t.Errorf("from %q: got %v", from, err)
			}
		}
		must(teacher.Learn(t.Context(), toyDecisions(40), nil))
	}
}

func TestAFullCacheChangesNoLesson(t *testing.T) {
	roomy, _ := tinyTeacher(t, "")
	tight, _ := tinyTeacher(t, "")
	tight.cache.limit = 4096
	want, got := must(roomy.Learn(t.Context(), toyDecisions(90), nil)), must(tight.Learn(t.Context(), toyDecisions(90), nil))
	if !reflect.DeepEqual(want.HeldOut, got.HeldOut) || tight.cache.size > tight.cache.limit || roomy.cache.size <= tight.cache.limit {
		t.Errorf("with %d bytes of %d cached, the scores are %v, not %v", tight.cache.size, roomy.cache.size, got.HeldOut, want.HeldOut)
	}
}
