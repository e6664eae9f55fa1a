package model

import (
	"bytes"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"radlabel/engine/internal/device"
	"radlabel/engine/report"
)

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}

// tiny has random heads of each kind on the tiny BERT.
func tiny(names ...string) *Model {
	e := must(ReadBERT("testdata/tinybert", "tiny"))
	e.Window, e.Weights = 64, e.Weights.Quantised()
	m := &Model{Name: "tiny", Encoders: []Encoder{e}}
	for i, name := range names {
		h := Head{Layer: 2 - i%2, Pooling: []string{PoolAttention, PoolCLS, PoolMean}[i%3], Width: 32, Inner: []int{32, 8}}
		h.Randomise(32, rand.New(rand.NewPCG(1, uint64(i))))
		m.Categories = append(m.Categories, Category{Category: report.Category{Name: name, Threshold: 0.5}, Head: h})
	}
	return m
}

func predict(t *testing.T, m *Model, reports ...report.Report) [][]report.Prediction {
	t.Helper()
	p := must(NewPredictor(processor(t, true), m))
	defer p.Close()
	return must(p.Predict(t.Context(), reports))
}

func TestScoresDoNotDependOnNeighboursOrBatchSize(t *testing.T) {
	var reports []report.Report
	for i, c := range references(t) {
		reports = append(reports, report.Report{Text: c.Text}, report.Report{Text: c.Text[:10+i]})
	}
	for _, exact := range []bool{true, false} {
		p := must(NewPredictor(processor(t, exact), tiny("a", "b", "c")))
		together := must(p.Predict(t.Context(), reports))
		for i := range reports {
			for c, alone := range must(p.Predict(t.Context(), reports[i:i+1]))[0] {
				if difference := math.Abs(alone.Score - together[i][c].Score); !(difference < 1e-5) {
					t.Errorf("exact %t: report %d, %s differs by %g", exact, i, alone.Category, difference)
				}
			}
		}
		p.Close()
	}
}

func TestWindowsOwnEachTokenOnce(t *testing.T) {
	splitter := must(NewSplitter(tiny("a").Encoders[0]))
	defer splitter.Close()
	for n := range 400 {
		tokens, windows := splitter.Split(report.Report{Text: strings.Repeat("a b . ", n)[:2*n]})
		next := 0
		for _, w := range windows {
			for i := w.From; i < w.To; i, next = i+1, next+1 {
				if w.Token(i) != next || w.IDs[i] != tokens[next].ID {
					t.Fatalf("%d tokens: token %d is out of place", n, next)
				}
			}
			if len(w.IDs) > 64 || w.First > 0 && w.From == 1 {
				t.Fatalf("%d tokens: %+v is too long, or has no context", n, w)
			}
		}
		if next != n || len(windows) == 0 {
			t.Fatalf("%d tokens: %d are owned, by %d windows", n, next, len(windows))
		}
	}
}

// Labelling joins windows after the graph has run. Training gives the graph all of them at once.
func TestJoinedWindowsAreOneSoftmax(t *testing.T) {
	m, d := tiny("a", "b", "c"), processor(t, true)
	r := report.Report{Text: references(t)[0].Text}
	e := m.Encoders[0]
	splitter := must(NewSplitter(e))
	defer splitter.Close()
	_, windows := splitter.Split(r)
	n := len(windows)
	ids, lengths, member := make([]int32, n*64), make([]int32, n), slices.Repeat([]float32{Hidden}, n*64)
	for row, w := range windows {
		lengths[row] = int32(copy(ids[row*64:], w.IDs))
		member[row*64] = 0
		clear(member[row*64:][w.From:w.To])
	}
	weights := must(upload(d, m.AllWeights(), func(string) bool { return false }))
	whole := d.Func(func(g *device.Graph, in []*graph.Node) (logits []*graph.Node) {
		p, network := weights.params(g), Network{Graph: g}
		tokens := Tokens{IDs: in[0], Positions: graph.Iota(in[0].Graph(), in[0].Shape(), 1), Lengths: in[1]}
		states := network.Encode(e, p.Encoder(0), tokens, 2)
		for i, c := range m.Categories {
			_, _, vector := network.Pool(c.Head, p.Head(i), graph.Reshape(states[c.Head.Layer], 1, n*64, -1), graph.Reshape(tokens.Positions, 1, -1), in[2])
			logit, _ := network.Classify(c.Head, p.Head(i), vector)
			logits = append(logits, logit)
		}
		return logits
	})
	want := must(whole.Floats(device.NewArray(ids, n, 64), device.NewArray(lengths, n), device.NewArray(member, 1, 1, n*64)))
	for i, got := range predict(t, m, r)[0] {
		if n < 3 || !(math.Abs(got.Score-Sigmoid(float64(want[i][0]))) < 1e-5) {
			t.Errorf("%s over %d windows: got %v, want %v", got.Category, n, got.Score, Sigmoid(float64(want[i][0])))
		}
	}
}

func TestOnlyASteeredEncoderSkipsUnreadLines(t *testing.T) {
	m := tiny("a")
	headed := report.Report{Text: "Ward 9. The brain is normal.", Unread: []report.Span{{Start: 0, End: 7}}}
	for _, steered := range []bool{false, true} {
		m.Encoders[0].Steered = steered
		got := predict(t, m, headed, report.Report{Text: headed.Text[8:]})
		if skipped := math.Abs(got[0][0].Score-got[1][0].Score) < 1e-6; skipped != steered {
			t.Errorf("steered %t, skipped %t", steered, skipped)
		}
	}
}

func TestHighlightsAreWholeWords(t *testing.T) {
	text := "Sjögren microhaemorrhage."
	got := predict(t, tiny("a", "b"), report.Report{Text: text})[0]
	var words []string
	for _, h := range got[0].Attention {
		words = append(words, text[h.Start:h.End])
	}
	if !slices.Equal(words, []string{"Sjögren", "microhaemorrhage", "."}) || got[1].Attention != nil {
		t.Errorf("got %q, and %v for the [CLS] head", words, got[1].Attention)
	}
}

func TestImplicationRunsThroughAChain(t *testing.T) {
	categories := []Category{
		{Category: report.Category{Name: "abnormal", Threshold: 0.5}},
		{Category: report.Category{Name: "mass", Threshold: 0.4, Implies: []string{"abnormal"}}},
		{Category: report.Category{Name: "glioma", Threshold: 0.2, Implies: []string{"mass", "absent"}}},
	}
	evidence := []report.Highlight{{Weight: 1}}
	row := []report.Prediction{{Score: 0.1}, {Score: 0.1}, {Score: 0.3, Label: true, Attention: evidence}}
	imply(categories, row)
	for i, score := range []float64{0.5, 0.4, 0.3} {
		if !reflect.DeepEqual(row[i], report.Prediction{Score: score, Label: true, Attention: evidence}) {
			t.Errorf("%s: %+v", categories[i].Name, row[i])
		}
	}
}

func TestWithLeavesOtherCategoriesAlone(t *testing.T) {
	base, r := tiny("a", "b"), report.Report{Text: "The brain is normal."}
	before := predict(t, base, r)[0]
	shared := &Model{Encoders: base.Encoders, Categories: tiny("c").Categories}
	for encoders, other := range map[int]*Model{1: shared, 2: tiny("c", "b")} {
		joined := base.With(other)
		after := predict(t, joined, r)[0]
		if len(joined.Encoders) != encoders || len(after) != 3 || after[2].Category != "c" || math.Abs(after[0].Score-before[0].Score) > 1e-6 {
			t.Errorf("%d encoders, %+v", len(joined.Encoders), after)
		}
	}
}

func written(t *testing.T, m *Model) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := m.Write(&file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestFileKeepsTheWholeModel(t *testing.T) {
	want := tiny("a", "b", "c")
	file := written(t, want)
	if got := must(Read(bytes.NewReader(file), int64(len(file)))); !reflect.DeepEqual(got, want) {
		t.Error("the model that was read differs from the one that was written")
	}
}

func TestDamageIsNeverMissed(t *testing.T) {
	want := tiny("a")
	file, random := written(t, want), rand.New(rand.NewPCG(2, 2))
	for i := range 200 {
		damaged := slices.Clone(file)
		if at := random.IntN(len(file)); i%2 == 0 {
			damaged = damaged[:at]
		} else {
			damaged[at] ^= 1 << random.IntN(8)
		}
		if got, err := Read(bytes.NewReader(damaged), int64(len(damaged))); err != nil {
			wantError(t, err, "damaged")
		} else if !reflect.DeepEqual(got, want) {
			t.Fatalf("damage %d changed the model in silence", i)
		}
	}
}
