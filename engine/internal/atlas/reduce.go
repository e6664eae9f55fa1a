package atlas

import (
	"hash/maphash"
	"math"
	"slices"
)

// components is how many principal components neighbours are judged by.
const components = Width

// row is a vector's principal components, the largest first.
type row [components]float32

// reduce projects the vectors on their principal axes, scaled to a mean square length of about 1.
func (j *job) reduce(vectors []float32, width int) []row {
	const sampleSize = 4096
	rows := make([]row, len(vectors)/width)
	mean, columns := centre(vectors, width, j.random.Perm(len(rows))[:min(len(rows), sampleSize)])
	axes, variance := j.principalAxes(columns)
	scale := float32(1)
	if variance > 0 {
		scale = 1 / sqrt(variance)
	}
	j.each(len(rows), 256, doneReducing, func(from, to int) {
		centred := make([]float32, width)
		for i := from; i < to; i++ {
			for k, x := range vectors[i*width:][:width] {
				centred[k] = (x - mean[k]) * scale
			}
			for k, axis := range axes {
				rows[i][k] = dot(centred, axis)
			}
		}
	})
	spreadCopies(rows)
	return rows
}

// spreadCopies sets the copies of a row a hair apart, like a sunflower's seeds. They
// then make one patch, whose area shows their number. Set at random, they would clump.
func spreadCopies(rows []row) {
	const hair, goldenAngle = 1e-4, 2 * math.Pi / (math.Phi * math.Phi)
	seen, seed := map[uint64]float64{}, maphash.MakeSeed()
	for i := range rows {
		key := maphash.Comparable(seed, rows[i])
		radius, angle := hair*math.Sqrt(seen[key]), goldenAngle*seen[key]
		rows[i][0] += float32(radius * math.Cos(angle))
		rows[i][1] += float32(radius * math.Sin(angle))
		seen[key]++
	}
}

// centre returns the sample's mean, and its columns less their means.
func centre(vectors []float32, width int, sample []int) (mean []float32, columns [][]float32) {
	mean, columns = make([]float32, width), make([][]float32, width)
	for k := range columns {
		columns[k] = make([]float32, len(sample))
		var sum float64
		for at, i := range sample {
			columns[k][at] = vectors[i*width+k]
			sum += float64(columns[k][at])
		}
		mean[k] = float32(sum / float64(len(sample)))
		for at := range columns[k] {
			columns[k][at] -= mean[k]
		}
	}
	return mean, columns
}

// principalAxes finds the leading eigenvectors of the columns' covariance by
// subspace iteration, and returns the total variance too. Distances depend
// only on the space that the axes span, so a few rounds are enough.
func (j *job) principalAxes(columns [][]float32) (axes [][]float32, variance float32) {
	const rounds = 8
	width := len(columns)
	covariance := make([]float32, width*width)
	j.each(width, 4, j.done, func(from, to int) {
		for a := from; a < to; a++ {
			for b := range a + 1 {
				c := dot(columns[a], columns[b]) / float32(len(columns[a]))
				covariance[a*width+b], covariance[b*width+a] = c, c
			}
		}
	})
	for k := range width {
		variance += covariance[k*width+k]
	}
	axes = make([][]float32, min(width, components))
	for a := range axes {
		for range width {
			axes[a] = append(axes[a], float32(j.random.NormFloat64()))
		}
	}
	for range rounds {
		j.each(len(axes), 8, j.done, func(from, to int) {
			for _, axis := range axes[from:to] {
				old := slices.Clone(axis)
				for k := range axis {
					axis[k] = dot(covariance[k*width:][:width], old) / max(variance, math.SmallestNonzeroFloat32)
				}
			}
		})
		orthonormalise(axes)
	}
	return axes, variance
}

// orthonormalise is Gram-Schmidt. It zeroes an axis that adds nothing to those before it.
func orthonormalise(axes [][]float32) {
	const negligible = 1e-7 // of the total variance
	for a, axis := range axes {
		for range 2 { // Once leaves too much rounding in float32.
			for _, earlier := range axes[:a] {
				shared := dot(axis, earlier)
				for k := range axis {
					axis[k] -= shared * earlier[k]
				}
			}
		}
		length := sqrt(dot(axis, axis))
		if !(length > negligible) {
			clear(axis)
			continue
		}
		for k := range axis {
			axis[k] /= length
		}
	}
}

func dot(a, b []float32) float32 {
	var s0, s1, s2, s3 float32 // Four sums need not wait for each other.
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0 += a[0] * b[0]
		s1 += a[1] * b[1]
		s2 += a[2] * b[2]
		s3 += a[3] * b[3]
	}
	for i, x := range a {
		s0 += x * b[i]
	}
	return s0 + s1 + s2 + s3
}
