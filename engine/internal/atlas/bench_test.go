package atlas

import (
	"math/rand/v2"
	"slices"
	"testing"

	"radlabel/engine/internal/corpus"
	"radlabel/resources"
)

// BenchmarkLayout maps 130,000 distinct reports. To spare the encoder, each is
// put together from what it made of a report of the corpus and of up to three single findings.
func BenchmarkLayout(b *testing.B) {
	const n = 130_000
	set := must(corpus.Read(resources.Corpus, "corpus/validation"))
	var texts []string
	for _, r := range set.Reports {
		text, _ := r.Render()
		texts = append(texts, text)
	}
	for _, s := range set.Findings {
		texts = append(texts, s.Text)
	}
	e := embedder(b, compact(), "")
	embed(b, e, reportsOf(texts...))
	random := rand.New(rand.NewPCG(1, 1))
	sketches := make([]sketch, n)
	for i := range sketches {
		parts := []sketch{e.sketches[random.IntN(len(set.Reports))]}
		for range random.IntN(4) {
			parts = append(parts, e.sketches[len(set.Reports)+random.IntN(len(set.Findings))])
		}
		sketches[i] = blend(parts, random)
	}
	var vectors []float32
	for b.Loop() {
		vectors = vectorsOf(sketches)
		Clusters(must(Layout(b.Context(), vectors, Width, 1, func(float64, []Point) {})))
	}
	distinct := map[vector]bool{}
	for v := range slices.Chunk(vectors, Width) {
		distinct[vector(v)] = true
	}
	b.ReportMetric(float64(len(distinct)), "distinct")
}

// blend shares the attention between the parts by chance, and drops a fifth of their words.
func blend(parts []sketch, random *rand.Rand) sketch {
	whole := sketch{pooled: new(vector)}
	for _, part := range parts {
		share := (0.1 + random.Float32()) / float32(len(parts))
		for k, x := range part.pooled {
			whole.pooled[k] += share * x
		}
		for _, w := range part.words {
			if random.IntN(5) > 0 && !slices.ContainsFunc(whole.words, func(other attended) bool { return other.term == w.term }) {
				whole.words = append(whole.words, attended{w.term, w.attention * share * float32(random.ExpFloat64())})
			}
		}
	}
	whole.pooled.normalise()
	return whole
}
