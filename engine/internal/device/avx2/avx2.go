// Package avx2 gives gomlx/compute a faster int8 matrix product, and a faster attention, for x86 processors
// that have AVX2 but no AVX-512, as most office PCs do.
//
// Their one byte multiplication, VPMADDUBSW, sums in 16 bits, which two full products already overflow. compute
// therefore multiplies each weight in two halves, and is no faster than in float32. Here the activations are rounded so
// that no eight products can overflow, which takes five multiplications where compute takes sixteen. A transformer's
// activations are mostly far below their largest, so that costs little precision.
package avx2

const (
	// Block is how many activations of a row share a scale. A product comes here if its weights' scales are given
	// for blocks of this size, and are the same along each row. Any other is left to compute.
	Block = 64

	pair  = 2 * Block // compute packs weights two blocks at a time
	strip = 16        // and this many outputs side by side
)
