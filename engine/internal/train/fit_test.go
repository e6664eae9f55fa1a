package train

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"radlabel/engine/internal/corpus"
	"radlabel/engine/internal/metrics"
	"radlabel/engine/internal/model"
	"radlabel/engine/report"
)

// toyExamples are yes when they hold the word "infarct".
func toyExamples(n int) (examples []Example) {
	words := strings.Fields("the brain is normal left right small white matter ventricles signal mass")
	random := rand.New(rand.NewPCG(5, 5))
	for i := range n {
		var text []string
		for range 4 + random.IntN(4) {
			text = append(text, words[random.IntN(len(words))])
		}
		if i%2 == 0 {
			text[random.IntN(len(text))] = "infarct"
		}
		examples = append(examples, Example{Report: report.Report{Text: strings.Join(text, " ")}, Labels: map[string]bool{"stroke": i%2 == 0}})
	}
	return examples
}

func toyJob(t *testing.T, preset, architecture string, examples int) Job {
	t.Helper()
	recipe := must(NewRecipe(preset, architecture, Setting{Hidden: 32}))
	data, e := recipe.Split(toyExamples(examples)), tinyBERT()
	if architecture == Word2Vec {
		e = must(recipe.LearnWords(t.Context(), data))
	}
	e.Window = 32
	return Job{Device: processor(t), Model: tinyModel(recipe, e, "stroke"), Recipe: recipe, Data: data, OnStatus: func(Status) {}}
}

func fileOf(t *testing.T, m *model.Model) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := m.Write(&file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestEveryArchitectureLearns(t *testing.T) {
	for _, c := range [][2]string{{Full, Attention}, {Full, CLS}, {Full, Frozen}, {Full, Word2Vec}, {Quick, Attention}} {
		job := toyJob(t, c[0], c[1], 300)
		job.Recipe.EncoderRate, job.Recipe.HeadRate = 30*job.Recipe.EncoderRate, max(job.Recipe.HeadRate, 0.01) // The tiny BERT starts from nothing.
		m := must(Fit(t.Context(), job))
		if test := m.Categories[0].Training.Scores[1]; test.On != "test" || *test.AUC < 0.95 {
			t.Errorf("%v: %+v, AUC %.2f", c, test, *test.AUC)
		}
		const tensor = "layer.0.query.bias"
		if c[1] != Word2Vec {
			moved := !slices.Equal(m.Encoders[0].Weights[tensor].Float, job.Model.Encoders[0].Weights[tensor].Float)
			if frozen := c[0] == Quick || c[1] == Frozen; moved == frozen {
				t.Errorf("%v: the encoder moved: %t", c, moved)
			}
		}
	}
}

func TestOneSeedGivesOneModel(t *testing.T) {
	job := toyJob(t, Full, Attention, 60)
	first, again := fileOf(t, must(Fit(t.Context(), job))), fileOf(t, must(Fit(t.Context(), toyJob(t, Full, Attention, 60))))
	job.Recipe.Seed++
	if other := fileOf(t, must(Fit(t.Context(), job))); !bytes.Equal(first, again) || bytes.Equal(first, other) {
		t.Errorf("same seed, same model: %t; another seed, same model: %t", bytes.Equal(first, again), bytes.Equal(first, other))
	}
}

func TestStoppingAndResumingChangesNothing(t *testing.T) {
	for _, preset := range []string{Full, Paper} {
		job := toyJob(t, preset, Attention, 80)
		job.Recipe.Epochs = 3
		want := fileOf(t, must(Fit(t.Context(), job)))

		job.Checkpoint = filepath.Join(t.TempDir(), "checkpoint")
		var got *model.Model
		stops := 0
		for ; got == nil && stops < 50; stops++ {
			ctx, stop := context.WithCancel(t.Context())
			statuses := 0
			job.OnStatus = func(Status) {
				if statuses++; statuses == 2 {
					stop()
				}
			}
			var err error
			if got, err = Fit(ctx, job); err != nil && !errors.Is(err, context.Canceled) {
				t.Fatal(err)
			}
			stop()
		}
		if got == nil || stops < 3 || !bytes.Equal(fileOf(t, got), want) {
			t.Fatalf("%s: after %d stops the model differs", preset, stops)
		}
		if bytes.Contains(must(os.ReadFile(job.Checkpoint)), []byte("infarct")) {
			t.Error("the checkpoint holds report text")
		}
		job.Data.Train[0].Labels = map[string]bool{}
		if saved := (&run{Job: job, fingerprint: fingerprint(job)}).resume(); saved != nil {
			t.Error("a job with other labels resumed from the checkpoint")
		}
	}
}

func TestPaperPresetKeepsTheBestEpoch(t *testing.T) {
	job := toyJob(t, Paper, Attention, 200)
	job.Recipe.Epochs, job.Recipe.HeadRate = 4, 0.02
	for _, e := range job.Data.Validation { // The more it learns, the worse it does here.
		e.Labels["stroke"] = !e.Labels["stroke"]
	}
	var losses []float64
	job.OnStatus = func(s Status) {
		if s.Validated {
			losses = append(losses, s.ValidationLoss)
		}
	}
	m := must(Fit(t.Context(), job))
	got := crossEntropy(must(Cases(t.Context(), job.Device, m, job.Data.Validation)))
	if best := slices.Min(losses); best == losses[3] || math.Abs(got-best) > 0.02 {
		t.Errorf("the model's loss is %.3f, and the epochs' were %.3f", got, losses)
	}
}

func TestSplitKeepsPatientsAndDuplicatesTogether(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		examples := make([]Example, 400)
		for i := range examples {
			examples[i].Text = fmt.Sprintf([]string{"report %d", "REPORT\n%d "}[i%2], random.IntN(1500))
			if i%5 > 0 {
				examples[i].Patient = fmt.Sprint(random.IntN(600))
			}
		}
		d := Recipe{Seed: seed, Test: 0.15}.Split(examples)
		home := map[string]int{}
		for set, members := range [][]Example{d.Train, d.Validation, d.Test} {
			for _, e := range members {
				for _, key := range []string{"text " + strings.Fields(e.Text)[1], e.Patient} {
					if other, ok := home[key]; ok && other != set && key != "" {
						t.Fatalf("seed %d: %q is in two sets", seed, key)
					}
					home[key] = set
				}
			}
		}
		if len(d.Train) != 300 || len(d.Validation) != 40 || len(d.Test) != 60 {
			t.Errorf("seed %d: sets of %d, %d and %d", seed, len(d.Train), len(d.Validation), len(d.Test))
		}
	}
}

func TestTooFewExamplesSaysHowManyMore(t *testing.T) {
	err := Data{Train: toyExamples(15)}.Enough("stroke")
	if err == nil || !strings.Contains(err.Error(), "2 more yes and 3 more no") || (Data{Train: toyExamples(20)}).Enough("stroke") != nil {
		t.Errorf("got %v", err)
	}
}

func TestMixedReportsAreLabelledByWhatTheyHold(t *testing.T) {
	var d Data
	d.AddCorpus(corpus.Set{
		Reports: []corpus.Report{{Sentences: []corpus.Sentence{
			{Section: "history", Text: "Fall."}, {Section: "findings", Text: "Glioma.", Tags: []string{"mass"}}, {Section: "findings", Text: "Clear."},
		}}},
		Findings: []corpus.Sentence{{Section: "findings", Text: "AVM.", Tags: []string{"vascular"}}},
	}, corpus.Set{})
	examples := d.epoch(Mix{Sentences: 1, Untagged: 1, Joined: 1, Recombined: 50, Thinned: 0.5, Slips: 0.5}, rand.New(rand.NewPCG(1, 1)))
	for _, e := range examples {
		text := strings.ToUpper(e.Text)
		mass, vascular := strings.Contains(text, "GL"), strings.Contains(text, "AVM")
		if e.Labels["mass"] != mass || e.Labels["vascular"] != vascular || e.Labels["abnormal"] != (mass || vascular) {
			t.Errorf("%q is labelled %v", e.Text, e.Labels)
		}
		for _, s := range e.Evidence["vascular"] {
			if e.Text[s.Start:s.End] != "AVM." {
				t.Errorf("%q has its evidence at %v", e.Text, s)
			}
		}
	}
	if len(examples) != 55 {
		t.Errorf("%d examples", len(examples))
	}
}

func TestPlattUndoesOverconfidence(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	cases := make([]metrics.Case, 20000)
	for i := range cases {
		z := 3 * random.NormFloat64()
		cases[i] = metrics.Case{Score: model.Sigmoid(2*z + 1), Truth: random.Float64() < model.Sigmoid(z)}
	}
	if slope, offset := platt(cases); math.Abs(slope-0.5) > 0.02 || math.Abs(offset+0.5) > 0.06 {
		t.Errorf("slope %.3f, offset %.3f", slope, offset)
	}
}
