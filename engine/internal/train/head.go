package train

import (
	"github.com/gomlx/gomlx/pkg/core/graph"

	"radlabel/engine/internal/device"
	"radlabel/engine/internal/model"
)

// HeadBatch is R examples of K tokens each, which an encoder has read already.
type HeadBatch struct {
	States    []float32 // [R, K, H]
	Positions []int32   // [R, K]
	Member    []float32 // [R, K] added to the attention's logits; model.Hidden for padding
	Targets   []float32 // [R]
}

// HeadTrainer trains one head without its encoder. Batch normalisation keeps
// the statistics that it has, since a few examples would spoil them.
type HeadTrainer struct {
	trainer *trainer
	steps   int
}

// NewHeadTrainer starts from the head's weights. Of the recipe it uses HeadRate, WeightDecay and Clip.
func NewHeadTrainer(d *device.Device, h model.Head, recipe Recipe) (*HeadTrainer, error) {
	t, err := newTrainer(d, &model.Model{Categories: []model.Category{{Head: h}}}, recipe, nil)
	if err != nil {
		return nil, err
	}
	for _, name := range t.statistics {
		t.frozen[name] = t.state[name]
		delete(t.state, name)
	}
	t.statistics, t.loss = nil, d.Func(t.buildHeadLoss)
	return &HeadTrainer{trainer: t}, nil
}

// Close frees the trainer's share of the device.
func (h *HeadTrainer) Close() { h.trainer.close() }

// Step takes one step at the recipe's rate times factor, and returns the loss.
func (h *HeadTrainer) Step(b HeadBatch, factor float64) (float64, error) {
	t, rows := h.trainer, len(b.Targets)
	slots := len(b.Member) / rows
	inputs := []device.Input{
		device.NewArray(b.States, rows, slots, len(b.States)/len(b.Member)), device.NewArray(b.Positions, rows, slots),
		device.NewArray(b.Member, rows, 1, slots), device.NewArray(b.Targets, rows),
	}
	for _, name := range t.trained {
		inputs = append(inputs, t.state[name])
	}
	out, err := t.loss.Call(inputs...)
	if err != nil {
		return 0, err
	}
	h.steps++
	return t.descend(out, h.steps, factor)
}

// Head returns the head as it now is.
func (h *HeadTrainer) Head() (model.Head, error) {
	changed, err := h.trainer.download(h.trainer.trained)
	return h.trainer.with(changed).Categories[0].Head, err
}

// buildHeadLoss takes a HeadBatch and the trained weights. It gives the loss and their gradients.
func (t *trainer) buildHeadLoss(g *device.Graph, in []*graph.Node) []*graph.Node {
	states, positions, member, targets, weights := in[0], in[1], in[2], in[3], in[4:]
	params := model.Params{}
	for name, tensor := range t.frozen {
		params[name] = g.Constant(tensor)
	}
	for i, name := range t.trained {
		params[name] = weights[i]
	}
	h, network := t.model.Categories[0].Head, model.Network{Graph: g}
	_, _, vectors := network.Pool(h, params.Head(0), states, positions, member)
	z, _ := network.Classify(h, params.Head(0), vectors)
	loss := graph.ReduceAllMean(logLoss(graph.AddScalar(graph.MulScalar(z, h.Slope), h.Offset), targets))
	return append([]*graph.Node{loss}, graph.Gradient(loss, weights...)...)
}
