package teach

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"radlabel/engine/internal/model"
	"radlabel/engine/internal/train"
)

const (
	seed      = 1
	batchRows = 16
	slots     = 32 // tokens in a row
	kept      = 24 // of them, those that drew most attention
)

func freshHead(size model.Size) model.Head {
	h := model.Head{Layer: (2*size.Layers + 2) / 3, Pooling: model.PoolAttention, Width: 32}
	h.Randomise(size.Hidden, rand.New(rand.NewPCG(seed, 0)))
	return h
}

// fit trains a head on examples of both answers, and returns each step's loss.
func (t *Teacher) fit(ctx context.Context, examples []example, states []*model.States, progress meter) (model.Head, []float64, error) {
	steps, rate := 300, 1e-2
	if !t.fresh {
		steps, rate = 60, 1e-4
	}
	trainer, err := train.NewHeadTrainer(t.device, t.start, train.Recipe{HeadRate: rate, WeightDecay: 0.01, Clip: 1})
	if err != nil {
		return model.Head{}, nil, err
	}
	defer trainer.Close()
	random, hidden := rand.New(rand.NewPCG(seed, 1)), t.encoder.Size.Hidden
	byAnswer := map[bool][]int{}
	for i, e := range examples {
		byAnswer[e.Yes] = append(byAnswer[e.Yes], i)
	}
	ranked := make([][]int, len(examples))
	var losses []float64
	for step := range steps {
		if step%30 == 0 {
			head, err := trainer.Head()
			if err != nil {
				return head, nil, err
			}
			logits, err := t.scorer.attention(ctx, head, states)
			if err != nil {
				return head, nil, err
			}
			for i, l := range logits {
				ranked[i] = random.Perm(len(l))
				slices.SortFunc(ranked[i], func(a, b int) int { return cmp.Compare(l[b], l[a]) })
			}
		}
		b := train.HeadBatch{
			States: make([]float32, batchRows*slots*hidden), Positions: make([]int32, batchRows*slots),
			Member: slices.Repeat([]float32{model.Hidden}, batchRows*slots), Targets: make([]float32, batchRows),
		}
		for row := range batchRows {
			from := byAnswer[row%2 == 1]
			i := from[random.IntN(len(from))]
			b.Targets[row] = float32(row % 2)
			for k := range min(slots, len(ranked[i])) {
				token, at := ranked[i][k], row*slots+k
				if b.Member[at] = 0; k >= kept && len(ranked[i]) > slots {
					tail := ranked[i][kept:]
					token, b.Member[at] = tail[random.IntN(len(tail))], float32(math.Log(float64(len(tail))/(slots-kept)))
				}
				b.Positions[at] = states[i].Positions[token]
				states[i].Add(b.States[at*hidden:][:hidden], token, 1)
			}
		}
		loss, err := trainer.Step(b, 1-float64(step)/float64(steps))
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return model.Head{}, nil, err
		}
		losses = append(losses, loss)
		progress.set(float64(step+1) / float64(steps))
	}
	head, err := trainer.Head()
	return head, losses, err
}
