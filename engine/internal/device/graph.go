package device

import (
	"math"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/pkg/core/graph"
)

// Graph is a GoMLX graph that is being built. Its methods are the fused
// operations of gomlx/compute. Like GoMLX's own, they panic on an error.
type Graph struct {
	graph   *graph.Graph
	adapter *adapter
	exact   bool
}

func newGraph(d *Device) *Graph {
	a := newAdapter(d.backend)
	return &Graph{graph.NewGraph(a, "radlabel"), a, d.Exact}
}

// Constant makes a tensor part of the graph. All graphs get the same constant,
// because the back end keeps a repacked copy of the weights for each constant.
// An int8 matrix is given away, so that the repacked copy is the only one.
func (g *Graph) Constant(t *Tensor) *graph.Node {
	t.once.Do(func() {
		t.constant = must(g.adapter.main.to.ConstantFromBuffer(t.buffer, t.shape.DType == dtypes.Int8))
	})
	return nodeOf(g.graph, t.constant)
}

// Dense returns x·weightᵀ + bias for a weight of shape [out, in], through a
// GELU if asked. With GELU it has no gradient: use Gelu after it.
func (g *Graph) Dense(x, weight, bias *graph.Node, gelu bool) *graph.Node {
	if gelu && g.exact {
		return g.Gelu(g.Dense(x, weight, bias, false))
	}
	if gelu {
		return graph.BackendFusedDense(x, weight, bias, backends.ActivationGelu)
	}
	return graph.BackendFusedDense(x, weight, bias, backends.ActivationNone)
}

// Gelu is the GELU of erf, not of tanh. The fused AVX2 kernel is off by up to 4e-6,
// which twelve layers turn into 2e-3, so an exact device spells it out.
func (g *Graph) Gelu(x *graph.Node) *graph.Node {
	if !g.exact {
		return graph.BackendFusedGelu(x, true)
	}
	return graph.Mul(graph.MulScalar(x, 0.5), graph.OnePlus(graph.Erf(graph.MulScalar(x, 1/math.Sqrt2))))
}

// LayerNorm normalises the last axis.
func (g *Graph) LayerNorm(x, gain, bias *graph.Node, epsilon float64) *graph.Node {
	return graph.BackendFusedLayerNorm(x, []int{x.Rank() - 1}, epsilon, gain, bias)
}

// Softmax normalises the last axis.
func (g *Graph) Softmax(x *graph.Node) *graph.Node { return graph.BackendFusedSoftmax(x, x.Rank()-1) }

// Attention is scaled dot-product attention over [rows, tokens, heads, width],
// with no gradient. Only the first lengths[i] tokens of row i take part.
func (g *Graph) Attention(query, key, value, lengths *graph.Node) *graph.Node {
	config := &compute.ScaledDotProductAttentionConfig{QuerySeqLen: valueOf(lengths), KeyValueSeqLen: valueOf(lengths)}
	out, _, err := g.adapter.main.to.FusedScaledDotProductAttention(
		valueOf(query), valueOf(key), valueOf(value), compute.AttentionAxesLayoutBSHD, config)
	return nodeOf(g.graph, must(out, err))
}

// Dropout zeroes a share of x and scales up the rest. The random state is three
// uint64s; the second result is the state for the next call.
func (g *Graph) Dropout(x, state *graph.Node, share float64) (dropped, next *graph.Node) {
	shape := shapes.Make(dtypes.Uint32, x.Shape().Dimensions...)
	nextState, bits, err := g.adapter.main.to.RNGBitGenerator(valueOf(state), shape, compute.RNGPhilox)
	keep := graph.GreaterOrEqual(nodeOf(g.graph, must(bits, err)), graph.Const(g.graph, uint32(share*math.MaxUint32)))
	return graph.Mul(x, graph.MulScalar(graph.ConvertDType(keep, x.DType()), 1/(1-share))), nodeOf(g.graph, nextState)
}

// valueOf and nodeOf cross between GoMLX's nodes and compute's values, which
// v0.27 keeps private. Identity hands its operand to the back end and wraps
// whatever comes back, so it serves as the way through in both directions.
func valueOf(n *graph.Node) compute.Value {
	f := functionOf(n.Graph())
	graph.Identity(n)
	return f.passed
}

func nodeOf(g *graph.Graph, v compute.Value) *graph.Node {
	carrier := graph.Const(g, float32(0))
	functionOf(g).substitute = v
	return graph.Identity(carrier)
}

func functionOf(g *graph.Graph) *function {
	a, ok := g.Backend().(*adapter)
	if !ok {
		panic("the graph belongs to another back end")
	}
	return a.main
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
