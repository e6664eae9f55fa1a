package model

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"radlabel/engine/internal/device"
)

// BaseSize is the size of BERT-base, cased, and so of BioBERT.
func BaseSize() Size {
	return Size{Words: 28996, Positions: 512, Hidden: 768, Intermediate: 3072, Layers: 12, Heads: 12, Epsilon: 1e-12}
}

// Random returns a model with random weights and six attention heads. It is as
// much work to run as a trained one, and its scores mean nothing.
func Random(size Size) *Model {
	random := rand.New(rand.NewPCG(1, 1))
	e := Encoder{Kind: BERT, Size: size, Window: size.Positions, Vocabulary: []string{"[PAD]", "[UNK]", "[CLS]", "[SEP]"}}
	e.Randomise(random)
	m := &Model{Name: "random", Encoders: []Encoder{e}, Categories: make([]Category, 6)}
	for i := range m.Categories {
		c := &m.Categories[i]
		c.Name, c.Threshold = fmt.Sprint("category_", i), 0.5
		c.Head = Head{Layer: size.Layers, Pooling: PoolAttention, Width: size.Hidden, Inner: []int{512, 256}}
		c.Head.Randomise(size.Hidden, random)
	}
	return m
}

// RandomWindow returns a window of that many tokens, [CLS] and [SEP] included.
func RandomWindow(size Size, tokens int, random *rand.Rand) Window {
	w := Window{IDs: make([]int32, tokens), From: 1, To: tokens - 1}
	for i := range w.IDs {
		w.IDs[i] = random.Int32N(int32(size.Words))
	}
	return w
}

// Speed labels reports of that many random tokens for about as long as asked,
// after a warm-up, and returns the tokens a second.
func Speed(ctx context.Context, d *device.Device, m *Model, tokens int, duration time.Duration) (float64, error) {
	p, err := NewPredictor(d, m)
	if err != nil {
		return 0, err
	}
	defer p.Close()
	rounds := make([][][]Window, len(p.readers))
	random := rand.New(rand.NewPCG(1, 2))
	pace := paceOf(d)
	reports := 2 * pace.workers * max(pace.tokens/max(tokens, 1), 1)
	for i, r := range p.readers {
		if e := r.runner.encoder; tokens < 2 || tokens > e.Window {
			return 0, fmt.Errorf("this model reads 2 to %d tokens at once, not %d", e.Window, tokens)
		}
		for range reports {
			rounds[i] = append(rounds[i], []Window{RandomWindow(r.runner.encoder.Size, tokens, random)})
		}
	}
	var start time.Time
	done := -reports // The first round compiles the graph and packs the weights.
	for ; done <= 0 || time.Since(start) < duration; done += reports {
		if done == 0 {
			start = time.Now()
		}
		for i, r := range p.readers {
			if _, err = r.runner.Run(ctx, rounds[i]); err != nil {
				return 0, err
			}
		}
	}
	return float64(done*tokens) / time.Since(start).Seconds(), nil
}
