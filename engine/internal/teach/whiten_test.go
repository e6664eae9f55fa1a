package teach

import (
	"math"
	"testing"
)

func TestSolveInvertsTheCovariance(t *testing.T) {
	x := []float64{3, -11, 12} // the covariance times (1, -2, 3)
	space{factor: cholesky([][]float64{{4}, {2, 5}, {1, -1, 3}})}.solve(x)
	if math.Abs(x[0]-1)+math.Abs(x[1]+2)+math.Abs(x[2]-3) > 1e-9 {
		t.Errorf("got %v", x)
	}
}
