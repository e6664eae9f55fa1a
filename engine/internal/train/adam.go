package train

import (
	"math"
	"runtime"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"golang.org/x/sync/errgroup"

	"radlabel/engine/internal/device"
	"radlabel/engine/internal/model"
)

// AdamW, twice. As a graph it makes fifteen passes over the memory, which a GPU hardly feels. On the
// processor it is a loop that makes two. A test holds them to the same result.

// Adam's constants.
const (
	beta1   = 0.9
	beta2   = 0.999
	epsilon = 1e-8
)

// Prefixes of Adam's two moments among a trainer's state.
const (
	firstMoment  = "adam1."
	secondMoment = "adam2."
)

// rates gives a tensor's learning rate, and its weight decay as a share of that.
func (r Recipe) rates(tensor string, rank int) (rate, decay float64) {
	if rate = r.HeadRate; model.IsEncoder(tensor) {
		rate = r.EncoderRate
	}
	if rank == 2 {
		decay = r.WeightDecay
	}
	return rate, decay
}

// updateInPlace spends the gradients on a step at the recipe's rates times factor. unbias is Adam's correction.
func (t *trainer) updateInPlace(gradients []*device.Tensor, factor, unbias float64) error {
	defer device.Free(gradients...)
	squares, total := make([]float64, len(gradients)), 0.0
	err := t.eachTrained(gradients, func(i int, gradient, _, _, _ []float32) { squares[i] = sumOfSquares(gradient) })
	if err != nil {
		return err
	}
	for _, s := range squares {
		total += s
	}
	clip := float32(1)
	if t.recipe.Clip > 0 {
		clip = float32(1 / max(math.Sqrt(total)/t.recipe.Clip, 1))
	}
	return t.eachTrained(gradients, func(i int, gradient, weight, first, second []float32) {
		rate, decay := t.recipe.rates(t.trained[i], len(gradients[i].Dims()))
		kept, stride := float32(1-factor*rate*decay), float32(factor*rate*unbias)
		weight, first, second = weight[:len(gradient)], first[:len(gradient)], second[:len(gradient)]
		for j, g := range gradient {
			g *= clip
			m, v := beta1*first[j]+(1-beta1)*g, beta2*second[j]+(1-beta2)*g*g
			first[j], second[j], weight[j] = m, v, kept*weight[j]-stride*m/(float32(math.Sqrt(float64(v)))+epsilon)
		}
	})
}

// eachTrained lends do the numbers of each trained tensor, on every core.
func (t *trainer) eachTrained(gradients []*device.Tensor, do func(i int, gradient, weight, first, second []float32)) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range t.trained {
		group.Go(func() error {
			numbers, err := device.Borrow(gradients[i], t.state[name], t.state[firstMoment+name], t.state[secondMoment+name])
			if err == nil {
				do(i, numbers[0], numbers[1], numbers[2], numbers[3])
			}
			return err
		})
	}
	return group.Wait()
}

func sumOfSquares(x []float32) (sum float64) {
	for ; len(x) >= 4; x = x[4:] {
		sum += float64(x[0]*x[0] + x[1]*x[1] + (x[2]*x[2] + x[3]*x[3]))
	}
	for _, v := range x {
		sum += float64(v * v)
	}
	return sum
}

// updateByGraph is updateInPlace for any device.
func (t *trainer) updateByGraph(gradients []*device.Tensor, factor, unbias float64) error {
	inputs := []device.Input{device.NewArray([]float32{float32(factor)}), device.NewArray([]float32{float32(unbias)})}
	for i, name := range t.trained {
		inputs = append(inputs, device.Spent{Tensor: gradients[i]})
		for _, prefix := range []string{"", firstMoment, secondMoment} {
			inputs = append(inputs, device.Spent{Tensor: t.state[prefix+name]})
		}
	}
	out, err := t.update.Call(inputs...)
	if err != nil {
		return err
	}
	for i, name := range t.trained {
		t.state[name], t.state[firstMoment+name], t.state[secondMoment+name] = out[3*i], out[3*i+1], out[3*i+2]
	}
	return nil
}

// buildUpdate takes the rates' factor, Adam's correction, and for each weight
// its gradient, value and two moments. It gives the last three anew.
func (t *trainer) buildUpdate(_ *device.Graph, in []*graph.Node) (out []*graph.Node) {
	factor, unbias, tensors := in[0], in[1], in[2:]
	clip := graph.OnesLike(factor)
	if t.recipe.Clip > 0 {
		squares := graph.ZerosLike(factor)
		for i := range t.trained {
			squares = graph.Add(squares, graph.ReduceAllSum(graph.Square(tensors[4*i])))
		}
		clip = graph.Div(clip, graph.MaxScalar(graph.DivScalar(graph.Sqrt(squares), t.recipe.Clip), 1))
	}
	for i, name := range t.trained {
		gradient, weight, first, second := graph.Mul(tensors[4*i], clip), tensors[4*i+1], tensors[4*i+2], tensors[4*i+3]
		full, decay := t.recipe.rates(name, weight.Rank())
		rate := graph.MulScalar(factor, full)
		if decay > 0 {
			weight = graph.Mul(weight, graph.OneMinus(graph.MulScalar(rate, decay)))
		}
		first = graph.Add(graph.MulScalar(first, beta1), graph.MulScalar(gradient, 1-beta1))
		second = graph.Add(graph.MulScalar(second, beta2), graph.MulScalar(graph.Square(gradient), 1-beta2))
		direction := graph.Div(first, graph.AddScalar(graph.Sqrt(second), epsilon))
		out = append(out, graph.Sub(weight, graph.Mul(direction, graph.Mul(rate, unbias))), first, second)
	}
	return out
}
