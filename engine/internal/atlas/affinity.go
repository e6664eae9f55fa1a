package atlas

import (
	"math"
	"slices"
)

// affinities turns each row's neighbours, nearest first, into symmetric links
// whose values add up to the number of rows: t-SNE's P, times n.
func (j *job) affinities(neighbours [][]link, perplexity float64) [][]link {
	j.each(len(neighbours), 256, j.done, func(from, to int) {
		for _, links := range neighbours[from:to] {
			calibrate(links, perplexity)
		}
	})
	sizes := make([]int, len(neighbours))
	for i, links := range neighbours {
		sizes[i] += len(links)
		for _, l := range links {
			sizes[l.to]++
		}
	}
	both := make([][]link, len(neighbours))
	for i, size := range sizes {
		both[i] = make([]link, 0, size)
	}
	for i, links := range neighbours {
		if j.stopped() {
			return nil
		}
		j.tell(j.done)
		for _, l := range links {
			both[i] = append(both[i], link{l.to, l.value / 2})
			both[l.to] = append(both[l.to], link{int32(i), l.value / 2})
		}
	}
	j.each(len(both), 256, j.done, func(from, to int) {
		for i := from; i < to; i++ {
			both[i] = merge(both[i])
		}
	})
	return both
}

// calibrate replaces squared distances by Gaussian weights that add up to 1,
// as wide as gives the perplexity.
func calibrate(links []link, perplexity float64) {
	const tries, tolerance, negligible = 50, 1e-3, 1e-12
	if len(links) == 0 {
		return
	}
	nearest := float64(links[0].value)
	span := max(float64(links[len(links)-1].value)-nearest, math.SmallestNonzeroFloat32)
	weights := make([]float64, len(links))
	var total float64
	low, high := -5.0, 25.0 // bounds on the logarithm of the precision, in units of the span
	for range tries {
		middle := (low + high) / 2
		precision := math.Exp(middle) / span
		var energy float64
		total = 0
		for i, l := range links {
			e := precision * (float64(l.value) - nearest)
			weights[i] = math.Exp(-e)
			total, energy = total+weights[i], energy+e*weights[i]
		}
		excess := math.Log(total) + energy/total - math.Log(perplexity)
		if math.Abs(excess) < tolerance {
			break
		}
		if excess > 0 {
			low = middle
		} else {
			high = middle
		}
	}
	for i, w := range weights {
		links[i].value = float32(max(w/total, negligible)) // Subnormal numbers are slow.
	}
}

// merge adds up links to the same row.
func merge(links []link) []link {
	slices.SortFunc(links, func(a, b link) int { return int(a.to - b.to) })
	merged := links[:0]
	for _, l := range links {
		if last := len(merged) - 1; last >= 0 && merged[last].to == l.to {
			merged[last].value += l.value
		} else {
			merged = append(merged, l)
		}
	}
	return merged
}
