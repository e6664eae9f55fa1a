package teach

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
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

func TestThoroughHasAnEncoderOfItsOwn(t *testing.T) {
	teacher, base := tinyTeacher(t, "")
	decisions := toyDecisions(60)
	if must(teacher.Estimate(t.Context(), decisions)) <= 0 {
		t.Error("the estimate is no time at all")
	}
	l := must(teacher.Thorough(t.Context(), decisions, nil))
	if joined := base.With(l.Model); len(joined.Encoders) != 2 {
		t.Errorf("there are %d encoders", len(joined.Encoders))
	}
	t.Log(must(teacher.Curve(t.Context(), decisions)), must(teacher.Doubts(t.Context(), decisions)), must(teacher.Propose(t.Context(), l, []Candidate{{1, decisions[0].Report}, {2, report.Report{}}}, 5, nil)))
}
