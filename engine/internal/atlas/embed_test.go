package atlas

import (
	"bytes"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"radlabel/engine/internal/device"
	"radlabel/engine/internal/model"
	"radlabel/engine/internal/terms"
	"radlabel/engine/internal/tokenize"
	"radlabel/engine/report"
	"radlabel/resources"
)

func compact() *model.Model {
	file := must(resources.Models.ReadFile("models/compact.radmodel"))
	return must(model.Read(bytes.NewReader(file), int64(len(file))))
}

// tiny has a random head for each pooling, named after it, on the tiny BERT.
func tiny() *model.Model {
	e := must(model.ReadBERT("../model/testdata/tinybert", "tiny"))
	e.Window, e.Steered = 32, true
	m := &model.Model{Encoders: []model.Encoder{e}}
	for _, pooling := range []string{model.PoolAttention, model.PoolCLS, model.PoolMean} {
		h := model.Head{Layer: 1, Pooling: pooling, Width: 8}
		h.Randomise(e.Size.Hidden, rand.New(rand.NewPCG(1, 1)))
		m.Categories = append(m.Categories, model.Category{Category: report.Category{Name: pooling}, Head: h})
	}
	return m
}

func embedder(tb testing.TB, m *model.Model, arrangement string) *Embedder {
	d := must(device.Processor(false))
	tb.Cleanup(d.Close)
	e := must(NewEmbedder(d, m, arrangement))
	tb.Cleanup(e.Close)
	return e
}

func embed(tb testing.TB, e *Embedder, batches ...[]report.Report) []float32 {
	for _, batch := range batches {
		if err := e.Add(tb.Context(), batch); err != nil {
			tb.Fatal(err)
		}
	}
	return e.Vectors()
}

func reportsOf(texts ...string) (reports []report.Report) {
	for _, text := range texts {
		reports = append(reports, report.Report{Text: text})
	}
	return reports
}

func near(a, b []float32) bool {
	return slices.EqualFunc(a, b, func(x, y float32) bool { return math.Abs(float64(x-y)) < 1e-3 })
}

func TestBatchesDoNotChangeTheVectors(t *testing.T) {
	reports := reportsOf("A cyst.", "", "No cyst.", "… 12 €", strings.Repeat("A large cyst and an old infarct. ", 20), "Infarct")
	for _, arrangement := range []string{"", model.PoolAttention, model.PoolCLS, model.PoolMean} {
		together := embed(t, embedder(t, tiny(), arrangement), reports)
		apart := embed(t, embedder(t, tiny(), arrangement), reports[:1], nil, reports[1:])
		if len(together) != len(reports)*Width || !near(together, apart) {
			t.Errorf("arranged by %q, the vectors differ or are not numbers", arrangement)
		}
	}
}

func TestDeniedAndUnreadWordsAreLeftOut(t *testing.T) {
	e := embedder(t, tiny(), "")
	embed(t, e, []report.Report{{Text: "Cyst. No infarct. Cysts. Signed Smith", Unread: []report.Span{{Start: 25, End: 37}}}})
	if words := e.sketches[0].words; len(words) != 1 || words[0].term != e.reader.Mentions("cyst")[0].Term {
		t.Errorf("the words are %v", words)
	}
}

func TestAWordOfTheHistoryCountsOnlyIfItIsStriking(t *testing.T) {
	r := report.Report{Text: "Tumour, cyst. Infarct.", Sections: []report.Section{{Span: report.Span{End: 13}, Name: "history"}}}
	e := &Embedder{reader: terms.NewReader()}
	var tokens []tokenize.Token
	for _, m := range e.reader.Mentions(r.Text) {
		tokens = append(tokens, tokenize.Token{Span: m.Span})
	}
	words := e.attended(r, tokens, []model.Reading{{Attention: []float32{0.01, 0.98, 0.01}}})
	if len(words) != 2 || words[0].term != 1 || words[1].term != 2 {
		t.Errorf("the words are %v", words)
	}
}

func TestACategoryIsReadByItsOwnEncoder(t *testing.T) {
	alone, both := tiny(), tiny()
	alone.Encoders[0].Randomise(rand.New(rand.NewPCG(2, 2)))
	alone.Categories = alone.Categories[:1]
	both = both.With(alone)
	rest := tiny()
	rest.Categories = rest.Categories[1:]
	reports := reportsOf("A cyst.", "A large cyst.", "Normal.")
	for arrangement, m := range map[string]*model.Model{model.PoolAttention: alone, "": rest} {
		if !near(embed(t, embedder(t, both, arrangement), reports), embed(t, embedder(t, m, arrangement), reports)) {
			t.Errorf("arranged by %q, the other encoder changed the vectors", arrangement)
		}
	}
}

func TestAnUnknownArrangementIsRefused(t *testing.T) {
	if _, err := NewEmbedder(nil, tiny(), "gout"); err == nil || !strings.Contains(err.Error(), `"gout"`) {
		t.Errorf("the error is %v", err)
	}
}

func TestAStoppedBatchIsNotAdded(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	e := embedder(t, tiny(), "")
	if err := e.Add(ctx, reportsOf("A cyst.")); err == nil || len(e.Vectors()) != 0 {
		t.Errorf("the error is %v, and there are %d numbers", err, len(e.Vectors()))
	}
}

func TestMapsOfFewOrIdenticalReports(t *testing.T) {
	for _, n := range []int{0, 1, 2, 1000} {
		reports := slices.Repeat(reportsOf("A large cyst."), n)
		points := must(Layout(t.Context(), embed(t, embedder(t, tiny(), ""), reports), Width, 1, nil))
		places := map[Point]bool{}
		for _, p := range points {
			places[p] = true
		}
		if len(points) != n || len(places) != n {
			t.Errorf("%d reports gave %d points in %d places", n, len(points), len(places))
		}
		want := 0
		if n < minCluster {
			want = -1
		}
		if clusters := Clusters(points); !slices.Equal(clusters, slices.Repeat([]int{want}, n)) {
			t.Errorf("%d reports gave the clusters %v", n, clusters)
		}
	}
}

func TestDiseasesOfOneLabelPartOnTheMap(t *testing.T) {
	if !device.VectorKernels {
		t.Skip("the compact model is too slow without GOEXPERIMENT=simd")
	}
	diseases := []string{"schwannoma", "lipoma", "glioma", "metastasis"}
	var reports []report.Report
	for _, frame := range []string{
		"There is a left-sided @.", "A small @ is unchanged. No hydrocephalus.", "Old right frontal infarct. Probable @.",
		"The ventricles are normal. Known @, 12 mm.", "Mild atrophy and a large @.", "Sinus disease. The @ has grown.",
	} {
		for _, disease := range diseases {
			reports = append(reports, report.Report{Text: strings.Replace(frame, "@", disease, 1)})
		}
	}
	points := must(Layout(t.Context(), embed(t, embedder(t, compact(), "mass"), reports), Width, 1, nil))
	clusters := Clusters(points)
	for i, cluster := range clusters {
		if cluster < 0 || slices.Index(clusters, cluster) != i%len(diseases) {
			t.Fatalf("the clusters are %v", clusters)
		}
	}
}
