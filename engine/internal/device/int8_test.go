package device

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
)

// int8Product returns x·weightsᵀ/128 + bias from the device, and from plain arithmetic.
func int8Product(t *testing.T, x []float32, weights []int8, depth int) (got, want []float32) {
	d := must(Processor(false))
	defer d.Close()
	rows, columns := len(x)/depth, len(weights)/depth
	scales, bias := make([]float32, columns), make([]float32, columns)
	for i := range scales {
		scales[i], bias[i] = float32(1+i%3)/128, float32(i)/8
	}
	tensors := []*Tensor{must(d.Upload(NewArray(weights, columns, depth))), must(d.Upload(NewScales(scales, depth))), must(d.Upload(NewArray(bias, columns)))}
	f := d.Func(func(g *Graph, in []*graph.Node) []*graph.Node {
		return []*graph.Node{g.Int8Dense(in[0], g.Constant(tensors[0]), g.Constant(tensors[1]), g.Constant(tensors[2]), false)}
	})
	defer f.Close()
	out, err := f.Floats(NewArray(x, rows, depth))
	if err != nil {
		t.Fatal(err)
	}
	for i := range rows * columns {
		var sum float32
		for k, w := range weights[i%columns*depth:][:depth] {
			sum += x[i/columns*depth+k] * float32(w)
		}
		want = append(want, sum*scales[i%columns]+bias[i%columns])
	}
	return out[0], want
}

func relativeError(got, want []float32) float64 {
	var difference, norm float64
	for i := range want {
		difference, norm = math.Hypot(difference, float64(got[i]-want[i])), math.Hypot(norm, float64(want[i]))
	}
	return difference / norm
}

func randomProduct(rows, depth, columns int) (x []float32, weights []int8) {
	random := rand.New(rand.NewPCG(uint64(rows), uint64(depth)))
	for range rows * depth {
		x = append(x, float32(random.NormFloat64()))
	}
	for range columns * depth {
		weights = append(weights, int8(random.IntN(255)-127))
	}
	return x, weights
}

func TestInt8ProductsOfEveryShapeAreClose(t *testing.T) {
	for _, rows := range []int{1, 2, 3, 7, 100} {
		for _, depth := range []int{32, 64, 128, 192, 384, 768} {
			for _, columns := range []int{9, 16, 40} {
				x, weights := randomProduct(rows, depth, columns)
				if e := relativeError(int8Product(t, x, weights, depth)); !(e < 0.03) {
					t.Errorf("%d x %d x %d: an error of %.3f", rows, depth, columns, e)
				}
			}
		}
	}
}

func TestInt8SumsNeverOverflow(t *testing.T) {
	const depth = 256
	weights := slices.Concat(slices.Repeat([]int8{127}, 8*depth), slices.Repeat([]int8{-127}, 8*depth))
	for _, pattern := range [][]float32{{1}, {-1}, {0}, {1e20}, {1, 1, 0, 0}, {0, 0, -1, -1}, {1, 1, 1, 0.7}, {1, 0, 0, 0, 0, 0, 0, 0}, {-1, -0.3, 0.1, 0.1}} {
		if e := relativeError(int8Product(t, slices.Repeat(pattern, 3*depth/len(pattern)), weights, depth)); !(e < 0.05) {
			t.Errorf("activations %v: an error of %.3f", pattern, e)
		}
	}
}

func TestAnOutlierCoarsensOnlyItsOwnBlock(t *testing.T) {
	const depth = 768
	x, weights := randomProduct(1, depth, 64)
	x[0] = 1000
	for row := range slices.Chunk(weights, depth) {
		clear(row[:256])
	}
	if e := relativeError(int8Product(t, x, weights, depth)); !(e < 0.03) {
		t.Errorf("an error of %.3f", e)
	}
}

func TestAnInt8RowDoesNotDependOnItsNeighbours(t *testing.T) {
	const depth, columns = 384, 32
	x, weights := randomProduct(7, depth, columns)
	together, _ := int8Product(t, x, weights, depth)
	for row := range 7 {
		if alone, _ := int8Product(t, x[row*depth:][:depth], weights, depth); relativeError(alone, together[row*columns:][:columns]) > 1e-5 {
			t.Errorf("row %d differs", row)
		}
	}
}
