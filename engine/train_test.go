package engine

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"radlabel/engine/report"
)

const (
	tinyFolder = "internal/model/testdata/tinybert"
	tinyFile   = "testdata/tiny.radmodel"
)

// toyInput has reports that are yes, in many spellings, when they hold the word "ventricles".
func toyInput(t *testing.T, rows int) *Input {
	words := strings.Fields("the brain is normal left right small white matter signal")
	random := rand.New(rand.NewPCG(2, 2))
	content := "id,report,Wide Ventricles,true_mass\n"
	for i := range rows {
		random.Shuffle(len(words), func(a, b int) { words[a], words[b] = words[b], words[a] })
		text, label := strings.Join(words[:6], " "), []string{"0", "Yes", "n", "TRUE", " no", "1"}[i%6]
		if i%2 == 1 {
			text += " ventricles"
		}
		content += fmt.Sprintf("r%d,%s,%s,%s\n", i, text, label, label)
	}
	return openedInput(t, InputOptions{Path: fileWith(t, "in.csv", content), TextColumns: []string{"report"}})
}

func byRules(t *testing.T) *Sectioner {
	s, err := OpenSectioner(SectionOptions{Method: "rules"})
	noError(t, err)
	return s
}

func labelsOf(t *testing.T, model string, texts ...string) [][]report.Prediction {
	t.Helper()
	l, err := OpenLabeller(t.Context(), ModelOptions{Model: model, Device: "cpu"})
	noError(t, err)
	defer l.Close()
	s, err := OpenSectioner(SectionOptions{})
	noError(t, err)
	reports := make([]report.Report, len(texts))
	for i, text := range texts {
		reports[i].Text = text
		s.Split(&reports[i])
	}
	predictions, err := l.Label(t.Context(), reports)
	noError(t, err)
	return predictions
}

func TestANewCategoryLeavesTheOthersAlone(t *testing.T) {
	for preset, encoders := range map[string]int{"quick": 1, "full": 2} {
		path := filepath.Join(t.TempDir(), "mine.radmodel")
		o := TrainOptions{LabelColumns: []string{"wide ventricles"}, Base: tinyFile, Preset: preset, Epochs: 8, Device: "cpu"}
		card, err := toyInput(t, 120).Train(t.Context(), path, byRules(t), o, TrainEvents{})
		noError(t, err)
		taught := card.Categories[6]
		if test := taught.Scores[1]; taught.Name != "wide_ventricles" || taught.Title != "Wide ventricles" || test.On != "test" || test.AUC < 0.9 {
			t.Errorf("%s: got %+v", preset, taught)
		}
		const text = "There is a left frontal meningioma."
		same(t, labelsOf(t, path, text)[0][:6], labelsOf(t, tinyFile, text)[0])
		m, _, err := loadModel(path)
		noError(t, err)
		same(t, len(m.Encoders), encoders)
	}
}

func TestAKnownCategoryGoesOnFromItsHead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mine.radmodel")
	o := TrainOptions{LabelColumns: []string{"true_mass"}, Base: tinyFile, Preset: "paper", Epochs: 1, Device: "cpu"}
	_, err := toyInput(t, 24).Train(t.Context(), path, byRules(t), o, TrainEvents{})
	noError(t, err)
	before, _, err := loadModel(tinyFile)
	noError(t, err)
	after, _, err := loadModel(path)
	noError(t, err)
	was, is := before.Categories[3], after.Categories[3]
	same(t, is.Criteria, was.Criteria)
	if drift := is.Head.Weights["context"].Float[0] - was.Head.Weights["context"].Float[0]; drift == 0 || drift*drift > 1e-6 {
		t.Errorf("the head moved by %g", drift)
	}
}

func TestAStoppedTrainingGivesTheSameFile(t *testing.T) {
	in := toyInput(t, 60)
	o := TrainOptions{LabelColumns: []string{"true_mass"}, Base: tinyFolder, Epochs: 2, Device: "cpu"}
	var files [2][]byte
	for i := range files {
		path := filepath.Join(t.TempDir(), "m.radmodel")
		epochs := 0
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		events := TrainEvents{Say: func(sentence string) {
			if strings.HasPrefix(sentence, "Epoch") {
				if epochs++; i == 1 {
					stop()
				}
			}
		}}
		_, err := in.Train(ctx, path, byRules(t), o, events)
		if errors.Is(err, context.Canceled) {
			_, err = in.Train(t.Context(), path, byRules(t), o, events)
		}
		noError(t, err)
		files[i], err = os.ReadFile(path)
		noError(t, err)
		left, _ := os.ReadDir(filepath.Dir(path))
		same(t, [2]int{epochs, len(left)}, [2]int{2, 1})
	}
	if !slices.Equal(files[0], files[1]) {
		t.Error("the files differ")
	}
}

func TestBadLessonsAreRefusedByCause(t *testing.T) {
	t.Setenv("RADLABEL_MODELS", t.TempDir())
	mass := []string{"true_mass"}
	for mention, o := range map[string]TrainOptions{
		`row 2, column "report"`: {LabelColumns: []string{"report"}},
		"a name of its own":      {LabelColumns: []string{"true_mass", "TRUE_MASS"}},
		`no column named "size"`: {LabelColumns: []string{"size"}},
		`no preset "slow"`:       {LabelColumns: mass, Preset: "slow"},
		"cannot be negative":     {LabelColumns: mass, Epochs: -1},
		"model setup biobert":    {LabelColumns: mass, Base: "biobert"},
		"no model testdata/bert": {LabelColumns: mass, Base: "testdata/bert"}, // and not a download
		"no config.json":         {LabelColumns: mass, Base: "testdata"},
		"with a tagged sentence": {LabelColumns: mass, Corpus: "testdata"},
	} {
		_, err := toyInput(t, 24).Train(t.Context(), filepath.Join(t.TempDir(), "m"), byRules(t), o, TrainEvents{})
		errorMentions(t, err, mention)
	}
	in := toyInput(t, 14)
	_, err := in.Train(t.Context(), filepath.Join(t.TempDir(), "m"), byRules(t), TrainOptions{LabelColumns: mass}, TrainEvents{})
	errorMentions(t, err, "3 more yes and 3 more no")
	_, err = in.Train(t.Context(), in.Options().Path, byRules(t), TrainOptions{LabelColumns: mass}, TrainEvents{})
	errorMentions(t, err, "would overwrite")
}

func TestCompareScoresFourArchitecturesOnOneTestSet(t *testing.T) {
	o := TrainOptions{LabelColumns: []string{"true_mass"}, Base: tinyFolder, Epochs: 1, Device: "cpu"}
	comparisons, err := toyInput(t, 60).Compare(t.Context(), byRules(t), o, TrainEvents{})
	noError(t, err)
	var got []string
	for _, c := range comparisons {
		got = append(got, fmt.Sprint(c.Architecture, c.Categories, c.Scores[0].Positives+c.Scores[0].Negatives))
	}
	same(t, got, []string{"attention[mass] 6", "cls[mass] 6", "frozen[mass] 6", "word2vec[mass] 6"})
}
