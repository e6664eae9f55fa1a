//go:build goexperiment.simd

package avx2

import (
	"sync"
	"unsafe"

	_ "github.com/gomlx/compute/gobackend" // its kernels register first
)

// compute chooses its kernels from a registry that it does not export. This file links to it, and so mirrors
// internal/gobackend/quantizeddense_arch.go of that module at this version. A test fails when go.mod moves on.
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
)

//go:linkname getMultiplier github.com/gomlx/compute/internal/gobackend.GetQuantizedPanelGEMMArchDispatcher
func getMultiplier() multiplier

//go:linkname setMultiplier github.com/gomlx/compute/internal/gobackend.SetQuantizedPanelGEMMArchDispatcher
func setMultiplier(priority int, m multiplier)

//go:linkname getRounder github.com/gomlx/compute/internal/gobackend.GetQuantizeSymmetricInt8ActivationsArchDispatcher
func getRounder() rounder

//go:linkname setRounder github.com/gomlx/compute/internal/gobackend.SetQuantizeSymmetricInt8ActivationsArchDispatcher
func setRounder(priority int, r rounder)

//go:linkname hasAVX2 github.com/gomlx/compute/internal/gobackend.IsAVX2Allowed
var hasAVX2 bool

//go:linkname hasVNNI github.com/gomlx/compute/internal/gobackend.IsAVX512VNNIAllowed
var hasVNNI bool

// Install puts the kernels in compute's registry if this processor gains by them, and says whether it does.
func Install() bool { return install() }

var install = sync.OnceValue(func() bool {
	if !hasAVX2 || hasVNNI {
		return false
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
	return true
})

func takes(block, depth int) bool { return block == Block && depth%pair == 0 }
