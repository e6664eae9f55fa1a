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

	correctEpochs      = 8
	minSteps, maxSteps = 60, 300
	correctRate        = 1e-3
)

// studied is an example, and what the starting head makes of it.
type studied struct {
	states *model.States
	ranked []int // tokens, most attended first
	right  bool
}

// correction goes on training a head that knows its category already.
type correction struct {
	*Teacher
	studied map[int]studied // by example's index
}

// correct changes the head only if its mistakes have a pattern. Fitting a few stray ones breaks more answers than it mends.
func (t *Teacher) correct(ctx context.Context, examples []example, states []*model.States, progress meter) (fitted, error) {
	readings, err := t.scorer.read(ctx, t.start, states)
	if err != nil {
		return fitted{}, err
	}
	c, mistakes, loss := correction{t, map[int]studied{}}, 0, 0.0
	for i, e := range examples {
		r := readings[i]
		ranked := ordered(len(r.attention), func(a, b int) int { return cmp.Compare(r.attention[b], r.attention[a]) })
		c.studied[e.index] = studied{states[i], ranked, t.agrees(r, e)}
		if loss += logLoss(r.score()-e.target()) / float64(len(examples)); !t.agrees(r, e) {
			mistakes++
		}
	}
	if t.convincing(mistakes, 0) {
		mended, broken, err := c.try(ctx, examples, progress.part(0, 0.8))
		if err != nil {
			return fitted{}, err
		}
		if t.convincing(mended, broken) {
			return c.train(ctx, examples, progress.part(0.8, 1))
		}
	}
	return fitted{head: t.start, losses: []float64{loss, loss}}, nil
}

func (t *Teacher) agrees(r reading, e example) bool {
	return (r.score() >= t.category.Threshold) == e.Yes
}

// convincing says whether a change is worth making. A copy is meant to change. An original must pass McNemar's
// test at three standard deviations, because people seek out its mistakes, so that they look commoner than they are.
func (t *Teacher) convincing(mended, broken int) bool {
	return mended > broken && (t.copied || float64(mended-broken) >= 3*math.Sqrt(float64(mended+broken)))
}

// try counts the answers that training changes, each by a head that did not learn from it.
func (c correction) try(ctx context.Context, examples []example, progress meter) (mended, broken int, err error) {
	for fold := range folds {
		learnt, tested := apart(examples, func(e example) bool { return e.fold == fold })
		if fewest(learnt) == 0 || len(tested) == 0 {
			continue
		}
		f, err := c.train(ctx, learnt, progress.part(float64(fold)/folds, float64(fold+1)/folds))
		if err != nil {
			return 0, 0, err
		}
		states := make([]*model.States, len(tested))
		for i, e := range tested {
			states[i] = c.studied[e.index].states
		}
		readings, err := c.scorer.read(ctx, f.head, states)
		if err != nil {
			return 0, 0, err
		}
		for i, e := range tested {
			switch was, is := c.studied[e.index].right, c.agrees(readings[i], e); {
			case is && !was:
				mended++
			case was && !is:
				broken++
			}
		}
	}
	return mended, broken, nil
}

// train fills half of each batch with either answer, since corrections are often all of one kind.
func (c correction) train(ctx context.Context, examples []example, progress meter) (fitted, error) {
	trainer, err := train.NewHeadTrainer(c.device, c.start, train.Recipe{HeadRate: correctRate, Clip: 1})
	if err != nil {
		return fitted{}, err
	}
	defer trainer.Close()
	steps := min(max(correctEpochs*len(examples)/batchRows, minSteps), maxSteps)
	f := fitted{epochs: max(steps*batchRows/len(examples), 1)}
	random, hidden := rand.New(rand.NewPCG(seed, 1)), c.encoder.Size.Hidden
	byAnswer := map[bool][]example{}
	for _, i := range random.Perm(len(examples)) {
		byAnswer[examples[i].Yes] = append(byAnswer[examples[i].Yes], examples[i])
	}
	for step := range steps {
		b := train.HeadBatch{
			States: make([]float32, batchRows*slots*hidden), Positions: make([]int32, batchRows*slots),
			Member: slices.Repeat([]float32{model.Hidden}, batchRows*slots), Targets: make([]float32, batchRows),
		}
		for row := range batchRows {
			side := byAnswer[row%2 == 0]
			e := side[(step*batchRows+row)/2%len(side)]
			b.Targets[row] = float32(e.target())
			fillRow(b, row, c.studied[e.index].states, c.studied[e.index].ranked, random)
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
