package atlas

import (
	"cmp"
	"math"
	"slices"
)

// link leads to another row. Its value is first a squared distance, and then an affinity.
type link struct {
	to    int32
	value float32
}

func byValue(a, b link) int {
	if a.value != b.value {
		return cmp.Compare(a.value, b.value)
	}
	return int(a.to - b.to)
}

const (
	cellSize   = 256  // rows in a cell, on average
	candidates = 4096 // rows compared with each row; a smaller map has exact neighbours
	maxProbes  = 64   // cells searched for each row, at most

	farthest = math.MaxFloat32
)

// cell is the stretch of the rows that are nearest to one centre.
type cell struct {
	centre   row
	from, to int
}

// divide sorts the rows into cells by k-means, and says which row each one was.
// Neighbours then lie close in memory, which every later stage gains from.
func (j *job) divide(rows []row) (sorted []row, origins []int, cells []cell) {
	centres := j.kMeans(rows, (len(rows)-1)/cellSize+1)
	members := make([][]int, len(centres))
	for i, c := range j.assign(rows, centres, doneDividing) {
		members[c] = append(members[c], i)
	}
	for c, ids := range members {
		if len(ids) > 0 {
			cells = append(cells, cell{centres[c], len(origins), len(origins) + len(ids)})
			origins = append(origins, ids...)
		}
	}
	sorted = make([]row, len(rows))
	for at, i := range origins {
		sorted[at] = rows[i]
	}
	return sorted, origins, cells
}

// neighbours returns about the k nearest rows to each. It is an inverted-file
// search: only the nearest cells are read.
func (j *job) neighbours(rows []row, cells []cell, k int) [][]link {
	found := make([][]link, len(rows))
	j.each(len(rows), 64, doneSearching, func(from, to int) {
		var probes, best shortlist
		for i := from; i < to; i++ {
			probes.reset(maxProbes)
			for c := range cells {
				probes.offer(int32(c), distance(&rows[i], &cells[c].centre, probes.bound))
			}
			best.reset(k)
			search(rows, i, cells, probes.sorted(), &best)
			found[i] = slices.Clone(best.sorted())
		}
	})
	return found
}

func search(rows []row, query int, cells []cell, probes []link, best *shortlist) {
	left := candidates
	for _, probe := range probes {
		c := &cells[probe.to]
		for i := c.from; i < c.to && left > 0; i, left = i+1, left-1 {
			if d := distance(&rows[query], &rows[i], best.bound); d < best.bound && i != query {
				best.offer(int32(i), d)
			}
		}
	}
}

// kMeans fits centres to a sample of the rows.
func (j *job) kMeans(rows []row, count int) []row {
	const rounds, perCentre = 5, 40
	sample := make([]row, min(len(rows), count*perCentre))
	for at, i := range j.random.Perm(len(rows))[:len(sample)] {
		sample[at] = rows[i]
	}
	centres := slices.Clone(sample[:count])
	for range rounds {
		sizes := make([]float32, count)
		for i, c := range j.assign(sample, centres, j.done) {
			sizes[c]++
			for k, x := range &sample[i] { // A running mean, which the first member overwrites.
				centres[c][k] += (x - centres[c][k]) / sizes[c]
			}
		}
	}
	return centres
}

// assign returns each row's nearest centre.
func (j *job) assign(rows, centres []row, until float64) []int {
	nearest := make([]int, len(rows))
	j.each(len(rows), 256, until, func(from, to int) {
		for i := from; i < to; i++ {
			least := float32(farthest)
			for c := range centres {
				if d := distance(&rows[i], &centres[c], least); d < least {
					nearest[i], least = c, d
				}
			}
		}
	})
	return nearest
}

// distance returns the squared distance, or any sum that has reached bound.
// The first components are the largest, so most pairs are settled early.
func distance(a, b *row, bound float32) float32 {
	const stride = 16
	var sum float32
	for from := 0; from < components && sum < bound; from += stride {
		x, y := (*[stride]float32)(a[from:]), (*[stride]float32)(b[from:])
		for k := 0; k < stride; k += 4 {
			d0, d1, d2, d3 := x[k]-y[k], x[k+1]-y[k+1], x[k+2]-y[k+2], x[k+3]-y[k+3]
			sum += (d0*d0 + d1*d1) + (d2*d2 + d3*d3)
		}
	}
	return sum
}

// shortlist keeps the links of least value.
type shortlist struct {
	heap  []link // once it is full, with the greatest value first
	size  int
	bound float32 // what a link must be under to get in
}

func (s *shortlist) reset(size int) { s.heap, s.size, s.bound = s.heap[:0], size, farthest }

func (s *shortlist) offer(to int32, value float32) {
	switch {
	case value >= s.bound:
		return
	case len(s.heap) == s.size:
		s.sink(0, link{to, value})
	default:
		if s.heap = append(s.heap, link{to, value}); len(s.heap) < s.size {
			return
		}
		for i := s.size / 2; i >= 0; i-- {
			s.sink(i, s.heap[i])
		}
	}
	s.bound = s.heap[0].value
}

func (s *shortlist) sink(at int, l link) {
	for child := 2*at + 1; child < len(s.heap); at, child = child, 2*child+1 {
		if child+1 < len(s.heap) && s.heap[child+1].value > s.heap[child].value {
			child++
		}
		if s.heap[child].value <= l.value {
			break
		}
		s.heap[at] = s.heap[child]
	}
	s.heap[at] = l
}

// sorted ends the list's use until it is reset.
func (s *shortlist) sorted() []link {
	slices.SortFunc(s.heap, byValue)
	return s.heap
}
