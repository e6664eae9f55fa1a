package train

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"radlabel/engine/internal/device"
	"radlabel/engine/internal/model"
)

// Trial takes steps on one batch of made-up reports with these lengths in tokens.
// It returns each step's loss, and the tokens a second after the first half of them.
func Trial(ctx context.Context, d *device.Device, m *model.Model, recipe Recipe, lengths []int, steps int) (losses []float64, speed float64, err error) {
	warmUp := steps / 2
	t, err := newTrainer(d, m, recipe, nil)
	if err != nil {
		return nil, 0, err
	}
	defer t.close()
	batch := madeUp(m, lengths)
	var start time.Time
	for i := range steps {
		if i == warmUp {
			start = time.Now()
		}
		loss, err := t.step(batch, i+1, 0.1)
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return nil, 0, err
		}
		losses = append(losses, loss)
	}
	return losses, float64((steps-warmUp)*tokensIn(batch)) / time.Since(start).Seconds(), nil
}

// Speed returns the tokens a second at which an encoder of that size would train on the corpus.
func Speed(ctx context.Context, d *device.Device, size model.Size, recipe Recipe) (float64, error) {
	// An epoch is mostly single sentences, with a few whole reports.
	lengths, steps := append(slices.Repeat([]int{20}, 13), 90, 140, 250), 2
	if d.GPU {
		lengths, steps = slices.Repeat(lengths, recipe.Batch/len(lengths)), 20
	}
	for i := range lengths {
		lengths[i] = min(lengths[i], size.Positions)
	}
	_, speed, err := Trial(ctx, d, model.Random(size), recipe, lengths, steps)
	return speed, err
}

func madeUp(m *model.Model, lengths []int) (batch []encoded) {
	random := rand.New(rand.NewPCG(1, 3))
	for _, length := range lengths {
		e := encoded{
			windows: []model.Window{model.RandomWindow(m.Encoders[0].Size, length, random)},
			tokens:  length, labels: map[string]bool{}, evidence: map[string][]bool{},
		}
		for _, c := range m.Categories {
			if e.labels[c.Name] = random.IntN(2) == 0; e.labels[c.Name] {
				e.evidence[c.Name] = make([]bool, length)
				e.evidence[c.Name][0] = true
			}
		}
		batch = append(batch, e)
	}
	return batch
}
