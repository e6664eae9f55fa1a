package device

import (
	"slices"

	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/pkg/core/graph"

	"radlabel/engine/internal/device/avx2"
)

// NewScales gives the scales of an int8 matrix, one for each row, the form that Int8Dense takes.
//
// It repeats each along its row, because the back end rounds the activations in the blocks that the weights'
// scales have. BERT has a few very large activations, and each then coarsens its own block alone.
func NewScales(scales []float32, width int) Array {
	block := 128
	if avx2.Install() {
		block = avx2.Block
	}
	blocks := 1
	if width%block == 0 {
		blocks = width / block
	}
	var repeated []float32
	for i := range scales {
		repeated = append(repeated, slices.Repeat(scales[i:i+1], blocks)...)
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
