//go:build goexperiment.simd

package avx2

import (
	"slices"
	"sync"
)

// combine sets out[r] to the sum over i < n of a[r*rowStride + i*step] times b[i], for four rows r. The strides are in bytes.
//
//go:noescape
func combine(a *float32, rowStride, step int, b *lanes, n int, out *lanes)

// exponentiate makes each of n rows the exponential of its distance from the largest, lane by lane, and gives 1 over their sum.
//
//go:noescape
func exponentiate(rows *lanes, n int, inverse *lanes)

// lanes hold one number for each of 16 queries. With the queries side by side, softmax needs no sums across a register.
type lanes [16]float32

const combineRows = 4

// head is one attention head of one window. Token i starts at i times the stride.
type head struct {
	query, key, value, out []float32
	queryStride, keyStride int
	tokens, width          int
	scale                  float32
}

type scratch struct {
	keys, values []float32
	lanes        []lanes
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// attend answers the queries from one index up to another.
func (h head) attend(from, to int) {
	s, _ := scratches.Get().(*scratch)
	defer scratches.Put(s)
	s.keys, s.values = s.keys[:0], s.values[:0]
	for i := range h.tokens { // Where they lie, every token's would fall in the same few lines of the cache.
		s.keys, s.values = append(s.keys, h.key[i*h.keyStride:][:h.width]...), append(s.values, h.value[i*h.keyStride:][:h.width]...)
	}
	s.lanes = slices.Grow(s.lanes[:0], h.width+h.tokens)
	turned, weights := s.lanes[:h.width], s.lanes[h.width:h.width+h.tokens]
	var inverse lanes
	for ; from < to; from += len(inverse) {
		queries := min(len(inverse), to-from)
		clear(turned)
		for q := range queries {
			for i, x := range h.query[(from+q)*h.queryStride:][:len(turned)] {
				turned[i][q] = x * h.scale
			}
		}
		for i := 0; i < h.tokens; i += combineRows {
			first := min(i, h.tokens-combineRows)
			combine(&s.keys[first*h.width], h.width*floatSize, floatSize, &turned[0], h.width, &weights[first])
		}
		exponentiate(&weights[0], h.tokens, &inverse)
		for i := 0; i < h.width; i += combineRows {
			combine(&s.values[i], floatSize, h.width*floatSize, &weights[0], h.tokens, &turned[i])
		}
		for q, share := range inverse[:queries] {
			out := h.out[(from+q)*h.queryStride:][:len(turned)]
			for i := range out {
				out[i] = turned[i][q] * share
			}
		}
	}
}
