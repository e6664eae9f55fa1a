package model

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
)

// Weights are tensors by name. A tensor is never changed once it is made.
type Weights map[string]*Tensor

// Tensor is float32 numbers, or a matrix of int8 with one scale for each row.
type Tensor struct {
	Dims  []int
	Float []float32
	Int8  []int8
	Scale []float32
}

// Names returns the tensors' names in a fixed order.
func (w Weights) Names() []string { return slices.Sorted(maps.Keys(w)) }

// Floats returns the tensor's numbers. The caller does not change them.
func (t *Tensor) Floats() []float32 {
	if t.Int8 == nil {
		return t.Float
	}
	floats := make([]float32, len(t.Int8))
	width := t.Dims[1]
	for row, scale := range t.Scale {
		for i := row * width; i < (row+1)*width; i++ {
			floats[i] = float32(t.Int8[i]) * scale
		}
	}
	return floats
}

// minQuantised is the size of the smallest matrix that is worth rounding.
const minQuantised = 1024

// Quantised returns the weights with their large matrices in int8.
func (w Weights) Quantised() Weights {
	rounded := maps.Clone(w)
	for name, t := range w {
		if len(t.Dims) == 2 && len(t.Float) >= minQuantised {
			rounded[name] = t.quantised()
		}
	}
	return rounded
}

func (t *Tensor) quantised() *Tensor {
	q := &Tensor{Dims: t.Dims, Int8: make([]int8, 0, len(t.Float))}
	for row := range slices.Chunk(t.Float, t.Dims[1]) {
		scale := max(slices.Max(row), -slices.Min(row), 1e-20) / math.MaxInt8
		q.Scale = append(q.Scale, scale)
		for _, x := range row {
			q.Int8 = append(q.Int8, int8(math.Round(float64(x/scale))))
		}
	}
	return q
}

// shapes lists the tensors that a part of the network needs.
type shapes map[string][]int

func (s shapes) dense(name string, in, out int) {
	s[name+".weight"], s[name+".bias"] = []int{out, in}, []int{out}
}

func (s shapes) vectors(name string, width int, parts ...string) {
	for _, part := range parts {
		s[name+"."+part] = []int{width}
	}
}

func (e Encoder) shapes() shapes {
	hidden := e.Size.Hidden
	s := shapes{"words": {e.Size.Words, hidden}}
	if e.Kind == Word2Vec {
		return s
	}
	s["positions"] = []int{e.Size.Positions, hidden}
	s.vectors("norm", hidden, "gain", "bias")
	for i := range e.Size.Layers {
		layer := layerName(i)
		for _, name := range []string{"query", "key", "value", "mix"} {
			s.dense(layer+name, hidden, hidden)
		}
		s.dense(layer+"up", hidden, e.Size.Intermediate)
		s.dense(layer+"down", e.Size.Intermediate, hidden)
		s.vectors(layer+"mix_norm", hidden, "gain", "bias")
		s.vectors(layer+"down_norm", hidden, "gain", "bias")
	}
	return s
}

func (h Head) shapes(hidden int) shapes {
	s := shapes{}
	if h.Pooling == PoolAttention {
		s.dense("project", hidden, h.Width)
		s["context"] = []int{1, h.Width}
	}
	in := hidden
	for i, out := range h.Inner {
		s.dense(layerName(i)+"dense", in, out)
		s.vectors(layerName(i)+"norm", out, "gain", "bias", "mean", "variance")
		in = out
	}
	s.dense("out", in, 1)
	return s
}

func layerName(i int) string { return fmt.Sprintf("layer.%d.", i) }

// IsStatistic says whether a tensor is a running statistic of batch
// normalisation, which training measures and does not optimise.
func IsStatistic(name string) bool {
	return strings.HasSuffix(name, ".mean") || strings.HasSuffix(name, ".variance")
}

// IsEmbedding says whether a tensor is a table of word or position vectors.
func IsEmbedding(name string) bool {
	return strings.HasSuffix(name, ".words") || strings.HasSuffix(name, ".positions")
}

// IsEncoder says whether a tensor, named as by Model.AllWeights, is an encoder's.
func IsEncoder(name string) bool { return strings.HasPrefix(name, "encoders.") }

func (w Weights) check(want shapes) error {
	for _, name := range slices.Sorted(maps.Keys(want)) {
		t, ok := w[name]
		if !ok {
			return fmt.Errorf("the tensor %s is missing", name)
		}
		if !slices.Equal(t.Dims, want[name]) {
			return fmt.Errorf("the tensor %s has shape %v, not %v", name, t.Dims, want[name])
		}
	}
	return nil
}

// Randomise gives the encoder untrained weights.
func (e *Encoder) Randomise(random *rand.Rand) { e.Weights = e.shapes().random(random) }

// Randomise gives the head untrained weights, for an encoder of that width.
func (h *Head) Randomise(hidden int, random *rand.Rand) {
	h.Weights, h.Slope, h.Offset = h.shapes(hidden).random(random), 1, 0
}

func (s shapes) random(random *rand.Rand) Weights {
	w := Weights{}
	for _, name := range slices.Sorted(maps.Keys(s)) {
		dims := s[name]
		draw := func() float64 { return 0 }
		switch {
		case name == "context": // The paper's u.
			draw = func() float64 { return 0.05 * random.NormFloat64() }
		case len(dims) == 2: // As torch.nn.Linear does.
			draw = func() float64 { return (2*random.Float64() - 1) / math.Sqrt(float64(dims[1])) }
		case strings.HasSuffix(name, ".gain"), strings.HasSuffix(name, ".variance"):
			draw = func() float64 { return 1 }
		}
		t := &Tensor{Dims: dims, Float: make([]float32, count(dims))}
		for i := range t.Float {
			t.Float[i] = float32(draw())
		}
		w[name] = t
	}
	return w
}

func count(dims []int) int {
	n := 1
	for _, dim := range dims {
		n *= dim
	}
	return n
}

// Cut returns the encoder without the layers after that many.
func (e Encoder) Cut(layers int) Encoder {
	e.Size.Layers, e.Weights = layers, maps.Clone(e.Weights)
	wanted := e.shapes()
	maps.DeleteFunc(e.Weights, func(name string, _ *Tensor) bool { return wanted[name] == nil })
	return e
}
