//go:build goexperiment.simd

package avx2

import (
	"unsafe"

	_ "github.com/gomlx/compute/gobackend" // its kernels register first
)

// compute chooses its kernels from a registry that it does not export. This file links to it, and so mirrors
// quantizeddense_arch.go and sdpa_arch.go of its internal/gobackend at this version. A test fails when go.mod moves on.
const mirrored = "v0.1.44"

// product is compute's QuantizedPanelGEMMConfig.
type product struct {
	_       unsafe.Pointer // the back end
	x       []int8         // [rows, depth]
	scales  []float32      // [rows, blocks, 2]
	panel   []uint8        // the weights plus 128, by strip and pair of blocks; each pair ends in 64 bytes of float16 scales
	bias    []float32
	out     []float32 // [rows, stride]
	rows    int
	stride  int
	first   int // the first of out's columns that the panel holds
	columns int
	depth   int
	blocks  int
	quads   int // in a block, of four activations each
	_       uint8
	_       float32
	_       bool
	then    func(in, out []float32) // the activation function, or nil
}

type (
	multiplier func(p *product)
	rounder    func(x []float32, rounded []int8, scales []float32, from, to, width, block, depth, blocks int)
	attender   func(query, key, value, out []float32, queryAt, keyAt, queryStride, keyStride, _ int,
		mask []float32, hidden []bool, _ int, bias []float32, _ int, _ []float32,
		group, from, to, keys, width int, scale float32, causal bool, realQueries, realKeys int) (done bool)
)

//go:linkname getMultiplier github.com/gomlx/compute/internal/gobackend.GetQuantizedPanelGEMMArchDispatcher
func getMultiplier() multiplier

//go:linkname setMultiplier github.com/gomlx/compute/internal/gobackend.SetQuantizedPanelGEMMArchDispatcher
func setMultiplier(priority int, m multiplier)

//go:linkname getRounder github.com/gomlx/compute/internal/gobackend.GetQuantizeSymmetricInt8ActivationsArchDispatcher
func getRounder() rounder

//go:linkname setRounder github.com/gomlx/compute/internal/gobackend.SetQuantizeSymmetricInt8ActivationsArchDispatcher
func setRounder(priority int, r rounder)

//go:linkname setAttender github.com/gomlx/compute/internal/gobackend.SetSDPAArchDispatcher
func setAttender(priority int, a attender)

//go:linkname hasAVX512 github.com/gomlx/compute/internal/gobackend.IsAVX512Allowed
var hasAVX512 bool

//go:linkname hasAVX2 github.com/gomlx/compute/internal/gobackend.IsAVX2Allowed
var hasAVX2 bool

//go:linkname hasVNNI github.com/gomlx/compute/internal/gobackend.IsAVX512VNNIAllowed
var hasVNNI bool

// Serves says whether products of this depth can come here.
func Serves(depth int) bool { return hasAVX2 && !hasVNNI && takes(Block, depth) }

func init() {
	if !hasAVX2 || hasVNNI {
		return
	}
	const priority = 100 // above all of compute's own
	theirMultiplier, theirRounder := getMultiplier(), getRounder()
	setRounder(priority, func(x []float32, rounded []int8, scales []float32, from, to, width, block, depth, blocks int) {
		if !takes(block, depth) {
			theirRounder(x, rounded, scales, from, to, width, block, depth, blocks)
			return
		}
		for row := from; row < to; row++ {
			roundRow(&x[row*depth], &rounded[row*depth], &scales[row*blocks*2], blocks)
		}
	})
	setMultiplier(priority, func(p *product) {
		if takes(4*p.quads, p.depth) {
			p.multiply()
		} else {
			theirMultiplier(p)
		}
	})
	if !hasAVX512 {
		setAttender(priority, attend)
	}
}

func takes(block, depth int) bool { return block == Block && depth%pair == 0 }

// attend leaves to compute whatever a BERT does not need.
func attend(query, key, value, out []float32, queryAt, keyAt, queryStride, keyStride, _ int,
	mask []float32, hidden []bool, _ int, bias []float32, _ int, _ []float32,
	group, from, to, keys, width int, scale float32, causal bool, realQueries, realKeys int,
) bool {
	keys = min(keys, realKeys)
	if len(mask)+len(hidden)+len(bias) > 0 || causal || group != 1 || width%combineRows != 0 || keys < combineRows {
		return false
	}
	head{query[queryAt:], key[keyAt:], value[keyAt:], out[queryAt:], queryStride, keyStride, keys, width, scale}.attend(from, min(to, realQueries))
	for padding := max(from, realQueries); padding < to; padding++ {
		clear(out[queryAt+padding*queryStride:][:width])
	}
	return true
}
