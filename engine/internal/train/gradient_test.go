package train

import (
	"math"
	"slices"
	"strings"
	"testing"

	"radlabel/engine/internal/device"
	"radlabel/engine/internal/model"
	"radlabel/engine/report"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func processor(t testing.TB) *device.Device {
	t.Helper()
	d := must(device.Processor(false))
	t.Cleanup(d.Close)
	return d
}

// tinyModel has narrow heads, so that tests are quick without the vector kernels.
func tinyModel(r Recipe, e model.Encoder, names ...string) *model.Model {
	var categories []report.Category
	for _, name := range names {
		categories = append(categories, report.Category{Name: name})
	}
	m := r.NewModel("tiny", e, categories)
	for i := range m.Categories {
		if h := &m.Categories[i].Head; len(h.Inner) == 2 {
			h.Inner = []int{16, 8}
			h.Randomise(e.Size.Hidden, r.random(streamHeads, i+1))
		}
	}
	return m
}

func tinyBERT() model.Encoder { return must(model.ReadBERT("../model/testdata/tinybert", "tiny")) }

// Each tensor is moved a little each way along its own gradient, and the loss must change by the gradient's norm.
func TestGradientsMatchFiniteDifferences(t *testing.T) {
	recipe := must(NewRecipe(Full, Attention, Setting{Hidden: 32}))
	recipe.Embeddings = true
	d, m := processor(t), tinyModel(recipe, tinyBERT(), "a", "b")
	m.Encoders[0].Window = 32
	for _, c := range m.Categories { // Lifted clear of ReLU's kink, where a finite difference means nothing.
		for _, name := range []string{"layer.0.norm.bias", "layer.1.norm.bias"} {
			bias := c.Head.Weights[name].Float
			for i := range bias {
				bias[i] = []float32{3, 3, -3}[i%3]
			}
		}
	}
	batch := madeUp(m, []int{5, 30, 12, 9, 20, 7})
	trainer := must(newTrainer(d, m, recipe, nil))
	defer trainer.close()
	out := must(trainer.gradients(batch, 1))
	for i, name := range trainer.trained {
		gradient, start := must(out[1+i].Floats()), trainer.state[name]
		var norm float64
		for _, g := range gradient {
			norm = math.Hypot(norm, float64(g))
		}
		const step = 4e-3
		lossAt := func(distance float64) float64 {
			moved := slices.Clone(must(start.Floats()))
			for j, g := range gradient {
				moved[j] += float32(distance * float64(g) / max(norm, 1e-12))
			}
			trainer.state[name] = must(d.Upload(device.NewArray(moved, start.Dims()...)))
			return float64(must(must(trainer.gradients(batch, 1))[0].Floats())[0])
		}
		slope := (lossAt(step) - lossAt(-step)) / (2 * step)
		trainer.state[name] = start
		if !(math.Abs(slope-norm) < 0.01*norm+3e-4) {
			t.Errorf("%s: the gradient's norm is %.5f, and the loss's slope along it %.5f", name, norm, slope)
		}
		// A constant added to every key, or just before batch normalisation, changes nothing.
		if inert := hasSuffix(name, "key.bias", "dense.bias", "layer.0.norm.bias", "layer.1.down_norm.bias"); !inert && norm < 1e-3 {
			t.Errorf("%s has no gradient", name)
		}
	}
}

func hasSuffix(name string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(s string) bool { return strings.HasSuffix(name, s) })
}

func BenchmarkStep(b *testing.B) {
	compact := model.BaseSize()
	compact.Hidden, compact.Intermediate, compact.Layers = 384, 1536, 6
	for name, size := range map[string]model.Size{"compact": compact, "base": model.BaseSize()} {
		b.Run(name, func(b *testing.B) {
			recipe := must(NewRecipe(Full, Attention, Setting{Hidden: size.Hidden}))
			_, speed, err := Trial(b.Context(), processor(b), model.Random(size), recipe, slices.Repeat([]int{256}, 8), 2*b.N)
			if err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(speed, "tokens/s")
		})
	}
}
