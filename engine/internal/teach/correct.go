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
	batchRows = 16
	slots     = 32 // tokens in a row
	favoured  = 24 // of them, those that drew most attention

	correctEpochs = 8
	correctRate   = 3e-5
	maxSteps      = 300
)

// correct goes on training a head that has learnt its category already, gently, so that it keeps what it knows.
func (t *Teacher) correct(ctx context.Context, examples []example, states []*model.States, progress meter) (fitted, error) {
	trainer, err := train.NewHeadTrainer(t.device, t.start, train.Recipe{HeadRate: correctRate, Clip: 1})
	if err != nil {
		return fitted{}, err
	}
	defer trainer.Close()
	logits, err := t.scorer.attention(ctx, t.start, states)
	if err != nil {
		return fitted{}, err
	}
	ranked := make([][]int, len(examples))
	for i, l := range logits {
		ranked[i] = ordered(len(l), func(a, b int) int { return cmp.Compare(l[b], l[a]) })
	}
	steps := min((correctEpochs*len(examples)-1)/batchRows+1, maxSteps)
	f := fitted{epochs: max(steps*batchRows/len(examples), 1)}
	random, hidden := rand.New(rand.NewPCG(seed, 1)), t.encoder.Size.Hidden
	order := random.Perm(len(examples))
	for step := range steps {
		b := train.HeadBatch{
			States: make([]float32, batchRows*slots*hidden), Positions: make([]int32, batchRows*slots),
			Member: slices.Repeat([]float32{model.Hidden}, batchRows*slots), Targets: make([]float32, batchRows),
		}
		for row := range batchRows {
			i := order[(step*batchRows+row)%len(order)]
			b.Targets[row] = float32(examples[i].target())
			fillRow(b, row, states[i], ranked[i], random)
		}
		loss, err := trainer.Step(b, 1-float64(step)/float64(steps))
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return fitted{}, err
		}
		f.losses = append(f.losses, loss)
		progress.set(float64(step+1) / float64(steps))
	}
	f.head, err = trainer.Head()
	return f, err
}

// fillRow gives a row a report's favoured tokens, and a few random ones that stand for all the rest.
func fillRow(b train.HeadBatch, row int, s *model.States, ranked []int, random *rand.Rand) {
	hidden := len(b.States) / len(b.Member)
	for k := range min(slots, len(ranked)) {
		token, at := ranked[k], row*slots+k
		if b.Member[at] = 0; k >= favoured && len(ranked) > slots {
			rest := ranked[favoured:]
			token, b.Member[at] = rest[random.IntN(len(rest))], float32(math.Log(float64(len(rest))/(slots-favoured)))
		}
		b.Positions[at] = s.Positions[token]
		s.Add(b.States[at*hidden:][:hidden], token, 1)
	}
}
