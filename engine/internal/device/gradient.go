package device

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"
)

// backward turns the gradient of an operation's result into those of its inputs.
type backward func(dy compute.Value) ([]compute.Value, error)

// GoMLX v0.27 has no gradients for fused operations, and its gradient of a
// matrix product multiplies out an M x N x K tensor. So each operation in this
// file records its own when it is built.
func init() {
	for _, t := range []graph.NodeType{
		graph.NodeTypeDotGeneral, graph.NodeTypeFusedDense, graph.NodeTypeFusedGelu, graph.NodeTypeFusedLayerNorm,
	} {
		graph.VJPRegistration[t] = recordedGradient
	}
	graph.VJPRegistration[graph.NodeTypeFusedSoftmax] = softmaxGradient
}

func recordedGradient(node *graph.Node, dy []*graph.Node, _ shapes.Shape) []*graph.Node {
	g := node.Graph()
	values := must(functionOf(g).backward[valueOf(node)](valueOf(dy[0])))
	nodes := make([]*graph.Node, len(values))
	for i, v := range values {
		nodes[i] = nodeOf(g, v)
	}
	return nodes
}

// softmaxGradient is for the last axis, which is all that Graph.Softmax offers.
func softmaxGradient(y *graph.Node, dy []*graph.Node, _ shapes.Shape) []*graph.Node {
	mean := graph.ReduceAndKeep(graph.Mul(y, dy[0]), graph.ReduceSum, -1)
	return []*graph.Node{graph.Mul(y, graph.Sub(dy[0], mean))}
}

func (f *function) FusedSoftmax(x value, axis int) (value, error) { return f.to.FusedSoftmax(x, axis) }

// DotGeneral takes only stacks of matrices, [batch, a, b], the layout that its gradient is written for.
func (f *function) DotGeneral(x value, xSum, xBatch []int, y value, ySum, yBatch []int, _ backends.DotGeneralConfig) (value, error) {
	for _, operand := range []value{x, y} {
		shape, err := f.to.Shape(operand)
		if err != nil {
			return nil, err
		}
		if shape.Rank() != 3 || len(xSum) != 1 || !slices.Equal(xBatch, []int{0}) || !slices.Equal(yBatch, []int{0}) {
			return nil, fmt.Errorf("a matrix product of %s over axes %v and %v is not supported", shape, xSum, ySum)
		}
	}
	product := func(a compute.Value, aSum int, b compute.Value, bSum int) (compute.Value, error) {
		return f.to.DotGeneral(a, []int{aSum}, xBatch, b, []int{bSum}, yBatch, compute.DotGeneralConfig{})
	}
	// If the left operand is summed over its rows, the processor transposes both. Where
	// it is attention's large square, transposing the other and the result is far less work.
	gradient := func(a compute.Value, aSum int, b compute.Value, bSum int) (compute.Value, error) {
		if aSum == 2 || must(f.to.Shape(a)).Size() <= must(f.to.Shape(b)).Size() {
			return product(a, aSum, b, bSum)
		}
		if bSum == 1 {
			b = must(f.to.Transpose(b, 0, 2, 1))
		}
		return f.to.Transpose(must(product(b, 2, a, aSum)), 0, 2, 1)
	}
	// operand is the gradient of the operand that sums over axis sum. dz's axis dzSum is the other's free axis.
	operand := func(sum int, dz compute.Value, dzSum int, other compute.Value, otherSum int) (compute.Value, error) {
		if sum == 2 {
			return gradient(dz, dzSum, other, 3-otherSum)
		}
		return gradient(other, 3-otherSum, dz, dzSum)
	}
	z, err := product(x, xSum[0], y, ySum[0])
	f.backward[z] = func(dz compute.Value) ([]compute.Value, error) {
		dx, xErr := operand(xSum[0], dz, 2, y, ySum[0])
		dy, yErr := operand(ySum[0], dz, 1, x, xSum[0])
		return []compute.Value{dx, dy}, errors.Join(xErr, yErr)
	}
	return z, err
}

// FusedDense takes its weight as [out, in], as checkpoints store it, where GoMLX's own layers have [in, out].
func (f *function) FusedDense(x, weight, bias value, activation backends.ActivationType) (value, error) {
	config := compute.DenseConfig{WeightLayout: compute.DenseLayoutOutputsInput}
	if activation == backends.ActivationGelu {
		config.Activation = exactGelu()
	}
	y, err := f.to.FusedDense(x, weight, bias, config)
	f.backward[y] = func(dy compute.Value) ([]compute.Value, error) {
		dx, dWeight, dBias, err := f.to.FusedDenseVJP(x, weight, bias, y, dy, config)
		return []compute.Value{dx, dWeight, dBias}, err
	}
	return y, err
}

func (f *function) FusedGelu(x value, _ bool) (value, error) {
	y, err := f.to.FusedActivation(x, exactGelu())
	f.backward[y] = func(dy compute.Value) ([]compute.Value, error) {
		dx, err := f.to.FusedActivationVJP(y, x, dy, exactGelu())
		return []compute.Value{dx}, err
	}
	return y, err
}

func (f *function) FusedLayerNorm(x value, axes []int, epsilon float64, gain, bias value) (value, error) {
	config := compute.FusedLayerNormConfig{Axes: axes, Epsilon: epsilon}
	y, err := f.to.FusedLayerNorm(x, gain, bias, config)
	f.backward[y] = func(dy compute.Value) ([]compute.Value, error) {
		dx, dGain, dBias, err := f.to.FusedLayerNormVJP(x, dy, gain, bias, config)
		return []compute.Value{dx, dGain, dBias}, err
	}
	return y, err
}

func exactGelu() compute.ActivationConfig {
	return compute.ActivationConfig{Type: compute.ActivationGelu}
}
