package teach

import (
	"context"
	"math"

	"radlabel/engine/internal/model"
)

// A new category's head is one direction w, since a few hundred decisions cannot settle more.
// It says both where to look and what is seen there. For the states h of a report's tokens,
//
//	v = w·(h - mean)    a = softmax(sharpness v)    logit = Σ a v + bias
const (
	sharpness = 0.5

	probeSteps = 50
	probeRate  = 0.12
	momentum   = 0.8
	decay      = 0.05 // of w, in whitened space

	// lean is added to the bias, because a new report's wording is less familiar than that of the yeses learnt from.
	lean = 1

	// linearRange divides the attention's logits before the network's tanh, and multiplies them after, so that it hardly bends them.
	linearRange = 32
)

// freshHead reads the encoder five sixths of the way up: the last layer is too given over to its own categories.
func freshHead(size model.Size) model.Head {
	zeros := make([]float32, size.Hidden)
	return direction{w: zeros, mean: zeros}.head(size.Layers - size.Layers/6)
}

type direction struct {
	w, mean []float32
	bias    float64
}

// head writes the direction as a head of the usual network.
func (d direction) head(layer int) model.Head {
	centre, project := dot(d.w, d.mean), make([]float32, len(d.w))
	for j, w := range d.w {
		project[j] = w * sharpness / linearRange
	}
	row := func(x ...float32) *model.Tensor { return &model.Tensor{Dims: []int{1, len(x)}, Float: x} }
	one := func(x float32) *model.Tensor { return &model.Tensor{Dims: []int{1}, Float: []float32{x}} }
	return model.Head{Layer: layer, Pooling: model.PoolAttention, Width: 1, Slope: 1, Weights: model.Weights{
		"project.weight": row(project...), "project.bias": one(-centre * sharpness / linearRange), "context": row(linearRange),
		"out.weight": row(d.w...), "out.bias": one(float32(d.bias) - centre),
	}}
}

// probe finds a direction by gradient descent on all the examples at once, the two answers weighing the same.
func (t *Teacher) probe(ctx context.Context, examples []example, states []*model.States, progress meter) (fitted, error) {
	space, err := t.scorer.whiten(states)
	if err != nil {
		return fitted{}, err
	}
	yes, weights := yeses(examples), make([]float64, len(examples))
	for i, e := range examples {
		if weights[i] = 0.5 / float64(len(examples)-yes); e.Yes {
			weights[i] = 0.5 / float64(yes)
		}
	}
	d := direction{w: make([]float32, len(space.mean)), mean: space.mean}
	f := fitted{epochs: probeSteps}
	velocity, passes := make([]float64, len(d.w)), make([]pass, len(examples))
	for step := range probeSteps {
		if err := ctx.Err(); err != nil {
			return fitted{}, err
		}
		d.run(states, passes)
		d.settle(examples, weights, passes)
		loss, gradient := d.gradient(examples, weights, states, passes)
		space.solve(gradient)
		rate := probeRate * min(1, 2*(1-float64(step)/probeSteps))
		for j := range d.w {
			velocity[j] = momentum*velocity[j] + gradient[j] + decay*float64(d.w[j])
			d.w[j] -= float32(rate * velocity[j])
		}
		f.losses = append(f.losses, loss)
		progress.set(float64(step+1) / probeSteps)
	}
	d.bias += lean
	f.head = d.head(t.start.Layer)
	return f, nil
}

// pass is what a direction makes of one report.
type pass struct {
	values, shares []float32 // by token: v and a
	pooled         float64   // Σ a v
}

func (d direction) run(states []*model.States, passes []pass) {
	centre := dot(d.w, d.mean)
	for i, s := range states {
		p := pass{values: make([]float32, s.Len()), shares: make([]float32, s.Len())}
		for token := range p.values {
			p.values[token] = s.Dot(d.w, token) - centre
			p.shares[token] = sharpness * p.values[token]
		}
		p.shares = softmax(p.shares)
		for token, v := range p.values {
			p.pooled += float64(p.shares[token] * v)
		}
		passes[i] = p
	}
}

// settle moves the bias to its best value for w, by Newton's method.
func (d *direction) settle(examples []example, weights []float64, passes []pass) {
	for range 3 {
		slope, curvature := 0.0, 1e-3
		for i, e := range examples {
			score := model.Sigmoid(passes[i].pooled + d.bias)
			slope, curvature = slope+weights[i]*(score-e.target()), curvature+weights[i]*score*(1-score)
		}
		d.bias -= min(max(slope/curvature, -1), 1)
	}
}

// gradient returns the cross-entropy, and its gradient for w.
func (d direction) gradient(examples []example, weights []float64, states []*model.States, passes []pass) (loss float64, gradient []float64) {
	const negligible = 1e-6
	sum, total := make([]float32, len(d.w)), float32(0)
	for i, e := range examples {
		p := passes[i]
		miss := model.Sigmoid(p.pooled+d.bias) - e.target()
		loss += weights[i] * logLoss(miss)
		for token, v := range p.values {
			times := float32(weights[i]*miss) * p.shares[token] * (1 + sharpness*(v-float32(p.pooled)))
			if times > negligible || times < -negligible {
				states[i].Add(sum, token, times)
				total += times
			}
		}
	}
	gradient = make([]float64, len(sum))
	for j := range sum {
		gradient[j] = float64(sum[j] - total*d.mean[j])
	}
	return loss, gradient
}

// logLoss is the cross-entropy of a score that misses its target by so much.
func logLoss(miss float64) float64 { return -math.Log(max(1-math.Abs(miss), 1e-15)) }
