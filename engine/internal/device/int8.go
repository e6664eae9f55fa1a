package device

import (
	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/pkg/core/graph"

	"radlabel/engine/internal/device/avx2"
)

// NewScales gives the scales of an int8 matrix, one for each row, the form that Int8Dense takes.
//
// The back end rounds the activations in the blocks that these scales have, so for our AVX2 kernel each is
// repeated along its row.
func NewScales(scales []float32, width int) Array {
	if !avx2.Serves(width) {
		return NewArray(scales, len(scales), 1)
	}
	blocks := width / avx2.Block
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
