package device

import (
	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/pkg/core/graph"

	"radlabel/engine/internal/device/avx2"
)

// backendBlock suits the back end's own kernels, which smaller blocks slow down.
const backendBlock = 128

// NewScales gives the scales of an int8 matrix, one for each row, the form that Int8Dense takes.
//
// The back end rounds the activations in the blocks that these scales have, so each is repeated along its row.
// With one block for a whole row, BERT-base's few large activations would coarsen all the others.
func NewScales(scales []float32, width int) Array {
	blocks := 1
	if avx2.Serves(width) {
		blocks = width / avx2.Block
	} else if width%backendBlock == 0 {
		blocks = width / backendBlock
	}
	repeated := make([]float32, len(scales)*blocks)
	for i := range repeated {
		repeated[i] = scales[i/blocks]
	}
	return NewArray(repeated, len(scales), blocks)
}

// Int8Dense is Dense in integers, with no gradient. Its scales come from NewScales.
func (g *Graph) Int8Dense(x, weight, scales, bias *graph.Node, gelu bool) *graph.Node {
	config := compute.FusedQuantizedDenseConfig{
		WeightQuantization: &compute.Quantization{
			Scheme: compute.QuantLinear, Scale: valueOf(scales), BlockAxis: 1, BlockSize: weight.Shape().Dim(1) / scales.Shape().Dim(1),
		},
		QuantizedMatmul: true,
		WeightLayout:    compute.DenseLayoutOutputsInput,
	}
	if gelu {
		config.Activation = exactGelu()
	}
	return nodeOf(g.graph, must(g.adapter.main.to.FusedQuantizedDense(valueOf(x), valueOf(weight), valueOf(bias), config)))
}
