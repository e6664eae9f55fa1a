//go:build goexperiment.simd

package avx2

// roundRow rounds a row to int8, a block at a time. Block b's scale goes to scales[2b], and what undoes the
// weights' offset of 128, for the whole row, to scales[1].
//
//go:noescape
func roundRow(x *float32, rounded *int8, scales *float32, blocks int)

// multiplyTile gives three rows of one strip. The strides are in bytes.
//
//go:noescape
func multiplyTile(x *int8, xStride int, scales *float32, scaleStride int, weights *uint8, pairs int, bias, out *float32, outStride int)

const (
	tileRows  = 3
	cacheRows = 32 * tileRows // stay in the second-level cache while the strips pass
	pairBytes = pair*strip + 64
	floatSize = 4
)

func (p *product) multiply() {
	for from := 0; from < p.rows; from += cacheRows {
		to := min(from+cacheRows, p.rows)
		for column := 0; column < p.columns; column += strip {
			p.multiplyStrip(from, to, column)
		}
		for row := from; row < to && p.then != nil; row++ {
			out := p.out[row*p.stride+p.first:][:p.columns]
			p.then(out, out)
		}
	}
}

func (p *product) multiplyStrip(row, to, column int) {
	pairs, width := p.depth/pair, min(strip, p.columns-column)
	weights, scales := &p.panel[column/strip*pairs*pairBytes], 2*p.blocks
	var bias, spare [strip]float32
	if p.bias != nil {
		copy(bias[:], p.bias[column:][:width])
	}
	out := p.out[p.first+column:]
	for ; row+tileRows <= to && width == strip; row += tileRows {
		multiplyTile(&p.x[row*p.depth], p.depth, &p.scales[row*scales], scales*floatSize, weights, pairs, &bias[0], &out[row*p.stride], p.stride*floatSize)
	}
	for ; row < to; row++ { // With no strides, a tile is one row.
		multiplyTile(&p.x[row*p.depth], 0, &p.scales[row*scales], 0, weights, pairs, &bias[0], &spare[0], 0)
		copy(out[row*p.stride:], spare[:width])
	}
}
