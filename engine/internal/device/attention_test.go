package device

import (
	"math"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
)

// plainAttention takes x as its queries, keys and values at once, laid out [tokens, heads, width].
func plainAttention(x []float32, length, heads, width int) []float32 {
	out := make([]float32, len(x))
	at := func(token, head int) int { return (token*heads + head) * width }
	for n := range length * heads {
		query, head := n/heads, n%heads
		sums, total := make([]float64, width), 0.0
		for key := range length {
			logit := 0.0
			for i := range width {
				logit += float64(x[at(query, head)+i]) * float64(x[at(key, head)+i]) / 4
			}
			weight := math.Exp(logit / math.Sqrt(float64(width)))
			for i := range width {
				sums[i] += weight * float64(x[at(key, head)+i])
			}
			total += weight
		}
		for i, sum := range sums {
			out[at(query, head)+i] = float32(sum / total)
		}
	}
	return out
}

func TestAttentionOfEveryShapeIsExact(t *testing.T) {
	const tokens, heads = 42, 3
	d := must(Processor(true))
	defer d.Close()
	f := d.Func(func(g *Graph, in []*graph.Node) []*graph.Node {
		return []*graph.Node{g.Attention(graph.MulScalar(in[0], 0.25), in[0], in[0], in[1])}
	})
	defer f.Close()
	for _, width := range []int{6, 16, 32, 64} {
		for _, length := range []int{2, 4, 5, 16, 17, 39, 42} {
			x, _ := randomProduct(tokens, heads*width, 0)
			for i := range width { // One token's logits are far apart.
				x[i] *= 9
			}
			got := must(f.Floats(NewArray(x, 1, tokens, heads, width), NewArray([]int32{int32(length)}, 1)))[0]
			if e := relativeError(got, plainAttention(x, length, heads, width)); !(e < 2e-6) {
				t.Errorf("%d tokens of width %d: an error of %.1e", length, width, e)
			}
		}
	}
}
