package teach

import (
	"math"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"radlabel/engine/internal/device"
	"radlabel/engine/internal/model"
)

const (
	whitenTokens = 8192
	shrinkage    = 0.2 // of the covariance, towards a sphere
)

// space is the spread of tokens' states. Their largest differences are those
// that the encoder's own categories care for; whitening gives the others a say.
type space struct {
	mean   []float32
	factor [][]float64 // the covariance is L Lᵀ; these are the rows of L, up to the diagonal
}

// buildGram takes x [1, N, H] and gives xᵀx.
func buildGram(_ *device.Graph, in []*graph.Node) []*graph.Node {
	x := graph.Transpose(in[0], 1, 2)
	return []*graph.Node{graph.DotGeneral(x, []int{2}, []int{0}, x, []int{2}, []int{0})}
}

// whiten measures the space on evenly spaced tokens of the reports.
func (s *scorer) whiten(reports []*model.States) (space, error) {
	total := 0
	for _, r := range reports {
		total += r.Len()
	}
	x, mean := make([]float32, whitenTokens*s.hidden), make([]float32, s.hidden)
	for n, first := 0, 0; n < whitenTokens; n++ {
		token := n * total / whitenTokens
		for token >= first+reports[0].Len() {
			first, reports = first+reports[0].Len(), reports[1:]
		}
		reports[0].Add(x[n*s.hidden:][:s.hidden], token-first, 1)
		reports[0].Add(mean, token-first, 1.0/whitenTokens)
	}
	for row := range slices.Chunk(x, s.hidden) {
		for j := range row {
			row[j] -= mean[j]
		}
	}
	out, err := s.gram.Floats(device.NewArray(x, 1, whitenTokens, s.hidden))
	if err != nil {
		return space{}, err
	}
	sphere := 1e-6 // Even identical tokens must give a covariance with an inverse.
	for j := range s.hidden {
		sphere += float64(out[0][j*s.hidden+j]) / whitenTokens / float64(s.hidden)
	}
	covariance := make([][]float64, s.hidden)
	for i := range covariance {
		for _, product := range out[0][i*s.hidden:][:i+1] {
			covariance[i] = append(covariance[i], (1-shrinkage)*float64(product)/whitenTokens)
		}
		covariance[i][i] += shrinkage * sphere
	}
	return space{mean, cholesky(covariance)}, nil
}

// cholesky turns the lower triangle of a positive definite matrix into its factor.
func cholesky(rows [][]float64) [][]float64 {
	for i, row := range rows {
		for j := range i {
			row[j] = (row[j] - dot(row[:j], rows[j])) / rows[j][j]
		}
		row[i] = math.Sqrt(row[i] - dot(row[:i], row))
	}
	return rows
}

// solve multiplies x by the inverse of the covariance.
func (s space) solve(x []float64) {
	for i, row := range s.factor {
		x[i] = (x[i] - dot(row[:i], x)) / row[i]
	}
	for i, row := range slices.Backward(s.factor) {
		x[i] /= row[i]
		for j, l := range row[:i] {
			x[j] -= l * x[i]
		}
	}
}

// dot reads as much of b as there is of a.
func dot[T float32 | float64](a, b []T) (sum T) {
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}
